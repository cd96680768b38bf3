"""What the lists share: a file becomes numbered lines, lines become cells, and cells become records."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from lab.errors import LabError, warn
from lab.readers.files import existing_file, read_text
from lab.readers.lists.named import text_of
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.formulas import unescaped
from lab.readers.tables.opening import read_parquet
from lab.readers.tables.workbooks import read_sheets
from lab.storage.paths import PathLike, as_path

HEADER_WITHIN = 50  # lines of titles and notes may stand above a header
_HEADER = re.compile(r"\b(words?|w\d|word\d|wort\d?|term\d?|first|score|rating|mean|sim\w*|analog\w*|a\W+b)\b")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|count)\b[\W\d]*", re.IGNORECASE)
WordList: TypeAlias = PathLike | pd.DataFrame
Lines = list[tuple[int, str]]  # each with its number
Rows = list[tuple[int, list[str]]]  # each line's number and cells


def is_built_in(given: WordList, names: Collection[str]) -> bool:
    return isinstance(given, str) and given in names and not Path(given).is_file()


def name_of(given: WordList) -> str:
    return "The table" if isinstance(given, pd.DataFrame) else str(as_path(given))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def cell_at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def read_lines(given: WordList, built_in: Collection[str]) -> Lines:
    """The lines that are neither blank nor comments, in Unicode form NFC. They keep their letter case."""
    text = unicodedata.normalize("NFC", _text(given, built_in)).replace("\u00a0", " ")
    numbered = enumerate(text.split("\n"), 1)
    filled = [(number, line.strip(" ")) for number, line in numbered if line.strip(',;\t|" ')]
    return [(number, line) for number, line in filled if not line.lstrip('"\t').startswith(("#", "```"))]


def _text(given: WordList, built_in: Collection[str]) -> str:
    """A table of any kind becomes text with tabs."""
    if isinstance(given, pd.DataFrame):
        return given.to_csv(sep="\t", index=False, header=not isinstance(given.columns, pd.RangeIndex))
    if is_built_in(given, built_in):
        return text_of(str(given))
    path = existing_file(given)
    if path.suffix.lower() == ".parquet":
        return _text(read_parquet(path), built_in)
    if path.suffix.lower() == ".xlsx":
        return _workbook_text(path)
    return read_text(path)


def _workbook_text(path: Path) -> str:
    """The longest sheet, with each row on the line of its number."""
    filled = [{number: cells for number, cells in sheet if any(cells)} for sheet in read_sheets(path)]
    filled = [sheet for sheet in filled if sheet]
    if len(filled) > 1:
        warn(f"{path} has {len(filled)} sheets. Only the longest is read.")
    longest = max(filled, key=len, default={})
    rows = [longest.get(number, []) for number in range(1, max(longest, default=0) + 1)]
    return "\n".join("\t".join(" ".join(cell.split()) for cell in cells) for cells in rows)


def split_cells(given: WordList, lines: Lines, width: int) -> Rows:
    """Split by the separator that gives most lines at least `width` cells. Empty columns and totals are left out."""

    def wide_lines(separator: str) -> int:
        return sum(sum(map(bool, _split(line, separator))) >= width for _, line in lines[:200])

    separator = max("\t;,|: ", key=wide_lines)
    rows = [(number, _split(line, separator)) for number, line in lines]
    rows = [(number, cells) for number, cells in rows if cells]
    used = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    rows = [(number, [cells[column] for column in used if column < len(cells)]) for number, cells in rows]
    if len(rows) > 1 and _is_numbering(rows[0][1]):
        del rows[0]
    while len(rows) > 1 and _is_total(rows[-1][1], rows[0][1], width):
        number, _ = rows.pop()
        warn(f"{name_of(given)}: left out line {number}, which is a total or has no words.")
    return rows


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
    cells = [unescaped(cell).strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_numbering(cells: list[str]) -> bool:
    """pandas heads columns that have no names with 0, 1, 2."""
    filled = [cell for cell in cells if cell]
    return filled == [str(i) for i in range(len(filled))]


def _is_total(cells: list[str], first_row: list[str], width: int) -> bool:
    """`total,sum,7` is a rated pair. A total has one label at most, beside its numbers."""
    labels = [cell for cell in cells if cell and not is_number(cell)]
    if not labels:
        return sum(map(bool, cells)) < max(width, len(first_row))
    return len(labels) == 1 and _TOTAL.fullmatch(labels[0]) is not None


def without_index(rows: Rows, width: int) -> Rows:
    """Less a first column that only numbers the rows, if `width` cells remain."""
    numbered = [len(cells) > width and cells[0].isdigit() for _, cells in rows]
    if 2 * sum(numbered) <= len(rows):
        return rows
    return [(number, cells[1:]) for number, cells in rows]


def log_counts(given: WordList, built_in: Collection[str], used: int, dropped: dict[str, int], unit: str) -> None:
    if not is_built_in(given, built_in):
        log_row_counts(name_of(given), used, dropped, unit)


def malformed(given: WordList, number: int, expected: str) -> LabError:
    return LabError(f"{name_of(given)}, line {number}: expected {expected}. Correct or remove the line.")


def records(
    given: WordList, rows: Rows, parse: Callable[[list[str]], list[str] | None], form: str
) -> dict[int, list[str]]:
    """Each line's record. Titles and a header may come first; one that may be a broken record gets a warning."""
    found: dict[int, list[str]] = {}
    doubtful = []
    for number, cells in rows:
        record = parse(cells)
        if record:
            found[number] = record
        elif found:
            raise malformed(given, number, form)
        elif len(cells) > 1 and not _HEADER.search(" ".join(cells).lower().replace("_", "")):
            doubtful.append(number)
    if found and doubtful:
        warn(f"{name_of(given)}, line {doubtful[-1]} is not {form}, so it counts as a title or a header.")
    return found
