"""The aliases that clicks teach: a word that no document has, and the words of the titles that it leads to."""

from collections import Counter

import numpy as np

from lab.readers.text.tokens import tokenize
from lab.retrieval.index import Index

FEWEST_CLICKS = 10  # after a query of that one word
LEAST_SHARE = 0.7  # of those clicks, on titles that hold the phrase
LONGEST_PHRASE = 5  # words


def find_aliases(index: Index) -> list[tuple[str, str]]:
    """(typed, meant) such as ("mw3", "modern warfare 3"), the most clicked first."""
    if index.clicks is None:
        return []
    totals = index.clicks.table.groupby("query")["clicks"].sum().sort_values(ascending=False, kind="stable")
    words = [word for word in totals.index[totals >= FEWEST_CLICKS] if " " not in word and not word.isdigit()]
    found = [(word, _phrase_for(word, index)) for word in words if word not in index.words]
    return [(word, phrase) for word, phrase in found if phrase]


def _phrase_for(word: str, index: Index) -> str:
    assert index.clicks is not None
    clicks = index.clicks.after(word)  # [documents]
    shares: Counter[tuple[str, ...]] = Counter()
    for row in np.flatnonzero(clicks):
        shares.update(dict.fromkeys(_phrases(index.texts["title"][row]), clicks[row] / clicks.sum()))
    common = sorted(phrase for phrase, share in shares.items() if share >= LEAST_SHARE)

    abbreviated = [phrase for phrase in common if word in (_initials(phrase), "".join(phrase))]
    if abbreviated:
        return " ".join(abbreviated[0])
    # Otherwise the phrase must also single out the clicked documents, as "for Xbox" would not.
    precise = [phrase for phrase in common if _precision(phrase, clicks, index) >= LEAST_SHARE]
    return " ".join(max(precise, key=lambda phrase: (round(shares[phrase], 2), len(phrase)), default=()))


def _phrases(title: str) -> set[tuple[str, ...]]:
    words = tokenize(title)
    lengths = range(1, LONGEST_PHRASE + 1)
    return {tuple(words[start : start + length]) for length in lengths for start in range(len(words) - length + 1)}


def _initials(phrase: tuple[str, ...]) -> str:
    return "".join(word if word.isdigit() else word[0] for word in phrase)


def _precision(phrase: tuple[str, ...], clicks: np.ndarray, index: Index) -> float:
    """Of the documents that hold the phrase's words, the share that was clicked."""
    holding = set.intersection(*(set(index.words.holding(word).tolist()) for word in phrase))
    return float(np.mean(clicks[list(holding)] > 0))
