"""The columns of catalogs and judgments, under the names that shops and benchmarks give them."""

from dataclasses import dataclass

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError
from lab.readers.tables import platform_reports
from lab.readers.tables.opening import column_key, named_column, read_table
from lab.readers.text.tokens import tidy
from lab.retrieval.files import feeds
from lab.storage.paths import as_path

SPARE_IDS = ("handle", "url_handle", "upc", "ean", "gtin", "isbn", "barcode")  # they serve only if every row has one
SHORT_DESCRIPTION = "short_description"
# our name -> theirs, the first that is there. Beside a `product_uid`, a plain `id` numbers the rows.
NAMES = {
    "id": (
        *("product_uid", "product_id", "doc_id", "document_id", "corpus-id", "item_id", "id"),
        *("url_handle", "sku", "item_sku", "seller_sku", "asin", "docno", "ad_id", *SPARE_IDS),
    ),
    "title": ("title", "product_title", "product_name", "item_name", "name", "product", "headline"),
    "description": (
        *("description", "product_description", "item_description", "long_description"),
        *("text", "body", "body (HTML)", "contents", "abstract"),
    ),
    "attributes": (),  # a catalog finds them by a pattern
    "query": ("query", "query_text", *platform_reports.ALIASES["query"]),
    "query_id": ("query_id", "qid", "topic", "topic_id"),
    "relevance": ("relevance", "rating", "grade", "label", "esci_label", "judgment", "relevant", "rel", "score"),
    "click": ("click", "clicked"),
    "clicks": ("clicks", "click_count"),
    "impressions": ("impressions",),
    "position": ("position", "rank"),
    "time": ("time", "click_time", "clicked_at", "event_time", "timestamp", "datetime", "date", "query_time"),
    "rank": ("rank", "position"),
    "score": ("score",),
}


@dataclass(frozen=True)
class Sheet:
    """A table as the user gave it. Its index numbers the rows for messages."""

    raw: pd.DataFrame
    source: str
    mapping: dict[str, list[str]]  # our name -> the user's; none, if ours is switched off

    def theirs(self, ours: str) -> list[str]:
        """One mapping serves a catalog and its judgments, so it counts only where the table has its columns."""
        keys = set(map(column_key, self.raw.columns))
        if ours in self.mapping and keys.issuperset(map(column_key, self.mapping[ours])):
            return self.mapping[ours]
        found = [name for name in NAMES[ours] if column_key(name) in keys][:1]
        if ours == "description" and column_key(SHORT_DESCRIPTION) in keys:
            found.append(SHORT_DESCRIPTION)
        return found

    def has(self, ours: str) -> bool:
        return bool(self.theirs(ours))

    def cells(self, ours: str) -> pd.Series:
        (name, *_) = self.theirs(ours) or self.mapping.get(ours) or [ours]
        return named_column(self.raw, name, self.source, f'Map one with --column {ours}="Its name".')

    def text(self, ours: str) -> pd.Series:
        """With single spaces. Several mapped columns are joined."""
        others = [strings(named_column(self.raw, name, self.source)) for name in self.theirs(ours)[1:]]
        joined = strings(self.cells(ours)).str.cat(others, sep=" ") if others else strings(self.cells(ours))
        return joined.map(tidy).astype(str)


def strings(cells: pd.Series) -> pd.Series:
    """A gap turns a DataFrame's whole numbers into floats, and the id 12.0 is still 12."""
    if pd.api.types.is_float_dtype(cells):
        cells = cells.convert_dtypes()
    if cells.dtype == object:
        cells = cells.map(lambda cell: ", ".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell)
    return cells.astype(str).fillna("")


def open_sheet(table: Table, columns: ColumnMap | None = None) -> Sheet:
    mapping = {}
    for ours, given in (columns or {}).items():
        if ours not in NAMES:
            raise LabError(f"--column {ours}=… maps no column of a search. These are: {', '.join(NAMES)}.")
        mapping[ours] = [given] if isinstance(given, str) else list(given or ())
    if isinstance(table, pd.DataFrame):
        sheet = Sheet(table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")), "The table", mapping)
    elif feeds.is_xml(as_path(table)):
        sheet = Sheet(feeds.read_feed(as_path(table)), str(table), mapping)
    else:
        expected = [name for names in (*NAMES.values(), *mapping.values()) for name in names]
        sheet = Sheet(_under_last_header(read_table(table, expected), mapping), str(table), mapping)
    if sheet.raw.empty:
        raise LabError(f"{sheet.source} has no rows under a header.")
    return sheet


def _under_last_header(raw: pd.DataFrame, mapping: dict[str, list[str]]) -> pd.DataFrame:
    """Amazon's templates name each column twice: for people, and below that for programs."""
    first_row = [str(cell) for cell in raw[:1].to_numpy().ravel()]
    keys = set(map(column_key, first_row))
    if not all(keys.intersection(map(column_key, NAMES[ours])) for ours in ("id", "title")):
        return raw
    mapped = {column_key(name) for names in mapping.values() for name in names}
    names = [above if column_key(above) in mapped else below for above, below in zip(raw, first_row, strict=True)]
    return raw[1:].set_axis(names, axis="columns")
