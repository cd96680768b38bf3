"""Click predictions against the outcomes of randomized tests. Intervals resample whole tests.

    … pairs          the share of the pairs of one test's versions that a model puts in the observed order
    clicks gained    by showing each test's predicted winner, over showing its versions equally often
    lift realized    the observed differences over the predicted ones, which is 1 for a calibrated model

A tie in the predictions counts as half right. A pair with equal observed rates has no order, and is left out.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lab.ctr.logs.click_table import TEXT
from lab.ctr.logs.splits import WITHOUT_TESTS, sides_of
from lab.ctr.logs.trials import contests
from lab.errors import LabError
from lab.metrics.auc import probabilities
from lab.metrics.clustered import Groups
from lab.metrics.intervals import compared, interval, verdict

CLEAR, SIGNIFICANT, ALL_PAIRS = "clear pairs", "significant pairs", "all pairs"
GAINED, REALIZED = "clicks gained", "lift realized"
P_VALUES = {CLEAR: 0.0005, SIGNIFICANT: 0.05, ALL_PAIRS: 1.0}  # two-sided, of the difference in a pair's click rates
MOST_VERSIONS = 200  # in one test
LIFT_BINS = 5
NOTE = (
    f"Only versions of one test are compared. A pair is clear if its click rates differ at p < {P_VALUES[CLEAR]}, and "
    f"significant at p < {P_VALUES[SIGNIFICANT]}; a coin gets half of them right. Clicks gained are by showing each "
    "test's predicted winner in place of a random version. Lift realized is the observed over the predicted "
    "difference. Intervals resample whole tests."
)


class WithinTests:
    """Some models' scores on a log with a column `test`. Rows of one test with the same texts are one version."""

    def __init__(self, scores: Mapping[str, np.ndarray], log: pd.DataFrame) -> None:
        contest = contests(log)
        told_apart = [log[name].to_numpy() for name in TEXT if name in log] if sides_of(log) else list(scores.values())
        version = log.groupby([contest, *told_apart]).ngroup().to_numpy()  # [rows]
        _, first_rows = np.unique(version, return_index=True)
        shown = log["impressions"].to_numpy(dtype=float)

        # From here on, arrays are [versions].
        self.contest = contest[first_rows]
        self.groups = Groups(pd.factorize(log["test"], sort=True)[0][first_rows])
        self.tests = log["test"].to_numpy()[first_rows]
        self.impressions = np.bincount(version, shown)
        self.rate = np.bincount(version, log["clicks"]) / self.impressions
        self.scores = {}
        for name, values in scores.items():
            first = values[first_rows]  # averaging what is left keeps equal scores exactly equal
            self.scores[name] = first + np.bincount(version, (values - first[version]) * shown) / self.impressions
        self.a, self.b = _pairs(self.contest)

    def _ratio(self, versions: np.ndarray, above: np.ndarray, below: np.ndarray) -> np.ndarray:
        """[1 + resamples] Σ above / Σ below, whose terms belong to the tests of these `versions`."""
        totals = self.groups.totals(self.groups.ids[versions], above, below)
        sum_above, sum_below = self.groups.resample(totals)
        return sum_above / np.where(sum_below == 0, np.nan, sum_below)

    def _pooled_rates(self) -> np.ndarray:
        """[pairs]"""
        clicks = self.rate * self.impressions
        return (clicks[self.a] + clicks[self.b]) / (self.impressions[self.a] + self.impressions[self.b])

    def _precisions(self) -> np.ndarray:
        """[pairs] The variance of a difference in rates is p · (1 - p) over this."""
        return 1 / (1 / self.impressions[self.a] + 1 / self.impressions[self.b])

    def pairs(self, kind: str) -> np.ndarray:
        """[pairs] whether each is of a kind of P_VALUES, by the two-proportion z-test."""
        gap = np.abs(self.rate[self.a] - self.rate[self.b])
        pooled = self._pooled_rates()
        error = np.sqrt(pooled * (1 - pooled) / self._precisions())
        return gap > ndtri(1 - P_VALUES[kind] / 2) * error

    def accuracy(self, name: str, kind: str) -> np.ndarray:
        chosen = self.pairs(kind)
        a, b = self.a[chosen], self.b[chosen]
        predicted = np.sign(self.scores[name][a] - self.scores[name][b])
        observed = np.sign(self.rate[a] - self.rate[b])
        right = (1 + predicted * observed) / 2
        return self._ratio(a, right, np.ones(len(a)))

    def gained(self, name: str) -> np.ndarray:
        """As a share of the clicks. No choice looks at an outcome, so the observed rates estimate it fairly."""
        scores = pd.Series(self.scores[name])
        is_best = (scores == scores.groupby(self.contest).transform("max")).to_numpy()
        versions = np.bincount(self.contest)[self.contest]
        winners = np.bincount(self.contest, is_best)[self.contest]
        clicks_if_alone = self.rate * np.bincount(self.contest, self.impressions)[self.contest]
        by_model = clicks_if_alone * is_best / winners
        by_chance = clicks_if_alone / versions
        contested = np.flatnonzero(versions > 1)
        return self._ratio(contested, (by_model - by_chance)[contested], by_chance[contested])

    def _lifts(self, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[pairs] three times: the favorite's predicted and observed lead, and the pair's own rate, all weighted."""
        rates = probabilities(self.scores[name])
        mean = np.maximum((rates[self.a] + rates[self.b]) / 2, 1e-12)
        relative = (rates[self.a] - rates[self.b]) / mean
        base = self._pooled_rates() * self._precisions()
        observed = np.sign(relative) * (self.rate[self.a] - self.rate[self.b]) * self._precisions()
        return np.abs(relative) * base, observed, base

    def realized(self, name: str) -> np.ndarray:
        predicted, observed, _ = self._lifts(name)
        return self._ratio(self.a, observed, predicted)

    def summary(self, against: str | None = None) -> pd.DataFrame:
        """One row a metric and model, with its `difference` from `against`, or else from the first model."""
        names = list(self.scores)
        against = against or names[0]
        estimates = {kind: {name: self.accuracy(name, kind) for name in names} for kind in P_VALUES}
        estimates[GAINED] = {name: self.gained(name) for name in names}
        estimates[REALIZED] = {name: self.realized(name) for name in names}
        tables = []
        for metric, by_model in estimates.items():
            counted = self.a[self.pairs(metric)] if metric in P_VALUES else self.a
            sizes = {"pairs": len(counted), "tests": len(set(self.tests[counted]))}
            tables.append(judged(metric, by_model, against).assign(**sizes))
        return pd.concat(tables, ignore_index=True)

    def lifts(self) -> pd.DataFrame:
        """The favorite's predicted against its observed lead, as a share of the pair's rate, in bins of equal size."""
        table = []
        for name in self.scores:
            predicted, observed, base = self._lifts(name)
            pairs = np.flatnonzero(predicted > 0)
            rising = pairs[np.argsort(predicted[pairs] / base[pairs])]
            for members in filter(len, np.array_split(rising, LIFT_BINS)):
                estimates = self._ratio(self.a[members], observed[members], base[members])
                low, high = interval(estimates[1:])
                row = {"model": name, "predicted": predicted[members].sum() / base[members].sum()}
                outcome = {"observed": estimates[0], "observed_low": low, "observed_high": high}
                table.append(row | outcome | {"pairs": len(members)})
        return pd.DataFrame(table, columns=["model", "predicted", "observed", "observed_low", "observed_high", "pairs"])


def judged(metric: str, estimates: Mapping[str, np.ndarray], against: str) -> pd.DataFrame:
    """A row a model, from its estimate in `metrics.clustered`'s form."""
    names = list(estimates)
    values = np.array(list(estimates.values())).T  # [1 + resamples, models]
    table = []
    for name, row in zip(names, compared(values[0], values[1:], names.index(against)), strict=True):
        outcome = {"against": against, "verdict": verdict(row["difference_low"], row["difference_high"])}
        table.append({"metric": metric, "model": name} | row | outcome)
    return pd.DataFrame(table)


def _pairs(contest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every two versions of one contest, once."""
    if np.bincount(contest).max() > MOST_VERSIONS:
        raise LabError(f"One test has more than {MOST_VERSIONS} versions.", "test_column", WITHOUT_TESTS)
    versions = pd.DataFrame({"contest": contest}).reset_index()
    both = versions.merge(versions, on="contest").query("index_x < index_y")
    return both["index_x"].to_numpy(), both["index_y"].to_numpy()
