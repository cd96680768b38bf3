"""Click tables: from a user's columns to the lab's."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from lab.ctr.logs.column_names import CATEGORIES, SIDES
from lab.ctr.logs.studies import read_sessions
from lab.errors import LabError, warn
from lab.readers.files import table_checksum
from lab.readers.row_counts import log_row_counts
from lab.readers.tables import platform_reports
from lab.readers.tables.cells import amounts, gaps, numbers, numbers_or_zero, refuse, times
from lab.readers.tables.margins import is_filled
from lab.readers.tables.opening import column_key, named_column, read_table
from lab.readers.text.tokens import tidy
from lab.storage.paths import PathLike

AD_TEXT = ["title", "description", "url"]
TEXT = ["query", *AD_TEXT]
CONTEXT = ("position", "time", "session", "dwell", "test", *CATEGORIES)
COLUMNS = (
    *TEXT,
    *("click", "clicks", "impressions", "position", "time", "session", "dwell", "ad_id", "advertiser"),
    *("campaign", "ad_group", "keyword", "match_type", "added_excluded", "cost", "conversions", "conversion_value"),
    *("true_ctr", "test"),
)
Table: TypeAlias = PathLike | pd.DataFrame
ColumnMap = Mapping[str, str | Sequence[str] | None]  # None switches a column off


@dataclass(frozen=True)
class ClickTable:
    """A table as the user gave it. Columns are interpreted only when asked for."""

    raw: pd.DataFrame
    source: str
    mapping: dict[str, list[str]]  # our name -> the user's; none, if ours is switched off
    date_format: str | None
    notes: tuple[str, ...] = ()  # what stands in for a missing column
    spare_title: str | None = None  # the column that has the title where the mapped ones are empty

    @property
    def simulated(self) -> bool:
        return self.has("true_ctr")

    @property
    def checksum(self) -> str:
        """Of the cells, and of how they are read."""
        reading = f"{self.mapping} {self.date_format} {self.spare_title or ''}".rstrip()
        return f"{table_checksum(self.raw)} {list(self.raw)} {reading}"

    @property
    def sides(self) -> list[str]:
        """Those of `query` and `title` that it has."""
        return [side for side in SIDES if self.has(side)]

    def has(self, name: str) -> bool:
        if name in self.mapping:
            return bool(self.mapping[name])
        return column_key(name) in map(column_key, self.raw.columns)

    def named(self, name: str, remedy: str = "") -> pd.Series:
        return named_column(self.raw, name, self.source, remedy)

    def column(self, name: str) -> pd.Series:
        """The column that stands for ours. Several mapped ones are joined."""
        if name not in self.mapping:
            return self.named(name, f' Map one with --column {name}="Its name".')
        if not self.mapping[name]:
            raise LabError(f"{self.source}: the column '{name}' is needed here, but is empty or switched off.")
        first, *others = (self.named(theirs) for theirs in self.mapping[name])
        if not others:
            return first
        first, *others = (_strings(cells).mask(platform_reports.undefined(cells), "") for cells in (first, *others))
        return first.str.cat(others, sep=" ")

    def text(self, name: str) -> pd.Series:
        """Stray and no-break spaces, and accents typed as separate marks, make no other query or ad."""
        cells = self.column(name)
        rows, texts = pd.factorize(_strings(cells))
        tidied = [tidy(text) for text in texts]
        text = pd.Series(pd.array(tidied, dtype=str)[rows], self.raw.index)
        if name == "title" and self.spare_title:
            spare = replace(self, mapping={"title": [self.spare_title]}, spare_title=None).text("title")
            return text.mask(platform_reports.undefined(text), spare)
        if name == "keyword":
            return platform_reports.bare_keywords(text).mask(platform_reports.undefined(text), "")
        if name in SIDES and column_key(cells.name) in map(column_key, platform_reports.KEYWORDS):
            lacking = self.text("ad_group") if self.has("ad_group") else ""  # some ads are shown without a keyword
            return platform_reports.bare_keywords(text).mask(platform_reports.undefined(text), lacking)
        return text

    def texts(self) -> pd.DataFrame:
        """The columns of TEXT, empty where the table has none. One side is enough."""
        if not self.sides:
            self.column("query")  # refuses, and lists the columns
        return pd.DataFrame({name: self.text(name) if self.has(name) else "" for name in TEXT})

    def require_sides(self, sides: Iterable[str], reader: str) -> None:
        """`reader` names what cannot do without them."""
        for side in sides:
            if side in self.mapping and not self.has(side):
                raise LabError(f"{reader} needs {SIDES[side]}, and the column '{side}' is switched off.")
            if not self.has(side):
                self.named(side, f' {reader} needs {SIDES[side]}. Map them with --column {side}="Its name".')

    def positions(self) -> np.ndarray:
        """Whole positions: exports give averages such as 1.4. An unknown one is 0."""
        cells = self.column("position")
        values = numbers_or_zero(cells, self.source)
        if (bad := (values < 0) | (values > 1e6)).any():
            refuse(cells, bad, self.source, "is not a position. Count them from 1, at the top of the page.")
        unknown = int(gaps(cells).sum())
        if unknown:
            warn(f"{self.source}: {unknown:,} row(s) have no position, and count as position 0.")
        return np.floor(values + 0.5).astype(np.int64)

    def times(self) -> np.ndarray:
        cells = self.column("time")
        missing = gaps(cells)
        if missing.any():
            remedy = "Fill it in, or do without times: --column time="
            refuse(cells, missing, self.source, "is not a date.", "time_column", remedy)
        return times(cells, self.source, self.date_format)

    def tests(self) -> pd.Series:
        cells = self.column("test")
        missing = platform_reports.undefined(cells)
        if missing.any():
            remedy = "Fill it in, or do without tests: --column test="
            refuse(cells, missing, self.source, "names no test.", "test_column", remedy)
        return self.text("test")

    def amounts(self, name: str) -> np.ndarray:
        """Money, conversions or seconds. A currency's sign is dropped, and a gap is 0."""
        return amounts(self.column(name), self.source)

    def counts(self) -> pd.DataFrame:
        """`clicks` and `impressions` for every row, as the table has them."""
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
        return pd.DataFrame({"clicks": clicks, "impressions": impressions}, self.raw.index)

    def outcomes(self) -> pd.DataFrame:
        """The counts as a click model needs them, with no more clicks than impressions."""
        counts = self.counts()
        clicks, impressions = counts["clicks"], counts["impressions"]
        if excess := np.count_nonzero((clicks > impressions) & (impressions > 0)):
            warn(f"{self.source}: {excess:,} row(s) have more clicks than impressions. Their clicks were clipped.")
        return counts.assign(clicks=np.minimum(clicks, impressions))

    def shown(self, kept: np.ndarray | None = None) -> "ClickTable":
        """Without the rows of no impressions, whose other cells may be undefined; or only those in the mask `kept`."""
        shown = self.counts()["impressions"].to_numpy() > 0 if kept is None else kept
        dropped = self.raw.attrs.get("dropped", {}) | {"with no impressions": int(np.count_nonzero(~shown))}
        log_row_counts(self.source, int(shown.sum()), dropped)
        if not shown.all():
            warn(f"{self.source}: {np.count_nonzero(~shown):,} row(s) with no impressions do not count.")
        return self if shown.all() else replace(self, raw=self.raw[shown])

    def context(self, names: Iterable[str]) -> pd.DataFrame:
        """Some of the columns of CONTEXT."""
        readers: dict[str, Callable[[], object]] = {
            "position": self.positions,
            "time": self.times,
            "test": self.tests,
            "dwell": lambda: self.amounts("dwell"),
        }
        return pd.DataFrame({n: readers[n]() if n in readers else self.text(n) for n in names}, self.raw.index)

    def log(self, *optional: str) -> pd.DataFrame:
        """Texts, outcomes, and those of the named columns of CONTEXT that there are. Nothing else reaches a model."""
        return pd.concat([self.texts(), self.outcomes(), self.context(filter(self.has, optional))], axis=1)

    def coverage(self) -> str:
        """A sentence on the share of the clicks that the rows hold, if rows of totals tell."""
        share, label = self.share_of_total() or (1, "")
        return f"Its rows hold {share:.0%} of the clicks of '{label}'." if share < 1 else ""

    def share_of_total(self) -> tuple[float, str] | None:
        """The rows' clicks over those of the widest row of totals, and that row's label."""
        totals = self.raw.attrs.get("totals")
        if not totals or not (self.has("clicks") and self.has("impressions")):
            return None
        rows = pd.DataFrame([row for _, row in totals], columns=self.raw.columns)
        labels = pd.Series([label for label, _ in totals])
        counts = replace(self, raw=rows).column("clicks").map(lambda cell: int(re.sub(r"\D", "", cell) or 0))
        # A label may have a total for each day, and one for all days, which names no day.
        filled = rows.map(is_filled).sum(axis=1)
        widest = filled == filled.groupby(labels).transform("min")
        clicks = counts[widest].groupby(labels).sum()
        label = next((label for label in clicks.index if column_key(label) == "totalsearch"), clicks.idxmax())
        listed = numbers(self.column("clicks"), self.source, whole=True).sum()
        return min(1, listed / max(1, clicks[label])), label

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


