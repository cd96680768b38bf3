"""The one reader of tables: delimited text, Excel, JSON Lines and Parquet, as people really save them.

Cells of text and Excel files stay strings, so a query `null` or `007` is never reinterpreted.
The frame's index is each row's line in the file, for messages. `attrs["totals"]` holds the rows of
totals that were left out, each after its label, and `attrs["dropped"]` counts all that was.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import compress, islice
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet

from lab.errors import LabError, warn
from lab.readers.files import MAX_BYTES, check_expansion, existing_file, read_text
from lab.readers.tables import margins
from lab.readers.tables.formulas import unescaped
from lab.readers.tables.records import is_json, read_records
from lab.readers.tables.unnamed import header_by_shape
from lab.readers.tables.workbooks import read_sheets
from lab.storage.paths import PathLike

MAX_CELLS = 200_000_000  # of a Parquet file that is read whole
_DELIMITERS = ",\t;|"
_HEADER_WITHIN = 50  # lines of titles and notes may stand above the header
_NUMBER = re.compile(r"\s*[+-]?\d[\d.,]*%?\s*")
Rows = Iterator[tuple[int, list[str]]]

csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole book


def column_key(name: object) -> str:
    """`Ad ID`, `ad_id` and ` AdId ` are one name."""
    return re.sub(r"[\W_]+", "", str(name).lower())


def named_column(table: pd.DataFrame, name: str, source: str, remedy: str = "") -> pd.Series:
    """The column that the file calls `name`, in any letter case."""
    found = [i for i, column in enumerate(table.columns) if column_key(column) == column_key(name)]
    found = [i for i in found if table.columns[i] == name] or found
    if len(found) > 1:
        raise LabError(f"{source} has {len(found)} columns named '{name}'. Rename all but one.")
    if not found:
        listed = ", ".join(f"'{str(column)[:40]}'" for column in table.columns[:30]) or "none"
        cause = f"{source} has no column '{name}'. Its columns are: {listed}."
        raise LabError(cause, "columns" if remedy else "", remedy.strip())
    return table.iloc[:, found[0]]


def read_table(given: PathLike, expected: Collection[str]) -> pd.DataFrame:
    """Read a table whose header is the line that holds most of the `expected` column names."""
    path = existing_file(given)
    if path.suffix.lower() == ".parquet":
        table = read_parquet(path)
        table = table.reset_index(drop=table.index.names == [None])
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))

    keys = {column_key(name) for name in expected}

    def header(rows: Rows) -> tuple[int, int, int]:
        """The best line's (expected names, filled cells, -number): the larger, the likelier a header."""
        top = islice(rows, _HEADER_WITHIN)
        if not keys:
            return header_by_shape(top)
        found = ((len(keys & set(map(column_key, cells))), sum(map(bool, cells)), -line) for line, cells in top)
        return max(found, default=(0, 0, 0))

    if path.suffix.lower() == ".xlsx":
        sheet = max(read_sheets(path), key=lambda rows: header(iter(rows))[0])
        return _frame(path, iter(sheet), -header(iter(sheet))[2])
    text = read_text(path)
    if is_json(path, text):
        return read_records(path, text)
    top = "\n".join(text[:200_000].split("\n")[:_HEADER_WITHIN])
    scores = {d: header(enumerate(csv.reader(io.StringIO(top[:100_000]), delimiter=d), 1)) for d in _DELIMITERS}
    delimiter = max(scores, key=scores.__getitem__)
    header_row = -scores[delimiter][2]
    text = _with_doubled_quotes(text, delimiter)
    _, names = next(islice(_split(path, text, delimiter), max(header_row - 1, 0), None), (0, []))
    if len(names) == 1:  # one column has no separator, so its commas are text
        whole_lines = ((line, ["\t".join(cells)]) for line, cells in _split(path, text, "\t"))
        return _frame(path, _unescaped(whole_lines), header_row)
    return _frame(path, _unescaped(_split(path, text, delimiter)), header_row)


def read_parquet(path: Path) -> pd.DataFrame:
    with _reading_parquet(path):
        about = pyarrow.parquet.read_metadata(path)
        groups = [about.row_group(i) for i in range(about.num_row_groups)]
        cells = sum(group.column(i).num_values for group in groups for i in range(about.num_columns))
        if max(cells, about.num_rows) > MAX_CELLS:
            cause = f"{path} has {cells:,} cells, past the limit of {MAX_CELLS:,}."
            raise LabError(cause, "size", "Split it, or for a click log use `lab ctr shard`.")
        check_expansion(path, max(cells, sum(group.total_byte_size for group in groups)))
        return pd.read_parquet(path)


def parquet_batches(path: Path, rows: int) -> Iterator[pd.DataFrame]:
    """A file of any length, indexed by row as `read_table` would."""
    with _reading_parquet(path), pyarrow.parquet.ParquetFile(path, pre_buffer=False) as file:
        first = 1
        for batch in file.iter_batches(rows, use_threads=False):
            yield batch.to_pandas(ignore_metadata=True).set_axis(pd.RangeIndex(first, first + len(batch), name="row"))
            first += len(batch)


@contextmanager
def _reading_parquet(path: Path) -> Iterator[None]:
    try:
        yield
    except LabError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise LabError(f"{path} is not a readable Parquet file ({error}). Export it again.") from error


