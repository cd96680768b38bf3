import json

import ir_measures
import pandas as pd
import pytest
from ir_measures import RR, nDCG

import lab
from lab.retrieval.evaluation import comparison
from lab.retrieval.evaluation.figures import finding
from lab.retrieval.evaluation.results import BASELINE, METRICS, SearchResults, summarize
from lab.retrieval.reranker import Reranker
from lab.storage.paths import bundled
from lab.storage.runs import open_run


@pytest.fixture(scope="module")
def judged(accessory_shop):
    """The first 30 queries have lost a letter."""
    table = accessory_shop[1].copy()
    table.loc[:59, "query"] = table["query"].str[:3] + table["query"].str[4:]
    return table


@pytest.fixture(scope="module")
def results(accessory_shop, judged, tmp_path_factory):
    catalog, _, vectors = accessory_shop
    out = tmp_path_factory.mktemp("rankers") / "run"
    return lab.evaluate_search(catalog, judged, out, vectors={"mine": vectors})


def test_every_ranker_is_scored_apart_for_misspelled_and_clean_queries(results):
    scores = results.summary.set_index(["segment", "metric", "model"]).sort_index()
    rankers = ["BM25", "BM25 + edit distance", "BM25 + corrector", "vectors: mine", "blend", "reranker"]
    assert results.rankers["model"].tolist() == rankers
    assert scores.loc[("misspelled", "no hit", "BM25"), ["queries", "value"]].tolist() == [30, 1]
    assert scores.loc[("misspelled", "MRR@10", "BM25 + edit distance"), "value"] == 0.5
    assert scores.loc[("clean", "MRR@10", "BM25"), ["queries", "value"]].tolist() == [90, 0.5]
    reranker = scores.loc[("clean", "MRR@10", "reranker")]
    assert reranker["difference_low"] <= reranker["difference"] == pytest.approx(0.5)
    assert reranker["verdict"] == "higher"


def test_the_scores_are_those_of_ir_measures_on_the_saved_hits(results, judged):
    qrels = [ir_measures.Qrel(row.query, str(row.id), row.relevance) for row in judged.itertuples()]
    scores = results.summary.query("segment == 'all'").set_index(["model", "metric"])["value"]
    for model, hits in results.hits.groupby("model"):
        run = [ir_measures.ScoredDoc(hit.query, str(hit.id), -hit.rank) for hit in hits.itertuples()]
        theirs = ir_measures.calc_aggregate([nDCG @ 10, RR @ 10], qrels, run)
        assert scores[model, "nDCG@10"] == pytest.approx(theirs[nDCG @ 10])
        assert scores[model, "MRR@10"] == pytest.approx(theirs[RR @ 10])


def test_the_unjudged_share_and_the_changes_add_up(results, judged):
    pairs = set(zip(judged["query"], judged["id"], strict=True))
    hits = results.hits.query("model == 'vectors: mine'")
    unjudged = [pair not in pairs for pair in zip(hits["query"], hits["id"], strict=True)]
    assert results.rankers.set_index("model")["unjudged"]["vectors: mine"] == pytest.approx(sum(unjudged) / len(hits))
    gain = results.summary.query("segment == 'all' and metric == 'nDCG@10' and model == 'reranker'")["difference"]
    assert results.changes["gain"].mean() == pytest.approx(gain.item())
    assert results.changes["gain"].is_monotonic_decreasing


@pytest.mark.parametrize("many", [10, 2500])
def test_no_reranker_answers_a_query_that_it_learned_from(accessory_shop, monkeypatch, many):
    class Spy:
        def __init__(self, learned):
            self.learned = learned

        def rank(self, index, query, k):
            answered.append(query in self.learned)
            return comparison.rankers.blend(index, query, k)

    answered = []
    monkeypatch.setattr(comparison, "MANY", many)
    monkeypatch.setattr(comparison.search_index, "examples_of", lambda _, grades: {query: query for query in grades})
    monkeypatch.setattr(Reranker, "learn", lambda queries: (Spy(queries), ""))
    catalog, judged, vectors = accessory_shop
    lab.evaluate_search(catalog, judged, vectors=vectors)
    assert len(answered) > 10 and not any(answered)


def test_one_query_gets_no_interval(accessory_shop):
    catalog, judged, vectors = accessory_shop
    results = lab.evaluate_search(catalog, judged[:2], vectors=vectors)
    assert results.indexed == "blend" and pd.isna(results.summary["low"]).all()


def test_the_command_on_the_example_files(cli, topic_run):
    command = ["search", "evaluate", bundled("data") / "catalog.csv", bundled("data") / "judgments.csv"]
    code, out, _ = cli(*command, "--vectors", topic_run)
    assert code == 0 and all(text in out for text in ("Misspelled queries", "Clean queries", "nobody judged"))
    assert {"summary", "rankers", "gain", "lose"} < json.loads(
        cli(*command, "--vectors", topic_run, "--json")[1]
    ).keys()


def scored(**by_ranker):
    """Results of 40 queries, whose difficulty differs far more than the rankers do."""
    gains = {BASELINE: [0]} | by_ranker
    rows = [
        {"query": f"q{n}", "segment": "clean", "model": model} | dict.fromkeys(METRICS, n / 50 + own[n % len(own)])
        for n in range(40)
        for model, own in gains.items()
    ]
    queries = pd.DataFrame(rows)
    return SearchResults(summarize(queries), pd.DataFrame({"model": list(gains)}), queries, None, [], None, "blend")


def test_the_finding_names_the_winner_by_paired_intervals_and_the_ranker_of_the_index():
    said = finding(scored(vectors=[0.05], blend=[0.03], reranker=[0.02]))
    assert said.startswith("“vectors” wins, with an nDCG@10 of 0.440. Its lead over “blend” is +0.020")
    assert "ranks by the blend, which scores 0.420, clearly less than “vectors”" in said and "reranker" not in said


def test_the_finding_names_a_tie():
    said = finding(scored(blend=[0.05], reranker=[0.15, -0.06]))
    assert said.startswith("The best nDCG@10 is a tie of “blend” (0.440) and “reranker” (0.435):")


def test_a_comparison_knows_the_ranker_that_an_index_keeps(accessory_shop, judged, results):
    catalog, _, vectors = accessory_shop
    index = open_run(lab.index_catalog(catalog, judgments=judged, vectors=vectors))
    assert results.indexed == index.facts["ranker"] == results.best == "reranker"
