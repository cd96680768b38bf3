"""What the review knows of an account: its rows, their sums by query, and what the report says about itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lab.ctr.evaluation.compare import check_size
from lab.ctr.logs.click_table import ClickTable
from lab.ctr.logs.column_names import CATEGORIES
from lab.readers.tables.cells import currency
from lab.review.expectations import expected_clicks

AMOUNTS = ("cost", "conversions")
ADDED, EXCLUDED = "added", "excluded"
_MOST_AD_GROUPS = 2_000
# How `Added/Excluded` starts in the platforms' main languages. Any other value, such as `None`, means neither.
_STATUSES = {
    ADDED: "added|yes|hinzugef|ajout|añadid|agregad|aggiunt|adicionad|toegevoegd|dodan",
    EXCLUDED: "exclu|negative|ausgeschlossen|esclus|uitgesloten|wykluczon",
}


@dataclass(frozen=True)
class Account:
    rows: pd.DataFrame  # with the queries in lower case, their `expected` clicks and their `status`
    heading: list[str]  # the lines above the report's header: its title and period
    currency: str  # a sign or a code, or nothing
    covered: tuple[float, str] | None  # the rows' share of the clicks in a row of totals, and that row's label
    of_ads: bool  # the log has no queries, and its ads stand in the column `query`
    simulated: bool
    knows_keywords: bool  # it has the column `Added/Excluded`

    @property
    def sums(self) -> list[str]:
        """The columns that add up."""
        return ["impressions", *(name for name in AMOUNTS if name in self.rows), "clicks", "expected"]

    @cached_property
    def queries(self) -> pd.DataFrame:
        """The sums by query. Every array of the shape [queries] follows this order."""
        return self.rows.groupby("query")[self.sums].sum()

    @cached_property
    def has_money(self) -> bool:
        return all(name in self.rows and self.rows[name].sum() > 0 for name in AMOUNTS)

    @cached_property
    def sizes(self) -> np.ndarray:
        """[queries] What is at stake in each: its cost, or else its impressions."""
        return self.queries["cost" if self.has_money else "impressions"].to_numpy(dtype=float).clip(min=0)

    @cached_property
    def statuses(self) -> np.ndarray:
        """[queries] `added` for a keyword, `excluded` for a query that is excluded wherever it ran, or nothing."""
        by_query = self.rows["query"]
        is_added = self.rows["status"].eq(ADDED).groupby(by_query).any()
        is_excluded = self.rows["status"].eq(EXCLUDED).groupby(by_query).all()
        return np.select([is_added, is_excluded], [ADDED, EXCLUDED], "")

    @cached_property
    def main_ad_groups(self) -> np.ndarray:
        """[queries] A number for the ad group, or else the ad, that showed each most. All small ones share the last."""
        column = "ad_group" if "ad_group" in self.rows else "title"
        most_shown = self.rows.sort_values("impressions", ascending=False, kind="stable")
        names = most_shown.groupby("query")[column].first()
        numbers = names.value_counts().index.get_indexer(names)
        return numbers.clip(max=_MOST_AD_GROUPS)

    @cached_property
    def keywords(self) -> pd.DataFrame:
        """The rows that name a keyword of the account, with its text in `keyword`."""
        added = self.rows[self.rows["status"] == ADDED]
        matched = self.rows[self.rows["keyword"] != ""] if "keyword" in self.rows else added[:0]
        return pd.concat([matched, added.assign(keyword=added["query"])])


def read_account(table: ClickTable) -> Account:
    amounts = {name: table.amounts(name) for name in AMOUNTS if table.has(name)}
    covered = table.share_of_total()
    log = table.log("position", *CATEGORIES).assign(**amounts)
    check_size(log, table.source)

    of_ads = bool(log["query"].eq("").all())
    if of_ads:
        log = log.assign(query=log["title"], title="")
    rows = log.assign(expected=expected_clicks(log, table.source), query=log["query"].str.lower(), status="")
    if table.has("keyword"):
        rows["keyword"] = table.text("keyword").str.lower()
    if table.has("added_excluded"):
        said = table.text("added_excluded").str.lower()
        for status, pattern in _STATUSES.items():
            rows.loc[said.str.match(pattern), "status"] = status
    heading = table.raw.attrs.get("heading", [])
    return Account(rows, heading, _currency(table), covered, of_ads, table.simulated, table.has("added_excluded"))


def _currency(table: ClickTable) -> str:
    """From the costs themselves, or from the column that Google and Microsoft add beside them."""
    sign = currency(table.column("cost")) if table.has("cost") else ""
    for name in filter(table.has, ("Currency code", "Currency")):
        codes = table.text(name).str.extract("^([A-Z]{3})$")[0].dropna().unique()
        if not sign and len(codes) == 1:
            sign = codes[0]
    return sign
