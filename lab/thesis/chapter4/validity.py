"""Neighborhood validity, which several experiments measure: how near a misspelling is to its correction."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.neighborhoods import METRICS, left_out, validity_scores
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.plotting.comparisons import curves
from lab.thesis.chapter4.compared_models import REFERENCE
from lab.thesis.demo.typo_ranks import ranks_job
from lab.thesis.outcome import Figures, Tables
from lab.thesis.training.word_scores import Runs, leading

KS = (5, 10, 50, 100)
Ranks = Mapping[str, Sequence[pd.DataFrame]]


def ranks_by_seed(runs: Runs, pairs: pd.DataFrame) -> dict[str, list[pd.DataFrame]]:
    """The edit-distance baseline has no seed, so its one result stands against each of the reference's."""
    ranks = {name: [ranks_job(run, pairs).run().table("ranks") for run in seeds] for name, seeds in runs.items()}
    corrected = ranks_job(runs[REFERENCE][0], pairs, by_edit_distance=True).run().table("ranks")
    return ranks | {EDIT_DISTANCE: [corrected] * len(runs[REFERENCE])}


def validity(ranks: Ranks, metric: str = "MRR", k: int = 10, chosen: np.ndarray | bool = True) -> pd.DataFrame:
    """One row a model, on the `chosen` pairs that all can be asked. Intervals resample whole corrections."""
    scores = validity_scores(ranks, metric, k, chosen)
    return leading(scores.table(REFERENCE).assign(metric=metric, k=k), "metric", "k")


def validity_by_k(ranks: Ranks) -> pd.DataFrame:
    return pd.concat((validity(ranks, metric, k) for metric in METRICS for k in KS), ignore_index=True)


def left_out_note(name: str, ranks: Ranks) -> str:
    tables = [seeds[0] for seeds in ranks.values()]
    reasons = " and ".join(f"{n:,} with the {reason}" for reason, n in left_out(tables).items())
    return f"{name}: of {len(tables[0]):,} distinct pairs, left out {reasons}."


def draw_validity(tables: Tables) -> Figures:
    figures = {}
    for pairs, rows in tables["scores"].groupby("pairs", sort=False):
        title = f"Where the correction ranks: {pairs}"
        key = str(pairs).split(",")[0].lower()
        figures[key] = curves(rows, "k", "metric", title, "k (neighbors looked at)", "MRR@k or coverage@k")
    return figures
