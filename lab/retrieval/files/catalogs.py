"""A catalog: the products or documents to search, as a table of `id`, `title` and `description`."""

import html
import re
from pathlib import Path

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError, warn
from lab.readers.row_counts import log_row_counts
from lab.retrieval.files.sheets import Sheet, open_sheet

MOST_DOCUMENTS = 1_000_000
MOST_CHARACTERS = 200_000_000
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_catalog(table: Table, columns: ColumnMap | None = None) -> pd.DataFrame:
    """Also from a BEIR folder, or from a table of judgments that names each product's title.

    Ids are text, unless a DataFrame or a Parquet file has whole numbers.
    """
    if not isinstance(table, pd.DataFrame) and Path(table).expanduser().is_dir():
        table = _corpus_in(Path(table).expanduser())
    sheet = open_sheet(table, columns)
    if not sheet.has("query"):
        _check_size(len(sheet.raw), MOST_DOCUMENTS, "documents", sheet.source)
    for ours in ("title", "description"):
        if sheet.mapping.get(ours) and sheet.theirs(ours) != sheet.mapping[ours]:
            raise LabError(f"{sheet.source} lacks a column of --column {ours}={'+'.join(sheet.mapping[ours])}.")

    documents = _texts(sheet)
    has_text = documents["title"].str.contains(r"[^\s\-.]")
    if not has_text.any():
        raise LabError(f"{sheet.source} has no text to search: every title is empty.")
    if not has_text.all():
        warn(f"{sheet.source}: left out {(~has_text).sum():,} row(s) with no text.")
    documents = documents.assign(id=_ids(sheet, documents))[has_text]
    distinct = _without_repeats(documents, sheet)

    _check_size(len(distinct), MOST_DOCUMENTS, "documents", sheet.source)
    characters = distinct["title"].str.len().sum() + distinct["description"].str.len().sum()
    _check_size(characters, MOST_CHARACTERS, "characters of text", sheet.source)
    dropped = {"with no text": int((~has_text).sum()), "that repeat a product": len(documents) - len(distinct)}
    log_row_counts(sheet.source, len(distinct), dropped)
    return distinct[["id", "title", "description"]].reset_index(drop=True)


def _corpus_in(folder: Path) -> Path:
    for path in sorted(folder.glob("corpus.*")):
        return path
    raise LabError(f"{folder} is a folder without BEIR's corpus.jsonl. Name the catalog's file.")


def _check_size(size: int, most: int, unit: str, source: str) -> None:
    if size > most:
        raise LabError(f"{source} has {size:,} {unit}, past the limit of {most:,}. Give a part of the catalog.")


def plain(texts: pd.Series) -> pd.Series:
    """Without the tags and entities that shops leave in their exports."""
    return texts.map(lambda text: " ".join(html.unescape(_TAG.sub(" ", text)).split())).astype(str)


def _texts(sheet: Sheet) -> pd.DataFrame:
    """A document without a title is known by its text."""
    nothing = pd.Series("", sheet.raw.index)
    description = plain(sheet.text("description")) if sheet.has("description") else nothing
    title = plain(sheet.text("title")) if sheet.has("title") or not sheet.has("description") else nothing
    is_untitled = title == ""
    return pd.DataFrame(
        {"title": title.mask(is_untitled, description), "description": description.mask(is_untitled, "")}
    )


def _ids(sheet: Sheet, documents: pd.DataFrame) -> pd.Series:
    """Without a column of ids, the distinct texts are numbered from 1."""
    if not sheet.has("id"):
        return documents.groupby(["title", "description"], sort=False).ngroup() + 1
    cells = sheet.cells("id")
    if pd.api.types.is_integer_dtype(cells) and cells.notna().all():
        return cells.astype("int64")
    return sheet.text("id")


def _without_repeats(documents: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Judgments name a product once for each query. In a plain catalog, an id stands for one text."""
    where = f"{sheet.source}, {documents.index.name}"
    lacks_id = documents["id"] == ""
    if lacks_id.any():
        raise LabError(f"{where} {lacks_id.idxmax()}: the id is empty. Fill it in, or do without ids: --column id=")
    if sheet.has("query"):
        return documents.drop_duplicates("id")
    distinct = documents.drop_duplicates()
    repeated = distinct[distinct["id"].duplicated(keep=False)]
    if not repeated.empty:
        first = repeated["id"].iloc[0]
        places = repeated.index[repeated["id"] == first]
        raise LabError(
            f"{where}s {places[0]} and {places[1]}: the id '{str(first)[:40]}' is repeated with another text "
            f"({repeated['id'].nunique():,} id(s) are). Give each product an id of its own."
        )
    if len(distinct) < len(documents):
        warn(f"{sheet.source}: {len(documents) - len(distinct):,} repeated row(s) count once.")
    return distinct
