"""From each query's scores to the tables that an analyst decides by."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lab.metrics.intervals import compared, resampled_means, verdict
from lab.plotting.summaries import summary_html
from lab.storage.runs import Contents, Run

SHOWN = 10  # hits that nDCG and MRR look at
DEPTH = 100  # hits that recall looks at
NDCG, MRR, RECALL, NO_HIT, JUDGED_NDCG = METRICS = (
    f"nDCG@{SHOWN}",
    f"MRR@{SHOWN}",
    f"recall@{DEPTH}",
    "no hit",
    f"nDCG@{SHOWN} of judged hits",
)
ALL, MISSPELLED, CLEAN, SEEN, UNSEEN = SEGMENTS = ("all", "misspelled", "clean", "seen", "unseen")
FREQUENCY_BANDS = {"0": 0, "1": 1, "2 to 9": 9, "10 to 99": 99, "100 or more": np.inf}  # each up to so many clicks
FEWEST_FOR_INTERVAL = 5  # queries
TO_GRADE = 3  # first hits of a ranker
_TABLES = ("summary", "rankers", "queries", "hits")


@dataclass(frozen=True, repr=False)
class SearchResults:
    summary: pd.DataFrame  # by `segment`, `metric` and `model`: its `value`, and its `difference` from the baseline
    rankers: pd.DataFrame  # by `model`: the median `milliseconds` of a query, and the `unjudged` share of its hits
    queries: pd.DataFrame  # by `query` and `model`: what it was `read_as`, and each metric
    hits: pd.DataFrame  # by `query`, `model` and `rank`: `id`, `title`, and `relevance` if it was judged
    notes: list[str]
    path: Path | None = None
    indexed: str | None = None  # the ranker that an index of the same files uses, if the run recorded it
    simulated: bool = False  # whether the judgments are simulated clicks
    chosen_metric: str | None = None  # to decide by, in place of the usual one

    @property
    def baseline(self) -> str:
        return str(self.summary["against"].iloc[0])

    @property
    def metric(self) -> str:
        """The one that decides: usually MRR for a click log, and nDCG for judgments."""
        return self.chosen_metric or str(self.summary["metric"].iloc[0])

    @property
    def sign(self) -> int:
        """1 if more of the metric is better, and -1 if less is."""
        return -1 if self.metric == NO_HIT else 1

    @cached_property
    def standings(self) -> pd.DataFrame:
        """By ranker, the best first: its score, its paired `difference` from the best, and whether it `ties`."""
        models = self.rankers["model"].tolist()[::-1]  # of equal rankers, the one that an index can use comes first
        means, estimates = _means(self.queries, models, [self.metric])
        best_first = np.argsort(-self.sign * means[0], kind="stable")
        rows = compared(means[0], estimates[:, 0], reference=int(best_first[0]))
        table = pd.DataFrame(rows, pd.Index(models, name="model")).iloc[best_first]
        is_worse = table["difference_high"] < 0 if self.sign > 0 else table["difference_low"] > 0
        return table.assign(ties=~is_worse)

    @property
    def best(self) -> str:
        """The ranker with the highest score. Others may tie with it."""
        return str(self.standings.index[0])

    @property
    def followed(self) -> str:
        """The ranker whose `changes` are listed: the index's, or else the last."""
        is_scored = self.indexed in self.rankers["model"].tolist()
        return str(self.indexed if is_scored else self.rankers["model"].iloc[-1])

    @property
    def changes(self) -> pd.DataFrame:
        """Every query's score `before` (the baseline) and `after` (the `followed` ranker), the largest gain first."""
        before = self.queries[self.queries["model"] == self.baseline].set_index("query")[self.metric].astype(float)
        own = self.queries[self.queries["model"] == self.followed].set_index("query")
        after = own[self.metric].astype(float)
        table = own[["segment", "read_as"]].assign(before=before, after=after, gain=self.sign * (after - before))
        order = np.argsort(-(table["gain"] * _weights(own)).to_numpy(), kind="stable")
        return table.iloc[order].reset_index()

    @property
    def unjudged(self) -> pd.DataFrame:
        """A sheet to grade: the first hits that nobody judged, of the baseline, the best ranker and the index's."""
        hits = self.hits[self.hits["model"].isin([self.baseline, self.best, self.followed])]
        hits = hits[hits["relevance"].isna() & (hits["rank"] <= TO_GRADE) & (hits["id"] != "")]
        sheet = hits.drop_duplicates(["query", "id"]).sort_values(["query", "title"])  # so no ranker shows through
        return sheet[["query", "id", "title", "relevance"]].reset_index(drop=True)

    @property
    def by_frequency(self) -> pd.DataFrame:
        """For a later period: as `summary`, in bands of how often each query was clicked in the earlier one."""
        if "frequency" not in self.queries:
            return self.summary[:0]
        bands = pd.cut(self.queries["frequency"], [-1, *FREQUENCY_BANDS.values()], labels=list(FREQUENCY_BANDS))
        return _summary({str(band): part for band, part in self.queries.groupby(bands)}, self.baseline)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<SearchResults: {len(self.rankers)} rankers on {self.queries['query'].nunique():,} queries>"

    def _repr_html_(self) -> str:
        from lab.retrieval.evaluation.figures import finding, ranker_scores

        hint = ".summary   .rankers   .queries   .changes   .hits   .unjudged   .notes"
        scores = ranker_scores(self.summary, ALL)
        return summary_html("A comparison of rankers", {"finding": finding(self)}, scores, hint)

    def contents(self) -> Contents:
        facts = {"notes": self.notes, "indexed": self.indexed, "simulated": self.simulated}
        return Contents(tables={name: getattr(self, name) for name in _TABLES}, facts=facts)

    @classmethod
    def load(cls, run: Run) -> "SearchResults":
        summary, rankers, queries, hits = map(run.table, _TABLES)
        indexed, simulated = run.facts.get("indexed"), run.facts.get("simulated", False)
        return cls(summary, rankers, queries, hits, run.facts["notes"], run.path, indexed, simulated)


