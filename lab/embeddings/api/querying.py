"""Open and query word vectors."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from lab.checks import check_range
from lab.embeddings.formats.registry import read_vectors
from lab.embeddings.formats.rows import MAX_NUMBERS
from lab.embeddings.formats.unread import refuse_folder
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import Vectors, contents_checksum, from_run, to_contents
from lab.errors import LabError
from lab.readers.files import checksum
from lab.storage.building import Job
from lab.storage.paths import PathLike, as_path
from lab.storage.runs import SEARCH_INDEX, VECTORS, Recipe, Run, open_run

Model = PathLike | Vectors


def load_vectors(path: Model, *, words: int | None = None, for_correcting: bool = False) -> Vectors:
    """The vectors of a run, by its path or its name in `list_runs`, or of a vector file. `words` takes the first N."""
    if words is not None:
        check_range("words", words, 1, MAX_NUMBERS, whole=True)
    found = path if isinstance(path, Vectors) else find_model(path)
    if isinstance(found, Path):
        return read_vectors(found, words)
    whole = from_run(found, for_correcting) if isinstance(found, Run) else found
    if words is None:
        return whole
    counts = whole.counts[:words] if whole.has_counts else None
    first = Vectors(whole.words[:words], whole.matrix[:words], counts, whole.ngrams, whole.speller, whole.has_phrases)
    first.path, first.method, first.corpus = whole.path, whole.method, whole.corpus
    return first


def find_model(place: PathLike) -> Run | Path:
    if not isinstance(place, str | os.PathLike):
        raise LabError(
            f"Word vectors are a run, a vector file or `lab.Vectors`, and this is of type {type(place).__name__}. "
            "Make them from words and numbers with `lab.Vectors(words, matrix)`."
        )
    path = as_path(place)
    if path.is_file():
        return path
    refuse_folder(path)
    return open_run(os.fspath(place), VECTORS, SEARCH_INDEX)


def source_of(model: Model, words: int | None = None) -> VectorSource:
    if words is not None:
        whole = source_of(model)
        return replace(
            whole, identity=f"{whole.identity}, first {words}", load=partial(load_vectors, model, words=words)
        )
    if isinstance(model, Vectors):
        return VectorSource("vectors", contents_checksum(model), lambda: model)
    found = find_model(model)
    if isinstance(found, Run):
        return VectorSource(found.recipe.name, found.id, partial(from_run, found), found.path)
    return VectorSource(found.name.split(".")[0], checksum([found]), partial(read_vectors, found), found)


def as_run(model: PathLike) -> Run:
    """A run as it is. A vector file is copied into one under the lab's home, once."""
    found = find_model(model)
    if isinstance(found, Run):
        return found
    recipe = Recipe(found.name.split(".")[0], VECTORS, "imported", 1, {}, {"file": checksum([found])})
    return Job(recipe, lambda: to_contents(read_vectors(found))).run()


def neighbors(model: Model, words: str | Sequence[str], k: int = 10) -> pd.DataFrame:
    """`query`, `status`, `word`, `similarity`. An unknown query has one row, with no word."""
    check_range("k", k, 1, float("inf"), whole=True)
    vectors = load_vectors(model)
    rows = []
    statuses = [(query, vectors.status(query)) for query in listed(words)]
    for query, status in dict(statuses).items():
        near = [] if status == "unknown" else vectors.neighbors(query, k).to_numpy().tolist()
        rows += [(query, status, *neighbor) for neighbor in near or [(None, None)]]
    return pd.DataFrame(rows, columns=["query", "status", "word", "similarity"]).astype({"similarity": float})


def listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
