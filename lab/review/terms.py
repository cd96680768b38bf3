"""The tables of words, spelling variants and phrases.

Each has its clicks against the expected ones: `ratio`, from `low` to `high`, and a `review` at a false discovery rate
of 5%. The columns after those judge it as themes and candidates are judged, which is by money where there is any.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.metrics.ratios import ratios
from lab.review.account import VALUE, Account
from lab.review.baselines import Baseline
from lab.review.judging import ENOUGH, discoveries, judge, prior_from_themes, results_of, sums_of, table_of
from lab.review.themes import Themes
from lab.review.words.groups import Groups, by_value

MORE, FEWER = "more clicks than expected", "fewer clicks than expected"


@dataclass(frozen=True)
class Judge:
    """All that it takes to judge a group of an account's queries."""

    account: Account
    clicks: Baseline
    leading: Baseline  # money, or else the clicks again
    themes: Themes
    min_impressions: int

    def __call__(self, groups: Groups, least: float = ENOUGH) -> pd.DataFrame:
        """As `judge`. A group with little to show is shrunk toward the rest of its themes."""
        return judge(groups, self.leading, prior_from_themes(groups, self.themes.groups, self.leading), least)

    def table(self, groups: Groups, judged: pd.DataFrame | None = None) -> pd.DataFrame:
        """The groups' sums and results."""
        return table_of(groups, self(groups) if judged is None else judged, self.account.queries, self.leading)

    def frequent(self, groups: Groups) -> Groups:
        impressions = groups.members @ self.account.queries["impressions"].to_numpy()
        return groups.only(impressions >= self.min_impressions)

    def examples(self, groups: Groups) -> list[str]:
        return groups.examples(self.account.queries.index, self.account.sizes)


def word_table(words: Groups, variant_of: dict[str, str], judge: Judge) -> pd.DataFrame:
    table = term_table(judge.frequent(words), judge)
    table.insert(1, "variant_of", table["term"].map(variant_of).astype("str").fillna(""))
    return table


def variant_table(words: Groups, variant_of: dict[str, str], judge: Judge) -> pd.DataFrame:
    """Each word together with its typos."""
    typos = dict(sorted(by_value(variant_of).items()))
    together = words.merged([[word, *own] for word, own in typos.items()], list(typos))
    typos_alone = words.merged(list(typos.values()), list(typos))
    impressions = pd.Series(typos_alone.members @ judge.account.queries["impressions"].to_numpy(), typos_alone.names)
    table = term_table(judge.frequent(together), judge)
    table.insert(1, "variants", pd.Series([", ".join(typos[word]) for word in table["term"]], dtype=str))
    table.insert(4, "variant_impressions", impressions[table["term"]].to_numpy(dtype=int))
    return table


def telling_phrases(phrases: Groups, judge: Judge) -> Groups:
    """A phrase of one query is just that query, and is kept only if it is large enough to be judged alone."""
    is_large = phrases.members @ judge.leading.expected >= ENOUGH
    return judge.frequent(phrases.only((phrases.counts.to_numpy() > 1) | is_large))


def term_table(terms: Groups, judge: Judge) -> pd.DataFrame:
    """Those whose clicks are to review come first, then the others by the clicks at stake."""
    table = sums_of(terms, judge.account.queries)
    table.insert(0, "term", terms.names.astype(str))
    values = table.filter([VALUE])  # it goes last, so that the columns before it keep their places
    table = table.drop(columns=values.columns)
    clicks = table["clicks"].to_numpy(dtype=float)
    expected = table["expected"].to_numpy()
    found = ratios(clicks, expected, judge.clicks.excess(terms.members))
    flagged = discoveries(found.p)
    review = np.where(flagged, np.where(clicks > expected, MORE, FEWER), "")
    table = table.assign(ratio=found.ratio, low=found.low, high=found.high, review=review)

    results = results_of(judge(terms), judge.leading)
    table = table.join(results.drop(columns=table.columns, errors="ignore")).assign(examples=judge.examples(terms))
    table = table.join(values)
    order = np.lexsort((-np.abs(clicks - expected).round(9), ~flagged))
    return table.iloc[order].reset_index(drop=True)
