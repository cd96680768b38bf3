"""Candidates to exclude: the themes, words and phrases that waste money, and what excluding each would block."""

import numpy as np
import pandas as pd

from lab.readers.text.tokens import tokenize
from lab.review.account import EXCLUDED
from lab.review.judging import CLEAR, MATERIAL, is_wasteful, stake_column, table_of
from lab.review.terms import Judge
from lab.review.words.concepts import says_something
from lab.review.words.groups import Groups, by_value, groups_of, phrases_in, stacked
from lab.review.words.languages import Languages

THEME, WORD, PHRASE = "theme", "word", "phrase"
EXCLUDE, BID_LESS, CHECK_KEYWORD = "exclude", "lower the bids", "check the keyword"
HOPELESS = 3  # times the benchmark. What converts more cheaply than this may still pay at a lower bid.
_LEAST_SHARE = 0.005  # of a theme's spend, for a word to be one of its negative keywords
_FAVOR_THEME = 1.25  # of equally good candidates, a theme also covers the words that are too rare to judge
_FAVOR_PHRASE = 1.05  # and `second hand` is safer than `hand`


def exclusions(
    words: Groups,
    phrases: Groups,
    judged_themes: pd.DataFrame,
    variant_of: dict[str, str],
    languages: Languages,
    judge: Judge,
) -> tuple[pd.DataFrame, Groups]:
    """The candidates, the clear ones first and then by what is at stake, and the queries of each."""
    typos = by_value(variant_of)
    heads = [word for word in words.names if word not in variant_of and says_something(word, languages)]
    with_typos = judge.frequent(words.merged([[word, *typos.get(word, [])] for word in heads], heads))
    groups = stacked(judge.themes.groups, with_typos, phrases)
    found = pd.concat(
        [judged_themes.assign(kind=THEME), judge(with_typos).assign(kind=WORD), judge(phrases).assign(kind=PHRASE)],
        ignore_index=True,
    )
    found["term"] = groups.names

    of_words = found[found["kind"] == WORD]
    paying = set(of_words.loc[(of_words["observed"] >= 2) & (of_words["ratio"] >= 1), "term"])
    own_words = [_negatives_of(theme, words, paying, judge) for theme in range(len(judge.themes.groups))]
    found["words"] = own_words + [[term] for term in groups.names[len(own_words) :]]
    found = found[is_wasteful(found) & (found["words"].map(len) > 0)]

    found = _without_repeats(found, groups, languages, judge)
    negatives = [[typed for word in own for typed in (word, *typos.get(word, []))] for own in found["words"]]
    chosen = groups.only(found.index.to_numpy())
    table = pd.concat(
        [
            found[["kind", "term"]].reset_index(drop=True),
            table_of(chosen, found, judge.account, judge.leading),
            _consequences(negatives, stacked(words, phrases), judge),
        ],
        axis=1,
    )
    table["negatives"] = [", ".join(own) for own in negatives]
    table["within"] = _standing_for(table, found["within"].tolist())
    table["examples"] = judge.examples(chosen)
    order = np.lexsort((table["within"] != "", -table[stake_column(judge.leading)], table["evidence"] != CLEAR))
    return table.iloc[order].reset_index(drop=True), chosen.only(order)


def _negatives_of(theme: int, words: Groups, paying: set[str], judge: Judge) -> list[str]:
    """Its words, less those that pay their way or hardly matter. None if one word is nearly all of it."""
    own = words.names.intersection([word for word in judge.themes.words[theme] if word not in paying])
    in_theme = judge.account.sizes * (judge.themes.of_query == theme)  # [queries]
    spent = pd.Series(words.members[words.names.get_indexer(own)] @ in_theme, own)
    shares = spent.sort_values(ascending=False, kind="stable") / max(in_theme.sum(), 1e-9)
    return [] if shares.max() >= 0.9 else shares.index[shares >= _LEAST_SHARE].tolist()


