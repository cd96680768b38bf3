"""Hits: what the user's own search engine returned for each query."""

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError, warn
from lab.readers.files import existing_file
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.cells import numbers
from lab.retrieval.files import trec
from lab.retrieval.files.catalogs import rows_of
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.storage.paths import PathLike

UNKNOWN = -1  # a product that the catalog lacks. It keeps its rank, since the engine did show it there.


def read_hits(
    given: Table, catalog: pd.DataFrame, queries: PathLike | None = None, columns: ColumnMap | None = None
) -> dict[str, np.ndarray]:
    """Each query's rows of the catalog, best first. From a TREC run, or a table of query, id, and rank or score."""
    run = None if isinstance(given, pd.DataFrame) else trec.read_run(existing_file(given))
    sheet = open_sheet(given, columns) if run is None else Sheet(run, str(given), {})
    hits = pd.DataFrame({"query": trec.query_texts(sheet, given, queries), "document": rows_of(sheet, catalog)})
    hits["product"] = sheet.text("id" if sheet.has("id") else "title")
    hits["asked_as"] = sheet.text("query_id" if sheet.has("query_id") else "query")

    # A row without a product says that the engine found nothing.
    ranked = {query: np.zeros(0, np.int64) for query in hits["query"].unique() if query}
    usable = hits[(hits["query"] != "") & (hits["product"] != "")]
    if usable["document"].isna().all():
        raise LabError(f"{sheet.source}: none of its hits has both a query and a product of the catalog.")
    ordered = _first_lists(_best_first(usable, sheet), sheet).drop_duplicates(["query", "product"])
    is_unknown = ordered["document"].isna()
    if is_unknown.any():
        warn(f"{sheet.source}: {is_unknown.sum():,} hit(s) name a product that the catalog lacks, and count as misses.")
    distinct = ordered[is_unknown | ~ordered.duplicated(["query", "document"])]

    for query, documents in distinct.groupby("query")["document"]:
        ranked[query] = documents.fillna(UNKNOWN).to_numpy(np.int64)
    log_row_counts(sheet.source, len(distinct), {"that are repeated or incomplete": len(hits) - len(distinct)}, "hits")
    return ranked


def _best_first(hits: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Equal scores are put in the reverse order of their ids, as trec_eval does."""
    if sheet.has("rank") or not sheet.has("score"):
        ranks = numbers(sheet.cells("rank").loc[hits.index], sheet.source)
        return hits.assign(rank=ranks).sort_values("rank", kind="stable")
    scores = numbers(sheet.cells("score").loc[hits.index], sheet.source)
    return hits.assign(score=scores).sort_values(["score", "product"], ascending=False)


def _first_lists(hits: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """`Sofa` and `sofa` are one query here. If each has a list of its own, the two must not be shuffled together."""
    first_asked_as = hits.sort_index().groupby("query")["asked_as"].transform("first").loc[hits.index]
    repeats = hits.duplicated(["query", "rank" if "rank" in hits else "product"])
    has_several_lists = repeats.groupby(hits["query"]).transform("any") | sheet.has("query_id")
    return hits[(hits["asked_as"] == first_asked_as) | ~has_several_lists]
