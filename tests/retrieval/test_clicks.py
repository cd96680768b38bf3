"""An index that learns from a click log, and what it exports."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lab


@pytest.fixture(scope="module")
def index(game_shop, unrelated_words, tmp_path_factory):
    catalog, log = game_shop
    return lab.load(
        lab.index_catalog(catalog, tmp_path_factory.mktemp("games") / "index", judgments=log, vectors=unrelated_words)
    )


@pytest.mark.parametrize(
    ("query", "first"), [("MW3", "G1"), ("controller", "G5"), ("gamepad", "G4"), ("duty", "G1"), ("dance", "G6")]
)
def test_clicks_teach_aliases_and_preferences(index, query, first):
    assert index.search(query, 1)["id"].tolist() == [first]


def test_the_vectors_alone_have_learned_a_word_that_no_title_has(index):
    assert index.rankers()["two-tower"]("gamepad", 1).rows.tolist() == [3]
    assert lab.neighbors(index, "gamepad", 3)["status"].tolist() == ["known"] * 3


def test_the_synonyms_file_starts_with_the_aliases(index):
    lab.export(index, "synonyms.txt", queries=["batlefield"])
    rules = [line for line in Path("synonyms.txt").read_text().splitlines() if not line.startswith("#")]
    assert rules[0] == "mw3 => modern warfare 3" and rules[-1] == "batlefield => battlefield"


def test_the_manuals_lines_serve_the_exported_files_with_the_same_cosines(index):
    lab.export(index, "words.bin")
    lab.export(index, "documents.parquet", documents=True)
    manual = (Path(__file__).parents[2] / "docs" / "search.md").read_text(encoding="utf-8")
    (code,) = [block for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "gensim" in block]
    assert "lab" not in re.findall(r"\w+", code)
    served = {}
    exec(code, served)
    for query in ("MW3", "wireles controler 1/2", "call of duty 2"):
        assert served["cosines"](query) == pytest.approx(index.index.towers.cosines(query), abs=1e-3)
        order = (-served["cosines"](query) - served["boost"]).argsort()
        assert order[0] == index.rankers()["two-tower"](query, 1).rows[0]


def test_only_an_index_exports_documents(index, unrelated_words):
    for model, name in [(unrelated_words, "documents.parquet"), (index, "documents.bin")]:
        with pytest.raises(lab.LabError, match="--documents"):
            lab.export(model, name, documents=True)


def test_searching_imports_no_torch(index):
    script = "import lab, sys; lab.search(sys.argv[1], 'mw3'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, index.path]).returncode == 0


def test_a_log_is_tested_on_its_later_period_by_traffic(game_shop, unrelated_words):
    catalog, log = game_shop
    results = lab.evaluate_search(catalog, log, vectors=unrelated_words)
    assert (results.metric, results.baseline) == ("MRR@10", "past clicks, then BM25")
    assert results.queries.query("frequency == 0")["query"].unique().tolist() == ["dance"]

    later = log[-int(results.queries.query("model == 'blend'")["clicks"].sum()) :]
    assert len(later) == pytest.approx(len(log) / 5, abs=1)
    scores = results.summary.query("segment == 'all' and metric == 'MRR@10'").set_index("model")["value"]
    for model, hits in results.hits.groupby("model"):
        ranks = later.merge(hits, "left", left_on=["query", "sku"], right_on=["query", "id"])["rank"]
        assert scores[model] == pytest.approx((1 / ranks).fillna(0).mean())
    assert results.by_frequency["segment"].iloc[0] == "0"
