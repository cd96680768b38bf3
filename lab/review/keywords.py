"""Candidates to add as keywords, and queries that several ad groups compete for. Each gets the ad group that fits."""

import numpy as np
import pandas as pd
from scipy import sparse

from lab.metrics.ratios import ratio_p_values
from lab.review.account import Account
from lab.review.judging import CLEAR, COSTS_LESS, ENOUGH, LOOK, discoveries
from lab.review.terms import Judge
from lab.review.words.concepts import WordEmbeddings

FEWEST_CONVERSIONS = 2  # one may be luck, unless its theme clearly converts well
_HOME_ADVANTAGE = 0.1  # added to a cosine, for the ad group that has all of a query's results so far
_BATCH = 1_000


class AdGroups:
    """An account's ad groups, told apart by their campaigns too. Without ad groups, the campaigns stand for them."""

    def __init__(self, account: Account, embeddings: WordEmbeddings) -> None:
        self.embeddings = embeddings
        self.texts = account.queries.index
        keys = [name for name in ("campaign", "ad_group") if name in account.rows]
        rows = account.rows if keys else account.rows[:0]
        keys = keys or ["title"]
        rows = rows[~rows[keys[-1]].isin(["", "-", "--"])]  # such as those of Performance Max
        index = pd.MultiIndex.from_frame(rows[keys]).unique().sort_values()
        self.names = index.to_frame(index=False)  # a row for each: its campaign and its name

        def numbered(some_rows: pd.DataFrame) -> np.ndarray:
            return index.get_indexer(pd.MultiIndex.from_frame(some_rows[keys]))

        with_ids = rows.assign(query=self.texts.get_indexer(rows["query"]), group=numbered(rows))
        self.cells = with_ids.groupby(["query", "group"], as_index=False)[account.sums].sum()
        keywords = account.keywords.assign(group=numbered(account.keywords))
        names = pd.DataFrame({"keyword": self.names[keys[-1]], "group": range(len(index))})
        self.without_keywords = np.setdiff1d(np.arange(len(index)), keywords["group"])
        self.anchors = pd.concat([keywords.loc[keywords["group"] >= 0, ["keyword", "group"]], names]).drop_duplicates()

    def label(self, group: int) -> str:
        return " › ".join(self.names.iloc[group])

    def best_fit(self, queries: np.ndarray, among_own: bool = False) -> np.ndarray:
        """For each query, the ad group with the nearest keyword or name. `among_own`: of those that it ran in.

        Where an ad group's keywords are unknown, the center of its queries stands for them.
        """
        cells = self.cells
        shape = (len(self.texts), len(self.names))
        results = cells.get("conversions", 0) + 1e-3 * cells["clicks"] + 1e-6 * cells["impressions"]
        shares = (results / results.groupby(cells["query"]).transform("sum")).clip(lower=1e-9)
        at_home = sparse.csr_array((shares, (cells["query"], cells["group"])), shape=shape)  # [queries, ad groups]

        weights = _concentrations(self.embeddings.words.members @ at_home)  # [words]
        centers = self.embeddings.of_groups(at_home.T.tocsr()[self.without_keywords], weights)  # [some ad groups, dim]
        anchors = np.vstack([self.embeddings.of_texts(self.anchors["keyword"], weights), centers])  # [anchors, dim]
        group_of = np.append(self.anchors["group"], self.without_keywords)  # [anchors]
        best = np.zeros(len(queries), dtype=int)
        for start in range(0, len(queries), _BATCH):
            batch = queries[start : start + _BATCH]
            cosines = self.embeddings.of_texts(self.texts[batch], weights) @ anchors.T  # [batch, anchors]
            home = at_home[batch].toarray()[:, group_of]  # [batch, anchors]
            scores = cosines + _HOME_ADVANTAGE * home
            if among_own:
                scores[home == 0] = -np.inf
            best[start : start + _BATCH] = group_of[scores.argmax(axis=1)]
        return best

    def now_in(self, queries: np.ndarray) -> list[str]:
        """For each query, the ad groups that it ran in, the one with the most clicks first."""
        cells = self.cells[self.cells["query"].isin(queries)].sort_values("clicks", ascending=False, kind="stable")
        labels = {group: self.label(group) for group in cells["group"].unique()}
        said: dict[int, list[str]] = {query: [] for query in queries}
        for cell in cells.to_dict("records"):
            counts = [_counted(cell[name], name) for name in ("clicks", "conversions") if name in cell]
            said[cell["query"]].append(f"{labels[cell['group']]} ({', '.join(counts)})")
        return ["; ".join(said[query]) for query in queries]


