"""Scoring runs on word benchmarks. A run's results, item by item, are saved beside the runs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.analogies import answers, word_pairs
from lab.embeddings.benchmarks.scores import RESAMPLES, VERSION, BySeed, Scores
from lab.embeddings.benchmarks.similarity import cosines
from lab.embeddings.vectors import Vectors, from_run
from lab.readers.files import table_checksum
from lab.readers.lists import named
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.text.tokens import normalize
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe, Run

MEAN = "mean"
ALL_SIMILARITY = "all similarity"
SIMILARITY = "similarity"
ANALOGIES = "analogies"
MEAN_NOTE = (
    "Over several similarity sets, every pair of words counts alike. Where there are analogies too, `mean` lies midway "
    "between similarity and analogies."
)
Runs = Mapping[str, Sequence[Run]]
"""Each model's runs, one a seed."""


def saved(what: str, run: Run, items: pd.DataFrame, score: Callable[[Vectors], np.ndarray]) -> np.ndarray:
    """`score` of the run's vectors, worked out once. `what` and `items` must say all else that it depends on."""
    recipe = Recipe(what, RESULT, what, VERSION, {}, {"model": run.id, "items": table_checksum(items)})
    return Job(recipe, lambda: Contents({"items": score(from_run(run))})).run().array("items")


@cache
def _read(benchmark: str) -> pd.DataFrame:
    return read_analogies(benchmark) if benchmark in named.ANALOGIES else read_similarity(benchmark)


def items_of(benchmark: str, run: Run) -> pd.DataFrame:
    """In lower case, as the words of a corpus are."""
    return _as_written(benchmark, run).map(lambda cell: normalize(cell) if isinstance(cell, str) else cell)


def _as_written(benchmark: str, run: Run) -> pd.DataFrame:
    if benchmark in named.WITHOUT_ACCENTS:
        return named.restore_accents(_read(benchmark), run.table("vocabulary")["word"].tolist())
    return _read(benchmark)


def scores_on(benchmark: str, runs: Runs, intervals: bool = True) -> Scores:
    """Spearman's ρ, or the accuracy on analogies, over the items that all models can answer."""
    items = _as_written(benchmark, next(iter(runs.values()))[0])
    if benchmark in named.ANALOGIES:
        right = _by_seed("analogies", runs, items, answers)
        return Scores.of_means(right, word_pairs(items))
    found = _by_seed("cosines", runs, items, cosines)
    return Scores.of_cosines(found, items["rating"].to_numpy(), RESAMPLES if intervals else 1)


def _by_seed(
    what: str, runs: Runs, items: pd.DataFrame, score: Callable[[Vectors, pd.DataFrame], np.ndarray]
) -> BySeed:
    found = {}
    for name, seeds in runs.items():
        found[name] = [saved(what, run, items, lambda vectors: score(vectors, items)) for run in seeds]
    return found


def compare_on(benchmarks: Sequence[str], runs: Runs, *references: str) -> pd.DataFrame:
    """One row a reference, benchmark and model. The column `task` says whether that is similarity or analogies.

    Several similarity sets are followed by their mean, in which every pair counts alike. If there are analogies too,
    that row is `all similarity`, and `mean` lies midway between the two tasks.
    """
    similarity = {name: scores_on(name, runs) for name in benchmarks if name not in named.ANALOGIES}
    analogies = {name: scores_on(name, runs) for name in benchmarks if name in named.ANALOGIES}
    of_tasks = [Scores.mean(list(task.values()), by_items=True) for task in (similarity, analogies) if task]
    if len(similarity) > 1:
        similarity[ALL_SIMILARITY if analogies else MEAN] = of_tasks[0]
    both = {MEAN: Scores.mean(of_tasks)} if similarity and analogies else {}
    tables = [
        scores.table(against).assign(benchmark=name, task=task)
        for against in references
        for task, by_name in {SIMILARITY: similarity, ANALOGIES: analogies, "both": both}.items()
        for name, scores in by_name.items()
    ]
    return leading(pd.concat(tables), "benchmark")


def leading(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return table[[*columns, *table.columns.drop(list(columns))]].reset_index(drop=True)
