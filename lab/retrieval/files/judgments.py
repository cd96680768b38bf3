"""Judgments: how relevant some of a catalog's documents are to some queries. 0 is irrelevant."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table, from_frame
from lab.errors import LabError, warn
from lab.readers.files import existing_file
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.cells import gaps, numbers
from lab.readers.tables.opening import column_key
from lab.readers.text.tokens import tokenize
from lab.retrieval.files import trec
from lab.retrieval.files.catalogs import plain
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.storage.paths import PathLike

LONGEST_QUERY = 1_000  # characters
PRIOR_CLICKS = 1  # added to a pair's expected clicks, so that one lucky click does not make it the best
_HOME_DEPOT = {"searchterm", "productuid", "producttitle", "relevance"}  # its grade 1 is irrelevant
_GRADES = {
    **{"irrelevant": "0", "not relevant": "0", "partial": "1", "relevant": "1", "highly relevant": "2", "exact": "2"},
    **{"complement": "0", "substitute": "1", "i": "0", "c": "0", "s": "1", "e": "2"},  # Amazon's ESCI
}


@dataclass(frozen=True)
class Judgments:
    table: pd.DataFrame  # `query`, `document` (a row of the catalog) and `relevance`; each query has a relevant one
    notes: list[str]


def read_judgments(
    given: Table, catalog: pd.DataFrame, queries: PathLike | None = None, columns: ColumnMap | None = None
) -> Judgments:
    """From a table of judgments, a click log, TREC qrels with their `queries`, or a BEIR folder."""
    sheet = _open(given, columns)
    notes: list[str] = []
    judged = pd.DataFrame({"query": _queries(sheet, given, queries), "document": _rows(sheet, catalog)})
    judged["query"] = judged["query"].str.lower()
    judged["relevance"] = _grades(sheet, notes) if sheet.has("relevance") else _by_clicks(sheet, judged, notes)

    faults = {
        "name a product that the catalog lacks": judged["document"].isna(),
        "have no query": judged["query"].map(tokenize).str.len() == 0,
        f"have a query of over {LONGEST_QUERY:,} characters": judged["query"].str.len() > LONGEST_QUERY,
        "have no grade": judged["relevance"].isna(),
    }
    for fault, has_it in faults.items():
        if has_it.all():
            raise LabError(f"{sheet.source}: all of its judgments {fault}.")
        if has_it.any():
            first = f"{judged.index.name} {has_it.idxmax()}"
            notes.append(f"Left out {has_it.sum():,} judgment(s) that {fault}, from {first}.")
            warn(f"{sheet.source}: {notes[-1]}")
    usable = judged[~np.any(list(faults.values()), axis=0)].astype({"document": int})
    log_row_counts(sheet.source, len(usable), {"that cannot be used": len(judged) - len(usable)}, "judgments")
    return Judgments(_answerable(usable, sheet.source, notes), notes)


def _open(given: Table, columns: ColumnMap | None) -> Sheet:
    if isinstance(given, pd.DataFrame):
        return open_sheet(given, columns)
    path = Path(given).expanduser()
    if path.is_dir():
        parts = [open_sheet(file).raw for file in trec.beir_qrels(path)]
        return replace(open_sheet(pd.concat(parts)), source=str(given))
    qrels = trec.read_qrels(existing_file(path))
    return open_sheet(path, columns) if qrels is None else Sheet(qrels, str(given), {})


def _queries(sheet: Sheet, given: Table, queries: PathLike | None) -> pd.Series:
    if queries is None:
        if sheet.has("query") or not sheet.has("query_id") or isinstance(given, pd.DataFrame):
            return sheet.text("query")
        path = Path(given).expanduser().resolve()
        queries = trec.queries_beside(trec.beir_qrels(path)[0] if path.is_dir() else path)
    texts = trec.read_topics(existing_file(queries))
    ids = sheet.text("query_id" if sheet.has("query_id") or not sheet.has("query") else "query")
    if not ids.isin(texts).any():
        raise LabError(f"{queries} has none of the query ids of {sheet.source}, such as '{ids.iloc[0][:40]}'.")
    return ids.map(texts).fillna("")


def _rows(sheet: Sheet, catalog: pd.DataFrame) -> pd.Series:
    """Each judgment's row of the catalog, by its id, or by its title if that finds more of them."""
    found = []
    if sheet.has("id") or not sheet.has("title"):
        found.append(sheet.text("id").map(pd.Series(catalog.index, catalog["id"].astype(str))))
    if sheet.has("title"):
        by_title = pd.Series(catalog.index, catalog["title"].str.lower())
        found.append(plain(sheet.text("title")).str.lower().map(by_title[~by_title.index.duplicated()]))
    return max(found, key=pd.Series.count)


def _grades(sheet: Sheet, notes: list[str]) -> pd.Series:
    """TREC's negative grades, for spam, are irrelevant too."""
    cells = sheet.cells("relevance")
    given = cells[~gaps(cells)]
    if not pd.api.types.is_numeric_dtype(given):
        given = given.astype(str).str.strip().str.lower().replace(_GRADES)
    grades = pd.Series(numbers(given, sheet.source) if len(given) else [], given.index, dtype=float)
    if _HOME_DEPOT.issubset(map(column_key, sheet.raw.columns)) and grades.between(1, 3).all():
        notes.append("Home Depot's grades run from 1, irrelevant, to 3, and count here as 0 to 2.")
        grades -= 1
    return grades.clip(lower=0)


def _by_clicks(sheet: Sheet, judged: pd.DataFrame, notes: list[str]) -> pd.Series:
    """A pair's clicks, over those that an average result would get in the same positions."""
    log = from_frame(sheet.raw, sheet.source, None, None)
    if not (log.has("click") or log.has("clicks")):
        sheet.cells("relevance")  # refuses, and lists the columns
    counts = log.outcomes()
    positions = log.positions() if log.has("position") else np.zeros(len(counts))
    at_position = counts.groupby(positions).transform("sum")
    counts["expected"] = counts["impressions"] * at_position["clicks"] / at_position["impressions"].clip(lower=1)
    of_pair = counts.groupby([judged["query"], judged["document"]], dropna=False).transform("sum")
    clicks = "simulated clicks" if log.simulated else "clicks"
    notes.append(f"Relevance is read from {clicks}: a pair's, over those of an average result in its positions.")
    return of_pair["clicks"] / (of_pair["expected"] + PRIOR_CLICKS)


def _answerable(judged: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    """A pair that was judged several times has its mean grade. No ranker can score on a query with nothing to find."""
    pairs = judged.groupby(["query", "document"], as_index=False)["relevance"].mean()
    is_answerable = pairs.groupby("query")["relevance"].transform("max") > 0
    if not is_answerable.any():
        raise LabError(f"{source} calls nothing in the catalog relevant. A relevant product has a grade above 0.")
    if not is_answerable.all():
        notes.append(f"Left out {pairs.loc[~is_answerable, 'query'].nunique():,} queries with no relevant product.")
    return pairs[is_answerable].reset_index(drop=True)
