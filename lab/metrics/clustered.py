"""Click metrics with their values in resamples of whole groups of rows, such as queries.

AUC is a mean over clicks (of the share of non-clicks that each outscores) and also a mean over non-clicks.
A resample reweights both means and keeps each row's share as it is, as DeLong's method does. That agrees
with the plain bootstrap to first order, and takes one pass over the rows in place of one for each resample.
"""

import numpy as np

from lab.metrics.auc import standings
from lab.metrics.intervals import resamples

RESAMPLES = 1000
FEWEST_GROUPS = 5  # with fewer, there is no interval
MOST_GROUPS = 4096  # more are resampled in this many bundles


class Groups:
    """Each estimate is [1 + RESAMPLES]: the value itself, then its value in each resample."""

    def __init__(self, ids: np.ndarray) -> None:
        self.ids = (ids % MOST_GROUPS).astype(np.int16)
        self.count = int(self.ids.max()) + 1
        self.weights = np.array([np.ones(self.count), *resamples(np.arange(self.count), RESAMPLES)])

    def sums(self, ids: np.ndarray, *columns: np.ndarray) -> np.ndarray:
        """[columns, 1 + RESAMPLES] for rows of the groups `ids`."""
        by_group = np.array([np.bincount(ids, column, self.count) for column in columns])
        sums = by_group @ self.weights.T
        if np.count_nonzero(by_group.any(axis=0)) < FEWEST_GROUPS:
            sums[:, 1:] = np.nan
        return sums

    def ratio(self, rows: np.ndarray, above: np.ndarray, below: np.ndarray) -> np.ndarray:
        """Σ above / Σ below over the chosen rows."""
        return quotient(*self.sums(self.ids[rows], above[rows], below[rows]))


def quotient(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below == 0, np.nan, below)


class Ranking:
    """Rows sorted once by score, so that the AUC of a subset costs no further sort.

    With `folds`, a click is compared only with the non-clicks of its own fold, which one model scored.
    """

    def __init__(
        self, scores: np.ndarray, clicks: np.ndarray, impressions: np.ndarray, groups: Groups, folds: np.ndarray | None
    ) -> None:
        self.groups, self.folds = groups, []
        for members in [np.arange(len(scores))] if folds is None else [np.flatnonzero(folds == f) for f in set(folds)]:
            order = members[np.argsort(scores[members])]
            levels = np.cumsum(np.diff(scores[order], prepend=scores[order[0]]) != 0)
            self.folds.append((order, levels, clicks[order], (impressions - clicks)[order], groups.ids[order]))

    def auc(self, rows: np.ndarray) -> np.ndarray:
        """[1 + RESAMPLES] over the chosen rows; NaN without a click and a non-click."""
        parts = []
        for order, *columns in self.folds:
            chosen = np.flatnonzero(rows[order])
            levels, clicks, others, ids = (column[chosen] for column in columns)
            k, n = clicks.sum(), others.sum()
            won, lost = clicks * standings(levels, others), others * (k - standings(levels, clicks))
            parts.append((ids, won, clicks * n, lost, others * k))
        whole = parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))
        sums = self.groups.sums(*whole)
        over_clicks, over_others = quotient(sums[0], sums[1]), quotient(sums[2], sums[3])
        return np.clip(over_clicks + over_others - over_others[0], 0, 1)
