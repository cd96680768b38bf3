"""Click predictions against outcomes: overall, by frequency, by position, and in calibration.

Intervals resample whole queries, since a query's impressions are not independent; or ads, if the log
names no queries; or else rows. In a log of randomized tests they resample tests, and AUC compares rows of one test.
The cumulative AUC at x is the AUC of the test impressions with nf < x (`frequencies`).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from lab.ctr.evaluation.frequencies import ALL, Bands, Segments, cumulative, frequencies, text_ids
from lab.ctr.evaluation.within_tests import WithinTests
from lab.ctr.figures.score_tables import click_scores
from lab.ctr.logs.splits import counts, leading_side, sides_of
from lab.ctr.logs.trials import contests, has_tests
from lab.errors import LabError
from lab.metrics.auc import losses, probabilities
from lab.metrics.clustered import Groups, Ranking, quotient
from lab.metrics.intervals import interval, verdict
from lab.plotting.summaries import summary_html
from lab.storage.runs import Contents, Run

VERSION = 1  # raise it when a score or an interval changes, so that no old comparison is reused
_TABLES = ("summary", "curves", "segments", "positions", "reliability", "examples")
_TEST_TABLES = ("tests", "lifts")  # only a log of randomized tests has them
RELIABILITY_BINS, MOST_POSITIONS, EXAMPLES = 10, 20, 50

Scores = Mapping[str, np.ndarray]
Earlier: TypeAlias = pd.DataFrame | dict[str, np.ndarray]
"""The training period, or the `frequencies` already counted in it."""


@dataclass(frozen=True, repr=False)
class ClickResults:
    """A table is empty if the log lacks what it needs."""

    summary: pd.DataFrame  # one row a model
    curves: pd.DataFrame  # cumulative AUC `by` query, ad and pair, at each `cut`
    segments: pd.DataFrame  # tail, torso and head, likewise
    positions: pd.DataFrame
    reliability: pd.DataFrame
    examples: pd.DataFrame  # the most shown pairs that each cut adds; only for a saved result
    simulated: bool
    notes: list[str] = field(default_factory=list)
    path: Path | None = None  # of its run, if it has one
    tests: pd.DataFrame = field(default_factory=pd.DataFrame)  # pairwise accuracy and the clicks gained
    lifts: pd.DataFrame = field(default_factory=pd.DataFrame)  # predicted against observed differences

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        names = (*_TABLES, *_TEST_TABLES) if len(self.tests) else _TABLES
        return {name: getattr(self, name) for name in names}

    def __fspath__(self) -> str:
        if self.path is None:
            raise LabError("These scores were not saved as a run. `lab.compare_ctr` saves its results.")
        return str(self.path)

    def __repr__(self) -> str:
        return f"<ClickResults: {len(self.summary)} models{', on simulated clicks' * self.simulated}>"

    def _repr_html_(self) -> str:
        first = self.summary.iloc[0]
        title = "Click models on simulated clicks" if self.simulated else "Click models"
        facts: dict[str, object] = {"Tested on": f"{first['impressions']:,} impressions, {first['clicks']:,} clicks"}
        if self.notes:
            facts["Notes"] = " ".join(self.notes)
        if self.path:
            facts["Run"] = self.path
        hint = "   ".join(f".{name}" for name, table in self.tables.items() if len(table))
        return summary_html(title, facts, click_scores(self.summary), hint)

    def contents(self) -> Contents:
        return Contents(tables=self.tables, facts={"simulated": self.simulated, "notes": self.notes})

    @classmethod
    def load(cls, run: Run) -> "ClickResults":
        return cls(
            **{name: run.table(name) for name in _TABLES},
            **{name: run.table(name) for name in _TEST_TABLES if f"{name}.parquet" in run.files},
            simulated=run.facts["simulated"],
            notes=run.facts["notes"],
            path=run.path,
        )


def spread(name: str, estimates: np.ndarray, prefix: str | None = None) -> dict[str, float]:
    """An estimate from `metrics.clustered` as its value and interval."""
    low, high = interval(estimates[1:])
    prefix = f"{name}_" if prefix is None else prefix
    return {name: float(estimates[0]), f"{prefix}low": low, f"{prefix}high": high}


class Scored:
    """Some models' scores on one test log. If that has a `fold` column, AUC compares rows within a fold only."""

    def __init__(self, scores: Scores, log: pd.DataFrame) -> None:
        self.scores, self.log, (self.clicks, self.impressions) = scores, log, counts(log)
        ids = text_ids(log[leading_side(log)]) if sides_of(log) else np.asarray(log.get("query_id", range(len(log))))
        folds = log["fold"].to_numpy() if "fold" in log else None
        if has_tests(log):
            ids, _ = pd.factorize(log["test"], sort=True)
            folds = contests(log)
        self.groups = Groups(ids)
        self.rankings = {n: Ranking(s, self.clicks, self.impressions, self.groups, folds) for n, s in scores.items()}
        self.everything = np.full(len(log), True)

    def by(self, column: str, segments: Segments, against: str | None = None) -> pd.DataFrame:
        """One row a segment and model: AUC, its `difference` from `against` (or the first model's), and that as a
        relative `gain` in percent. An undefined AUC is NaN, with its `reason`."""
        against, table = against or next(iter(self.scores)), []
        for label, rows in segments.items():
            k, n = (int(np.einsum("i,i", rows, column)) for column in (self.clicks, self.impressions))
            aucs = {name: self.auc(name, rows) for name in self.scores}
            reason = "no impressions" if n == 0 else "no clicks" if k == 0 else "only clicks" if k == n else ""
            if not reason and np.isnan(aucs[against][0]):
                reason = "no fold has both outcomes"
            for name, auc in aucs.items():
                gap = auc - aucs[against] if name != against else auc * np.nan
                row = (
                    spread("auc", auc, "")
                    | spread("difference", gap)
                    | spread("gain", 100 * quotient(gap, aucs[against]))
                )
                judged = {"against": against, "verdict": verdict(row["difference_low"], row["difference_high"])}
                table.append(
                    {column: label, "model": name} | row | judged | {"impressions": n, "clicks": k, "reason": reason}
                )
        return pd.DataFrame(table)

    def auc(self, name: str, rows: np.ndarray) -> np.ndarray:
        return self.rankings[name].auc(rows)

    def log_loss(self, name: str) -> np.ndarray:
        by_row = losses(self.scores[name], self.clicks, self.impressions)
        return self.groups.ratio(self.everything, by_row, self.impressions)

    def calibration(self, name: str) -> np.ndarray:
        return self.groups.ratio(self.everything, probabilities(self.scores[name]) * self.impressions, self.clicks)

    def summary(self, against: str | None = None) -> pd.DataFrame:
        table = self.by("segment", {ALL: self.everything}, against).drop(columns="segment")
        more = [
            spread("log_loss", self.log_loss(name)) | spread("calibration", self.calibration(name))
            for name in self.scores
        ]
        return table.join(pd.DataFrame(more))

    def by_position(self, against: str | None = None) -> pd.DataFrame:
        if "position" not in self.log:
            return pd.DataFrame()
        position = self.log["position"].to_numpy()
        return self.by("position", {str(p): position == p for p in np.unique(position)[:MOST_POSITIONS]}, against)

    def reliability(self) -> pd.DataFrame:
        """Predicted against observed click rate, in bins of about equally many impressions."""
        table = []
        for name, scores in self.scores.items():
            if np.isnan(p := probabilities(scores)).any():
                continue
            shares = np.linspace(0, 1, RELIABILITY_BINS + 1)[1:-1]
            bins = np.searchsorted(np.quantile(p, shares, weights=self.impressions, method="inverted_cdf"), p)
            for number in np.flatnonzero(np.bincount(bins)):
                rows = bins == number
                n = self.impressions[rows].sum()
                row = {"model": name, "predicted": p[rows] @ self.impressions[rows] / n, "impressions": int(n)}
                table.append(row | spread("observed", self.groups.ratio(rows, self.clicks, self.impressions)))
        return pd.DataFrame(table)

    def by_frequency(self, earlier: Earlier, bands: Bands, against: str | None = None) -> list[pd.DataFrame]:
        """The cumulative curves, and the tail, torso and head."""
        nfs = frequencies(earlier, self.log) if isinstance(earlier, pd.DataFrame) else earlier
        return [
            pd.concat({by: self.by(column, cut(nf), against) for by, nf in nfs.items()}, names=["by", None])
            .reset_index("by")
            .reset_index(drop=True)
            for column, cut in (("cut", cumulative), ("segment", bands.segments))
        ]

    def examples(self, earlier: pd.DataFrame) -> pd.DataFrame:
        rows = self.log[["query", "title", "impressions", "clicks"]].assign(
            **{n: s * self.impressions for n, s in self.scores.items()}
        )
        tables = {}
        for by, nf in frequencies(earlier, self.log).items():
            before = ~self.everything
            for cut, inside in cumulative(nf).items():
                pairs = (
                    rows[inside & ~before]
                    .groupby(["query", "title"], as_index=False)
                    .sum()
                    .nlargest(EXAMPLES, "impressions")
                )
                pairs[list(self.scores)] = pairs[list(self.scores)].div(pairs["impressions"], axis=0)
                tables[by, cut], before = pairs.astype({"impressions": int, "clicks": int}), inside
        return pd.concat(tables, names=["by", "cut", None]).reset_index(["by", "cut"]).reset_index(drop=True)

    def results(
        self, earlier: Earlier | None, bands: Bands, simulated: bool, against: str | None = None
    ) -> ClickResults:
        curves, segments = [pd.DataFrame()] * 2 if earlier is None else self.by_frequency(earlier, bands, against)
        results = ClickResults(
            self.summary(against),
            curves,
            segments,
            self.by_position(against),
            self.reliability(),
            pd.DataFrame(),
            simulated,
        )
        if not has_tests(self.log):
            return results
        within = WithinTests(self.scores, self.log)
        return replace(results, tests=within.summary(against), lifts=within.lifts())
