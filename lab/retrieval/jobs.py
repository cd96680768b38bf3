"""Indexing a catalog and comparing its rankers, as jobs. The commands, the demo and the experiment share these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lab.embeddings.pretrained.everyday import STAND_IN, STAND_IN_NOTE
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import Vectors
from lab.retrieval.files.judgments import Judgments
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX, Contents, Job, Recipe

INDEX = "search"
COMPARISON = "ranker comparison"
VERSIONS = {INDEX: 1, COMPARISON: 1}  # raise the first when an index or any of its rankers gives other hits


@dataclass(frozen=True)
class Material:
    """A catalog, with its judgments if it has any. They are read only if a run has to be built."""

    name: str
    identity: dict[str, str]  # checksums, for a recipe
    documents: Callable[[], pd.DataFrame]
    judgments: Callable[[], Judgments | None]


def _vectors_for(material: Material, source: VectorSource) -> Callable[[list[str]], Vectors]:
    return partial(source.for_texts, name=f"{material.name}-catalog")


def index_job(material: Material, start: VectorSource) -> Job:
    def build() -> Contents:
        from lab.retrieval.searcher import Engine

        vectors = _vectors_for(material, start)
        return Engine.of(material.documents(), vectors, start.name, material.judgments()).contents()

    inputs = material.identity | {"vectors": start.identity}
    return Job(Recipe(f"{material.name}-search", SEARCH_INDEX, INDEX, VERSIONS[INDEX], {}, inputs), build, start.needs)


def comparison_job(material: Material, start: VectorSource, models: Mapping[str, VectorSource]) -> Job:
    """Each of the `models` is scored alone. Its recipe names the index's, which is how the app pairs the two."""

    def build() -> Contents:
        from lab.retrieval.evaluation.comparison import compare
        from lab.retrieval.index import Index

        judgments = material.judgments()
        assert judgments is not None
        alone = {name: model.load() for name, model in models.items()}
        index = Index.of(material.documents(), _vectors_for(material, start))
        results = compare(index, judgments, start.name, alone)
        if start.identity == STAND_IN:
            results.notes.insert(0, STAND_IN_NOTE)
        return results.contents()

    inputs = {"index": index_job(material, start).recipe.key}
    inputs |= {f"vectors {name}": model.identity for name, model in models.items()}
    recipe = Recipe(f"{material.name}-rankers", SEARCH_COMPARISON, COMPARISON, VERSIONS[COMPARISON], {}, inputs)
    return Job(recipe, build, [*start.needs, *(job for model in models.values() for job in model.needs)])
