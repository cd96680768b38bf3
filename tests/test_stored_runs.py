"""Runs that a released lab stored open in this one, and give the answers that they gave."""

import json
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lab
from lab.ctr.evaluation.scoring import ClickResults
from lab.embeddings.pretrained.encoder import encoder_identity
from lab.retrieval.evaluation.results import SearchResults
from lab.storage.runs import open_run

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"
ENCODER = FIXTURES.parent / "letter-encoder"  # an untrained BERT of one layer


@pytest.fixture
def downloaded_encoder(tmp_path):
    """The stored `encoder` model names its encoder as one of the hub's."""
    repository = tmp_path / "hub" / "models--tests--letter-encoder"
    revision = "0" * 40
    shutil.copytree(ENCODER, repository / "snapshots" / revision)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(revision)


def answer(run):
    """What each kind of run is asked."""
    kind = open_run(run).recipe.kind
    if kind == "vectors":
        vectors = lab.load(run)
        return vectors.lookup([vectors.words[0], "gitar"]).ravel().tolist()
    if kind == "click-model":
        return lab.predict_ctr(run, pd.read_csv(FIXTURES / "questions.csv"))["predicted_ctr"].tolist()
    if kind == "search-index":
        hits = lab.search(run, ["gitar", "wooden table", "hammer cases", "steelkettle"], 3)
        return hits[["corrected", "id", "score"]].to_numpy().ravel().tolist()
    if kind == "search-comparison":
        summary = SearchResults.load(open_run(run)).summary
        return summary.query("segment == 'all' and metric == 'nDCG@10'")["value"].tolist()
    return ClickResults.load(open_run(run)).summary["auc"].tolist()


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("*/")))
def test_a_run_of_format_1_gives_the_answers_that_it_gave(name, downloaded_encoder):
    expected = json.loads((FIXTURES / "answers.json").read_text())[name]
    assert answer(FIXTURES / name) == pytest.approx(expected, abs=1e-5)


def test_an_encoders_folder_keeps_the_identity_that_stored_models_know_it_by():
    assert encoder_identity(str(ENCODER)) == "ec355b5957aa959913825080ba5c180f85e710046526373b0483af9c35afb409"


@pytest.mark.parametrize("name", ["moe", "retrofit", "felr", "dwpp"])
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 99), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_run_is_read_or_refused_in_our_words(name, which, where, junk, cut):
    shutil.copytree(FIXTURES / name, "run", dirs_exist_ok=True)
    files = sorted(Path("run").iterdir())
    file = files[which % len(files)]
    data = file.read_bytes()
    at = int(where * len(data))
    file.write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))
    with suppress(lab.LabError), warnings.catch_warnings(action="ignore"):
        assert answer("run")
