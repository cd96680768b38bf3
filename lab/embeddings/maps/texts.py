"""The texts of a map, with the other columns of their table."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.readers.files import existing_file, read_text
from lab.readers.tables.opening import column_key, named_column, read_table
from lab.readers.text.text_columns import frame_column, holds_sentences, is_table
from lab.storage.paths import PathLike

Texts: TypeAlias = PathLike | pd.DataFrame | Iterable[str]

LONGEST_TEXT = 2_000  # characters. The time to compare two spellings grows with the square of their length.
USUAL_COLUMNS = ("title", "product title", "product name", "query", "search term", "text", "label", "word", "name")
_OWN_COLUMNS = ("label", "x", "y", "cluster", "cluster_name", "neighbors_kept", "neighbors")


def read_texts(given: Texts, column: str | None = None, keep: Sequence[str] | None = None) -> pd.DataFrame:
    """The texts as `label`, and then the columns to `keep`, or all. A missing text is an empty one."""
    source = os.fspath(given) if isinstance(given, str | os.PathLike) else "`texts`"
    table = open_table(given, column)
    texts = frame_column(table, column or usual_column(table.columns), source)
    if not all(map(pd.api.types.is_scalar, texts)):
        raise LabError(f"{source}: each text must be one string, and not a list of words.")
    labels = ["" if pd.isna(text) else str(text) for text in texts]
    if not any(label.strip() for label in labels):
        raise LabError(f"{source} holds no texts, so there is nothing to map.")

    if keep is None:
        others = [cells for name, cells in table.items() if name != texts.name]
    else:
        others = [named_column(table, name, source) for name in ([keep] if isinstance(keep, str) else keep)]
    rows = pd.DataFrame({"label": labels}, index=table.index)
    for cells in others:
        rows[_free_name(str(cells.name), [*_OWN_COLUMNS, *rows])] = cells.array
    return rows


def open_table(given: Texts, column: str | None = None) -> pd.DataFrame:
    """A table as it is. A file of lines, or a list, is a table of one column."""
    if isinstance(given, pd.DataFrame):
        return given
    if isinstance(given, str | os.PathLike):
        path = existing_file(given)
        if column is not None or (is_table(path) and not holds_sentences(path)):
            return read_table(path, [column] if column else USUAL_COLUMNS).reset_index(drop=True)
        return pd.DataFrame({"text": [line.strip() for line in read_text(path).split("\n") if line.strip()]})
    if isinstance(given, bytes | dict) or not isinstance(given, Iterable):
        raise LabError(f"`texts` is a list of texts, a table or a file, and this is of type {type(given).__name__}.")
    texts = given if isinstance(given, pd.Series) else pd.Series(list(given), dtype=object)
    return texts.to_frame(column or "text")


def usual_column(names: Iterable[object]) -> str | None:
    """The column that holds the texts, if its name says so."""
    by_key = {column_key(name): str(name) for name in names}
    return next((by_key[key] for key in map(column_key, USUAL_COLUMNS) if key in by_key), None)


def sampled(rows: pd.DataFrame, limit: int) -> pd.DataFrame:
    """In their order, and the same ones each time."""
    if len(rows) <= limit:
        return rows
    return rows.iloc[np.sort(np.random.default_rng(0).choice(len(rows), limit, replace=False))]


def _free_name(name: str, taken: Sequence[str]) -> str:
    """Embedding Atlas reads a table with SQL, for which `X` and `x` are one name."""
    name = name or "unnamed"
    while name.lower() in map(str.lower, taken):
        name += "_given"
    return name
