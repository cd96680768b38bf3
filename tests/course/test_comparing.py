import pytest

import lab
from lab import course


@pytest.fixture
def shop(small_home):
    """Each query's relevant rows of the catalog, the best first."""
    catalog, judgments = course.shop()
    row_of = {product: row for row, product in enumerate(catalog["id"])}
    ordered = judgments.sort_values("relevance", ascending=False)
    return {query: [row_of[product] for product in part["id"]] for query, part in ordered.groupby("query")}


@pytest.mark.slow
def test_rankers_are_scored_on_the_given_queries_alone(shop):
    asked = list(shop)[:8]
    rankers = {
        "perfect": shop.get,
        "second": lambda query: [max(shop[query]) + 1, *shop[query]],
        "nothing": lambda query: [],
    }
    found = course.compare_rankers(rankers, asked, beside=["blend"]).query("segment == 'all'")
    ndcg = found.query("metric == 'nDCG@10'").set_index("model")
    mrr = found.query("metric == 'MRR@10'").set_index("model")
    assert ndcg.index.tolist() == ["analyzed BM25", "blend", *rankers]
    assert ndcg.loc[["perfect", "nothing"], "value"].tolist() == pytest.approx([1, 0])
    assert mrr.loc["second", "value"] == pytest.approx(1 / 2)
    assert ndcg.loc["nothing", "difference"] == pytest.approx(-ndcg["value"].iloc[0])
    assert set(ndcg["queries"]) == {8}


@pytest.mark.slow
def test_titles_are_no_ranking(shop):
    with pytest.raises(lab.LabError, match="gave 'sofa', and the catalog's ids are like '0'"):
        course.compare_rankers({"mine": lambda query: ["sofa"]}, shop)


def test_an_unjudged_query_is_refused(shop):
    with pytest.raises(lab.LabError, match="has judgments for"):
        course.compare_rankers({"mine": shop.get}, ["no such query"])
