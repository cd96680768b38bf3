"""Neighborhood validity on real misspellings that no model was fitted or tuned on."""

from collections.abc import Mapping
from functools import cache

import pandas as pd

from lab.data.benchmarks import read_misspellings
from lab.data.files import table_checksum
from lab.embeddings.vectors import from_run
from lab.evaluation.neighborhoods import YARDSTICK, rank_by_edit_distance, rank_corrections
from lab.experiments.embeddings import MODELS, embedding_jobs
from lab.experiments.presets import Preset
from lab.runs import RESULT, Contents, Job, Recipe, Run

VERSION = 1
TEST_PAIRS = "codespell-test"


def ranks_of(runs: Mapping[str, Run]) -> dict[str, pd.DataFrame]:
    """Each run's ranks of the test pairs, then the yardstick's over the first run's vocabulary."""
    ranks = {name: _ranks_job(run, yardstick=False).run().table("ranks") for name, run in runs.items()}
    return ranks | {YARDSTICK: _ranks_job(next(iter(runs.values())), yardstick=True).run().table("ranks")}


def preset_ranks(preset: Preset, *names: str) -> dict[str, pd.DataFrame]:
    """`ranks_of` the preset's named models, or of all."""
    return ranks_of({name: embedding_jobs(preset)[name].run() for name in names or MODELS})


def seen_in_training(run: Run, misspellings: pd.Series) -> float | None:
    """The share of these misspellings that a MOE run happened to generate for itself. None for other runs."""
    if "misspellings.parquet" not in run.files:
        return None
    return float(misspellings.isin(run.table("misspellings")["misspelling"]).mean())


@cache
def _test_pairs() -> tuple[pd.DataFrame, str]:
    pairs = read_misspellings(TEST_PAIRS)
    return pairs, table_checksum(pairs)


def _ranks_job(run: Run, yardstick: bool) -> Job:
    pairs, checksum = _test_pairs()
    rank = rank_by_edit_distance if yardstick else rank_corrections
    model = table_checksum(run.table("vocabulary")) if yardstick else run.id  # runs share the yardstick
    recipe = Recipe(rank.__name__, RESULT, rank.__name__, VERSION, {}, {"model": model, "pairs": checksum})
    return Job(recipe, lambda: Contents(tables={"ranks": rank(from_run(run), pairs)}))
