"""Index a catalog, search it, and find out which ranker serves its queries best.

A catalog has `id`, `title` and maybe `description`. Judgments have `query`, `id` and `relevance`, where 0 is
irrelevant. Each is a path or a DataFrame, and `columns` maps these names to the tables' own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.embeddings.api.querying import Model, listed, source_of
from lab.embeddings.pretrained.everyday import everyday_or_stand_in, warn_of_stand_in
from lab.errors import LabError
from lab.readers.files import table_checksum
from lab.retrieval.evaluation.results import SearchResults
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.jobs import CatalogSource, comparison_job, index_job
from lab.retrieval.search_index import SearchIndex
from lab.storage.paths import PathLike
from lab.storage.runs import SEARCH_INDEX, open_run


def index_catalog(
    catalog: Table,
    out: PathLike | None = None,
    *,
    judgments: Table | None = None,
    vectors: Model | None = None,
    queries: PathLike | None = None,
    columns: ColumnMap | None = None,
) -> Path:
    """Index a catalog and return the run's folder. From `judgments`, or a click log, it also learns a reranker.

    `vectors` are by default everyday vectors with the catalog's words. `queries` has the texts of TREC qrels' queries.
    """
    source = _catalog_source(catalog, judgments, queries, columns)
    start = everyday_or_stand_in() if vectors is None else source_of(vectors)
    run = index_job(source, start).run(out)
    warn_of_stand_in(run)
    return run.path


def search(run: PathLike, queries: str | Iterable[str], k: int = 10) -> pd.DataFrame:
    """Each `query`'s hits, the best first: `rank`, `id`, `title`, `score`, and the query as it was `corrected`.

    A query that finds nothing has no rows, and a warning says why.
    """
    return SearchIndex.load(open_run(run, SEARCH_INDEX)).search(queries, k)


def evaluate_search(
    catalog: Table,
    judgments: Table | None = None,
    out: PathLike | None = None,
    *,
    vectors: Model | Sequence[Model] | Mapping[str, Model] = (),
    queries: PathLike | None = None,
    columns: ColumnMap | None = None,
) -> SearchResults:
    """Compare the rankers on held-out queries. Without `judgments`, the catalog's table or folder holds them too.

    Each model of `vectors` is scored alone, and the first also serves the blend and the reranker.
    The result has `.summary`, `.rankers`, `.queries`, `.changes`, `.hits` and `.notes`, and is saved at `.path`.
    """
    source = _catalog_source(catalog, catalog if judgments is None else judgments, queries, columns)
    if isinstance(vectors, Mapping):
        models = {name: replace(source_of(model), name=name) for name, model in vectors.items()}
    else:
        models = {}
        for number, given in enumerate(map(source_of, listed(vectors)), 1):
            models[f"{given.name} {number}" if given.name in models else given.name] = given
    start = next(iter(models.values())) if models else everyday_or_stand_in()
    return SearchResults.load(comparison_job(source, start, models).run(out))


def _catalog_source(
    catalog: Table, judgments: Table | None, queries: PathLike | None, columns: ColumnMap | None
) -> CatalogSource:
    if judgments is None and queries is not None:
        raise LabError("--queries has the texts of judged queries. Give --judgments too.")
    documents = read_catalog(catalog, columns)
    identity = {"catalog": table_checksum(documents)}
    judged = None
    if judgments is not None:
        judged = read_judgments(judgments, documents, queries, columns)
        identity["judgments"] = f"{table_checksum(judged.table)} {judged.notes}"
    name = "catalog" if isinstance(catalog, pd.DataFrame) else Path(catalog).resolve().name.split(".")[0]
    return CatalogSource(name, identity, lambda: documents, lambda: judged)
