"""Each run's ranks of real misspellings that no model was fitted on."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.neighborhoods import rank_by_edit_distance, rank_corrections
from lab.embeddings.benchmarks.scores import VERSION
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.embeddings.retrofit.speller import Spellings
from lab.embeddings.vectors import from_run
from lab.readers.files import table_checksum
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe, Run
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import MODELS, embedding_jobs

TEST_PAIRS = "codespell-test"


@cache
def named_pairs(name: str) -> pd.DataFrame:
    return read_misspellings(name)


def ranks_job(run: Run, pairs: pd.DataFrame, by_edit_distance: bool = False) -> Job:
    rank = rank_by_edit_distance if by_edit_distance else rank_corrections
    model = table_checksum(run.table("vocabulary")) if by_edit_distance else run.id  # the baseline needs only words
    recipe = Recipe(rank.__name__, RESULT, rank.__name__, VERSION, {}, {"model": model, "pairs": table_checksum(pairs)})
    return Job(recipe, lambda: Contents(tables={"ranks": rank(from_run(run), pairs)}))


def ranks_of(runs: Mapping[str, Run], source: str = TEST_PAIRS) -> dict[str, pd.DataFrame]:
    """Each run's ranks of the pairs, then edit distance's over the first run's vocabulary."""
    pairs = named_pairs(source)
    ranks = {name: ranks_job(run, pairs).run().table("ranks") for name, run in runs.items()}
    baseline = ranks_job(next(iter(runs.values())), pairs, by_edit_distance=True)
    return ranks | {EDIT_DISTANCE: baseline.run().table("ranks")}


def preset_ranks(preset: Preset, *names: str) -> dict[str, pd.DataFrame]:
    """`ranks_of` the preset's named models, or of all."""
    return ranks_of({name: embedding_jobs(preset)[name].run() for name in names or MODELS})


def seen_in_training(run: Run, misspellings: pd.Series) -> np.ndarray:
    """Which of these a MOE run or a neural speller happened to generate for itself."""
    if "misspellings.parquet" in run.files:
        return misspellings.isin(run.table("misspellings")["misspelling"]).to_numpy()
    if "speller" in run.facts:
        return np.isin(Spellings.of(misspellings.tolist()).fingerprints(), run.array("drawn"), kind="sort")
    return np.full(len(misspellings), False)
