"""The assignments of notebook 4, on misspellings."""

from functools import partial

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein

from lab.course.assignments.marking import Assignment, Example


def _edit_distance(typed: str, word: str) -> int:
    return OSA.distance(typed, word)


def _mispriced(typed: str, word: str, *, same: int = 0, different: int = 1) -> int:
    """The edit distance with other costs for putting a letter in the place of the same one, or of a different one."""
    cost = np.add.outer(np.arange(len(typed) + 1), np.arange(len(word) + 1))
    for i, j in np.ndindex(len(typed), len(word)):
        replace = cost[i, j] + (same if typed[i] == word[j] else different)
        cost[i + 1, j + 1] = min(replace, cost[i, j + 1] + 1, cost[i + 1, j] + 1)
        if i and j and typed[i] == word[j - 1] and typed[i - 1] == word[j]:
            cost[i + 1, j + 1] = min(cost[i + 1, j + 1], cost[i - 1, j - 1] + 1)
    return int(cost[-1, -1])


EDIT_DISTANCE = Assignment(
    "edit_distance",
    _edit_distance,
    [
        Example(
            ("cat", "cat"),
            "A letter that is already right costs nothing. The letters are typed[i - 1] and word[j - 1].",
        ),
        Example(("cat", "cut"), "Replacing a letter is one edit more than cost[i - 1][j - 1]."),
        Example(("cart", "cat"), "Deleting a letter of typed is one edit more than cost[i - 1][j]."),
        Example(("gitar", "guitar"), "Inserting a letter of word is one edit more than cost[i][j - 1]."),
        Example(("", "cat"), "From nothing, every letter has to be inserted."),
        Example(("teh", "the"), "Swapping two neighbors is one edit more than cost[i - 2][j - 2]."),
        Example(("nessesary", "necessary"), "Each cell is the cheapest of the ways to reach it."),
        Example(("erciev", "receive"), "Each cell is the cheapest of the ways to reach it, swaps included."),
    ],
    {
        "A swap of two neighbors costs you 2. It is one slip of the fingers, and should cost 1.": Levenshtein.distance,
        "Replacing a letter costs you 2, as a deletion and an insertion. It should cost 1.": partial(
            _mispriced, different=2
        ),
        "You charge for a letter that is already right. Replacing costs 1 only if the two letters differ.": (
            partial(_mispriced, same=1)
        ),
    },
)


def _mean_reciprocal_rank(
    ranks: list[int], k: int, *, first: int = 1, strict: bool = False, found_only: bool = False
) -> float:
    found = [1 / (rank + 1 - first) for rank in ranks if rank <= k - strict]
    return sum(found) / (max(1, len(found)) if found_only else len(ranks))


MEAN_RECIPROCAL_RANK = Assignment(
    "mean_reciprocal_rank",
    _mean_reciprocal_rank,
    [
        Example(([1, 4], 10), "The ranks 1 and 4 earn 1 and 1/4, and the result is their mean."),
        Example(([1, 4, 12], 10), "A rank past k earns 0, and still counts as one of the items."),
        Example(([2, 5, 5, 6], 5), "A rank of exactly k still earns 1/k."),
    ],
    {
        "You leave the misses out of the mean, so a model would gain by missing its hard words. They count as 0.": (
            partial(_mean_reciprocal_rank, found_only=True)
        ),
        "A rank of exactly k should still count: use <=.": partial(_mean_reciprocal_rank, strict=True),
        "These ranks start at 1, so do not add 1 to them.": partial(_mean_reciprocal_rank, first=0),
        "You never use k. A rank past it earns 0.": lambda ranks, k: _mean_reciprocal_rank(ranks, max(ranks)),
        "This is 1 over the mean rank. Take each rank's reciprocal first, and then the mean.": lambda ranks, k: (
            1 / np.mean(ranks)
        ),
    },
)
