"""Neighborhood validity: how high a misspelling's vector ranks the word that was meant.

MRR@k is the mean of 1/rank, counting 0 past k. Coverage@k is the share of ranks within k.
A misspelling that a model has no vector for is a miss.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.vectors import Vectors
from lab.metrics.ranks import above_and_tied, reciprocal_rank, within
from lab.readers.text.tokens import normalize
from lab.spelling.edit_distance import closeness

KS = (1, 5, 10, 50, 100)
METRICS = {"MRR": reciprocal_rank, "coverage": within}
USABLE = "usable"
NO_CORRECTION = "correction not in the vocabulary"
IS_A_WORD = "misspelling in the vocabulary"


def rank_corrections(vectors: Vectors, pairs: pd.DataFrame) -> pd.DataFrame:
    """`pairs` with a `verdict`, and for the usable ones how many words rank `above` the correction or are `tied`."""
    ranks = _judge(vectors, pairs)
    for batch in vectors.batches(np.flatnonzero(ranks["verdict"] == USABLE)):
        scores = vectors.similarities(vectors.lookup(ranks["misspelling"].iloc[batch].tolist(), from_parts=False))
        _record(ranks, batch, scores, vectors)
    return ranks


def rank_by_edit_distance(vectors: Vectors, pairs: pd.DataFrame) -> pd.DataFrame:
    """The same with no vectors, as a baseline: by edit distance (a swap is one edit), then by frequency."""
    ranks = _judge(vectors, pairs)
    for batch in vectors.batches(np.flatnonzero(ranks["verdict"] == USABLE)):
        scores = closeness(ranks["misspelling"].iloc[batch].tolist(), vectors.words, vectors.counts)
        _record(ranks, batch, scores, vectors)
    return ranks


def _judge(vectors: Vectors, pairs: pd.DataFrame) -> pd.DataFrame:
    is_word = pairs["misspelling"].map(vectors.row).notna()
    has_correction = pairs["correction"].map(vectors.row).notna()
    verdict = np.select([~has_correction, is_word], [NO_CORRECTION, IS_A_WORD], USABLE)
    return pairs.reset_index(drop=True).assign(verdict=verdict, above=np.inf, tied=1.0)


def _record(ranks: pd.DataFrame, batch: np.ndarray, scores: np.ndarray, vectors: Vectors) -> None:
    answers = ranks["correction"].iloc[batch].map(vectors.row).to_numpy(dtype=int)
    ranks.loc[batch, ["above", "tied"]] = np.column_stack(above_and_tied(scores, answers))


def shared_pairs(ranks: Collection[pd.DataFrame]) -> np.ndarray:
    return np.all([table["verdict"] == USABLE for table in ranks], axis=0)


def left_out(ranks: Collection[pd.DataFrame]) -> dict[str, int]:
    """How many pairs no comparison of these models can use, by reason."""
    missing = np.any([table["verdict"] == NO_CORRECTION for table in ranks], axis=0)
    return {NO_CORRECTION: int(missing.sum()), IS_A_WORD: int((~shared_pairs(ranks) & ~missing).sum())}


def validity_scores(
    ranks: Mapping[str, Sequence[pd.DataFrame]], metric: str, k: int, chosen: np.ndarray | bool = True
) -> Scores:
    """From each model's ranks by seed, on the `chosen` pairs usable for all. Intervals resample whole corrections."""
    items = {
        name: [METRICS[metric](table["above"].to_numpy(), table["tied"].to_numpy(), k) for table in seeds]
        for name, seeds in ranks.items()
    }
    tables = [seeds[0] for seeds in ranks.values()]
    corrections, _ = pd.factorize(tables[0]["correction"].map(normalize), sort=True)
    return Scores.of_means(items, corrections, shared_pairs(tables) & chosen)


def summarize(ranks: Mapping[str, pd.DataFrame], ks: Sequence[int] = KS, reference: str | None = None) -> pd.DataFrame:
    """`validity_scores` of one seed, with a row for each metric, k and model."""
    one_seed = {name: [table] for name, table in ranks.items()}
    covered = np.array([np.isfinite(table["above"]) for table in ranks.values()])  # [models, pairs]
    tables = []
    for metric in METRICS:
        for k in ks:
            table = validity_scores(one_seed, metric, k).summary(metric, covered, reference)
            table.insert(table.columns.get_loc("metric") + 1, "k", k)
            tables.append(table)
    return pd.concat(tables, ignore_index=True)


def pairs_behind(ranks: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The scored pairs, with their edit distance and each model's rank (the mean one, if tied; NaN for a miss)."""
    shared = shared_pairs(ranks.values())
    pairs = next(iter(ranks.values())).loc[shared, ["misspelling", "correction"]]
    pairs["edits"] = [OSA.distance(*pair) for pair in pairs.itertuples(index=False)]
    for name, table in ranks.items():
        pairs[name] = (table["above"] + (table["tied"] + 1) / 2).replace(np.inf, np.nan)[shared]
    return pairs.reset_index(drop=True)
