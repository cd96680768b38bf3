"""How familiar a test row's query, ad or pair is from the earlier period.

An item's normalized frequency nf is its count of impressions there, divided by the largest such count.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.checks import check_range
from lab.ctr.logs.click_table import AD_TEXT, TEXT
from lab.ctr.logs.splits import sides_of
from lab.errors import LabError
from lab.readers.text.tokens import normalize

ITEMS = ("query", "ad", "pair")
CUTS = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1, 3e-1)
UNSEEN, ALL = "unseen", "all"

Segments = dict[str, np.ndarray]
"""A label -> which rows it holds."""


@dataclass(frozen=True)
class Bands:
    tail: float = 1e-6  # nf below this; in a small log, only what is unseen
    head: float = 1e-2  # nf from this on

    def __post_init__(self) -> None:
        check_range("tail", self.tail, 1e-15, 1)
        check_range("head", self.head, 1e-15, 1)
        if self.tail > self.head:
            raise LabError(f"--tail {self.tail:g} must not be above --head {self.head:g}.")

    def segments(self, nf: np.ndarray) -> Segments:
        return {"tail": nf < self.tail, "torso": (nf >= self.tail) & (nf < self.head), "head": nf >= self.head}


def text_ids(texts: pd.Series) -> np.ndarray:
    """A number for each text, whatever its letter case, in the order of the texts."""
    rows, distinct = pd.factorize(texts)
    return pd.factorize(np.array([normalize(text) for text in distinct.tolist()], dtype=object), sort=True)[0][rows]


def items_of(log: pd.DataFrame) -> tuple[str, ...]:
    """Those of ITEMS that a log tells apart. With one side of text, it has no pairs."""
    sides = sides_of(log)
    if sides == ["query"]:
        return ("query",)
    if sides == ["title"]:
        return ("ad",)
    return ITEMS


def frequencies(earlier: pd.DataFrame, later: pd.DataFrame) -> dict[str, np.ndarray]:
    """For each item that `later` tells apart, the nf of each of its rows."""
    ids = {name: text_ids(pd.concat([earlier[name], later[name]])) for name in TEXT}

    def joined(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
        for other in others:
            first = pd.factorize(first * (other.max() + 1) + other)[0] if other.any() else first
        return first

    ad, found = joined(*(ids[name] for name in AD_TEXT)), {}
    for by, item in zip(ITEMS, (ids["query"], ad, joined(ids["query"], ad)), strict=True):
        counts = np.bincount(item[: len(earlier)], earlier["impressions"], minlength=item.max() + 1)
        found[by] = counts[item[len(earlier) :]] / counts.max()
    return {by: found[by] for by in items_of(later)}


def cumulative(nf: np.ndarray) -> Segments:
    """The rows with nf < x, from `unseen` to `all`. Cuts that add nothing to `unseen` are left out."""
    rarest = nf.min(where=nf > 0, initial=np.inf)
    return {UNSEEN: nf == 0} | {f"< {cut:g}": nf < cut for cut in CUTS if rarest < cut} | {ALL: nf >= 0}