def _concentrations(counts: sparse.csr_array) -> np.ndarray:
    """[words] How much a word tells of the ad group, from its queries in each: `sofa` much, and `grey` little.

    It is near the chance that two of its queries ran in the same one. A rare word gets less, since that may be luck.
    """
    totals = counts.sum(axis=1)  # [words]
    return ((counts**2).sum(axis=1) + 1) / (totals + 2) ** 2


def _counted(count: float, plural: str) -> str:
    text = f"{count:,.2f}".rstrip("0").rstrip(".")
    return f"{text} {plural.removesuffix('s') if text == '1' else plural}"


def additions(queries: pd.DataFrame, themes: pd.DataFrame, ad_groups: AdGroups, judge: Judge) -> pd.DataFrame:
    """Converting queries that are no keywords yet. `queries` and `themes` are tables in their groups' order."""
    account = judge.account
    if "conversions" not in queries or account.of_ads:
        return queries[:0]
    is_good_theme = ((themes["result"] == COSTS_LESS) & (themes["evidence"] == CLEAR)).to_numpy()
    least = np.where(is_good_theme[judge.themes.of_query], 1, FEWEST_CONVERSIONS)
    is_chosen = (queries["conversions"] >= least) & (account.statuses == "")
    if judge.leading.benchmark:
        is_chosen &= queries["cost"] <= judge.leading.benchmark * queries["conversions"]
    found = queries[is_chosen]

    # A keyword's typos, plurals and reorderings match it already, and those of a candidate are not listed again.
    def essence(text: str) -> str:
        return " ".join(sorted(word.removesuffix("s") for word in ad_groups.embeddings.words_in(text)))

    found = found.sort_values("conversions", ascending=False, kind="stable")
    essences = found["term"].map(essence)
    found = found[~essences.isin({"", *map(essence, account.keywords["keyword"].unique())}) & ~essences.duplicated()]
    is_clear = (found["evidence"] == CLEAR) & (found["result"] == COSTS_LESS)
    found = found.assign(evidence=np.where(is_clear, CLEAR, LOOK), advice="add as a keyword")
    if len(ad_groups.names) and len(found):
        found = _with_ad_groups(found, ad_groups.best_fit(found.index.to_numpy()), ad_groups)
    return found.sort_values("evidence", kind="stable")


def overlaps(queries: pd.DataFrame, ad_groups: AdGroups, judge: Judge) -> pd.DataFrame:
    """Queries with clicks in several ad groups. The evidence is clear where one does better than the others."""
    cells = ad_groups.cells
    totals = cells.assign(clicked=cells["clicks"] > 0).groupby("query")[["impressions", "clicked"]].sum()
    rows = totals.index[(totals["impressions"] >= judge.min_impressions) & (totals["clicked"] > 1)].to_numpy()
    if not len(rows) or judge.account.of_ads:
        return queries[:0]

    winners = _clear_winners(cells[cells["query"].isin(rows)], judge).reindex(rows)
    best = winners.fillna(pd.Series(ad_groups.best_fit(rows, among_own=True), rows)).to_numpy(dtype=int)
    found = queries.iloc[rows].assign(result="", evidence=np.where(winners.notna(), CLEAR, LOOK))
    found = _with_ad_groups(found.assign(advice="keep in one ad group"), best, ad_groups)
    return found.iloc[np.lexsort((-judge.account.sizes[rows], winners.isna()))]


def _clear_winners(cells: pd.DataFrame, judge: Judge) -> pd.Series:
    """By query, the ad group that gets clearly more than its share of the query's conversions, or else clicks."""
    got, paid = ("conversions", "cost") if judge.leading.benchmark else ("clicks", "impressions")
    amounts = cells[[got, paid]].clip(lower=0)
    totals = amounts.groupby(cells["query"]).transform("sum")
    observed = amounts[got] / judge.leading.dispersion
    expected = totals[got] / judge.leading.dispersion * amounts[paid] / totals[paid]

    # A shortfall is the surer sign: the ad group with most of the cost cannot get much more than its share.
    is_tested = (expected >= ENOUGH).to_numpy()
    excess = np.full(is_tested.sum(), judge.leading.query_variance)
    p = ratio_p_values(observed[is_tested].to_numpy(), expected[is_tested].to_numpy(), excess)
    differing = cells.loc[is_tested, "query"][discoveries(p)]
    ranked = cells.assign(surplus=observed - expected).sort_values("surplus", ascending=False, kind="stable")
    return ranked[ranked["query"].isin(differing)].groupby("query")["group"].first()


def _with_ad_groups(found: pd.DataFrame, best: np.ndarray, ad_groups: AdGroups) -> pd.DataFrame:
    chosen = ad_groups.names.iloc[best].set_axis(found.index)
    return found.join(chosen).assign(now_in=ad_groups.now_in(found.index.to_numpy()))
