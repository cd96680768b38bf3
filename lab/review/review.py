"""The whole review, from an account to its tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.plotting.summaries import summary_html
from lab.readers.text.tokens import tokenize
from lab.review import judging, keywords, terms
from lab.review.account import Account
from lab.review.baselines import click_baseline, money_baseline
from lab.review.exclusions import EXCLUDE, exclusions
from lab.review.themes import find_bargains, find_themes, map_coordinates, standing_out
from lab.review.words.concepts import Encode, embed_words, find_concepts
from lab.review.words.groups import Groups, groups_of, phrases_in, words_in
from lab.review.words.languages import find_languages
from lab.review.words.typos import find_spellings

TO_EXCLUDE, TO_ADD, OVERLAP = "exclude", "add", "overlap"
_LEAST_OF_A_QUERY = 0.25  # expected conversions, from which a single query is tested: it may surprise by having many


@dataclass(frozen=True)
class Facts:
    """What the review's opening sentences say."""

    name: str
    heading: list[str]
    currency: str
    covered: tuple[float, str] | None
    of_ads: bool
    totals: dict[str, float]
    benchmark: float | None  # the cost per conversion that all is judged against; none if the review is of clicks
    is_target: bool
    bargains: str  # the best of the queries that were left out of the benchmark
    wasted: dict[str, float]  # the sums over the queries that clearly should be excluded, each counted once
    knows_keywords: bool
    function_words: frozenset[str]


@dataclass(frozen=True, repr=False)
class Review:
    words: pd.DataFrame
    variants: pd.DataFrame  # a word together with its typos
    simulated: bool
    phrases: pd.DataFrame
    themes: pd.DataFrame
    candidates: pd.DataFrame
    queries: pd.DataFrame  # each with its theme
    language: str  # of most queries
    facts: Facts

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        names = ("candidates", "themes", "words", "variants", "phrases", "queries")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(table):,} {name}" for name, table in self.tables.items())
        return f"<Review of {self.facts.name}: {sizes}>"

    def _repr_html_(self) -> str:
        facts = self.facts
        amounts = [name for name in ("clicks", "cost", "conversions") if name in facts.totals]
        about = {
            "covers": ", ".join(f"{name} {facts.totals[name]:,.0f}" for name in ("queries", *amounts)),
            "judged against": f"{facts.benchmark:,.2f} per conversion" if facts.benchmark else "the expected clicks",
            "tables": ", ".join(f".{name} ({len(table):,})" for name, table in self.tables.items()),
        }
        title = " · ".join([f"Search term review: {facts.name}", *facts.heading])
        if self.simulated:
            title += " (simulated clicks)"
        first = self.candidates.groupby("action").head(3)[["action", "term", "evidence", *amounts]]
        return summary_html(title, about, first.round(2), '.candidates_to("exclude"), .candidates_to("add"), .themes')

    def candidates_to(self, action: str) -> pd.DataFrame:
        """Those of one action, without the columns that only the others fill."""
        rows = self.candidates[self.candidates["action"] == action].reset_index(drop=True)
        is_foreign = rows.columns.isin(_OF_KEYWORDS if action == TO_EXCLUDE else _OF_EXCLUSIONS)
        rows = rows.loc[:, ~is_foreign].drop(columns="action")
        return rows.astype({name: int for name in rows if name.endswith("queries")})


_OF_KEYWORDS = ("theme", "campaign", "ad_group", "now_in")
_OF_EXCLUSIONS = (
    *("kind", "queries", "note", "negatives", "within", "examples", "blocked_queries", "blocked_converting_queries"),
    *("blocked_conversions", "blocked_examples", "blocked_keywords"),
)


