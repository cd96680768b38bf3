"""Index a catalog, search it, and find out which ranker serves its queries best.

A catalog has `id`, `title` and maybe `description`. Judgments have `query`, `id` and `relevance`, where 0 is
irrelevant. Each is a path or a DataFrame, and `columns` maps these names to the tables' own. Where the judgments call a
column otherwise than the catalog does, `judgment_columns` maps it for them alone.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.embeddings.api.querying import Model, listed, source_of
from lab.embeddings.pretrained.encoder import check_available, find_encoder
from lab.embeddings.pretrained.everyday import everyday_or_stand_in, warn_of_stand_in
from lab.embeddings.sources import VectorSource
from lab.errors import LabError
from lab.readers.files import table_checksum
from lab.retrieval.evaluation.own_rankers import OwnFunction, SavedHits
from lab.retrieval.evaluation.results import SearchResults
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.hits import read_hits
from lab.retrieval.files.judgments import Judgments, read_judgments, with_later
from lab.retrieval.jobs import IndexPlan, comparison_job, index_job
from lab.retrieval.rankers.hits import Ranker
from lab.retrieval.search_index import SearchIndex
from lab.runtime.resources import Resources
from lab.spelling.language import check_language
from lab.storage.paths import PathLike, as_path
from lab.storage.runs import SEARCH_INDEX, open_run


def index_catalog(
    catalog: Table,
    out: PathLike | None = None,
    *,
    judgments: Table | Sequence[Table] | None = None,
    vectors: Model | None = None,
    queries: PathLike | None = None,
    columns: ColumnMap | None = None,
    judgment_columns: ColumnMap | None = None,
    irrelevant: float | None = None,
    language: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Path:
    """Index a catalog, train two-tower vectors on it, and return the run's folder.

    `judgments` are graded pairs or a click log. The vectors learn from them too, and from grades so does a reranker.
    `vectors` are pretrained ones that add synonyms: by default the everyday vectors, with the catalog's words.
    `queries` has the texts of TREC qrels' queries. Grades up to `irrelevant` count as 0.
    `language` is a code such as "de", for the stemmer. By default the catalog's words tell it.
    """
    resources = Resources.choose(threads, device)
    if judgments is None and (queries is not None or irrelevant is not None):
        raise LabError("--queries and --irrelevant describe judgments. Give --judgments too.")
    documents = read_catalog(catalog, columns)
    mapped = {**(columns or {}), **(judgment_columns or {})}
    judged = None if judgments is None else read_judgments(judgments, documents, queries, mapped, irrelevant)
    source = None if vectors is None else source_of(vectors)
    run = index_job(_plan(catalog, documents, judged, source, language, resources)).run(out)
    warn_of_stand_in(run)
    return run.path


def search(run: PathLike, queries: str | Iterable[str], k: int = 10) -> pd.DataFrame:
    """Each `query`'s hits, the best first: `rank`, `id`, `title`, `score`, and the query as it was `corrected`.

    A query that finds nothing has no rows, and a warning says why.
    """
    return SearchIndex.load(open_run(run, SEARCH_INDEX)).search(queries, k)


def evaluate_search(
    catalog: Table,
    judgments: Table | Sequence[Table] | None = None,
    out: PathLike | None = None,
    *,
    vectors: Model | Sequence[Model] | Mapping[str, Model] = (),
    queries: PathLike | None = None,
    columns: ColumnMap | None = None,
    judgment_columns: ColumnMap | None = None,
    later: Table | None = None,
    hits: Table | Sequence[Table] | Mapping[str, Table] = (),
    rankers: Mapping[str, Callable[..., Any]] | None = None,
    encoder: PathLike | None = None,
    cross_encoder: PathLike | None = None,
    irrelevant: float | None = None,
    language: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> SearchResults:
    """Compare the rankers on held-out queries. Without `judgments`, the catalog's table or folder holds them too.

    A click log with dates is tested on its latest fifth, or on the log `later`.
    `hits` are the results of your own engine, as a TREC run or a table of query, id and rank. `rankers` are your own
    functions from a query to ids, the best first. The first of either becomes the baseline.
    `encoder` and `cross_encoder` name transformers to score too, on the Hugging Face hub or in a folder.
    Each model of `vectors` is scored alone, and the first also serves the blend. The others are as in `index_catalog`.

    The result has `.summary`, `.rankers`, `.queries`, `.changes`, `.hits`, `.unjudged` and `.notes`, and is saved at
    `.path`.
    """
    resources = Resources.choose(threads, device)
    documents = read_catalog(catalog, columns)
    mapped = {**(columns or {}), **(judgment_columns or {})}
    judged = read_judgments(catalog if judgments is None else judgments, documents, queries, mapped, irrelevant)
    if later is not None:
        judged = with_later(judged, read_judgments(later, documents, queries, mapped, irrelevant))
    own = _own_rankers(hits, rankers, documents, queries, columns)
    transformers = [None if name is None else find_encoder(name) for name in (encoder, cross_encoder)]
    for name in filter(None, transformers):
        check_available(name)

    models = _named(vectors, lambda model: source_of(model).name)
    sources = {name: replace(source_of(model), name=name) for name, model in models.items()}
    plan = _plan(catalog, documents, judged, next(iter(sources.values()), None), language, resources)
    return SearchResults.load(comparison_job(plan, sources, own, *transformers).run(out))


def _plan(
    catalog: Table,
    documents: pd.DataFrame,
    judged: Judgments | None,
    vectors: VectorSource | None,
    language: str | None,
    resources: Resources,
) -> IndexPlan:
    if language is not None:
        check_language(language)
    identity = {"catalog": table_checksum(documents)}
    if judged:
        identity["judgments"] = judged.checksum
    source = vectors or everyday_or_stand_in()
    return IndexPlan(
        _name_of(catalog, "catalog"), identity, lambda: documents, lambda: judged, source, language, resources
    )


def _own_rankers(
    hits: Table | Sequence[Table] | Mapping[str, Table],
    functions: Mapping[str, Callable[..., Any]] | None,
    documents: pd.DataFrame,
    queries: PathLike | None,
    columns: ColumnMap | None,
) -> dict[str, Ranker]:
    if not isinstance(functions, Mapping | None):
        raise LabError("`rankers` maps a name to each function: rankers={'mine': search}.")
    tables = _named(hits, lambda table: f"yours: {_name_of(table, 'hits')}")
    own: dict[str, Ranker] = {
        name: SavedHits(read_hits(table, documents, queries, columns)) for name, table in tables.items()
    }
    return own | {str(name): OwnFunction(name, function, documents) for name, function in (functions or {}).items()}


def _name_of(table: Table, otherwise: str) -> str:
    return otherwise if isinstance(table, pd.DataFrame) else as_path(table).resolve().name.split(".")[0]


def _named(given: Any, name_of: Callable[[Any], str]) -> dict[str, Any]:
    """One thing, a list, or a mapping that names them already. Equal names get a number."""
    if isinstance(given, Mapping):
        return dict(given)
    named: dict[str, Any] = {}
    for number, one in enumerate(listed(given), 1):
        name = name_of(one)
        named[f"{name} {number}" if name in named else name] = one
    return named
