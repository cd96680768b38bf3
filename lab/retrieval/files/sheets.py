"""The columns of catalogs and judgments, under the names that shops and benchmarks give them."""

from dataclasses import dataclass

import pandas as pd

from lab.ctr.logs.click_table import ColumnMap, Table
from lab.errors import LabError
from lab.readers.tables import platform_reports
from lab.readers.tables.opening import column_key, named_column, read_table
from lab.readers.text.tokens import tidy

# our name -> theirs, the first that is there. Beside a `product_uid`, a plain `id` numbers the rows.
NAMES = {
    "id": (
        *("product_uid", "product_id", "doc_id", "document_id", "corpus-id", "item_id"),
        *("id", "sku", "asin", "docno", "ad_id"),
    ),
    "title": ("title", "product_title", "product_name", "name", "product", "headline"),
    "description": ("description", "product_description", "text", "body", "body (HTML)", "contents", "abstract"),
    "query": ("query", "query_text", *platform_reports.ALIASES["query"]),
    "query_id": ("query_id", "qid", "topic", "topic_id"),
    "relevance": ("relevance", "rating", "grade", "label", "esci_label", "judgment", "relevant", "rel", "score"),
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
        return [name for name in NAMES[ours] if column_key(name) in keys][:1]

    def has(self, ours: str) -> bool:
        return bool(self.theirs(ours))

    def cells(self, ours: str) -> pd.Series:
        (name, *_) = self.theirs(ours) or self.mapping.get(ours) or [ours]
        return named_column(self.raw, name, self.source, f' Map one with --column {ours}="Its name".')

    def text(self, ours: str) -> pd.Series:
        """With single spaces. Several mapped columns are joined."""
        others = [_strings(named_column(self.raw, name, self.source)) for name in self.theirs(ours)[1:]]
        joined = _strings(self.cells(ours)).str.cat(others, sep=" ") if others else _strings(self.cells(ours))
        return joined.map(tidy).astype(str)


def _strings(cells: pd.Series) -> pd.Series:
    """A gap turns a DataFrame's whole numbers into floats, and the id 12.0 is still 12."""
    if pd.api.types.is_float_dtype(cells):
        cells = cells.convert_dtypes()
    return cells.astype(str).fillna("")


def open_sheet(table: Table, columns: ColumnMap | None = None) -> Sheet:
    mapping = {}
    for ours, given in (columns or {}).items():
        if ours not in NAMES:
            raise LabError(f"--column {ours}=… maps no column of a search. These are: {', '.join(NAMES)}.")
        mapping[ours] = [given] if isinstance(given, str) else list(given or ())
    if isinstance(table, pd.DataFrame):
        sheet = Sheet(table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")), "The table", mapping)
    else:
        expected = [name for names in (*NAMES.values(), *mapping.values()) for name in names]
        sheet = Sheet(read_table(table, [*expected, "clicks", "impressions"]), str(table), mapping)
    if sheet.raw.empty:
        raise LabError(f"{sheet.source} has no rows under a header.")
    return sheet
