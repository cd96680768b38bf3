"""Indexing a catalog and comparing its rankers, as jobs. The commands, the demo and the experiment share these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lab.embeddings.pretrained.everyday import STAND_IN, STAND_IN_NOTE
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import Vectors
from lab.retrieval.files.judgments import Judgments
from lab.storage.building import Job
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX, Contents, Recipe

INDEX = "search"
COMPARISON = "ranker comparison"
VERSIONS = {INDEX: 1, COMPARISON: 1}  # raise the first when an index or any of its rankers gives other hits


@dataclass(frozen=True)
class CatalogSource:
    """A catalog, with its judgments if it has any. They are read only if a run has to be built."""

    name: str
    identity: dict[str, str]  # checksums, for a recipe
    documents: Callable[[], pd.DataFrame]
    judgments: Callable[[], Judgments | None]


def _vectors_for(catalog: CatalogSource, start: VectorSource) -> Callable[[list[str]], Vectors]:
    return partial(start.for_texts, name=f"{catalog.name}-catalog")


def index_job(catalog: CatalogSource, start: VectorSource) -> Job:
    def build() -> Contents:
        from lab.retrieval.search_index import SearchIndex

        vectors = _vectors_for(catalog, start)
        return SearchIndex.of(catalog.documents(), vectors, start.name, catalog.judgments()).contents()

    inputs = catalog.identity | {"vectors": start.identity}
    return Job(Recipe(f"{catalog.name}-search", SEARCH_INDEX, INDEX, VERSIONS[INDEX], {}, inputs), build, start.needs)


def comparison_job(catalog: CatalogSource, start: VectorSource, models: Mapping[str, VectorSource]) -> Job:
    """Each of the `models` is scored alone. Its recipe names the index's, which is how the app pairs the two."""

    def build() -> Contents:
        from lab.retrieval.evaluation.comparison import compare
        from lab.retrieval.index import Index

        judgments = catalog.judgments()
        assert judgments is not None
        alone = {name: model.load() for name, model in models.items()}
        index = Index.of(catalog.documents(), _vectors_for(catalog, start))
        results = compare(index, judgments, start.name, alone)
        if start.identity == STAND_IN:
            results.notes.insert(0, STAND_IN_NOTE)
        return results.contents()

    inputs = {"index": index_job(catalog, start).recipe.key}
    inputs |= {f"vectors {name}": model.identity for name, model in models.items()}
    recipe = Recipe(f"{catalog.name}-rankers", SEARCH_COMPARISON, COMPARISON, VERSIONS[COMPARISON], {}, inputs)
    return Job(recipe, build, [*start.needs, *(job for model in models.values() for job in model.needs)])
