"""Any rankers on the same judged queries: a row of scores for each query and ranker."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.metrics.retrieval import ndcg, recall, reciprocal_rank
from lab.retrieval.evaluation.results import DEPTH, JUDGED_NDCG, MRR, NDCG, NO_HIT, RECALL, SHOWN
from lab.retrieval.rankers.hits import Ranker
from lab.runtime.progress import Progress, silent


@dataclass(frozen=True)
class JudgedQuery:
    text: str
    grades: dict[int, float]  # by row of the catalog
    about: dict[str, object]  # its `segment`, and whatever else describes it in the results
    clicks: dict[int, float] | None = None  # by row, if it comes from a click log
    own_document: int | None = None  # In BEIR a query may be a document too, and then it must not find itself.


def metrics_of(hits: np.ndarray, query: JudgedQuery) -> dict[str, object]:
    """For the `hits` of one query, which are rows of the catalog."""
    rows = hits.tolist()
    gains = np.array([query.grades.get(row, 0.0) for row in rows])
    grades = np.array(list(query.grades.values()))
    metrics = {
        NDCG: ndcg(gains, grades, SHOWN),
        MRR: reciprocal_rank(gains, SHOWN),
        RECALL: recall(gains, grades, DEPTH),
        NO_HIT: len(rows) == 0,
    }
    if query.clicks is None:
        is_judged = np.array([row in query.grades for row in rows], dtype=bool)
        return metrics | {JUDGED_NDCG: ndcg(gains[is_judged], grades, SHOWN)}
    # Each click is a search of its own, whose one relevant document is the clicked one.
    by_rank = [query.clicks.get(row, 0.0) / rank for rank, row in enumerate(rows[:SHOWN], 1)]
    return metrics | {MRR: sum(by_rank) / sum(query.clicks.values())}


def score(
    rankers: Mapping[str, Ranker], queries: list[JudgedQuery], progress: Progress = silent
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores, with each query's time in `milliseconds`; and a row for each of the first hits."""
    scores = []
    shown = []
    for number, query in enumerate(queries):
        progress(number / len(queries), f"{number:,} of {len(queries):,}")
        for model, ranker in rankers.items():
            started = time.perf_counter()
            hits = ranker(query.text, DEPTH + 1)
            milliseconds = 1000 * (time.perf_counter() - started)
            rows = hits.rows[hits.rows != query.own_document][:DEPTH]
            own = {"model": model, "read_as": " ".join(hits.words), "milliseconds": milliseconds}
            scores.append({"query": query.text} | query.about | own | metrics_of(rows, query))
            first = enumerate(rows[:SHOWN].tolist(), 1)
            shown += [(query.text, model, rank, row, query.grades.get(row, np.nan)) for rank, row in first]
    hit_table = pd.DataFrame(shown, columns=["query", "model", "rank", "row", "relevance"])
    return pd.DataFrame(scores), hit_table.astype({"row": int, "relevance": float})
