"""Where two models put the same typos, on one map of words.

A typo is drawn at the word of the map that is nearest to it in a model's own space. So both models share one picture,
and whether a typo lands on its word does not depend on the layout.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.metrics.intervals import interval, resampled_means

MOST_TYPOS = 2_000
DRAWN = 200  # More lines would hide each other.


def place_typos(models: Mapping[str, Vectors], words: list[str], pairs: pd.DataFrame) -> pd.DataFrame:
    """For each `model` and `misspelling`: its `correction`, the `nearest` of the `words`, and the correction's `rank`.

    Only words that every model has compete. A typo for which a model has no vector has no nearest word and no rank.
    """
    shared = pd.Index([word for word in words if all(model.row(word) is not None for model in models.values())])
    pairs = pairs[pairs["correction"].isin(shared) & ~pairs["misspelling"].isin(words)]
    if pairs.empty:
        raise LabError(
            "No typo in the list is of a word that is on the map and in both models.",
            "typos",
            "Give misspellings of their words with --typos, or raise --limit.",
        )
    pairs = pairs.sample(min(len(pairs), MOST_TYPOS), random_state=0).reset_index(drop=True)
    meant = shared.get_indexer(pairs["correction"])  # [typos]

    tables = []
    for name, model in models.items():
        candidates = Vectors(shared, model.lookup(shared.tolist()))
        typos = model.lookup(pairs["misspelling"].tolist())  # [typos, dim]
        nearest, ranks = np.zeros(len(pairs), int), np.zeros(len(pairs))
        for batch in candidates.batches(np.arange(len(pairs))):
            cosines = candidates.similarities(typos[batch])  # [batch, words]
            to_meant = cosines[np.arange(len(batch)), meant[batch]]  # [batch]
            nearest[batch] = cosines.argmax(axis=1)
            ranks[batch] = 1 + (cosines > to_meant[:, None]).sum(axis=1)
        found = pd.DataFrame({"nearest": shared[nearest], "rank": ranks})
        found[~typos.any(axis=1)] = None
        tables.append(pd.concat([pairs.assign(model=name), found], axis=1))
    return pd.concat(tables, ignore_index=True)[["model", "misspelling", "correction", "nearest", "rank"]]


def shares_on_word(typos: pd.DataFrame) -> dict[str, float]:
    """For each model, the share of the typos whose nearest word is the one that was meant."""
    return (typos["nearest"] == typos["correction"]).groupby(typos["model"], sort=False).mean().to_dict()


def summary(typos: pd.DataFrame) -> str:
    """The two shares and their difference. Its interval resamples the words, since a word's typos fare alike."""
    (first, first_share), (second, second_share) = shares_on_word(typos).items()
    is_on_word = (typos["nearest"] == typos["correction"]).to_numpy(float).reshape(2, -1)  # [models, typos]
    words, _ = pd.factorize(typos["correction"][: is_on_word.shape[1]])
    low, high = interval(resampled_means(is_on_word[1] - is_on_word[0], words))
    return (
        f"Of {len(words):,} typos, {first} puts {first_share:.0%} nearest to their word, and {second} "
        f"{second_share:.0%}: a difference of {100 * (second_share - first_share):+.1f} points "
        f"(95% interval {100 * low:+.1f} to {100 * high:+.1f})."
    )
