"""The sheets of an Excel workbook as rows of strings, at a cost that follows the cells that are filled."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from lab.errors import LabError
from lab.readers.files import MAX_BYTES, check_expansion

MAX_CELLS = 200_000_000  # of a sheet's rows times its used columns
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, OSError, EOFError),
    *(ValueError, LookupError, TypeError, RuntimeError, SyntaxError),
)
Sheet = list[tuple[int, list[str]]]  # each row's number and cells


def read_sheets(path: Path) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()), MAX_BYTES)
        sheets = []
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)) as workbook:
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # or every row is as wide as the widest
                sheets.append(_compact(path, sheet.iter_rows(values_only=True)))
        return sheets or [[]]
    except LabError:
        raise
    except _DAMAGE as error:
        raise LabError(f"{path} is not a readable Excel workbook ({error}). Save it again as .xlsx.") from error


def _compact(path: Path, rows: Iterable[Sequence[object]]) -> Sheet:
    """Without empty columns, and without a stray cell that stands alone to the right of the table."""
    filled = [{i: _text(value) for i, value in enumerate(row) if value not in (None, "")} for row in rows]
    heights = Counter(i for row in filled for i in row)
    columns = sorted(heights)
    while len(columns) > 1 and heights[columns[-1]] == 1 and columns[-1] - 1 not in heights:
        columns.pop()
    if len(columns) * sum(map(bool, filled)) > MAX_CELLS:
        raise LabError(f"{path} has a sheet of more than {MAX_CELLS:,} cells. Split it.")
    return [(number, [row.get(i, "") for i in columns] if row else []) for number, row in enumerate(filled, 1)]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
