"""Look around in word vectors. Each function is a view of the app's Neighborhoods page.

Each gives a `View`, with a `.table`, a plotly `.figure` and `.notes`. A model is a run, a vector file or `Vectors`;
in a dict, its key is its name. Neighbors leave out words seen less than `min_count` times, and offensive English
words unless `show_offensive` is set.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lab.checks import check_choice, check_range
from lab.embeddings.api.querying import Model, listed, load_vectors
from lab.embeddings.exploring import disagreements, maps
from lab.embeddings.exploring.allowed import shown_words
from lab.embeddings.exploring.ngram_parts import ngram_parts
from lab.embeddings.exploring.readings import Reading, read_in_each
from lab.embeddings.exploring.views import View
from lab.embeddings.figures import neighbor_charts
from lab.embeddings.vectors import Vectors, unit
from lab.errors import LabError

NamedModel = Model | Mapping[str, Model]
Models = NamedModel | Sequence[Model]
Words = str | Iterable[str]

MOST_POINTS = 500  # on a map with labels. `map_vectors` lays out more.


def compare_neighbors(
    models: Models, word: str, k: int = 10, *, min_count: int = 0, show_offensive: bool = False
) -> View:
    """A word's `k` nearest words in each model, side by side.

    The table has `model`, `word`, `similarity` (the cosine), `listed_by` (how many of the models list that neighbor)
    and `is_correction`. The notes say where the word is unknown, or its neighbors are only look-alikes.
    """
    loaded = named(models)
    readings = read_in_each(loaded, word)
    table = _nearest(loaded, [word], [], k, min_count, show_offensive)
    table["listed_by"] = table.groupby("word")["model"].transform("size")
    reading = next(iter(readings.values()))
    table["is_correction"] = table["word"] == reading.correction
    notes = _notes(readings)
    if reading.correction:
        notes.insert(0, f"The likely correction is {reading.correction} ({min(reading.confidence, 0.99):.0%} sure).")
    draw = partial(neighbor_charts.neighbor_bars, table, list(loaded), f"The words nearest “{word}”")
    return View(table, draw, notes, readings)


def word_arithmetic(
    models: Models, plus: Words, minus: Words = (), k: int = 10, *, min_count: int = 0, show_offensive: bool = False
) -> View:
    """In each model, the `k` other words nearest the sum of the unit vectors of `plus`, less those of `minus`.

    The table has `model`, `word` and `similarity`. A model without a vector for one of the words has a note instead.
    """
    loaded = named(models)
    added, taken_away = _words(plus), _words(minus)
    if not added:
        raise LabError("`plus` needs at least one word.")
    table = _nearest(loaded, added, taken_away, k, min_count, show_offensive)
    title = f"The words nearest {' − '.join([' + '.join(added), *taken_away])}"
    notes = [note for name in loaded for note in _not_known(name, loaded[name], [*added, *taken_away])]
    return View(table, partial(neighbor_charts.neighbor_bars, table, list(loaded), title), notes)


def analogy(
    models: Models, a: str, b: str, c: str, k: int = 10, *, min_count: int = 0, show_offensive: bool = False
) -> View:
    """`a` is to `b` as `c` is to which words? It is `word_arithmetic` for b + c − a."""
    return word_arithmetic(models, [b, c], [a], k, min_count=min_count, show_offensive=show_offensive)


def map_neighbors(
    model: NamedModel,
    word: str,
    k: int = 30,
    *,
    method: str = maps.PCA,
    dimensions: int = 2,
    min_count: int = 0,
    show_offensive: bool = False,
) -> View:
    """A word and its `k` nearest words, laid out by "PCA" or "t-SNE" in two or three `dimensions`.

    The table has `word`, `similarity`, `x`, `y` and maybe `z`, and starts with the word itself.
    """
    check_range("k", k, 1, MOST_POINTS, whole=True)
    check_choice("method", method, (maps.PCA, maps.TSNE))
    check_range("dimensions", dimensions, 2, 3, whole=True)
    name, vectors = _one(model)
    allowed = _allowed(vectors, min_count, show_offensive)
    return _around(word, name, vectors, maps.neighborhood_map(vectors, word, k, method, dimensions, allowed))


def word_axes(
    model: NamedModel,
    words: Words,
    across: Words,
    up: Words,
    k: int = 30,
    *,
    min_count: int = 0,
    show_offensive: bool = False,
) -> View:
    """Words on two axes that are made of words: `word_axes(model, ["tent", "hotel"], ("cheap", "costly"), "outdoor")`.

    `words` is a list, or one word, which brings its `k` neighbors. An axis of one word is the cosine to that word,
    and an axis of two is the cosine to the second less that to the first. The table has `word`, `x` and `y`.
    """
    check_range("k", k, 1, MOST_POINTS, whole=True)
    name, vectors = _one(model)
    axes = [_words(across), _words(up)]
    if not all(1 <= len(ends) <= 2 for ends in axes):
        raise LabError("An axis is one word, or two ends such as ('poor', 'rich').")
    if isinstance(words, str):
        near = maps.with_neighbors(vectors, words, k, _allowed(vectors, min_count, show_offensive))
        return _around(words, name, vectors, maps.along_words(vectors, near, axes))
    given = list(dict.fromkeys(_words(words)))
    placed = [word for word in given if word in vectors]
    if not 1 <= len(placed) <= MOST_POINTS:
        raise LabError(f"`words` needs from 1 to {MOST_POINTS} words that have a vector, and has {len(placed):,}.")
    points = maps.along_words(vectors, pd.DataFrame({"word": placed}), axes)
    return View(points, partial(neighbor_charts.word_map, points, name), _not_known(name, vectors, given))


def word_ngrams(model: NamedModel, word: str) -> View:
    """Each `part` of a word, which is an n-gram or the whole word, and its `share` of the word's vector."""
    name, vectors = _one(model)
    parts = ngram_parts(vectors, word)
    return View(parts, partial(neighbor_charts.ngram_shares, parts, word, name))


