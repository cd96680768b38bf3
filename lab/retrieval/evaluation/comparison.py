"""Every ranker on the same judged queries. The reranker is scored only on queries that it never learned from.

Among many queries, a fifth is the test. Among fewer, each fifth is in turn, so that all of them count.
"""

import time
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors
from lab.metrics.retrieval import ndcg, recall, reciprocal_rank
from lab.readers.text.tokens import tokenize
from lab.retrieval import rankers, search_index
from lab.retrieval.evaluation import results
from lab.retrieval.evaluation.results import DEPTH, SHOWN, SearchResults
from lab.retrieval.files.judgments import Judgments
from lab.retrieval.index import Index
from lab.retrieval.rankers import Ranker
from lab.retrieval.reranker import MOST_QUERIES, Example, Reranker
from lab.runtime.progress import bar

FOLDS = 5
MANY = 2_500  # queries
MOST_TESTED = 3_000
Grades = dict[str, pd.Series]  # a query -> its grades, by row of the catalog


def compare(index: Index, judgments: Judgments, name: str, models: Mapping[str, Vectors]) -> SearchResults:
    """`models` are each scored alone. Without any, the index's own vectors are, under their `name`."""
    grades = search_index.grades_by_query(judgments)
    folds = range(1 if len(grades) > MANY else FOLDS)
    tested = [query for query in grades if _fold(query) in folds][:MOST_TESTED]
    notes = [*judgments.notes, _how(len(tested), len(grades))]

    compared: dict[str, Ranker] = {
        search_index.BM25: partial(rankers.bm25, index),
        search_index.EDIT_DISTANCE: rankers.EditDistance(index),
        search_index.CORRECTOR: partial(rankers.bm25_corrected, index),
    }
    for model, vectors in models.items():
        compared[search_index.vectors_ranker(model)] = rankers.VectorsAlone(index, vectors)
    if not models:
        compared[search_index.vectors_ranker(name)] = partial(rankers.by_meaning, index)
    compared[search_index.BLEND] = partial(rankers.blend, index)
    learned_from = [query for query in grades if len(folds) > 1 or _fold(query) not in folds][:MOST_QUERIES]
    of_an_index = list(grades)[:MOST_QUERIES]
    examples = search_index.examples_of(index, {query: grades[query] for query in [*learned_from, *of_an_index]})
    kept, _ = Reranker.learn([examples[query] for query in of_an_index])  # an index learns from every fold
    reranker = _held_out_reranker(index, {query: examples[query] for query in learned_from}, folds, notes)
    if reranker:
        compared[search_index.RERANKER] = reranker

    queries, hits = _scored(index, compared, {query: grades[query] for query in tested})
    costs = queries.groupby("model", sort=False)[["milliseconds"]].median()
    costs["unjudged"] = hits["relevance"].isna().groupby(hits["model"]).mean()
    notes += _caveats(name, bool(models), costs["unjudged"])
    summary = results.summarize(queries)
    indexed = search_index.RERANKER if kept else search_index.BLEND
    return SearchResults(summary, costs.reset_index(), queries.drop(columns="milliseconds"), hits, notes, None, indexed)


def _fold(query: str) -> int:
    return search_index.query_number(query) % FOLDS


def _how(tested: int, judged: int) -> str:
    if judged > MANY:
        return f"Scored on {tested:,} of the {judged:,} judged queries. The reranker learned from others."
    return f"Scored on all {judged:,} judged queries: each fifth with a reranker that learned from the rest."


def _caveats(name: str, named_models: bool, unjudged: pd.Series) -> list[str]:
    alone = "get no corrector, and must cope with a typo themselves" if named_models else "get the corrected query"
    return [
        "A query counts as misspelled if it has a word that no document has.",
        f"The blend and the reranker use the vectors {name}. Vectors alone {alone}.",
        f"Nobody judged {unjudged.min():.0%} to {unjudged.max():.0%} of a ranker's first {SHOWN} hits. They count as "
        "irrelevant, which favors the rankers that resemble the one whose hits were judged.",
    ]


def _held_out_reranker(index: Index, examples: dict[str, Example], folds: range, notes: list[str]) -> Ranker | None:
    """It answers a query as an index would that had learned from the other folds' judgments."""
    indexes = []
    with bar("reranker") as progress:
        for fold in folds:
            progress(fold / len(folds), "learning")
            reranker, why_not = Reranker.learn([one for query, one in examples.items() if _fold(query) != fold])
            indexes.append(search_index.SearchIndex(index, reranker, ""))
    lacking = sum(one.reranker is None for one in indexes)
    if lacking == len(indexes):
        notes.append(f"There is no reranker. {why_not}")
        return None
    if lacking:
        notes.append(f"In {lacking} of the {FOLDS} fifths no reranker could beat the blend, which took its place.")
    return lambda query, k: indexes[_fold(query)].rank(query, k)


def _scored(index: Index, compared: dict[str, Ranker], grades: Grades) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each query and ranker, and a row for each of their first hits."""
    rows = []
    shown = []
    with bar("queries") as progress:
        for number, (query, series) in enumerate(grades.items()):
            progress(number / len(grades), f"{number:,} of {len(grades):,}")
            judged = series.to_dict()
            is_clean = all(word in index.words for word in tokenize(query))
            about = {"query": query, "segment": results.CLEAN if is_clean else results.MISSPELLED}
            for model, ranker in compared.items():
                started = time.perf_counter()
                hits = ranker(query, DEPTH)
                milliseconds = 1000 * (time.perf_counter() - started)
                own = {"model": model, "read_as": " ".join(hits.words)}
                rows.append(about | own | metrics_of(hits.rows, judged) | {"milliseconds": milliseconds})
                first = enumerate(hits.rows[:SHOWN].tolist(), 1)
                shown += [(query, model, rank, row, judged.get(row, np.nan)) for rank, row in first]
        progress(1, f"{len(grades):,} queries")
    table = pd.DataFrame(shown, columns=["query", "model", "rank", "row", "relevance"]).astype({"row": int})
    table = table.join(index.documents[["id", "title"]], on="row")
    return pd.DataFrame(rows), table[["query", "model", "rank", "id", "title", "relevance"]]


def metrics_of(hits: np.ndarray, judged: dict[int, float]) -> dict[str, object]:
    """For one query. Its `hits` and the keys of `judged` are rows of the catalog."""
    gains = np.array([judged.get(row, 0.0) for row in hits.tolist()])
    grades = np.array(list(judged.values()))
    return {
        results.NDCG: ndcg(gains, grades, SHOWN),
        results.MRR: reciprocal_rank(gains, SHOWN),
        results.RECALL: recall(gains, grades, DEPTH),
        results.NO_HIT: len(gains) == 0,
    }
