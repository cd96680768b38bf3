"""From each query's scores to the tables that an analyst decides by."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lab.metrics.intervals import compared, resampled_means, verdict
from lab.plotting.summaries import summary_html
from lab.retrieval.search_index import EDIT_DISTANCE
from lab.storage.runs import Contents, Run

SHOWN = 10  # hits that nDCG and MRR look at
DEPTH = 100  # hits that recall looks at
NDCG, MRR, RECALL, NO_HIT = METRICS = (f"nDCG@{SHOWN}", f"MRR@{SHOWN}", f"recall@{DEPTH}", "no hit")
ALL, MISSPELLED, CLEAN = SEGMENTS = ("all", "misspelled", "clean")
BASELINE = EDIT_DISTANCE
FEWEST_FOR_INTERVAL = 5  # queries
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

    @cached_property
    def standings(self) -> pd.DataFrame:
        """By ranker, the best first: its nDCG, its paired `difference` from the best, and whether it `ties` with it."""
        scores = self.queries.pivot(index="model", columns="query", values=NDCG)
        models = self.rankers["model"][::-1]  # of equal rankers, the one that an index can use comes first
        means = scores.loc[models].mean(axis=1).sort_values(ascending=False, kind="stable")
        values = scores.loc[means.index, self.queries["query"].unique()].to_numpy(float)  # [models, queries]
        estimates = resampled_means(values, np.arange(values.shape[1]))  # [resamples, models]
        if values.shape[1] < FEWEST_FOR_INTERVAL:
            estimates[:] = np.nan
        table = pd.DataFrame(compared(means.to_numpy(), estimates, reference=0), index=means.index)
        return table.assign(ties=~(table["difference_high"] < 0))

    @property
    def best(self) -> str:
        """The ranker with the highest nDCG. Others may tie with it."""
        return str(self.standings.index[0])

    @property
    def followed(self) -> str:
        """The ranker whose `changes` are listed: the index's, or else the last."""
        is_scored = self.indexed in self.rankers["model"].tolist()
        return str(self.indexed if is_scored else self.rankers["model"].iloc[-1])

    @property
    def changes(self) -> pd.DataFrame:
        """Every query's nDCG `before` (the baseline) and `after` (the `followed` ranker), the largest gain first."""
        before = self.queries[self.queries["model"] == BASELINE].set_index("query")[NDCG]
        after = self.queries[self.queries["model"] == self.followed].set_index("query")
        table = after[["segment", "read_as"]].assign(before=before, after=after[NDCG], gain=after[NDCG] - before)
        return table.sort_values("gain", ascending=False, kind="stable").reset_index()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<SearchResults: {len(self.rankers)} rankers on {self.queries['query'].nunique():,} queries>"

    def _repr_html_(self) -> str:
        from lab.retrieval.evaluation.figures import finding, ranker_scores

        hint = ".summary   .rankers   .queries   .changes   .hits   .notes"
        return summary_html(
            "A comparison of rankers", {"finding": finding(self)}, ranker_scores(self.summary, ALL), hint
        )

    def contents(self) -> Contents:
        facts = {"notes": self.notes, "indexed": self.indexed}
        return Contents(tables={name: getattr(self, name) for name in _TABLES}, facts=facts)

    @classmethod
    def load(cls, run: Run) -> "SearchResults":
        summary, rankers, queries, hits = map(run.table, _TABLES)
        return cls(summary, rankers, queries, hits, run.facts["notes"], run.path, run.facts.get("indexed"))


def summarize(queries: pd.DataFrame) -> pd.DataFrame:
    """Means over queries, with intervals that resample the same queries for every ranker."""
    models = queries["model"].unique().tolist()
    rows = []
    for segment in SEGMENTS:
        part = queries if segment == ALL else queries[queries["segment"] == segment]
        if part.empty:
            continue
        by_model = [part.loc[part["model"] == model, list(METRICS)].to_numpy(float) for model in models]
        values = np.transpose(by_model, (2, 0, 1))  # [metrics, models, queries]
        count = values.shape[2]
        estimates = resampled_means(values, np.arange(count))  # [resamples, metrics, models]
        if count < FEWEST_FOR_INTERVAL:
            estimates[:] = np.nan
        for number, metric in enumerate(METRICS):
            found = compared(values[number].mean(axis=1), estimates[:, number], models.index(BASELINE))
            for model, row in zip(models, found, strict=True):
                about = {"segment": segment, "queries": count, "metric": metric, "model": model}
                judgment = verdict(row["difference_low"], row["difference_high"])
                rows.append(about | row | {"against": BASELINE, "verdict": judgment})
    return pd.DataFrame(rows)
