"""What the review knows of an account: its rows, their sums by query, and what the report says about itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lab.ctr.evaluation.compare import check_size
from lab.ctr.logs.click_table import ClickTable
from lab.ctr.logs.column_names import CATEGORIES
from lab.errors import LabError
from lab.readers.tables.cells import currency
from lab.readers.tables.platform_reports import platform_of
from lab.review.expectations import expected_clicks

VALUE = "conversion_value"
AMOUNTS = ("cost", "conversions", VALUE)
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
    platform: str  # whose report it is, or nothing if its columns do not tell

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
        return all(name in self.rows and self.rows[name].sum() > 0 for name in ("cost", "conversions"))

    @cached_property
    def has_value(self) -> bool:
        return self.has_money and VALUE in self.rows

    @cached_property
    def values_differ(self) -> bool:
        """Where every conversion is given one value, that says no more than their number does."""
        if not self.has_value:
            return False
        conversions, values = self.queries["conversions"], self.queries[VALUE]
        average = values.sum() / conversions.sum()
        return bool((values - average * conversions).abs().sum() > 0.01 * values.sum())

    @cached_property
    def running_rows(self) -> pd.DataFrame:
        return self.rows[self.rows["status"] != EXCLUDED]

    @cached_property
    def is_running(self) -> np.ndarray:
        """[queries] Whether it is not excluded in some ad group."""
        return self.statuses != EXCLUDED

    @cached_property
    def running_sizes(self) -> np.ndarray:
        """[queries] As `sizes`, without the rows that are excluded already."""
        sizes = self.running_rows.groupby("query")["cost" if self.has_money else "impressions"].sum()
        return sizes.reindex(self.queries.index, fill_value=0).to_numpy(dtype=float).clip(min=0)

    @cached_property
    def excluded_terms(self) -> list[str]:
        """The queries that are excluded in any ad group."""
        return self.rows.loc[self.rows["status"] == EXCLUDED, "query"].unique().tolist()

    @cached_property
    def conversions(self) -> np.ndarray:
        """[queries] All zero if the report has none."""
        return self.queries.reindex(columns=["conversions"], fill_value=0)["conversions"].to_numpy(dtype=float)

    @cached_property
    def is_converting(self) -> np.ndarray:
        """[queries] Whether any of its rows has a conversion, or the value of one."""
        results = self.rows.reindex(columns=["conversions", VALUE], fill_value=0)
        return (results > 0).any(axis=1).groupby(self.rows["query"]).any().to_numpy()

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
        """Each keyword of the account, with its campaign and ad group."""
        added = self.rows[self.rows["status"] == ADDED]
        matched = self.rows[self.rows["keyword"] != ""] if "keyword" in self.rows else added[:0]
        found = pd.concat([matched, added.assign(keyword=added["query"])])
        return found.filter(["keyword", "campaign", "ad_group", "title"]).drop_duplicates()


def read_account(table: ClickTable) -> Account:
    """Its sums are the report's. A click can come after its impression's period, and a conversion after both."""
    sign = _currency(table)
    counts = table.counts().assign(**{name: table.amounts(name) for name in AMOUNTS if table.has(name)})
    if VALUE in counts and counts[VALUE].sum() <= 0:
        counts = counts.drop(columns=VALUE)
    table = table.shown(counts.any(axis=1).to_numpy())
    context = table.context(filter(table.has, ("position", *CATEGORIES)))
    log = table.texts().join(counts).join(context)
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
    for name in filter(table.has, ("campaign", "ad_group")):
        rows[f"{name}_as_typed"] = table.column(name).astype(str).fillna("").str.strip()  # the platform knows it so
    return Account(
        rows=rows,
        heading=table.raw.attrs.get("heading", []),
        currency=sign,
        covered=table.share_of_total(),
        of_ads=of_ads,
        simulated=table.simulated,
        knows_keywords=table.has("added_excluded"),
        platform=platform_of(table.raw),
    )


def _currency(table: ClickTable) -> str:
    """From the costs themselves, or from the column that the platforms add beside them."""
    if not table.has("cost"):
        return ""
    shapes = table.column("cost").astype(str).str.replace(r"\d", "0", regex=True).unique()  # such as $00.00
    signs = {currency(pd.Series([shape])) for shape in shapes} - {""}
    codes: set[str] = set()
    for name in filter(table.has, ("Currency code", "Currency")):
        codes.update(table.text(name).str.extract("^([A-Z]{3})$")[0].dropna().unique())
    for found in (codes, signs):
        if len(found) > 1:
            raise LabError(
                f"{table.source} has costs in {' and '.join(sorted(found))}, which cannot be added. "
                "Review the rows of each currency as a file of their own."
            )
    in_name = currency(table.column("cost")[:0])
    return min(signs, default=in_name) or min(codes, default="")
