"""A log of clicks as judgments: what each row counts for, and where its later period starts."""

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import ClickTable, from_frame
from lab.errors import LabError, warn
from lab.readers.tables.cells import gaps, numbers, numbers_or_zero
from lab.retrieval.files.sheets import Sheet, strings

MOST_WEIGHT = 10  # of one click far down the page. Without a limit, a few lucky clicks would outweigh hundreds.
LATER_SHARE = 0.2
_COLUMNS = ("click", "clicks", "impressions", "position", "time")


def read_clicks(sheet: Sheet, notes: list[str]) -> pd.DataFrame:
    """Each row's `clicks`, those `weighted` for its position, its `time` as a number and its `date` as written."""
    mapping = {ours: sheet.theirs(ours) for ours in _COLUMNS if sheet.has(ours) or sheet.mapping.get(ours) == []}
    log = from_frame(sheet.raw, sheet.source, mapping, None)
    rows = _counts(log, sheet, notes)
    rows["weighted"] = rows["clicks"] * (_position_weights(rows, log) if log.has("position") else 1)
    rows["simulated"] = log.simulated
    clicks = "simulated clicks" if log.simulated else "clicks"
    weighting = ", where a click counts for more in a position that gets few" if log.has("position") else ""
    notes.append(f"Relevance is read from {clicks}: a pair's grade is log2(1 + its clicks){weighting}.")
    if log.has("time"):
        try:
            rows["time"] = log.times()
            rows["date"] = strings(log.column("time"))
        except LabError:
            name = log.column("time").name
            notes.append(f"The log has no later period: not every '{name}' is a clear date, such as 2026-03-04.")
            warn(f"{sheet.source}: {notes[-1]}")
    return rows


def _counts(log: ClickTable, sheet: Sheet, notes: list[str]) -> pd.DataFrame:
    """`clicks`, and `impressions` if the log tells what was shown."""
    if log.has("click") or (log.has("clicks") and log.has("impressions")):
        return log.outcomes()
    if log.has("clicks"):
        cells = log.column("clicks")
        counts = pd.Series(numbers_or_zero(cells, log.source), cells.index, name=cells.name)
        return pd.DataFrame({"clicks": numbers(counts, log.source, whole=True)}, cells.index)
    # Any further column of a table without times may hold its grades, under a name that the lab does not know.
    is_log = (log.has("time") or len(sheet.raw.columns) == 2 or sheet.mapping.get("time") == []) and not (
        log.has("impressions") or sheet.mapping.get("relevance")
    )
    if not is_log:
        sheet.cells("relevance")  # refuses, and lists the columns
    notes.append("The log has no column of grades or clicks, so every row counts as one click.")
    return pd.DataFrame({"clicks": 1.0}, sheet.raw.index)


def _position_weights(rows: pd.DataFrame, log: ClickTable) -> pd.Series:
    """A click counts double in a position that is clicked half as often as the first (inverse propensity)."""
    is_known = ~gaps(log.column("position"))
    positions = np.where(is_known, log.positions(), -1)
    at_position = rows.groupby(positions).transform("sum")
    rate = at_position["clicks"]
    if "impressions" in rows:
        rate = rate / at_position["impressions"].clip(lower=1)
    first_rate = rate[positions == positions[is_known].min()].iloc[0]
    weights = (first_rate / rate).fillna(1).clip(1, MOST_WEIGHT)
    return weights.where(is_known, 1)


def start_of_later(rows: pd.DataFrame) -> float | None:
    """The time from which the rows hold nearest to a fifth of the clicks. None, if all are of one time."""
    clicks = rows.groupby("time")["clicks"].sum()
    clicks = clicks[clicks > 0]
    if len(clicks) < 2:
        return None
    share_from = clicks[::-1].cumsum()[::-1] / clicks.sum()
    return float((share_from.iloc[1:] - LATER_SHARE).abs().idxmin())


def period_of(rows: pd.DataFrame) -> str:
    dates = rows.dropna(subset="time").sort_values("time")["date"]
    # A time of day is shown to the minute.
    first, last = dates.iloc[[0, -1]].str.replace(r"(\d:\d\d):\d\d(\.\d+)?", r"\1", regex=True)
    return f"{rows['clicks'].sum():,.0f} clicks from {first} to {last}"
