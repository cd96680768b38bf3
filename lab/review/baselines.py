"""What each query got, what it should have got, and how far the two differ by chance.

With money, a query should get its cost over the *benchmark*, a cost per conversion. Without, it should get the clicks
of `expectations`. Either way, a group of queries has a *ratio*: what it got over what it should have got.

To judge by return on spend, value is counted in conversions of average worth: an order of twice the average is two.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from lab.review.account import VALUE, Account
from lab.review.expectations import USUAL_VARIANCE, variances

PRIOR = 2  # conversions or clicks: the weight of what is usual, beside a group's own counts
_SMALL = 0.5  # expected conversions, below which a query rarely has two clicks that convert
_FEWEST_SMALL = 10  # such queries that converted, to tell from them how many conversions come at once


@dataclass(frozen=True)
class Baseline:
    observed: np.ndarray  # [queries] conversions, or clicks
    expected: np.ndarray  # [queries]
    query_variance: float  # of the factor by which a query's true rate differs from the expected one
    benchmark: float | None = None  # a cost per conversion; none if the baseline counts clicks
    usual: float = 1  # the account's own ratio, which differs from 1 under a target
    dispersion: float = 1  # variance over mean: conversions that come together are one piece of evidence
    ad_errors: sparse.csr_array | None = None  # [queries, ads] the standard error that each ad adds to `expected`
    missed_target: float | None = None  # a cost per conversion that the whole account exceeds. It is no benchmark.
    worth: float | None = None  # the value of an average conversion, if value is what is observed
    counting: "Baseline | None" = None  # and then the baseline that counts the conversions themselves

    def over(self, sums: pd.DataFrame) -> "Baseline":
        """The same baseline for other rows than whole queries, such as a query in one campaign."""
        if self.benchmark:
            observed = sums[VALUE] / self.worth if self.worth else sums["conversions"]
            expected = sums["cost"] / self.benchmark
        else:
            observed, expected = sums["clicks"], sums["expected"]
        return replace(
            self,
            observed=observed.to_numpy(dtype=float).clip(min=0),
            expected=expected.to_numpy(dtype=float).clip(min=0),
            ad_errors=None,
            counting=self.counting and self.counting.over(sums),
        )

    def excess(self, members: sparse.csr_array) -> np.ndarray:
        """[groups] The relative variance of a group's true count around the expected one, if it has no effect."""
        observed = members @ self.observed
        expected = (members @ self.expected).clip(min=1e-9)
        squares = members @ self.expected**2
        variance = self.query_variance * squares
        if self.ad_errors is not None:
            variance += ((members @ self.ad_errors) ** 2).sum(axis=1)
        usual = variance / expected**2

        # A group's own queries may disagree more than the account's do: this is Σ (observed − ratio · expected)².
        ratio = observed / expected
        products = members @ (self.observed * self.expected)
        residuals = members @ self.observed**2 - 2 * ratio * products + ratio**2 * squares
        count = np.diff(members.indptr)
        between = residuals * count / (count - 1).clip(min=1)
        own = (between - self.dispersion * observed) / observed.clip(min=1) ** 2
        if self.benchmark:  # a query that converts twice is no reason to doubt that all the others wasted money
            own = np.where(ratio > 1, own, 0)
        return np.maximum(usual, own)

    def shrunk(self, observed: np.ndarray, expected: np.ndarray, prior: np.ndarray | None = None) -> np.ndarray:
        """The ratio's posterior mean under a gamma prior. Its mean is `prior`, or else the account's ratio."""
        mean = self.usual if prior is None else prior
        weight = PRIOR * self.dispersion / self.usual  # in expected conversions
        return (observed + weight * mean) / (expected + weight)

    def deviance(self, observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Poisson's deviance. It grows with a group's size, and falls when ordinary queries dilute it."""
        expected = expected.clip(min=1e-9)
        return 2 * (xlogy(observed, observed / expected) - (observed - expected)) / self.dispersion

    def strongest_first(
        self, members: sparse.csr_array, free: np.ndarray, low: float, high: float, favor: np.ndarray | float = 1
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Groups take the `free` queries that they hold, the most surprising first: each one's row, and what it took.

        A group must surprise by the queries that are still free, with a shrunk ratio from `low` to `high`. So a word
        that looks bad only for the company that it keeps drops out once that company is gone.
        """
        free = free.copy()
        rows = np.arange(members.shape[0])
        favor = np.broadcast_to(favor, rows.shape)
        while len(rows):
            observed = members @ (self.observed * free)
            expected = members @ (self.expected * free)
            ratio = self.shrunk(observed, expected)
            deviance = self.deviance(observed, expected)
            fits = (low <= ratio) & (ratio <= high) & (deviance >= 3.84)  # χ² at 5%
            if not fits.any():
                return
            best = np.argmax(deviance * favor[rows] * fits)
            held = members[[best]].indices
            yield int(rows[best]), held[free[held]]
            free[held] = False
            rows = rows[fits]
            members = members[fits]


def click_baseline(account: Account) -> Baseline:
    cells = account.rows.groupby(["query", "title"], as_index=False)[account.sums].sum()
    noise = variances(cells)
    indices = (account.queries.index.get_indexer(cells["query"]), pd.factorize(cells["title"])[0])
    ad_errors = sparse.csr_array((np.sqrt(noise.ad) * cells["expected"].to_numpy(), indices))
    clicks, expected = (account.queries[name].to_numpy(dtype=float) for name in ("clicks", "expected"))
    return Baseline(clicks, expected, noise.query, ad_errors=ad_errors)


@dataclass(frozen=True)
class Goal:
    """What an account with money is judged by."""

    by_value: bool = False
    target: float | None = None  # a return on spend if `by_value`, and else a cost per conversion


def money_baseline(account: Account, goal: Goal, ordinary: np.ndarray, alike: np.ndarray | None = None) -> Baseline:
    """The `ordinary` queries, a mask, set the account's cost per conversion. That or a target is the benchmark.

    Chance is measured on the queries that are `alike`. A wasteful theme among them would pass for noise.
    A target that the account misses is no benchmark: beside it, the commonest word would be the worst.
    """
    cost = account.sizes
    conversions = observed = account.conversions.clip(min=0)
    worth, counting, target = None, None, goal.target
    if goal.by_value:
        values = account.queries[VALUE].to_numpy(dtype=float).clip(min=0)
        worth = float(values[ordinary].sum() / max(conversions[ordinary].sum(), 1))
        observed = values / worth
        counting = money_baseline(account, Goal(), ordinary | ~conversions[ordinary].any(), alike)
        target = worth / target if target else None

    own = float(cost[ordinary].sum() / observed[ordinary].sum())
    if alike is None or cost[alike].sum() < cost.sum() / 4 or not observed[alike].any():
        alike = ordinary
    dispersion, variance = _noise(observed[alike], cost[alike] * observed[alike].sum() / cost[alike].sum())
    benchmark = max(target or own, own)
    return Baseline(
        observed=observed,
        expected=cost / benchmark,
        query_variance=variance,
        benchmark=benchmark,
        usual=benchmark / own,
        dispersion=max(1, dispersion),
        missed_target=target if target and target < own else None,
        worth=worth,
        counting=counting,
    )


def _noise(observed: np.ndarray, expected: np.ndarray) -> tuple[float, float]:
    """By the method of moments, from Var(observed) = dispersion · expected + variance · expected²."""
    dispersion = 1.0
    small = expected < _SMALL
    if np.count_nonzero(observed[small]) >= _FEWEST_SMALL:
        dispersion = (observed[small] ** 2).sum() / observed[small].sum()
        dispersion -= (expected[small] ** 2).sum() / max(expected[small].sum(), 1e-9)
    worth = 1 / (1 + USUAL_VARIANCE * expected)  # however much it costs, one query is one example
    surplus = (observed - expected) ** 2 - dispersion * expected
    variance = (worth**2 * surplus).sum() / ((worth * expected) ** 2).sum()
    return dispersion, max(0, variance)