def summarize(queries: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Means over queries, with intervals that resample the same queries for every ranker."""
    parts = {ALL: queries} | {segment: queries[queries["segment"] == segment] for segment in (MISSPELLED, CLEAN)}
    if "frequency" in queries:
        parts |= {SEEN: queries[queries["frequency"] > 0], UNSEEN: queries[queries["frequency"] == 0]}
    return _summary({segment: part for segment, part in parts.items() if len(part)}, baseline)


def _summary(parts: dict[str, pd.DataFrame], baseline: str) -> pd.DataFrame:
    rows = []
    for segment, part in parts.items():
        models = part["model"].unique().tolist()
        metrics = [metric for metric in METRICS if metric in part]
        if "clicks" in part:
            metrics.sort(key=lambda metric: metric != MRR)
        means, estimates = _means(part, models, metrics)
        for number, metric in enumerate(metrics):
            found = compared(means[number], estimates[:, number], models.index(baseline))
            for model, row in zip(models, found, strict=True):
                about = {"segment": segment, "queries": len(part) // len(models), "metric": metric, "model": model}
                judgment = verdict(row["difference_low"], row["difference_high"])
                rows.append(about | row | {"against": baseline, "verdict": judgment})
    return pd.DataFrame(rows)


def _weights(queries: pd.DataFrame) -> np.ndarray:
    """A query of a click log counts as often as it led to a click."""
    return queries["clicks"].to_numpy(float) if "clicks" in queries else np.ones(len(queries))


def _means(queries: pd.DataFrame, models: list[str], metrics: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """[metrics, models], and [resamples, metrics, models]. Every model has the queries in the same order."""
    by_model = [queries[queries["model"] == model] for model in models]
    values = np.transpose([rows[metrics].to_numpy(float) for rows in by_model], (2, 0, 1))  # [metrics, models, queries]
    weights = _weights(by_model[0])  # [queries]
    each_query = np.arange(len(weights))
    estimates = resampled_means(values * weights, each_query) / resampled_means(weights, each_query)[:, None, None]
    if len(weights) < FEWEST_FOR_INTERVAL:
        estimates[:] = np.nan
    return values @ weights / weights.sum(), estimates
