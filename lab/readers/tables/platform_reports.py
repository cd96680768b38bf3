"""Reports as ad platforms and search tools write them: their column names, and what stands for a missing text."""

import re
from dataclasses import dataclass, field

import pandas as pd

from lab.readers.tables.opening import column_key

KEYWORDS = ("Keyword", "Search keyword", "Keyword text", "Targeting", "Bidded keyword", "Seller keyword")
# our name -> theirs, the first that is there
ALIASES = {
    "query": (
        *("Search term", "Search terms", "Search query", "Customer search term"),
        *("Searched keyword", "Top queries", "Queries"),
    ),
    "clicks": ("Taps",),
    "impressions": ("Impr.", "Searches", "Total searches"),
    "position": ("Avg. position", "Avg. pos.", "Average position"),
    "time": ("Day", "Date", "Timestamp", "TimePeriod", "GregorianDate"),
    "url": ("Final URL", "Display URL"),
    "campaign": ("Campaign name",),
    "ad_group": ("Ad group name",),
    "keyword": KEYWORDS,
    "match_type": ("Delivered match type", "Search terms match type", "Bid match type"),
    "cost": ("Spend", "Ad spend", "Total cost", "Amount spent", "Ad fees"),
    "conversions": ("Conv.", "ConversionsQualified", "Orders", "Total orders", "Purchases", "Installs"),
    "conversion_value": ("Conv. value", "Total conv. value", "Conversions value", "Revenue", "Total sales", "Sales"),
}
_JOINED = {"title": r"(headline|adtitle|titlepart)\d*", "description": r"(ad)?description(line)?\d*"}
_OLD_TITLE = "Ad"  # Google's text ads had one headline, under this name
NAMES = (*(name for names in ALIASES.values() for name in names), "Headline", "Headline 1", _OLD_TITLE)

_QUALIFIED = ("cost", "conversions", "conversion_value")
_QUALIFIER = re.compile(r"^\d+[ -]day |\(.*\)\s*$", re.IGNORECASE)  # Cost (EUR), 7 Day Total Orders (#)
_WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
_FLAG = r"|-+|[01](\.0)?|true|false|yes|no|[ynxab]|train|test|control"
_HOUR_OR_WEEKDAY = r"1?\d|2[0-4]"

GOOGLE, MICROSOFT, AMAZON, APPLE = "Google Ads", "Microsoft Advertising", "Amazon Ads", "Apple Ads"
_TELLING_COLUMNS = {  # a report is of the first platform that it has one of these columns of
    AMAZON: ("Customer search term", "Targeting", "Portfolio name"),
    APPLE: ("Taps",),
    MICROSOFT: ("Spend", "ConversionsQualified", "Delivered match type", "TimePeriod"),
    GOOGLE: ("Impr.", "Added/Excluded", "Search keyword", "Conv. value"),
}


@dataclass
class Recognized:
    mapping: dict[str, list[str]]  # our name -> their columns; none, if ours is switched off
    notes: list[str] = field(default_factory=list)  # a sentence on each stand-in
    spare_title: str | None = None  # the column that has the title where the mapped ones are empty


def recognize(table: pd.DataFrame, mapped: dict[str, list[str]]) -> Recognized:
    """The `mapped` columns, and the table's own for those of ours that it lacks."""
    by_key = {column_key(column): column for column in table.columns}
    unqualified = {column_key(_QUALIFIER.sub("", str(column))): column for column in reversed(table.columns)}
    found = Recognized(dict(mapped))

    def lacks(ours: str) -> bool:
        return ours not in found.mapping and column_key(ours) not in by_key

    def first(*names: str, among: dict[str, str] = by_key) -> list[str]:
        return [among[key] for key in map(column_key, names) if key in among][:1]

    def theirs(ours: str) -> list[str]:
        return found.mapping.get(ours, first(ours))

    for ours, pattern in _JOINED.items():
        parts = [column for key, column in by_key.items() if re.fullmatch(pattern, key)]
        if lacks(ours) and parts:
            found.mapping[ours] = parts
    if first(_OLD_TITLE) and lacks("title"):
        found.mapping["title"] = first(_OLD_TITLE)
    elif first(_OLD_TITLE) and "title" in found.mapping.keys() - mapped.keys():
        found.spare_title = first(_OLD_TITLE)[0]

    # Where a row is one impression, a column `searches` or `taps` counts something else.
    aliases = ALIASES if lacks("click") else ALIASES | {"clicks": (), "impressions": ("Impr.",)}
    for ours, names in aliases.items():
        column = first(*names)
        if ours in _QUALIFIED and not column:
            column = first(ours, *names, among=unqualified)
        if lacks(ours) and column:
            found.mapping[ours] = column

    if "time" in found.mapping.keys() - mapped.keys():
        name = found.mapping["time"][0]
        if _recurs(table.iloc[:, list(table.columns).index(name)]):
            found.mapping["time"] = []
            found.notes.append(f"Its '{name}' holds weekdays or hours, and no dates, so the rows have no time.")

    if "test" not in mapped and first("test") and _is_flag(table.iloc[:, list(table.columns).index(first("test")[0])]):
        found.mapping["test"] = []
        found.notes.append(f"Its '{first('test')[0]}' holds flags or nothing, so it names no randomized tests.")

    keyword = theirs("keyword")
    ad_group = theirs("ad_group")
    if lacks("query"):
        stand_in = keyword if lacks("title") else ad_group or keyword
        if stand_in:
            found.mapping["query"] = stand_in
            found.notes.append(f"It has no queries, so '{stand_in[0]}' stands for the query.")
    if lacks("title"):
        stand_in = keyword if keyword and keyword != theirs("query") else ad_group
        if stand_in:
            found.mapping["title"] = stand_in
            found.notes.append(f"It has no ad text, so '{stand_in[0]}' stands for the ad.")
    return found


def platform_of(table: pd.DataFrame) -> str:
    """The ad platform that names its columns so, or nothing."""
    keys = set(map(column_key, table.columns))
    return next((name for name, columns in _TELLING_COLUMNS.items() if keys & set(map(column_key, columns))), "")


def _recurs(periods: pd.Series) -> bool:
    """Whether they are days of the week or hours of the day. Microsoft numbers those in its `TimePeriod`."""
    pattern = _WEEKDAY
    if column_key(periods.name) == "timeperiod":
        pattern = f"({_WEEKDAY}|{_HOUR_OR_WEEKDAY})"
    return all(re.fullmatch(pattern, str(period).strip().lower()) for period in periods.unique())


def _is_flag(cells: pd.Series) -> bool:
    """Whether they only mark some rows, as for a test set, or as the arms of a single test."""
    return all(re.fullmatch(_FLAG, str(cell).strip().lower()) for cell in cells.dropna().unique())


def undefined(cells: pd.Series) -> pd.Series:
    return cells.astype(str).fillna("").str.strip().isin(["", "-", "--", "—"])


def bare_keywords(cells: pd.Series) -> pd.Series:
    """Without the marks of their match type: [exact], "phrase", +broad."""
    return cells.str.replace(r"^['\[\"]+|[\]\"]$", "", regex=True).str.replace(r"(^| )\+", r"\1", regex=True)