def open_table(
    table: Table, columns: ColumnMap | None = None, date_format: str | None = None, also: Sequence[str] = ()
) -> ClickTable:
    """`columns` maps our names to the table's. `also` names other columns that help to find the header."""
    mapping = _mapping(columns)
    if not isinstance(date_format, str | None):
        raise LabError(f"--date-format is a text such as %d/%m/%Y, not {date_format!r}.")
    if isinstance(table, pd.DataFrame):
        raw, source = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")), "The table"
    elif not isinstance(table, str | os.PathLike):
        raise LabError(f"A click table is a file or a DataFrame, not a value of type {type(table).__name__}.")
    elif str(table).lower().endswith(".xml"):
        raw, source = read_sessions(Path(table)), str(table)
    elif Path(table).expanduser().is_dir():
        raise LabError(f"{table} is a folder, and a file is needed here. For a log of many files, see `lab ctr shard`.")
    else:
        expected = [*COLUMNS, *platform_reports.NAMES, *also, *(name for names in mapping.values() for name in names)]
        raw, source = read_table(table, expected), str(table)
    return from_frame(raw, source, mapping, date_format, also)


def _mapping(columns: ColumnMap | None) -> dict[str, list[str]]:
    wrong_kind = LabError('`columns` maps our names to yours, as in {"title": "Ad group"}.')
    if columns is not None and not isinstance(columns, Mapping):
        raise wrong_kind
    mapping = {}
    for ours, given in (columns or {}).items():
        if given and not isinstance(given, Iterable):
            raise wrong_kind
        mapping[ours] = [given] if isinstance(given, str) else list(given or ())
    for ours, theirs in mapping.items():
        if ours not in COLUMNS:
            raise LabError(f"--column {ours}=… maps no column of the lab's. These are: {', '.join(COLUMNS)}.")
        if len(theirs) > 1 and ours not in TEXT:
            raise LabError(f"--column {ours} takes one column. Only {', '.join(TEXT)} can join several.")
    return mapping


