"""The ways to color a map's points. Each is a `name`, a `legend` of names and colors, and each point's entry in it."""

import re
import warnings
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale

from lab.errors import LabError, LabWarning
from lab.readers.tables.cells import amounts, gaps, numbers

Coloring = dict[str, Any]

_BINS = 7
_ID = re.compile(r"(^|[\s_-])(u?id|sku|upc|ean|gtin)$", re.IGNORECASE)
_GRAY = "#9aa1ad"
_CATEGORY_COLORS = (
    *("#3b82e6", "#f0782b", "#1db273", "#e5488f", "#9061e8", "#d4a80f"),
    *("#17b3c9", "#dc3a3a", "#76b52b", "#a8683c", "#c979dd", "#4f5bb8"),
)


def colorings(
    places: pd.DataFrame, clusters: pd.DataFrame, table: pd.DataFrame, point_of_row: np.ndarray
) -> list[Coloring]:
    """By cluster, by each column of `table` that tells points apart, and by the neighbors kept."""
    legend = clusters[["name", "color"]].to_dict("records")
    found = [{"name": "cluster", "legend": legend, "entries": places["cluster"].tolist()}]
    for name, cells in table.items():
        if _ID.search(str(name)) and cells.is_unique:
            continue
        values = _numbers(cells)
        if values is None:
            categories = cells.astype(str).mask(cells.isna() | (cells.astype(str) == ""))
            if categories.nunique() < max(categories.count(), len(_CATEGORY_COLORS)):  # or else it is a code or a link
                found.append(_by_category(name, categories.groupby(point_of_row).first()))
        elif values.notna().any():
            found.append(_by_number(name, values.groupby(point_of_row).mean()))  # The mean of clicks is their rate.
    if (repeats := pd.Series(np.bincount(point_of_row))).max() > 1:
        found.append(_by_number("rows with this text", repeats))
    found.append(_by_number("neighbors kept", places["neighbors_kept"]))
    return [found[0], *(coloring for coloring in found[1:] if len(coloring["legend"]) > 1)]


def _numbers(cells: pd.Series) -> pd.Series | None:
    """A column of numbers as a file spells them, such as `4,840`, `6.5%` or `$3`; or None for any other column."""
    if pd.api.types.is_bool_dtype(cells) or pd.api.types.is_timedelta64_dtype(cells):
        return None
    if pd.api.types.is_numeric_dtype(cells):
        return cells.astype(float).replace([np.inf, -np.inf], np.nan)
    filled = cells[~gaps(cells)].astype(str)
    has_digit = filled.str.contains(r"\d")
    if has_digit.sum() <= len(filled) / 2:  # `yes` and `no` read better as categories
        return None
    filled = filled[has_digit]  # A cell such as `#DIV/0!` or `on request` has no value.
    for read in (amounts, partial(numbers, whole=True)):  # Only as a count does `4,840` have one meaning.
        with suppress(LabError), warnings.catch_warnings(action="ignore", category=LabWarning):
            return pd.Series(read(filled, ""), filled.index).reindex(cells.index)
    return None


def _by_number(name: str, values: pd.Series) -> Coloring:
    """Each color takes about as many points, so that a few large values do not leave all the others alike."""
    if values.nunique() <= _BINS:
        bins = values.rank(method="dense")
    else:
        edges = np.unique(values.quantile(np.linspace(0, 1, _BINS + 1)))[:-1]
        bins = pd.Series(np.searchsorted(edges, values, side="right")).mask(values.isna().to_numpy())
    entries, _ = pd.factorize(bins, sort=True)  # -1 for a missing value
    ranges = values[entries >= 0].groupby(entries[entries >= 0]).agg(["min", "max"]).map(_short)
    names = [low if low == high else f"{low} to {high}" for low, high in ranges.to_numpy()]
    colors = sample_colorscale("Plasma", np.linspace(0.2, 0.88, len(names)).tolist())
    return _coloring(name, names, colors, entries, "no value")


def _by_category(name: str, values: pd.Series) -> Coloring:
    frequent = values.value_counts().index[: len(_CATEGORY_COLORS)]
    return _coloring(name, frequent.tolist(), list(_CATEGORY_COLORS), frequent.get_indexer(values), "other")


def _coloring(name: str, names: list[str], colors: list[str], entries: np.ndarray, rest: str) -> Coloring:
    """The points whose entry is -1 get a last, gray one."""
    legend: list[dict[str, Any]] = [{"name": text, "color": color} for text, color in zip(names, colors, strict=False)]
    if (entries < 0).any():
        legend.append({"name": rest, "color": _GRAY, "isRest": True})
    return {"name": name, "legend": legend, "entries": np.where(entries < 0, len(names), entries).tolist()}


def _short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.3g}"