def _with_doubled_quotes(text: str, delimiter: str) -> str:
    """Databases write a quote inside a cell as `\\"`. A file is read so if that alone makes its quotes pair up."""
    if '\\"' not in text or _is_well_quoted(text, delimiter):
        return text
    doubled = re.sub(r'\\([\\"])', lambda escape: '""' if escape[1] == '"' else "\\", text)
    return doubled if _is_well_quoted(doubled, delimiter) else text


def _is_well_quoted(text: str, delimiter: str) -> bool:
    try:
        for _ in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True):
            pass
    except csv.Error:
        return False
    return True


def _unescaped(rows: Rows) -> Rows:
    for line, cells in rows:
        has_apostrophe = "'" in "".join(cells)  # few rows do, and this test is quicker than one for each cell
        yield line, list(map(unescaped, cells)) if has_apostrophe else cells


def _split(path: Path, text: str, delimiter: str) -> Rows:
    # A TSV may quote its cells as Excel does, or treat quotes as text (`"best" tv 55"`).
    # It counts as quoted only if every cell that opens with a quote is one well-formed quoted cell.
    stray = re.compile(r'(?:^|\t)"(?!(?:[^"]|"")*+"(?:\t|$))', re.MULTILINE)
    literal = delimiter == "\t" and (stray.search(text) or _quotes_would_merge_rows(text))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=delimiter != "\t" and f'{delimiter} "' in text and f'{delimiter}"' not in text,
        strict=True,
    )
    line = 1
    lines: list[str] = []
    try:
        for cells in reader:
            if reader.line_num == line:
                yield line, cells
            else:
                lines = lines or text.split("\n")
                spanned = [one.split(delimiter) for one in lines[line - 1 : reader.line_num]]
                yield from enumerate(_unmerged(path, line, cells, spanned), line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise LabError(
            f'{path}, line {line}: {error}. A cell that starts with " must end with one, and double those inside.'
        ) from error


def _unmerged(path: Path, line: int, cells: list[str], spanned: list[list[str]]) -> list[list[str]]:
    """The rows of a record that spans lines: one, unless stray quotes (`"best tv` … `tv 55"`) have joined several.

    Each line is then a whole row by itself, with its numbers in the same columns.
    """
    shapes = {tuple(_NUMBER.fullmatch(cell) is not None for cell in row) for row in spanned}
    shape = shapes.pop()
    if shapes or len(shape) != len(cells) or len(cells) == 1:
        return [cells]
    where = f"{path}, lines {line} to {line + len(spanned) - 1}"
    if not any(shape):
        warn(f"{where}: quotes make these one row. If each is a row of its own, remove the quotes.")
        return [cells]
    warn(f"{where}: each is a whole row, so the quotes that would join them were read as text.")
    return spanned


def _quotes_would_merge_rows(text: str) -> bool:
    """Whether a "quoted cell" would swallow a line break and tabs, as `"best tv` … `tv 55"` on two rows do."""
    cells = re.finditer(r'(?:^|\t)"((?:[^"]|"")*+)"', text, re.MULTILINE) if '"' in text else ()
    return any("\n" in cell[1] and "\t" in cell[1] for cell in cells)


def _frame(path: Path, rows: Rows, header_row: int) -> pd.DataFrame:
    above = [" ".join(filter(None, cells)).strip() for _, cells in islice(rows, max(header_row - 1, 0))]
    _, header = next(rows, (0, []))
    names = [name.strip() for name in header]
    shared: dict[str, str] = {}  # a log repeats its texts; keep one copy of each
    lines: list[int] = []
    kept: list[list[str]] = []
    notes: list[int] = []
    totals: dict[int, list[str]] = {}  # by line
    for line, cells in rows:
        if not "".join(cells).strip() or cells == header:  # pasted-together exports repeat the header
            continue
        if len(cells) == 1 < len(names) or cells == ["```"]:  # the end of a code block that was pasted whole
            notes.append(line)
            continue
        if len(cells) > len(names) and margins.says_total("".join(cells[len(names) :])):  # as Google Analytics does
            totals[line] = cells
            continue
        if notes or "".join(cells[len(names) :]).strip():
            at, count = (notes[0], 1) if notes else (line, len(cells))
            raise LabError(
                f"{path}, line {at}: {count} cells stand under a header of {len(names)}. "
                "Complete the row, and put quotes around any cell that holds the separator."
            )
        lines.append(line)
        kept.append([shared.setdefault(cell, cell) for cell in cells[: len(names)]] + [""] * (len(names) - len(cells)))
    for _ in range(margins.count_small_print(kept)):
        notes.insert(0, lines.pop())
        kept.pop()
    for _ in range(margins.count_closing_totals(kept)):
        totals[lines.pop()] = kept.pop()
    if margins.opens_with_total(kept):
        totals[lines.pop(0)] = kept.pop(0)
    if totals:
        side = "above" if lines and min(totals) < lines[0] else "below"
        warn(f"{path}: left out {len(totals)} row(s) of totals {side} the table, from line {min(totals)}.")
    if notes:
        warn(f"{path}: left out {len(notes)} line(s) of notes below the table, from line {notes[0]}.")
    table = pd.DataFrame(kept, columns=names, index=pd.Index(lines, name="line"), dtype=str)
    used = [bool(name) or bool((table.iloc[:, i] != "").any()) for i, name in enumerate(names)]
    table = table.loc[:, used]
    table.attrs["dropped"] = {"of totals": len(totals), "of notes": len(notes)}
    if any(above):
        table.attrs["heading"] = list(filter(None, above))  # a report's title and period
    if totals:
        table.attrs["totals"] = [(margins.label(row), list(compress(row, used))) for row in totals.values()]
    return table
