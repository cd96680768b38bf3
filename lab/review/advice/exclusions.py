"""Candidates to exclude: the themes, words and phrases that waste money, and what excluding each would block."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.review.advice.blocking import Blocking
from lab.review.advice.intents import RIVALS, Intents
from lab.review.advice.savings import ANY_WORD, HOPELESS, USUAL_SUSPECT, posterior, share_saved
from lab.review.judging import CLEAR, MATERIAL, is_wasteful
from lab.review.terms import Judge
from lab.review.words.groups import Groups, by_value, stacked, words_in

THEME, WORD, PHRASE = "theme", "word", "phrase"
EXCLUDE, BID_LESS, CHECK_KEYWORD = "exclude", "lower the bids", "check the keyword"
_LEAST_SHARE = 0.005  # of a theme's spend, for a word to be one of its negative keywords
_FAVOR_THEME = 1.25  # of equally good candidates, a theme also covers the words that are too rare to judge
_FAVOR_PHRASE = 1.05  # and `second hand` is safer than `hand`


def exclusions(
    words: Groups,
    phrases: Groups,
    judged_themes: pd.DataFrame,
    variant_of: dict[str, str],
    is_telling: Callable[[str], bool],
    intents: Intents,
    blocking: Blocking,
    judge: Judge,
) -> tuple[pd.DataFrame, Groups]:
    """The candidates, by the money that each should save, and their queries. A word must be telling to be one."""
    typos = by_value(variant_of)
    heads = [word for word in words.names if word not in variant_of and is_telling(word)]
    phrases = phrases.only(np.array([any(map(is_telling, words_in(name))) for name in phrases.names], dtype=bool))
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
    found = found[is_wasteful(found)]
    found["negatives"] = [_spellings(own, typos, blocking) for own in found["words"]]
    found = _without_repeats(found[found["negatives"].map(len) > 0], groups, is_telling, judge)
    negatives = found["negatives"].tolist()
    chosen = groups.only(found.index.to_numpy())
    table = pd.concat(
        [
            found[["kind", "term"]].reset_index(drop=True),
            judge.table(chosen, found),
            _consequences(negatives, blocking, judge),
        ],
        axis=1,
    )
    table["negatives"] = [", ".join(own) for own in negatives]
    table["within"] = _standing_for(table, found["within"].tolist())
    table["examples"] = judge.examples(chosen)
    if judge.account.has_money:
        table["expected_saving"] = _savings(chosen, intents, judge)
        order = np.lexsort((table["within"] != "", -table["expected_saving"]))
    else:
        order = np.lexsort((table["within"] != "", -table["missed_clicks"], table["evidence"] != CLEAR))
    return table.iloc[order].reset_index(drop=True), chosen.only(order)


def _spellings(words: list[str], typos: dict[str, list[str]], blocking: Blocking) -> list[str]:
    """The words as people typed them, less those that are excluded already."""
    typed = [form for word in words for form in (word, f"{word}'s", *typos.get(word, []))]
    return [form for form in typed if blocking.is_new(form) and not (blocking.rules.plurals and form.endswith("'s"))]


def _savings(groups: Groups, intents: Intents, judge: Judge) -> np.ndarray:
    """[groups] A group that lies mostly within the usual wasteful intents needs less evidence."""
    sizes = judge.account.sizes
    is_suspect = intents.groups.members[intents.groups.names != RIVALS].sum(axis=0) > 0  # [queries]
    is_mostly = groups.members @ (sizes * is_suspect) > groups.members @ sizes / 2  # [groups]
    beliefs = posterior(np.where(is_mostly[:, None], USUAL_SUSPECT, ANY_WORD), groups.members, judge.leading)
    return groups.members @ judge.account.running_sizes * share_saved(beliefs, judge.leading)


def _negatives_of(theme: int, words: Groups, paying: set[str], judge: Judge) -> list[str]:
    """Its words, less those that pay their way or hardly matter. None if one word is nearly all of it."""
    own = words.names.intersection([word for word in judge.themes.words[theme] if word not in paying])
    in_theme = judge.account.sizes * (judge.themes.of_query == theme)  # [queries]
    spent = pd.Series(words.members[words.names.get_indexer(own)] @ in_theme, own)
    shares = spent.sort_values(ascending=False, kind="stable") / max(in_theme.sum(), 1e-9)
    return [] if shares.max() >= 0.9 else shares.index[shares >= _LEAST_SHARE].tolist()


def _without_repeats(
    found: pd.DataFrame, groups: Groups, is_telling: Callable[[str], bool], judge: Judge
) -> pd.DataFrame:
    """`jobs` makes `sofa jobs` needless. But a theme's word that is clear by itself stays, `within` that theme."""
    telling = np.array([sum(map(is_telling, term.split())) for term in found["term"]])
    of_phrases = np.where(telling == 1, 1 / _FAVOR_PHRASE, _FAVOR_PHRASE)  # `jobs in` adds nothing to `jobs`
    favor = np.select([found["kind"] == THEME, found["kind"] == PHRASE], [_FAVOR_THEME, of_phrases], 1)
    members = groups.members[found.index.to_numpy()]
    strongest = judge.leading.strongest_first(members, judge.account.is_running, 0, 1 / MATERIAL, favor)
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


def _consequences(negatives: list[list[str]], blocking: Blocking, judge: Judge) -> pd.DataFrame:
    """What each list of negative keywords would block in the whole account, and the advice that follows from it."""
    table = blocking.consequences(negatives)
    blocked = blocking.queries.blocked(negatives).members
    is_near = HOPELESS * (blocked @ judge.leading.observed) > blocked @ judge.leading.expected
    may_pay = (blocked @ judge.account.is_converting > 0) & is_near
    table.insert(0, "advice", np.select([may_pay, table["blocked_keywords"] != ""], [BID_LESS, CHECK_KEYWORD], EXCLUDE))
    return table
