"""Score word vectors on benchmarks."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lab.embeddings.api.querying import Model, listed, load_vectors
from lab.embeddings.benchmarks import neighborhoods
from lab.embeddings.benchmarks.analogies import evaluate_analogies
from lab.embeddings.benchmarks.scores import FEWEST_GROUPS
from lab.embeddings.benchmarks.similarity import evaluate_similarity
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.lists import named
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.lists.similarity_lists import read_similarity

_COLUMNS = "benchmark metric model value low high difference difference_low difference_high scored covered asked"


def evaluate(
    models: Model | Sequence[Model] | Mapping[str, Model],
    *,
    similarity: WordList | Sequence[WordList] = (),
    analogies: WordList | Sequence[WordList] = (),
    misspellings: WordList | Sequence[WordList] = (),
    words: int | None = None,
) -> pd.DataFrame:
    """Score models on the same items; with no benchmark named, on the built-in English ones.

    A row has a `value` and its `difference` from the first model's, each with a 95% interval. Of the
    `asked` items, this model `covered` some, and those that all models can be asked were `scored`.
    With too few items the interval is NaN. `words` takes only the first N words of each model.
    """
    chosen = [listed(given) for given in (similarity, analogies, misspellings)]
    if not any(chosen):
        chosen = [["ws353", "simlex999"], ["google-analogies"], ["codespell-test"]]
    kinds: tuple[tuple[Callable[..., pd.DataFrame], Callable[..., Any]], ...] = (
        (read_similarity, evaluate_similarity),
        (read_analogies, evaluate_analogies),
        (partial(read_misspellings, keep_case=True), _evaluate_misspellings),
    )
    tasks = [
        ("table" if isinstance(place, pd.DataFrame) else str(place), read(place), score)
        for (read, score), places in zip(kinds, chosen, strict=True)
        for place in places
    ]
    loaded = {label: load_vectors(model, words=words) for label, model in _labelled(models).items()}
    tables = []
    for name, items, score in tasks:
        if name in named.WITHOUT_ACCENTS:
            warn(f"{name} was published without accents, so its words are matched with accents folded.")
            items = named.restore_accents(items, next(iter(loaded.values())).words)
        table = score(loaded, items).assign(benchmark=name)
        if (table["value"].notna() & table["low"].isna()).any():
            warn(f"{name}: too few items for an interval, which needs {FEWEST_GROUPS} different pairs or corrections.")
        tables.append(table)
    return pd.concat(tables, ignore_index=True)[_COLUMNS.split()]


def _labelled(models: Model | Sequence[Model] | Mapping[str, Model]) -> Mapping[str, Model]:
    """A path is its own label, and vectors in memory are numbered."""
    if not isinstance(models, Mapping):
        labelled = {}
        for number, model in enumerate(listed(models), 1):
            label = f"model {number}" if isinstance(model, Vectors) else str(model)
            labelled[label] = model
        models = labelled
    if not models:
        raise LabError("No model was given. `lab runs` lists yours.")
    return models


def _evaluate_misspellings(models: Mapping[str, Vectors], pairs: pd.DataFrame) -> pd.DataFrame:
    ranks = {name: neighborhoods.rank_corrections(vectors, pairs) for name, vectors in models.items()}
    ranks[EDIT_DISTANCE] = neighborhoods.rank_by_edit_distance(next(iter(models.values())), pairs)
    reasons = [f"{n:,} with the {reason}" for reason, n in neighborhoods.left_out(ranks.values()).items() if n]
    if reasons:
        warn(f"Of {len(pairs):,} misspelling pairs, left out {' and '.join(reasons)}.")
    summary = neighborhoods.summarize(ranks)
    return summary.assign(metric=summary["metric"] + "@" + summary["k"].astype(str))
