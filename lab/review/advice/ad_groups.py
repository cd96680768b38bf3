"""An account's ad groups: which of them can compete for a query, and which fits a query best."""

import numpy as np
import pandas as pd
from scipy import sparse

from lab.review.account import Account
from lab.review.words.concepts import WordEmbeddings
from lab.review.words.groups import words_in

SIBLING_SHARE = 0.25  # of a campaign's impressions, on what another campaign has too
_HOME_ADVANTAGE = 0.1  # added to a cosine, for the ad group that has all of a query's results so far
_BATCH = 1_000


def markets(rows: pd.DataFrame) -> pd.Series:
    """A number for each campaign. Only campaigns of one number compete for a query.

    Campaigns that repeat each other's ad groups, keywords or queries are *siblings*. The advertiser has split them by
    something that the report does not show, such as region or device, so each is a market of its own. All other
    campaigns share market 0, if the report has the ad groups or keywords to tell that they are no siblings.
    """
    campaigns, names = pd.factorize(rows["campaign"])

    def repeated(column: pd.Series) -> np.ndarray:
        """[campaigns, campaigns] The share of one's impressions whose value in `column` the other has too."""
        values, _ = pd.factorize(column)
        impressions = sparse.csr_array((rows["impressions"] + 1e-9, (campaigns, values)))  # [campaigns, values]
        shares = (impressions @ impressions.sign().T).toarray() / impressions.sum(axis=1)[:, None]
        np.fill_diagonal(shares, 0)
        return shares

    of_queries = repeated(rows["query"])
    shares = np.minimum(of_queries, of_queries.T)  # a small campaign may lose all its queries to a large rival
    structure = [name for name in ("ad_group", "keyword") if name in rows]
    for name in structure:
        pairs = rows.groupby(["campaign", name])
        general = pd.Series([_without_words_of(campaign, text) for campaign, text in pairs.size().index])
        of_column = repeated(general.iloc[pairs.ngroup()])
        shares = np.maximum.reduce([shares, of_column, of_column.T])
    is_alone = (shares >= SIBLING_SHARE).any(axis=1) | (not structure)
    return pd.Series(np.where(is_alone, 1 + np.arange(len(names)), 0), names)


def _without_words_of(campaign: str, name: str) -> str:
    """`Leeds repairs` in the campaign `Leeds` is `York repairs` in the campaign `York`."""
    of_campaign = words_in(campaign)
    return " ".join(word for word in words_in(name) if word not in of_campaign) or name


