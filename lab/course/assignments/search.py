"""The assignments of notebook 8, on search."""

from collections import defaultdict
from functools import partial

from lab.course.assignments.marking import Assignment, Example


def _fusion_scores(
    rankings: list[list[str]], k: int, *, first: int = 1, added: bool = True, averaged: bool = False
) -> dict[str, float]:
    shares = defaultdict(list)
    for ranking in rankings:
        for rank, product in enumerate(ranking, first):
            shares[product].append(1 / (k + rank))
    if not added:
        return {product: each[-1] for product, each in shares.items()}
    return {product: sum(each) / (len(each) if averaged else 1) for product, each in shares.items()}


FUSION_SCORES = Assignment(
    "fusion_scores",
    _fusion_scores,
    [
        Example(([["a", "b"]], 1), "With k = 1, the first product earns 1/2 and the second 1/3."),
        Example(([["a", "b"], ["b", "a"]], 1), "A product earns a share from each ranking, and the shares add up."),
        Example(([["a", "b", "c"], ["d", "b"], []], 60), "A ranking that lacks a product gives it nothing."),
    ],
    {
        "Your ranks start at 0. The best product has rank 1: enumerate(ranking, start=1).": partial(
            _fusion_scores, first=0
        ),
        "Each ranking overwrites the score that the one before gave. Add to it.": partial(_fusion_scores, added=False),
        "You average a product's shares, so being found twice is worth nothing. Add them up.": partial(
            _fusion_scores, averaged=True
        ),
        "You never use k, so one first place outweighs everything. A share is 1 / (k + rank).": lambda rankings, k: (
            _fusion_scores(rankings, 0)
        ),
    },
)


def _recall(ranking: list[str], relevance: dict[str, int], k: int, *, least: int = 1) -> float:
    relevant = {product for product, grade in relevance.items() if grade >= least}
    return len(relevant & set(ranking[:k])) / len(relevant)


def _precision(ranking: list[str], relevance: dict[str, int], k: int) -> float:
    return sum(relevance.get(product, 0) > 0 for product in ranking[:k]) / k


RECALL = Assignment(
    "recall",
    _recall,
    [
        Example(
            (["a", "x", "y"], {"a": 1, "b": 1}, 3),
            "One of the two relevant products was found. x and y were never judged.",
        ),
        Example((["x", "a", "b"], {"a": 1, "b": 1, "c": 1, "d": 1}, 2), "Only the first k results count."),
        Example(
            (["a", "x", "b"], {"a": 2, "b": 0, "c": 1, "d": 2, "e": 0}, 3),
            "Any grade above 0 counts alike, and 0 does not.",
        ),
    ],
    {
        "This is precision: the share of the results that are relevant. Divide by the number of relevant products.": (
            _precision
        ),
        "You never use k. Look at the first k results only.": lambda ranking, relevance, k: _recall(
            ranking, relevance, len(ranking)
        ),
        "A product that was judged is not always relevant: a grade of 0 means irrelevant.": partial(_recall, least=0),
    },
)
