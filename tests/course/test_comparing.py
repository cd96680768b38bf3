import numpy as np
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
    single = [query for query, rows in shop.items() if len(rows) == 1][:8]
    rankers = {
        "perfect": shop.get,
        "second": lambda query: [shop[query][0] + 1, *shop[query]],
        "nothing": lambda query: [],
    }
    found = course.compare_rankers(rankers, single, beside=["blend"])
    ndcg = found.query("segment == 'all' and metric == 'nDCG@10'").set_index("model")
    assert ndcg.index.tolist() == ["BM25 + edit distance", "blend", *rankers]
    assert ndcg.loc[list(rankers), "value"].tolist() == pytest.approx([1, 1 / np.log2(3), 0])
    assert ndcg.loc["nothing", "difference"] == pytest.approx(-ndcg["value"].iloc[0])
    assert set(ndcg["queries"]) == {8}


@pytest.mark.parametrize("hits", [["sofa"], [0.3, 0.1], [4, 4], [[1, 2]]])
def test_titles_scores_and_repeats_are_no_ranking(shop, hits):
    with pytest.raises(lab.LabError, match="row numbers of the catalog"):
        course.compare_rankers({"mine": lambda query: hits}, shop)


def test_an_unjudged_query_and_a_taken_name_are_refused(shop):
    with pytest.raises(lab.LabError, match="has judgments for"):
        course.compare_rankers({"mine": shop.get}, ["no such query"])
    with pytest.raises(lab.LabError, match="another name"):
        course.compare_rankers({"blend": shop.get}, shop, beside=["blend"])
