"""Candidates to add as keywords, and queries that several ad groups compete for. Each gets the ad group that fits."""

import re

import numpy as np
import pandas as pd

from lab.metrics.ratios import ratio_p_values
from lab.review.account import Account
from lab.review.advice.ad_groups import AdGroups
from lab.review.advice.blocking import is_product
from lab.review.judging import CLEAR, COSTS_LESS, ENOUGH, LOOK, breakdown, discoveries
from lab.review.terms import Judge
from lab.review.words.contacts import masked

AS_KEYWORD, AS_TARGET = "add as a keyword", "add as a product target"
EXACT_KEYWORD = "Exact"
FEWEST_CONVERSIONS = 2  # for the first tier. One may be luck, unless its theme clearly converts well.
ONCE = 0.5  # for the second tier: a conversion's credit may be shared
_LONGEST, _MOST_WORDS = 80, 10  # of a keyword that Google accepts
_REFUSED = re.compile(r"""[,!@%^*()={};~`<>?\\|"\[\]\x00-\x1f]|^[+-]| [+-]""")  # or that it reads as an operator


def is_accepted(keyword: str) -> bool:
    """Whether a platform would take it as it is. Somebody's phone number is no keyword either."""
    fits = len(keyword) <= _LONGEST and len(keyword.split()) <= _MOST_WORDS
    return fits and not _REFUSED.search(keyword) and masked(keyword) == keyword


def additions(queries: pd.DataFrame, in_good_theme: np.ndarray, ad_groups: AdGroups, judge: Judge) -> pd.DataFrame:
    """Converting queries that are no keywords yet, the first `tier` first. `queries` is in the account's order."""
    account, baseline = judge.account, judge.leading
    if "conversions" not in queries or account.of_ads:
        return queries[:0]
    is_chosen = (queries["conversions"] >= ONCE) & (account.statuses == "")
    is_chosen &= ~queries["term"].isin(account.excluded_terms)
    if baseline.benchmark:
        is_chosen &= queries["cost"] <= (baseline.missed_target or baseline.benchmark) * baseline.observed
    least = np.where(in_good_theme, 1, FEWEST_CONVERSIONS)
    found = queries.assign(tier=np.where(queries["conversions"] >= least, 1, 2))[is_chosen]

    # A keyword's typos, plurals and reorderings match it already, and those of a candidate are not listed again.
    def essence(text: str) -> str:
        words = ad_groups.embeddings.words_in(text)
        products = [word for word in words if is_product(word, account.platform)]  # as in `asin="b0…"`
        return " ".join(products or sorted(word.removesuffix("s") for word in words))

    found = found.sort_values(["tier", "conversions"], ascending=[True, False], kind="stable")
    essences = found["term"].map(essence)
    found = found[~essences.isin({"", *map(essence, account.keywords["keyword"].unique())}) & ~essences.duplicated()]
    is_clear = (found["evidence"] == CLEAR) & (found["result"] == COSTS_LESS)
    advice = [AS_TARGET if is_product(term, account.platform) else AS_KEYWORD for term in found["term"]]
    found = found.assign(evidence=np.where(is_clear, CLEAR, LOOK), advice=advice)

    cells = ad_groups.cells[ad_groups.cells["query"].isin(found.index)]
    if len(cells):
        cases, rows = pd.factorize(cells["query"])
        cells = cells.assign(case=cases)
        found = found.join(ad_groups.described(cells, ad_groups.best_fit(cells)).set_axis(rows))
    return found.sort_values(["tier", "evidence"], kind="stable")


def placed(to_add: pd.DataFrame, account: Account) -> pd.DataFrame:
    """A row for each keyword in its best ad group, and in the namesakes of that in which it converted too."""
    places = ["campaign", "ad_group"]
    to_add = to_add.reindex(columns=["term", "tier", "advice", *places]).astype(dict.fromkeys(places, str))
    to_add = to_add[to_add["advice"] == AS_KEYWORD].fillna(dict.fromkeys(places, ""))
    rows = account.rows.reindex(columns=["query", "conversions", *places], fill_value="")
    converted = rows[account.rows.get("conversions", 0 * account.rows["clicks"]) > 0].rename(columns={"query": "term"})
    namesakes = to_add[to_add["ad_group"] != ""].drop(columns="campaign").merge(converted[["term", *places]])
    table = pd.concat([to_add, namesakes]).drop_duplicates(["term", *places])
    for name in filter(account.rows.__contains__, places):
        table[name] = table[name].map(account.rows.groupby(name)[f"{name}_as_typed"].first()).fillna("")
    has_place = (table["ad_group"] != "") | ("ad_group" not in account.rows)
    table = table.assign(criterion_type=EXACT_KEYWORD, recommended=(table["tier"] == 1) & account.has_money)
    return table[has_place].rename(columns={"term": "keyword"}).drop(columns=["tier", "advice"])


def overlaps(queries: pd.DataFrame, ad_groups: AdGroups, judge: Judge) -> pd.DataFrame:
    """Queries with clicks in several ad groups of one market. The evidence is clear where one does better."""
    cells = ad_groups.cells
    by_case = cells.assign(clicked=cells["clicks"] > 0).groupby(["query", "market"])
    totals = by_case[["impressions", "clicked"]].transform("sum")
    cells = cells[(totals["impressions"] >= judge.min_impressions) & (totals["clicked"] > 1)]
    if cells.empty or judge.account.of_ads:
        return queries[:0]

    cells = cells.assign(case=cells.groupby(["query", "market"]).ngroup())
    of_cases = queries.iloc[cells.groupby("case")["query"].first()].reset_index(drop=True)
    found = breakdown(cells, "case", judge.account.sums, judge.leading).drop(columns=["case", "queries"])
    found = of_cases[["term", "theme", "status"]].join(found)
    winners = _clear_winners(cells, judge).reindex(found.index)
    best = winners.fillna(pd.Series(ad_groups.best_fit(cells, among_own=True))).to_numpy(dtype=int)
    found = found.assign(result="", evidence=np.where(winners.notna(), CLEAR, LOOK), advice="keep in one ad group")
    sizes = found["cost" if judge.account.has_money else "impressions"]
    return found.join(ad_groups.described(cells, best)).iloc[np.lexsort((-sizes, winners.isna()))]


def _clear_winners(cells: pd.DataFrame, judge: Judge) -> pd.Series:
    """By case, the ad group that gets clearly more than its share of the query's conversions, or else clicks."""
    paid = cells["cost" if judge.leading.benchmark else "impressions"].clip(lower=0)
    observed = pd.Series(judge.leading.over(cells).observed / judge.leading.dispersion, cells.index)
    expected = observed.groupby(cells["case"]).transform("sum") * paid / paid.groupby(cells["case"]).transform("sum")

    # A shortfall is the surer sign: the ad group with most of the cost cannot get much more than its share.
    is_tested = (expected >= ENOUGH).to_numpy()
    excess = np.full(is_tested.sum(), judge.leading.query_variance)
    p = ratio_p_values(observed[is_tested].to_numpy(), expected[is_tested].to_numpy(), excess)
    differing = cells.loc[is_tested, "case"][discoveries(p)]
    ranked = cells.assign(surplus=observed - expected).sort_values("surplus", ascending=False, kind="stable")
    return ranked[ranked["case"].isin(differing)].groupby("case")["group"].first()
