"""A file of queries: one a line, or a table such as a click log or an ad platform's report."""

from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.readers.files import existing_file, read_text
from lab.readers.tables.opening import column_key, named_column, read_table
from lab.readers.tables.platform_reports import ALIASES, KEYWORDS, NAMES
from lab.readers.text.text_columns import frame_column, is_table
from lab.storage.paths import PathLike

LONGEST_QUERY = 2_000  # characters. The time to correct one grows with the square of its length.
_HEADERS = ("query", *ALIASES["query"], "text", *KEYWORDS)


def read_queries(file: PathLike, column: str | None = None) -> list[str]:
    """In the file's order, with repeats, and without empty ones."""
    path = existing_file(file)
    if column is not None:
        texts = named_column(read_table(path, [column]), column, str(path))
    elif is_table(path):
        table = read_table(path, [*_HEADERS, *NAMES, "clicks", "impressions"])
        keys = set(map(column_key, table.columns))
        header = next((name for name in _HEADERS if column_key(name) in keys), None)
        texts = frame_column(table, header, str(path)) if header or len(keys) > 1 else _lines(path)
    else:
        texts = _lines(path)
    queries = []
    for number, text in texts.items():
        if isinstance(text, str) and text.strip():
            query = " ".join(text.split())
            check_length(query, f"{path}, {texts.index.name or 'row'} {number}")
            queries.append(query)
    if not queries:
        raise LabError(f"{path} holds no queries.")
    return queries


def check_length(query: str, where: str) -> None:
    if len(query) > LONGEST_QUERY:
        raise LabError(f"{where} has {len(query):,} characters, past the limit of {LONGEST_QUERY:,}. Split it up.")


def _lines(path: Path) -> pd.Series:
    lines = read_text(path).split("\n")
    return pd.Series(lines, index=pd.RangeIndex(1, len(lines) + 1, name="line"), dtype=object)