def disagreement(models: Models, k: int = 200, *, min_count: int = 0, show_offensive: bool = False) -> View:
    """The `k` words on whose neighbors two models differ most, of those that are frequent in both.

    The table has `word`, how many of its ten neighbors are `shared`, and the nearest few in each model. The figure
    counts all the compared words by the neighbors that the two models share among those words.
    """
    check_range("k", k, 1, disagreements.COMPARED, whole=True)
    loaded = named(models)
    if len(loaded) != 2:
        raise LabError(f"A disagreement is between two models, and there are {len(loaded)}. Give them as a list.")
    first, second = loaded.values()
    allowed = [_allowed(vectors, min_count, show_offensive) for vectors in (first, second)]
    compared = disagreements.frequent_in_both(first, second, allowed)
    counted = disagreements.disagreements(first, second, compared["word"].tolist())
    table = disagreements.neighbors_side_by_side(counted["word"].head(k).tolist(), loaded, allowed)

    note = f"This compares {len(compared):,} words that are frequent in both models"
    note += (
        f", each seen at least {compared['count'].min():,} times." if first.has_counts and second.has_counts else "."
    )
    first_name, second_name = loaded
    draw = partial(neighbor_charts.shared_neighbors, counted, first_name, second_name, disagreements.NEIGHBORS)
    return View(table, draw, [note])


def named(models: Models) -> dict[str, Vectors]:
    """Unless a dict names it, a model goes by its folder or its file, without a run's key."""
    if isinstance(models, Mapping):
        loaded = {str(name): load_vectors(model) for name, model in models.items()}
    else:
        loaded = {}
        for number, model in enumerate(listed(models), 1):
            vectors = load_vectors(model)
            place = model.path if isinstance(model, Vectors) else model
            name = re.sub(r"-[0-9a-f]{10}$", "", Path(place).name) if place else f"model {number}"
            loaded[f"{name} ({number})" if name in loaded else name] = vectors
    if not loaded:
        raise LabError("No model was given. `lab runs` lists yours.")
    return loaded


def _one(model: NamedModel) -> tuple[str, Vectors]:
    loaded = named(model)
    if len(loaded) > 1:
        raise LabError(f"This view shows one model, and there are {len(loaded)}.")
    return loaded.popitem()


def _words(given: Words) -> list[str]:
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for word in words:
        if not isinstance(word, str):
            raise LabError(f"A word is a string, and this is {word!r:.60}.")
    return words


def _allowed(vectors: Vectors, min_count: int, show_offensive: bool) -> np.ndarray:
    check_range("min_count", min_count, 0, float("inf"), whole=True)
    return shown_words(vectors, min_count, show_offensive)


def _nearest(
    models: dict[str, Vectors], plus: list[str], minus: list[str], k: int, min_count: int, show_offensive: bool
) -> pd.DataFrame:
    check_range("k", k, 1, float("inf"), whole=True)
    rows = []
    for name, vectors in models.items():
        if all(word in vectors for word in [*plus, *minus]):
            target = unit(vectors[plus]).sum(axis=0) - unit(vectors[minus]).sum(axis=0)  # [dim]
            near = vectors.nearest(target, k, [*plus, *minus], _allowed(vectors, min_count, show_offensive))
            rows += [(name, *neighbor) for neighbor in near.itertuples(index=False)]
    return pd.DataFrame(rows, columns=["model", "word", "similarity"]).astype({"similarity": float})


def _around(word: str, name: str, vectors: Vectors, points: pd.DataFrame) -> View:
    readings = read_in_each({name: vectors}, word)
    draw = partial(neighbor_charts.word_map, points, name, readings[name].correction)
    return View(points, draw, _notes(readings), readings)


def _notes(readings: Mapping[str, Reading]) -> list[str]:
    return [f"{name}: {reading.note}" for name, reading in readings.items() if reading.note]


def _not_known(name: str, vectors: Vectors, words: list[str]) -> list[str]:
    notes = []
    for status, verb in {"unknown": "has no vector for", "composed": "composes a vector for"}.items():
        if found := [f"“{word}”" for word in words if vectors.status(word) == status]:
            notes.append(f"{name} {verb} {', '.join(found)}.")
    return notes
