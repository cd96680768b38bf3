"""A spreadsheet runs a CSV's cell that starts with `=`, `+`, `-` or `@`. An apostrophe before it keeps it text."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

# Text that has such apostrophes already gets one more, so that a reader can always take one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")
_NEGATIVE_NUMBER = re.compile(r"-[$€£]?[\d.,]*\d(?:[eE][+-]?\d+)?\s?[%$€£]?")


def escaped(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def unescaped(cell: Any) -> Any:
    if isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return cell


def map_texts(table: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    """A copy in which `change` has seen the header and every column that can hold text."""
    changed = table.rename(columns=change)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind in "OU":
            cells = table.iloc[:, position]
            texts = pd.Series([change(cell) for cell in cells.tolist()], cells.index, dtype=object)
            changed.isetitem(position, texts.astype(dtype) if isinstance(dtype, pd.StringDtype) else texts)
    return changed