def _without_repeats(found: pd.DataFrame, groups: Groups, languages: Languages, judge: Judge) -> pd.DataFrame:
    """`jobs` makes `sofa jobs` needless. But a theme's word that is clear by itself stays, `within` that theme."""
    telling = np.array([sum(says_something(word, languages) for word in term.split()) for term in found["term"]])
    of_phrases = np.where(telling == 1, 1 / _FAVOR_PHRASE, _FAVOR_PHRASE)  # `jobs in` adds nothing to `jobs`
    favor = np.select([found["kind"] == THEME, found["kind"] == PHRASE], [_FAVOR_THEME, of_phrases], 1)
    still_running = judge.account.statuses != EXCLUDED
    members = groups.members[found.index.to_numpy()]
    strongest = judge.leading.strongest_first(members, still_running, 0, 1 / MATERIAL, favor)
    chosen = found.iloc[[row for row, _ in strongest]]

    theme_of = {word: theme.term for theme in chosen[chosen["kind"] == THEME].itertuples() for word in theme.words}
    within = found["term"].map(theme_of).astype("str").where(found["kind"] == WORD).fillna("")
    is_kept = found.index.isin(chosen.index) | ((within != "") & (found["evidence"] == CLEAR))
    return found.assign(within=within)[is_kept]


def _standing_for(table: pd.DataFrame, themes: list[str]) -> list[str]:
    """A theme stands for its word only if it says the same. Otherwise the word's own advice would go unseen."""
    said = list(zip(themes, table["evidence"], table["advice"], strict=True))
    of_themes = table.loc[table["kind"] == THEME, ["term", "evidence", "advice"]]
    said_by_themes = set(of_themes.itertuples(index=False, name=None))
    return [own[0] if own in said_by_themes else "" for own in said]


def _consequences(negatives: list[list[str]], terms: Groups, judge: Judge) -> pd.DataFrame:
    """What each list of negative keywords would block in the whole account, and the advice that follows from it."""
    account = judge.account
    blocked = terms.merged(negatives)
    knows_conversions = "conversions" in account.queries
    conversions = account.queries["conversions"].to_numpy() if knows_conversions else np.zeros(len(account.queries))
    converting = Groups(blocked.names, blocked.members.multiply(conversions > 0).tocsr())
    converting.members.eliminate_zeros()

    keywords = pd.Index(account.keywords["keyword"].unique())
    of_keywords = groups_of([tokenize(keyword) + phrases_in(keyword) for keyword in keywords]).merged(negatives)
    is_near = HOPELESS * (blocked.members @ judge.leading.observed) > blocked.members @ judge.leading.expected
    may_pay = (converting.counts.to_numpy() > 0) & is_near
    table = pd.DataFrame(
        {
            "advice": np.select([may_pay, of_keywords.counts.to_numpy() > 0], [BID_LESS, CHECK_KEYWORD], EXCLUDE),
            "blocked_queries": blocked.counts.to_numpy(),
            "blocked_converting_queries": converting.counts.to_numpy(),
            "blocked_conversions": converting.members @ conversions,
            "blocked_examples": converting.examples(account.queries.index, conversions),
            "blocked_keywords": of_keywords.examples(keywords, np.zeros(len(keywords))),
        }
    )
    table.insert(1, "note", [_warning(row, knows_conversions) for _, row in table.iterrows()])
    unknown = ["blocked_converting_queries", "blocked_conversions", "blocked_examples"]
    return table if knows_conversions else table.drop(columns=unknown)


def _warning(row: pd.Series, knows_conversions: bool) -> str:
    count = row["blocked_converting_queries"]
    if not knows_conversions:
        said = "The log does not say which of its queries convert."
    elif count:
        queries = "1 converting query" if count == 1 else f"{count:,} converting queries"
        conversions = f"{row['blocked_conversions']:,.2f}".rstrip("0").rstrip(".")
        plural = "s" * (conversions != "1")
        said = f"Would block {queries} ({conversions} conversion{plural}): {row['blocked_examples']}."
    else:
        said = "Blocks no converting query."
    return said + (f" Would block your keyword: {row['blocked_keywords']}." if row["blocked_keywords"] else "")