def from_frame(
    raw: pd.DataFrame, source: str, columns: ColumnMap | None, date_format: str | None, also: Sequence[str] = ()
) -> ClickTable:
    """`raw`'s index numbers its rows for messages."""
    mapping = _mapping(columns)
    found = platform_reports.recognize(raw.loc[:, ~raw.columns.isin(also)], mapping)
    opened = ClickTable(raw, source, found.mapping, date_format, spare_title=found.spare_title)
    for ours in filter(opened.has, mapping):
        opened.column(ours)
    if raw.empty:
        raise LabError(f"{source} has no rows under a header. A click table has query, title and click columns.")
    notes = found.notes
    for side in opened.sides:
        if _is_empty(opened, side):
            notes.append(f"Its column '{opened.column(side).name}' is empty in every row, so it has no {SIDES[side]}.")
    for name in filter(opened.has, ("position", "time")):
        if _is_empty(opened, name):
            notes.append(f"Its column '{opened.column(name).name}' has no values, so the rows have no {name}.")
            opened = replace(opened, mapping=opened.mapping | {name: []})
    notes.extend(filter(None, [opened.coverage()]))
    if notes:
        warn(f"{source}: {' '.join(notes)}")
    return replace(opened, notes=tuple(notes))


def _is_empty(table: ClickTable, name: str) -> bool:
    first_row = replace(table, raw=table.raw.iloc[:1])  # The first row is nearly always enough to tell.
    for rows in (first_row, table):
        empty = rows.text(name) == "" if name in SIDES else gaps(rows.column(name))
        if not empty.all():
            return False
    return True


def _strings(cells: pd.Series) -> pd.Series:
    return cells.astype(str).fillna("")