class AdGroups:
    """An account's ad groups, told apart by their campaigns too. Without ad groups, the campaigns stand for them."""

    def __init__(self, account: Account, embeddings: WordEmbeddings) -> None:
        self.embeddings = embeddings
        self.texts = account.queries.index
        keys = [name for name in ("campaign", "ad_group") if name in account.rows]
        rows = account.running_rows if keys else account.rows[:0]
        keys = keys or ["title"]
        rows = rows[~rows[keys[-1]].isin(["", "-", "--"])]  # such as those of Performance Max
        index = pd.MultiIndex.from_frame(rows[keys]).unique().sort_values()
        self.names = index.to_frame(index=False)  # a row for each: its campaign and its name
        self.markets = np.zeros(len(index), dtype=int)  # [ad groups]
        if "campaign" in keys and len(rows):
            self.markets = markets(rows)[self.names["campaign"]].to_numpy()

        def numbered(some_rows: pd.DataFrame) -> np.ndarray:
            return index.get_indexer(pd.MultiIndex.from_frame(some_rows[keys]))

        with_ids = rows.assign(query=self.texts.get_indexer(rows["query"]), group=numbered(rows))
        self.cells = with_ids.groupby(["query", "group"], as_index=False)[account.sums].sum()
        self.cells["market"] = self.markets[self.cells["group"]]
        keywords = account.keywords.assign(group=numbered(account.keywords))
        names = pd.DataFrame({"keyword": self.names[keys[-1]], "group": range(len(index))})
        self.without_keywords = np.setdiff1d(np.arange(len(index)), keywords["group"])
        self.anchors = pd.concat([keywords.loc[keywords["group"] >= 0, ["keyword", "group"]], names]).drop_duplicates()

    def _shares(self, cells: pd.DataFrame, key: str, rows: int) -> sparse.csr_array:
        """[rows, ad groups] Each ad group's share of the results of each value of `key`."""
        results = cells.get("conversions", 0) + 1e-3 * cells["clicks"] + 1e-6 * cells["impressions"]
        shares = (results / results.groupby(cells[key]).transform("sum")).fillna(0).clip(lower=1e-9)
        return sparse.csr_array((shares, (cells[key], cells["group"])), shape=(rows, len(self.names)))

    def best_fit(self, cells: pd.DataFrame, among_own: bool = False) -> np.ndarray:
        """[cases] The ad group with the nearest keyword or name, in the market where the query did best.

        `cells` are some of `self.cells`, with a number for each `case`. `among_own`: of those ad groups alone.
        Where an ad group's keywords are unknown, the center of its queries stands for them.
        """
        queries = cells.groupby("case")["query"].first().to_numpy()  # [cases]
        of_cases = self._shares(cells, "case", len(queries))  # [cases, ad groups]
        at_home = self._shares(self.cells, "query", len(self.texts))  # [queries, ad groups]
        weights = _concentrations(self.embeddings.words.members @ at_home)  # [words]
        centers = self.embeddings.of_groups(at_home.T.tocsr()[self.without_keywords], weights)  # [some ad groups, dim]
        anchors = np.vstack([self.embeddings.of_texts(self.anchors["keyword"], weights), centers])  # [anchors, dim]
        group_of = np.append(self.anchors["group"], self.without_keywords)  # [anchors]
        best = np.zeros(len(queries), dtype=int)
        for start in range(0, len(queries), _BATCH):
            batch = slice(start, start + _BATCH)
            cosines = self.embeddings.of_texts(self.texts[queries[batch]], weights) @ anchors.T  # [batch, anchors]
            shares = of_cases[batch].toarray()  # [batch, ad groups]
            home = shares[:, group_of]  # [batch, anchors]
            in_market = self.markets[shares.argmax(axis=1), None] == self.markets[group_of]  # [batch, anchors]
            scores = np.where(home > 0 if among_own else in_market, cosines + _HOME_ADVANTAGE * home, -np.inf)
            best[batch] = group_of[scores.argmax(axis=1)]
        return best

    def described(self, cells: pd.DataFrame, best: np.ndarray) -> pd.DataFrame:
        """[cases] The `best` ad group's names, and `now_in`: those that it ran in, by their clicks."""
        labels = [" › ".join(names) for names in self.names.to_numpy()]
        said: list[list[str]] = [[] for _ in best]
        for cell in cells.sort_values("clicks", ascending=False, kind="stable").to_dict("records"):
            counts = [_counted(cell[name], name) for name in ("clicks", "conversions") if name in cell]
            said[cell["case"]].append(f"{labels[cell['group']]} ({', '.join(counts)})")
        return self.names.iloc[best].reset_index(drop=True).assign(now_in=["; ".join(own) for own in said])


def _concentrations(counts: sparse.csr_array) -> np.ndarray:
    """[words] How much a word tells of the ad group, from its queries in each: `sofa` much, and `grey` little.

    It is near the chance that two of its queries ran in the same one. A rare word gets less, since that may be luck.
    """
    totals = counts.sum(axis=1)  # [words]
    return ((counts**2).sum(axis=1) + 1) / (totals + 2) ** 2


def _counted(count: float, plural: str) -> str:
    text = f"{count:,.2f}".rstrip("0").rstrip(".")
    return f"{text} {plural.removesuffix('s') if text == '1' else plural}"
