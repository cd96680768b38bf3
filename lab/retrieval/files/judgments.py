"""Judgments: how relevant some of a catalog's documents are to some queries. 0 is irrelevant."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path

import numpy as np
import pandas as pd

from lab.checks import SettingError
from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError, warn
from lab.readers.files import existing_file, table_checksum
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.cells import gaps, numbers
from lab.readers.tables.opening import column_key
from lab.readers.text.tokens import tokenize
from lab.retrieval.files import trec
from lab.retrieval.files.catalogs import rows_of
from lab.retrieval.files.clicks import period_of, read_clicks, start_of_later
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.storage.paths import PathLike, as_path

LONGEST_QUERY = 1_000  # characters
PAIR = ["query", "document"]
_SHEET_TO_GRADE = {"query", "id", "title", "relevance"}  # the lab writes it, and the user grades a part of it
_SPLIT = "The log is split by time"
_HOME_DEPOT = {"searchterm", "productuid", "producttitle", "relevance"}  # its grade 1 is irrelevant
_GRADES = {
    **{"irrelevant": "0", "not relevant": "0", "partial": "1", "relevant": "1", "highly relevant": "2", "exact": "2"},
    **{"complement": "0", "substitute": "1", "i": "0", "c": "0", "s": "1", "e": "2"},  # Amazon's ESCI
}


@dataclass(frozen=True)
class Judgments:
    """`table` has `query`, `document` (a row of the catalog), `relevance`, and from a log, `clicks`.

    Each of its queries has a relevant document.
    """

    table: pd.DataFrame
    notes: list[str]
    simulated: bool = False
    periods: tuple["Judgments", "Judgments"] | None = None  # the earlier to learn from, and the later to test on
    own_documents: dict[str, int] = field(default_factory=dict)  # in BEIR, a query may be a document, and no hit

    @property
    def are_clicks(self) -> bool:
        return "clicks" in self.table

    @property
    def checksum(self) -> str:
        """The notes are left out, since they name lines of a file and change no result."""
        periods = [period.checksum for period in self.periods or ()]
        parts = [table_checksum(self.table), self.simulated, periods, sorted(self.own_documents.items())]
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def read_judgments(
    given: Table | Sequence[Table],
    catalog: pd.DataFrame,
    queries: PathLike | None = None,
    columns: ColumnMap | None = None,
    irrelevant: float | None = None,
) -> Judgments:
    """From a table of judgments, a click log, TREC qrels with their `queries`, a BEIR folder, or a list of those.

    Grades up to `irrelevant` count as 0, and the others as what they have above it.
    """
    if irrelevant is not None and not (isinstance(irrelevant, Real) and 0 <= irrelevant < math.inf):
        raise SettingError(f"is the highest grade that means irrelevant, 0 or more, not {irrelevant!r}.", "irrelevant")
    tables = list(given) if isinstance(given, list | tuple) else [given]
    if not tables:
        raise LabError("The list of judgments is empty. Name a file of them.")
    notes: list[str] = []
    parts = []
    first_cut = None
    for table in tables:
        sheet, starts_at_0 = _open(table, columns)
        rows = pd.DataFrame({"query": trec.query_texts(sheet, table, queries), "document": rows_of(sheet, catalog)})
        rows["own_document"] = _own_documents(sheet, catalog) if _is_beir(sheet) else np.nan
        if sheet.has("relevance"):
            grades = _grades(sheet)
            if len(tables) > 1 and grades.isna().all():
                notes.append(f"{Path(sheet.source).name} has no grades yet.")
                continue
            cut = irrelevant if irrelevant is not None else _usual_cut(grades, sheet, starts_at_0, first_cut)
            first_cut = cut if first_cut is None else first_cut
            notes.append(_reading(grades, cut))
            rows["grade"] = (grades - cut).clip(lower=0)
            if grades.notna().any() and _SHEET_TO_GRADE.issubset(map(column_key, sheet.raw.columns)):
                rows = rows[grades.notna()]
        else:
            rows = rows.join(read_clicks(sheet, notes))
        parts.append(_usable(rows, sheet.source, notes))
    source = " and ".join("The table" if isinstance(table, pd.DataFrame) else str(table) for table in tables)
    if not parts:
        raise LabError(f"{source}: none has a grade.")
    rows = pd.concat(parts, ignore_index=True)

    judgments = _judgments(rows, irrelevant or 0, notes)
    if judgments.table.empty:
        raise LabError(f"{source} calls nothing in the catalog relevant. {' '.join(notes)}")
    return _with_periods(judgments, rows, irrelevant or 0)


def with_later(earlier: Judgments, later: Judgments) -> Judgments:
    """All judgments together, with the two as its periods. Neither is split again by its own dates."""
    earlier = replace(earlier, periods=None, notes=[note for note in earlier.notes if not note.startswith(_SPLIT)])
    later = replace(later, periods=None, notes=[note for note in later.notes if not note.startswith(_SPLIT)])
    rows = pd.concat([earlier.table, later.table], ignore_index=True)
    if earlier.are_clicks and later.are_clicks:
        rows["weighted"] = 2 ** rows["relevance"] - 1  # the clicks that the grade stands for
    else:
        rows["grade"] = rows["relevance"]
    notes = earlier.notes + [f"In the later period: {note}" for note in later.notes if note not in earlier.notes]
    simulated = earlier.simulated or later.simulated
    return Judgments(_pairs(rows, 0), notes, simulated, (earlier, later), earlier.own_documents | later.own_documents)


def _open(given: Table, columns: ColumnMap | None) -> tuple[Sheet, bool]:
    """Also whether its form says that only 0 is irrelevant, as TREC's and BEIR's do."""
    if isinstance(given, pd.DataFrame):
        sheet = open_sheet(given, columns)
        return sheet, _is_beir(sheet)
    path = as_path(given)
    if path.is_dir():
        parts = [open_sheet(file).raw for file in trec.beir_qrels(path)]
        return replace(open_sheet(pd.concat(parts)), source=str(given)), True
    qrels = trec.read_qrels(existing_file(path))
    if qrels is not None:
        return Sheet(qrels, str(given), {}), True
    sheet = open_sheet(path, columns)
    return sheet, _is_beir(sheet)


def _is_beir(sheet: Sheet) -> bool:
    return sheet.theirs("id") == ["corpus-id"] and sheet.has("query_id")


def _own_documents(sheet: Sheet, catalog: pd.DataFrame) -> pd.Series:
    """The catalog's row that has the id of each judgment's query."""
    return sheet.text("query_id").map(pd.Series(catalog.index, catalog["id"].astype(str)))


def _grades(sheet: Sheet) -> pd.Series:
    cells = sheet.cells("relevance")
    given = cells[~gaps(cells)]
    if not pd.api.types.is_numeric_dtype(given):
        given = given.astype(str).str.strip().str.lower().replace(_GRADES)
    grades = pd.Series(numbers(given, sheet.source) if len(given) else [], given.index, dtype=float)
    return grades.reindex(cells.index)


def _usual_cut(grades: pd.Series, sheet: Sheet, starts_at_0: bool, first_cut: float | None) -> float:
    """The highest irrelevant grade. People who grade from 1 to 3, or to 5, give 1 to what is irrelevant."""
    if starts_at_0 or grades.min() < 1:
        return 0
    if first_cut is not None:  # a further file is graded on the scale of the first, though it may use only a part
        return first_cut
    if _HOME_DEPOT.issubset(map(column_key, sheet.raw.columns)) and grades.max() <= 3:
        return 1
    if grades.min() == 1 and 3 <= grades.max() <= 10:
        scale = f"its grades run from 1 to {grades.max():g}, so 1 counts as irrelevant"
        warn(f"{sheet.source}: {scale}.", "irrelevant", "If every listed product is relevant, give --irrelevant 0.")
        return 1
    return 0


def _reading(grades: pd.Series, cut: float) -> str:
    """How the grades were read, in a sentence."""
    scale = f"The grades run from {grades.min():.3g} to {grades.max():.3g}"
    if grades.min() == grades.max():
        scale = f"Every grade is {grades.min():.3g}"
    share = (grades.dropna() <= cut).mean()
    lowered = f" The others count for what they have above {cut:g}." if cut else ""
    if share == 0:
        return f"{scale}, so every judged product counts as relevant.{lowered}"
    return f"{scale}, and those up to {cut:g} count as irrelevant ({share:.0%} of them).{lowered}"


def _usable(rows: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    wordless = [query for query in rows["query"].unique() if not tokenize(query)]
    if rows["document"].isna().all():
        cause = f"{source}: all of its judgments name a product that the catalog lacks."
        raise LabError(cause, "catalog_id", 'If the catalog has a column of ids, map it with --column id="Its name".')
    faults = {
        "name a product that the catalog lacks": rows["document"].isna(),
        "have no query": rows["query"].isin(wordless),
        f"have a query of over {LONGEST_QUERY:,} characters": rows["query"].str.len() > LONGEST_QUERY,
        "have no grade": rows["grade" if "grade" in rows else "clicks"].isna(),
    }
    for fault, has_it in faults.items():
        if has_it.all():
            raise LabError(f"{source}: all of its judgments {fault}.")
        if has_it.any():
            first = f"{rows.index.name} {has_it.idxmax()}"
            notes.append(f"Left out {has_it.sum():,} judgment(s) that {fault}, from {first}.")
            warn(f"{source}: {notes[-1]}")
    usable = rows[~np.any(list(faults.values()), axis=0)].astype({"document": int})
    log_row_counts(source, len(usable), {"that cannot be used": len(rows) - len(usable)}, "judgments")
    return usable


def _pairs(rows: pd.DataFrame, click_cut: float) -> pd.DataFrame:
    """A pair that people judged has their mean grade. Any other has the grade of its clicks."""
    of_pair = rows.reindex(columns=[*PAIR, "grade", "weighted", "clicks"]).groupby(PAIR)
    by_clicks = np.log2(1 + of_pair["weighted"].sum())
    pairs = pd.DataFrame({"relevance": of_pair["grade"].mean().fillna((by_clicks - click_cut).clip(lower=0))})
    if "clicks" in rows:
        pairs["clicks"] = of_pair["clicks"].sum().astype("int64")
    return pairs.reset_index()


def _judgments(rows: pd.DataFrame, click_cut: float, notes: list[str]) -> Judgments:
    """No ranker can score on a query with nothing to find, so it is left out."""
    if "clicks" in rows:
        notes.append(_reading(_pairs(rows.dropna(subset="clicks"), 0)["relevance"], click_cut))
    pairs = _pairs(rows, click_cut)
    is_answerable = pairs.groupby("query")["relevance"].transform("max") > 0
    if is_answerable.any() and not is_answerable.all():
        notes.append(f"Left out {pairs.loc[~is_answerable, 'query'].nunique():,} queries with no relevant product.")
    table = pairs[is_answerable].reset_index(drop=True)

    # Where a query's namesake is judged relevant to it, the two share an id by chance.
    relevant = table[table["relevance"] > 0]
    relevant_pairs = set(zip(relevant["query"], relevant["document"], strict=True))
    own = rows.loc[rows["query"].isin(table["query"]), ["query", "own_document"]].dropna().itertuples(index=False)
    own_documents = {query: int(document) for query, document in own if (query, document) not in relevant_pairs}
    if own_documents:
        notes.append(f"{len(own_documents):,} queries have a document's id. As in BEIR, that document is not a hit.")
    simulated = "simulated" in rows and bool(rows["simulated"].any())
    return Judgments(table, list(dict.fromkeys(notes)), simulated, None, own_documents)


def _with_periods(judgments: Judgments, rows: pd.DataFrame, click_cut: float) -> Judgments:
    """Grades that people gave beside a log are of the test's hits, so they join the later period."""
    is_dated = "time" in rows and rows.dropna(subset="clicks")["time"].notna().all()
    start = start_of_later(rows) if is_dated else None
    if start is None:
        return judgments
    is_earlier = rows["time"] < start
    earlier = _judgments(rows[is_earlier], click_cut, [])
    later = _judgments(rows[~is_earlier], click_cut, [])
    if earlier.table.empty or later.table.empty:
        return judgments
    note = (
        f"{_SPLIT}: {period_of(rows[is_earlier])} are the earlier period, and {period_of(rows[~is_earlier])} the later."
    )
    return replace(judgments, notes=[*judgments.notes, note], periods=(earlier, later))
