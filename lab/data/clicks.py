"""Click tables: from a user's columns to the lab's, and from one log to an earlier and a later period."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from lab.data.cells import numbers, refuse, times
from lab.data.tables import column_key, read_table
from lab.errors import LabError, warn
from lab.places import PathLike

AD_TEXT = ["title", "description", "url"]
TEXT = ["query", *AD_TEXT]
COLUMNS = (
    *TEXT,
    *("click", "clicks", "impressions", "position", "time", "session", "dwell", "ad_id", "advertiser"),
    *("campaign", "ad_group", "match_type", "cost", "conversions", "true_ctr"),
)
Table: TypeAlias = PathLike | pd.DataFrame
ColumnMap = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class ClickTable:
    """A table as the user gave it. Columns are interpreted only when asked for."""

    raw: pd.DataFrame
    source: str
    mapping: dict[str, list[str]]  # our name -> the user's
    date_format: str | None

    @property
    def simulated(self) -> bool:
        return self.has("true_ctr")

    def has(self, name: str) -> bool:
        return name in self.mapping or column_key(name) in map(column_key, self.raw.columns)

    def named(self, name: str, remedy: str = "") -> pd.Series:
        """The column that the file calls `name`, in any letter case."""
        found = [i for i, column in enumerate(self.raw.columns) if column_key(column) == column_key(name)]
        found = [i for i in found if self.raw.columns[i] == name] or found
        if len(found) > 1:
            raise LabError(f"{self.source} has {len(found)} columns named '{name}'. Rename all but one.")
        if not found:
            listed = ", ".join(f"'{str(column)[:40]}'" for column in self.raw.columns[:30]) or "none"
            raise LabError(f"{self.source} has no column '{name}'. Its columns are: {listed}.{remedy}")
        return self.raw.iloc[:, found[0]]

    def column(self, name: str) -> pd.Series:
        """The column that stands for ours. Several mapped ones are joined."""
        if name not in self.mapping:
            return self.named(name, f' Map one with --column {name}="Its name".')
        first, *others = (self.named(theirs) for theirs in self.mapping[name])
        return _strings(first).str.cat([_strings(other) for other in others], sep=" ") if others else first

    def text(self, name: str) -> pd.Series:
        """Stray and no-break spaces make no other query or ad."""
        rows, texts = pd.factorize(_strings(self.column(name)))
        return pd.Series(pd.array([" ".join(text.split()) for text in texts], dtype=str)[rows], self.raw.index)

    def texts(self) -> pd.DataFrame:
        needed = ("query", "title")
        return pd.DataFrame({n: self.text(n) if n in needed or self.has(n) else "" for n in TEXT})

    def positions(self) -> np.ndarray:
        """Whole positions: exports give averages such as 1.4."""
        cells = self.column("position")
        values = numbers(cells, self.source)
        if (bad := (values < 0) | (values > 1e6)).any():
            refuse(cells, bad, self.source, "is not a position. Count them from 1, at the top of the page.")
        return np.floor(values + 0.5).astype(np.int64)

    def outcomes(self) -> pd.DataFrame:
        """`clicks` and `impressions` for every row."""
        if self.has("impressions") and (self.has("clicks") or self.has("click")):
            clicks = numbers(self.column("clicks" if self.has("clicks") else "click"), self.source, whole=True)
            impressions = numbers(self.column("impressions"), self.source, whole=True)
        else:
            cells = self.column("impressions" if self.has("clicks") and not self.has("click") else "click")
            clicks, impressions = numbers(cells, self.source, whole=True), np.ones(len(cells))
            if (clicks > 1).any():
                refuse(
                    cells,
                    clicks > 1,
                    self.source,
                    "is not 0 or 1. For counts, give `clicks` and `impressions`.",
                )
        if not impressions.any():
            raise LabError(f"{self.source} has no impressions: every row counts 0.")
        if empty := np.count_nonzero(impressions == 0):
            warn(f"{self.source}: {empty:,} row(s) with no impressions do not count.")
        if excess := np.count_nonzero((clicks > impressions) & (impressions > 0)):
            warn(f"{self.source}: {excess:,} row(s) have more clicks than impressions. Their clicks were clipped.")
        return pd.DataFrame({"clicks": np.minimum(clicks, impressions), "impressions": impressions}, self.raw.index)

    def log(self, *, position: bool = False) -> pd.DataFrame:
        """Texts and outcomes, with `position` if asked for. Nothing else reaches a model."""
        log = self.texts().join(self.outcomes())
        return log.assign(position=self.positions()) if position else log

    def typed(self) -> pd.DataFrame:
        """The table for writing out: as it came, but with plainly written numbers as numbers again."""
        table = self.raw.reset_index(drop=True)
        patterns = dict.fromkeys(("click", "clicks", "impressions", "position"), r"0|[1-9]\d{0,14}")
        patterns |= dict.fromkeys(("dwell", "cost", "conversions", "truectr"), r"\d+(\.\d+)?(e-\d+)?")
        for i, (name, cells) in enumerate(list(table.items())):
            pattern = patterns.get(column_key(name))
            if pattern and pd.api.types.is_string_dtype(cells) and cells.str.fullmatch(pattern).all():
                table.isetitem(i, cells.astype(int if cells.str.isdigit().all() else float))
        return table

    def later(self, share: float) -> tuple[np.ndarray, str]:
        """Which rows to hold out, about `share` of the impressions, and how they were chosen.

        These are the latest rows. A log with no times, or only one, gives whole queries instead.
        """
        order, how = np.zeros(1), "time"
        if self.has("time"):
            order = times(self.column("time"), self.source, self.date_format)
        if order.min() == order.max():
            queries = self.text("query").str.lower()
            order, how = np.array([zlib.crc32(query.encode(errors="replace")) for query in queries]), "query"
        impressions = pd.Series(self.outcomes()["impressions"].to_numpy()).groupby(order).sum()
        before = impressions[impressions > 0].cumsum()
        if len(before) < 2:
            raise LabError(f"{self.source} has one query and one time, so nothing can be held out. Give more rows.")
        last_earlier = (before.iloc[:-1] - (1 - share) * before.iloc[-1]).abs().idxmin()
        return order > last_earlier, how


def open_table(
    table: Table, columns: ColumnMap | None = None, date_format: str | None = None, also: Sequence[str] = ()
) -> ClickTable:
    """`columns` maps our names to the table's. `also` names other columns that help to find the header."""
    mapping = {ours: [theirs] if isinstance(theirs, str) else list(theirs) for ours, theirs in (columns or {}).items()}
    for ours, theirs in mapping.items():
        if ours not in COLUMNS:
            raise LabError(f"--column {ours}=… maps no column of the lab's. These are: {', '.join(COLUMNS)}.")
        if len(theirs) != 1 and ours not in TEXT:
            raise LabError(f"--column {ours} takes one column. Only {', '.join(TEXT)} can join several.")
    if isinstance(table, pd.DataFrame):
        raw, source = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")), "The table"
    else:
        raw, source = (
            read_table(table, [*COLUMNS, *also, *(n for names in mapping.values() for n in names)]),
            str(table),
        )
    opened = ClickTable(raw, source, mapping, date_format)
    for ours in mapping:
        opened.column(ours)
    if raw.empty:
        raise LabError(f"{source} has no rows under a header. A click table has query, title and click columns.")
    return opened


def _strings(cells: pd.Series) -> pd.Series:
    return cells.astype(str).fillna("")
