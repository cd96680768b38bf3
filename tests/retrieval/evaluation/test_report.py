from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.retrieval.evaluation.figures import finding
from lab.retrieval.evaluation.report import decision, sections
from lab.retrieval.evaluation.results import JUDGED_NDCG, MRR, NDCG, NO_HIT, SearchResults, summarize
from lab.review.output.handover import masked_table

STORED = Path(__file__).parents[2] / "fixtures" / "format-1" / "rankers"


def results_with(gains, baseline="analyzed BM25", simulated=False, **columns):
    """The baseline scores 0.5 on every query, and the blend that much more. The first query is an address."""
    texts = ["ann@example.com <b>", *(f"query {number}" for number in range(1, len(gains)))]
    segments = np.resize(["misspelled", "clean"], len(gains))
    about = pd.DataFrame({"query": texts, "segment": segments, "read_as": "ann example com", **columns})
    scores = {baseline: 0.5, "blend": 0.5 + np.array(gains)}
    queries = pd.concat(
        about.assign(model=model, **dict.fromkeys([NDCG, MRR, JUDGED_NDCG], score)) for model, score in scores.items()
    )
    rankers = pd.DataFrame({"model": list(scores), "milliseconds": [1.0, 4.0], "unjudged": [0.2, 0.6]})
    return SearchResults(summarize(queries, baseline), rankers, queries, pd.DataFrame(), [], None, "blend", simulated)


@pytest.mark.parametrize(
    ("gains", "headline"),
    [
        ([0.1] * 10, "Switch to the lab's “blend”"),
        ([-0.1] * 10, "Stay with “analyzed BM25”: “blend” ranks worse"),
        ([0.2, -0.15] * 5, "cannot tell"),
        ([0.4] * 3, "too few queries"),
    ],
)
def test_only_a_clear_gain_is_a_reason_to_switch(gains, headline):
    assert headline in decision(results_with(gains))[0]


def test_the_decision_has_the_gain_the_segments_the_cost_and_the_caveat():
    said = " ".join(decision(results_with([0.3, -0.1] * 10)))
    assert "scores 0.600 and the baseline 0.500" in said and "+20.0%" in said
    assert "misspelled queries (10), the difference is +0.300 (95% interval +0.300 to +0.300), a clear gain" in said
    assert "spelled queries (10), the difference is −0.100 (95% interval −0.100 to −0.100), a clear loss" in said
    assert "4.0 ms" in said and "baseline's 1.0 ms" in said
    assert "Nobody judged 60% of the first 10 hits of “blend”, and 20%" in said


def test_a_click_log_is_weighted_by_traffic_and_split_into_seen_and_unseen():
    results = results_with([0.4, 0.0] * 5, "mine", True, clicks=[3, 1] * 5, frequency=[0, 20] * 5)
    page = unescape(" ".join(sections(results, "log")))
    assert "scores 0.800" in page and "unseen in the earlier period (5), the difference is +0.400" in page
    assert "From new queries to frequent ones (simulated clicks)" in page and "is your own engine" in page


def test_queries_appear_only_on_request_and_masked():
    results = results_with([0.3] + [0.1] * 9)
    assert "query 1" not in " ".join(sections(results, "shop"))
    page = " ".join(sections(results, "shop", masked_table))
    assert "query 1" in page and "[e-mail] &lt;b&gt;" in page and "example" not in page


def test_a_comparison_of_the_first_release_is_reported_alone(tmp_path):
    for queries in (False, True):
        page = lab.write_report(tmp_path / "report.html", runs=STORED, thesis=False, queries=queries).read_text("utf-8")
        body = unescape(page.split("<body>")[-1])
        assert body.index("On 96 test queries") < body.index("Every ranker") and "thesis" not in body
        assert ("The queries that gain most" in body) == queries


@pytest.mark.parametrize(("metric", "winner"), [(NDCG, "“blend” wins"), (NO_HIT, "“analyzed BM25” wins")])
def test_the_finding_follows_the_chosen_metric_and_its_direction(metric, winner):
    results = results_with([0.1] * 10)
    queries = results.queries.assign(**{NO_HIT: results.queries[NDCG]})
    chosen = replace(results, summary=summarize(queries, "analyzed BM25"), queries=queries, chosen_metric=metric)
    said = finding(chosen)
    assert said.startswith(winner) and "is +0.100" in said
    assert ("a clear loss" in said) == (metric == NO_HIT) == (chosen.changes["gain"] < 0).all()
