"""Comparing word vectors on the same test items. Commands, pages and experiments all get their numbers here.

A benchmark's module gives a number for each item. `Scores` turns those into values, intervals and differences.
A model's value is its mean over seeds. Intervals are paired bootstraps of that mean over the items.
A verdict needs the interval clear of zero, and every seed's difference on the same side.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.metrics.intervals import HIGHER, LOWER, NEITHER, compared, resampled_means
from lab.metrics.spearman import spearman_estimates

VERSION = 1  # saved scores hold it: raise it when anything in this package comes to give other numbers
RESAMPLES = 500
FEWEST_GROUPS = 10  # of independent items. Resampling fewer gives an interval that is far too narrow, or has no width.
PROVISIONAL = " (provisional: one seed)"
BySeed = Mapping[str, Sequence[np.ndarray]]
"""For each model and each of its seeds, a number for every item."""

_ESTIMATES = ["value", "low", "high", "difference", "difference_low", "difference_high"]


@dataclass(frozen=True)
class Scores:
    models: list[str]  # of each column; a model has one column a seed
    values: np.ndarray  # [columns]
    estimates: np.ndarray  # [resamples, columns]
    items: int

    @classmethod
    def of_means(cls, results: BySeed, groups: np.ndarray, chosen: np.ndarray | None = None) -> "Scores":
        """The mean over the `chosen` items that no model has NaN for. Items of a group are resampled together."""
        models, columns = _columns(results)
        shared = ~np.isnan(columns).any(axis=0)  # [items]
        if chosen is not None:
            shared &= chosen
        if not shared.any():
            return cls(models, np.full(len(models), np.nan), np.full((1, len(models)), np.nan), 0)
        scored = columns[:, shared]
        estimates = resampled_means(scored, groups[shared], RESAMPLES)
        if len(np.unique(groups[shared])) < FEWEST_GROUPS:
            estimates = np.full((1, len(models)), np.nan)
        return cls(models, scored.mean(axis=1), estimates, int(shared.sum()))

    @classmethod
    def of_cosines(cls, results: BySeed, ratings: np.ndarray, count: int = RESAMPLES) -> "Scores":
        """Spearman's ρ with the ratings, over the pairs that no model has NaN for."""
        models, columns = _columns(results)
        shared = ~np.isnan(columns).any(axis=0)  # [pairs]
        values, estimates = spearman_estimates(ratings[shared], columns.T[shared], count)
        if shared.sum() < FEWEST_GROUPS:
            estimates = np.full((1, len(models)), np.nan)
        return cls(models, values, estimates, int(shared.sum()))

    @classmethod
    def mean(cls, parts: Sequence["Scores"], by_items: bool = False) -> "Scores":
        """The mean over the benchmarks that have a score. Each was resampled on its own.

        With `by_items` every item counts alike, so a small benchmark's noise counts for little.
        """
        parts = [part for part in parts if not np.isnan(part.values).any()] or parts
        count = min(len(part.estimates) for part in parts)
        rng = np.random.default_rng(0)
        weights = [max(part.items, 1) if by_items else 1 for part in parts]
        values = np.average([part.values for part in parts], axis=0, weights=weights)
        estimates = np.average([rng.permutation(part.estimates)[:count] for part in parts], axis=0, weights=weights)
        return cls(parts[0].models, values, estimates, sum(part.items for part in parts))

    def table(self, reference: str) -> pd.DataFrame:
        """One row a model: its value and its difference from `reference`, with intervals and the range over seeds."""
        names = list(dict.fromkeys(self.models))
        columns = {name: [i for i, owner in enumerate(self.models) if owner == name] for name in names}
        values = np.array([self.values[columns[name]].mean() for name in names])  # [models]
        estimates = np.column_stack([self.estimates[:, columns[name]].mean(axis=1) for name in names])
        table = []
        for name, row in zip(names, compared(values, estimates, names.index(reference)), strict=True):
            by_seed = self.values[columns[name]]
            verdict = _verdict(row, by_seed, self.values[columns[reference]])
            spread = {"seeds": len(by_seed), "seed_low": by_seed.min(), "seed_high": by_seed.max()}
            table.append({"model": name, **row, **spread, "against": reference, "verdict": verdict})
        return pd.DataFrame(table).assign(items=self.items)

    def summary(self, metric: str, covered: np.ndarray, reference: str | None = None) -> pd.DataFrame:
        """`table` in the columns of `lab.evaluate`, by default against the first model.

        `covered` is [models, items]: which of all the items that were asked each model has an answer to.
        """
        table = self.table(reference or self.models[0])
        return table[[*_ESTIMATES, "model"]].assign(
            metric=metric, scored=self.items, covered=covered.sum(axis=1), asked=covered.shape[1]
        )


def answered(results: BySeed) -> np.ndarray:
    """[columns, items] where there is a number, and not NaN."""
    _, columns = _columns(results)
    return ~np.isnan(columns)


def _columns(results: BySeed) -> tuple[list[str], np.ndarray]:
    """Each column's model, and the [columns, items] numbers."""
    models = [name for name, seeds in results.items() for _ in seeds]
    return models, np.array([items for seeds in results.values() for items in seeds], dtype=float)


def _verdict(row: Mapping[str, float], by_seed: np.ndarray, reference_by_seed: np.ndarray) -> str:
    if np.isnan(row["difference"]):
        return ""
    seeds = min(len(by_seed), len(reference_by_seed))
    gaps = by_seed[:seeds] - reference_by_seed[:seeds]
    if row["difference_low"] > 0 and gaps.min() > 0:
        verdict = HIGHER
    elif row["difference_high"] < 0 and gaps.max() < 0:
        verdict = LOWER
    else:
        verdict = NEITHER
    return verdict + PROVISIONAL if seeds == 1 else verdict