def review_account(
    account: Account,
    name: str,
    vectors: Vectors | None,
    encode: Encode | None = None,
    min_impressions: int = 20,
    target: float | None = None,
) -> Review:
    texts = account.queries.index
    tokens = [words_in(text) for text in texts]
    words = groups_of(tokens)
    if not len(words):
        raise LabError(f"The texts of {name} hold no words, so there are no terms to review.")

    # What the words mean.
    own = frozenset(tokenize(" ".join([*account.rows["title"].unique(), *account.keywords["keyword"].unique()])))
    languages = find_languages(words)
    spellings = find_spellings(words, own, languages, vectors)
    embeddings = embed_words(tokens, spellings.meant, languages, vectors, encode)
    concepts = find_concepts(embeddings, languages, own, account.main_ad_groups)

    # The baselines that they are compared with.
    clicks = leading = click_baseline(account)
    is_bargain = np.zeros(len(texts), dtype=bool)
    if account.has_money:
        is_bargain = find_bargains(concepts, money_baseline(account, ~is_bargain))
        is_alike = ~is_bargain & ~standing_out(concepts, money_baseline(account, ~is_bargain))
        leading = money_baseline(account, ~is_bargain, is_alike, target)

    themes = find_themes(account, embeddings, concepts, leading, languages.main)
    judge = terms.Judge(account, clicks, leading, themes, min_impressions)
    judged_themes = judging.judge(themes.groups, leading, others=themes.tested)
    theme_table = judging.table_of(themes.groups, judged_themes, account, leading)
    theme_table.insert(0, "theme", themes.groups.names)
    theme_table["examples"] = judge.examples(themes.groups)
    theme_table["words"] = [", ".join(own_words[:20]) for own_words in themes.words]
    theme_table[["x", "y"]] = map_coordinates(themes, embeddings)
    query_table = _query_table(judge)

    phrases = terms.telling_phrases(groups_of([phrases_in(text) for text in texts]), judge)
    to_exclude, excluded = exclusions(words, phrases, judged_themes, spellings.variant_of, languages, judge)
    ad_groups = keywords.AdGroups(account, embeddings)
    to_add = keywords.additions(query_table, theme_table, ad_groups, judge)
    overlaps = keywords.overlaps(query_table, ad_groups, judge)

    is_sure = (to_exclude["evidence"] == judging.CLEAR) & (to_exclude["advice"] == EXCLUDE)
    is_listed = to_exclude["within"] == ""
    is_wasted = excluded.members[(is_sure & is_listed).to_numpy()].sum(axis=0) > 0
    facts = Facts(
        name=name,
        heading=account.heading,
        currency=account.currency,
        covered=account.covered,
        of_ads=account.of_ads,
        totals=_totals(account.queries),
        benchmark=leading.benchmark,
        is_target=account.has_money and target is not None,
        bargains=texts[np.argmax(leading.observed * is_bargain)] if is_bargain.any() else "",
        wasted=_totals(account.queries[is_wasted]),
        knows_keywords=account.knows_keywords,
        function_words=languages.function_words,
    )
    stake = judging.stake_column(leading)
    return Review(
        words=terms.word_table(words, spellings.variant_of, judge),
        variants=terms.variant_table(words, spellings.variant_of, judge),
        simulated=account.simulated,
        phrases=terms.term_table(phrases, judge),
        themes=by_stake(theme_table, stake),
        candidates=_candidates(to_exclude, to_add, overlaps),
        queries=query_table.iloc[np.argsort(-account.sizes, kind="stable")].reset_index(drop=True),
        language=languages.main,
        facts=facts,
    )


def by_stake(table: pd.DataFrame, stake: str) -> pd.DataFrame:
    """What clearly does worse comes first, and then all else by the money or the clicks that it loses."""
    is_clearly_worse = (table["evidence"] == judging.CLEAR) & table["result"].isin(judging.WORSE)
    return table.iloc[np.lexsort((-table[stake], ~is_clearly_worse))].reset_index(drop=True)


def _totals(queries: pd.DataFrame) -> dict[str, float]:
    return {"queries": len(queries)} | queries.sum().to_dict()


def _query_table(judge: terms.Judge) -> pd.DataFrame:
    account = judge.account
    each = Groups(account.queries.index, sparse.eye_array(len(account.queries), format="csr"))
    least = _LEAST_OF_A_QUERY if account.has_money else judging.ENOUGH
    table = judging.table_of(each, judge(each, least), account, judge.leading).drop(columns="queries")
    table.insert(0, "term", each.names)
    table.insert(1, "theme", judge.themes.groups.names[judge.themes.of_query])
    return table.assign(status=account.statuses)


def _candidates(to_exclude: pd.DataFrame, to_add: pd.DataFrame, overlaps: pd.DataFrame) -> pd.DataFrame:
    parts = [to_exclude.assign(action=TO_EXCLUDE)]
    for action, rows in ((TO_ADD, to_add), (OVERLAP, overlaps)):
        parts.append(rows.drop(columns="status").assign(action=action, kind="query", queries=1, examples=rows["term"]))
    columns = list(dict.fromkeys(["action", *to_exclude.columns, *_OF_KEYWORDS]))
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True).reindex(columns=columns)
    texts = ["action", "kind", "term", "result", "evidence", "advice", "note", "negatives", "within", "examples"]
    texts += [name for name in ("blocked_examples", "blocked_keywords", *_OF_KEYWORDS) if name in table]
    table[texts] = table[texts].astype(str).fillna("")
    return table
