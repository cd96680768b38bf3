"""Tables as corpora: which files are tables, and which of their columns holds the text."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lab.errors import LabError, warn
from lab.readers.files import opened, text_stream
from lab.readers.tables.opening import named_column, read_table
from lab.readers.tables.records import JSON_START
from lab.readers.text.markup import WIKIEXTRACTOR_JSON

_TABLE_NAME = re.compile(r"\.(csv|tsv|xlsx|parquet|json|jsonl|ndjson)(\.(gz|bz2|xz|zip))?$", re.IGNORECASE)
_HEADER_WORDS = 2  # a first cell with more may be a sentence
_START = 10_000  # bytes


class ColumnNeededError(LabError):
    """A corpus is a table of several columns, and nobody said which one holds the text.

    `columns` lists their names in the file's order. To ask the user, catch this error around `find_corpus(path)`,
    offer `error.columns`, and then call `find_corpus(path, column)` or `lab.train(..., column=column)`.
    It is raised at once, before any line is read for training.
    """

    def __init__(self, cause: str, columns: Iterable[str] = (), remedy: str = "") -> None:
        super().__init__(cause, "text_column", remedy)
        self.columns = list(columns)


def is_table(path: Path) -> bool:
    """By the file's name, or because it starts as JSON. WikiExtractor's JSON is text, as its column is known."""
    with opened(path) as file:
        start = file.read(_START).replace(b"\0", b"").decode("ascii", errors="ignore")  # enough for JSON's marks
    if WIKIEXTRACTOR_JSON.match(start):
        return False
    names = [path.name]
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            names += archive.namelist()
    return bool(JSON_START.match(start)) or any(map(_TABLE_NAME.search, names))


def holds_sentences(path: Path) -> bool:
    """Whether a `.csv` is only a text by another name: it starts with a sentence, and has no columns."""
    if not {".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes}:
        return False
    with text_stream(path) as text:
        first_cells = re.split(r"[,;\t]", text.readline())
    if max(len(cell.split()) for cell in first_cells) <= _HEADER_WORDS:
        return False
    try:
        return len(read_table(path, []).columns) == 1
    except LabError:
        return True


def file_column(path: Path, name: str | None) -> pd.Series:
    """The named column of a table's file. A table of one column needs no name."""
    if name is not None:
        return named_column(read_table(path, [name]), name, str(path))
    texts = frame_column(read_table(path, []), None, str(path))
    warn(f"{path} is read as a table of one column, under the header '{str(texts.name)[:40]}'.")
    return texts


def frame_column(table: pd.DataFrame, name: str | None, source: str) -> pd.Series:
    if name is not None:
        return named_column(table, name, source)
    if len(table.columns) == 1:
        return table.iloc[:, 0]
    names = [str(column) for column in table.columns if str(column)]
    listed = ", ".join(f"'{column[:40]}'" for column in names[:30]) or "none"
    remedy = f"Name the column with the text: --column NAME. Its columns are: {listed}."
    raise ColumnNeededError(f"{source} is a table.", names, remedy)
