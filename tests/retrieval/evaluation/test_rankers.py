import json

import ir_measures
import pandas as pd
import pytest
from ir_measures import RR, nDCG

import lab
from lab.retrieval.evaluation import comparison
from lab.retrieval.evaluation.figures import finding
from lab.retrieval.evaluation.results import METRICS, SearchResults, summarize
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
    rankers = ["BM25", "BM25 + edit distance", "BM25 + corrector", "analyzed BM25", "vectors: mine"]
    rankers += ["two-tower, catalog only", "blend, catalog only", "two-tower", "blend", "reranker"]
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
def test_no_ranker_answers_a_query_that_it_learned_from(accessory_shop, monkeypatch, many):
    def taught(learner, judgments):
        learned.append(set(judgments.table["query"]))
        return learner.index, None, "It is a spy."

    def score(rankers, queries, progress):
        leaked.extend(query.text in learned[-1] for query in queries)
        return real_score(rankers, queries)

    learned, leaked, real_score = [], [], comparison.score
    monkeypatch.setattr(comparison, "MANY", many)
    monkeypatch.setattr(comparison, "score", score)
    monkeypatch.setattr(comparison.Learner, "taught", taught)
    catalog, judged, vectors = accessory_shop
    lab.evaluate_search(catalog[:60], judged[:60], vectors=vectors)
    assert len(leaked) > 3 and not any(leaked) and all(learned)


def test_the_users_own_engine_becomes_the_baseline(accessory_shop, cli):
    catalog, judged, vectors = accessory_shop
    catalog, judged = catalog[:12], judged[:12]
    worst_first = judged.assign(rank=judged["relevance"] + 1)[["query", "id", "rank"]]
    perfect = dict(zip(judged["query"], judged["id"], strict=True))
    results = lab.evaluate_search(
        catalog,
        judged,
        vectors=vectors,
        hits={"ours": worst_first},
        rankers={"mine": lambda query: [perfect[query], "?"]},
    )
    scores = results.summary.query("segment == 'all' and metric == 'MRR@10'").set_index("model")
    assert results.baseline == "ours" and scores.loc["ours", "value"] == 0.5 and scores.loc["mine", "difference"] == 0.5
    with pytest.raises(lab.LabError, match="ids are like"):
        lab.evaluate_search(catalog, judged, vectors=vectors, rankers={"mine": lambda query, k: ["a title"]})


def test_unjudged_hits_can_be_graded_and_read_back(cli, topic_run):
    pd.DataFrame({"id": ["a", "b"], "title": ["oak saw", "oak saw blade"]}).to_csv("catalog.csv", index=False)
    pd.DataFrame({"query": ["saw"], "id": ["b"], "relevance": [2]}).to_csv("judged.csv", index=False)
    command = ["search", "evaluate", "catalog.csv", "judged.csv", "--vectors", topic_run, "--json"]

    def scores(*options):
        rows = json.loads(cli(*command, *options)[1])["summary"]
        return {row["metric"]: row["value"] for row in rows if row["model"] == "BM25"}

    before = scores("--unjudged", "sheet.csv")
    assert before["MRR@10"] == 0.5 and before["nDCG@10 of judged hits"] == 1
    sheet = pd.read_csv("sheet.csv")
    assert sheet[["query", "id"]].to_numpy().tolist() == [["saw", "a"]]
    sheet.assign(relevance=2).to_csv("sheet.csv", index=False)
    assert scores("--graded", "sheet.csv")["MRR@10"] == 1
    assert cli(*command, "--unjudged", "sheet.csv")[0] == 2 and pd.read_csv("sheet.csv")["relevance"].tolist() == [2]


@pytest.mark.slow
def test_transformers_are_scored_with_their_cost(accessory_shop, tiny_encoder):
    from transformers import AutoTokenizer, BertForSequenceClassification

    BertForSequenceClassification.from_pretrained(tiny_encoder, num_labels=1).save_pretrained("cross")
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained("cross")
    catalog, judged, vectors = accessory_shop
    results = lab.evaluate_search(
        catalog[:12], judged[:12], vectors=vectors, encoder=tiny_encoder, cross_encoder="./cross"
    )
    costs = results.rankers.set_index("model")
    assert costs.loc["sentence encoder", "seconds"] > 0
    hits = results.hits.groupby(["model", "query"]).size()
    assert hits["cross-encoder"].equals(hits["sentence encoder + BM25"])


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
    gains = {"analyzed BM25": [0]} | by_ranker
    rows = [
        {"query": f"q{n}", "segment": "clean", "model": model} | dict.fromkeys(METRICS, n / 50 + own[n % len(own)])
        for n in range(40)
        for model, own in gains.items()
    ]
    queries = pd.DataFrame(rows)
    return SearchResults(
        summarize(queries, "analyzed BM25"), pd.DataFrame({"model": list(gains)}), queries, None, [], None, "blend"
    )


def test_the_finding_names_the_winner_by_paired_intervals_and_the_ranker_of_the_index():
    said = finding(scored(vectors=[0.05], blend=[0.03], reranker=[0.02]))
    assert said.startswith("“vectors” wins, with an nDCG@10 of 0.440. Its lead over “blend” is +0.020")
    assert "ranks by the blend, which scores 0.420, consistently worse than “vectors”" in said
    assert "reranker" not in said


def test_the_finding_names_a_tie():
    said = finding(scored(blend=[0.05], reranker=[0.15, -0.06]))
    assert said.startswith("The best nDCG@10 is a tie of “blend” (0.440) and “reranker” (0.435):")


def test_a_comparison_knows_the_ranker_that_an_index_keeps(accessory_shop, judged, results):
    catalog, _, vectors = accessory_shop
    index = open_run(lab.index_catalog(catalog, judgments=judged, vectors=vectors))
    assert results.indexed == index.facts["ranker"] == results.best == "reranker"
