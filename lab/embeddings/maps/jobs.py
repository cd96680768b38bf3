"""A map as a saved result, so that it is laid out once."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from lab.embeddings.exploring.allowed import allowed_words
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import unit
from lab.errors import LabError
from lab.readers.files import table_checksum
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize
from lab.runtime.progress import Progress, bar
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.paths import home
from lab.storage.runs import RESULT, Contents, Recipe

VERSION = 1  # Raise it when the layout, the names or `Vectors.encode` change.
NEIGHBORS = 10  # that a point shows, and that "neighbors kept" counts
LEAST_SPELLING = 0.9  # how alike the letters of two near-duplicates are


class _CachedRecipe(Recipe):
    """A map of texts holds the user's texts, so it lies among the caches, which the user can clear."""

    @property
    def path(self) -> Path:
        return home() / "maps" / self.key


def vocabulary_job(source: VectorSource, limit: int, show_offensive: bool) -> Job:
    """The `limit` most frequent words."""

    def build() -> Contents:
        vectors = source.load()
        is_allowed = allowed_words(vectors, hidden=() if show_offensive else offensive_words())
        rows = np.flatnonzero(is_allowed & vectors.matrix.any(axis=1))
        if len(rows) == 0:
            raise LabError("There is nothing to map: every word of the model is offensive, or has a vector of zeros.")
        facts = {"words": len(rows), "hidden": int((~is_allowed).sum())}
        rows = rows[:limit]
        contents = _laid_out([vectors.words[row] for row in rows], unit(vectors.matrix[rows]), are_words=True)
        contents.tables["places"]["frequency" if vectors.has_counts else "rank"] = (
            vectors.counts[rows] if vectors.has_counts else rows + 1
        )
        contents.facts |= facts
        return contents

    settings = {"limit": limit, "show offensive": show_offensive}
    return Job(Recipe("map", RESULT, "map", VERSION, settings, {"model": source.identity}), build)


def texts_job(source: VectorSource, texts: list[str]) -> Job:
    """Those of the distinct `texts` that have a vector."""

    def build() -> Contents:
        vectors = source.load().encode(texts)  # [texts, dim]
        rows = np.flatnonzero(vectors.any(axis=1))
        if len(rows) == 0:
            raise LabError(
                f"There is nothing to map: the model knows no word of these texts, such as {texts[0][:60]!r}. "
                "Choose another column, or a model of their language."
            )
        return _laid_out([texts[row] for row in rows], vectors[rows], are_words=False)

    inputs = {"model": source.identity, "texts": table_checksum(pd.DataFrame({"text": texts}))}
    return Job(_CachedRecipe("map", RESULT, "map", VERSION, {}, inputs), build)


def _laid_out(labels: list[str], vectors: np.ndarray, are_words: bool) -> Contents:
    from lab.embeddings.maps import clusters, layout  # They are slow to import, and a saved map needs neither.

    def names(groups: np.ndarray, length: int) -> list[str]:
        if are_words:
            return clusters.word_names(labels, vectors, groups, length)
        return clusters.text_names(labels, groups, length)

    with bar(f"Mapping {len(labels):,}") as progress:
        k = min(layout.CANDIDATES, len(labels) - 1)
        neighbors, cosines = layout.nearest_neighbors(vectors, k, _between(0, 0.3, progress))
        places = layout.lay_out(vectors, neighbors, cosines, Resources.choose().threads, _between(0.3, 0.9, progress))
        progress(0.9, "naming the clusters")
        cluster, topic = clusters.find_clusters(places, vectors)
        neighbors, cosines = neighbors[:, :NEIGHBORS], cosines[:, :NEIGHBORS]
        columns = {"label": labels, "x": places[:, 0], "y": places[:, 1], "cluster": cluster}
        tables = {
            "places": pd.DataFrame(columns | {"neighbors_kept": layout.share_kept(places, neighbors)}),
            "clusters": clusters.regions(places, cluster, names(cluster, 3)),
            "topics": clusters.regions(places, topic, names(topic, 2)),
            "pairs": _near_duplicates(labels, neighbors, cosines),
        }
        progress(1, "")
    return Contents({"neighbors": neighbors.astype(np.int32), "cosines": cosines}, tables)


def _between(start: float, end: float, progress: Progress) -> Progress:
    return lambda done, note: progress(start + done * (end - start), note)


def _near_duplicates(labels: Sequence[str], neighbors: np.ndarray, cosines: np.ndarray) -> pd.DataFrame:
    """Neighbors that are spelled alike too, in any order of their words.

    The cosine alone cannot tell: two texts have one vector if they differ only in words that the model does not know.
    """
    own = np.repeat(np.arange(len(labels)), neighbors.shape[1])
    first, second = np.sort([own, neighbors.ravel()], axis=0)
    pairs = pd.DataFrame({"first": first, "second": second, "cosine": cosines.ravel()})
    pairs = pairs.drop_duplicates(["first", "second"])
    spelled = np.array([" ".join(sorted(tokenize(label))) or label for label in labels], dtype=object)
    alike = process.cpdist(spelled[pairs["first"]], spelled[pairs["second"]], scorer=fuzz.ratio)
    pairs["spelling"] = alike.astype(float) / 100
    return pairs[pairs["spelling"] >= LEAST_SPELLING]
