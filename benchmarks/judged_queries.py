"""What each of Home Depot's real queries meant, by a rule that asks no corrector.

A query's own words are those in the titles of the products that were judged for it. A word of the query is right if
it is an own word, holds a digit, is in WordNet (with or without a plural's ending), or is in five titles of the
catalog. Any other word must have exactly one repair among the own words:

1. it joins with the word before or after it to an own word, or else
2. it is two words that stand side by side in one of the titles, or else
3. one own word is nearest, within one edit, or two from six letters on.

A query of right words is clean. One with a repair for every other word is misspelled. The rest are left out, as are
those with a repair that only adds or drops an `s`, and those with two right words that the titles write as one.

A second set of labels, `home-depot-corrections`, holds what Google suggested for the queries that it found misspelled.
"""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from itertools import pairwise

import pandas as pd
from rapidfuzz.distance import OSA

import lab
from lab.ctr.logs.splits import query_folds
from lab.ctr.logs.studies import read_judgments
from lab.readers import datasets
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.text import wordnet
from lab.readers.text.tokens import tokenize

TITLES = 5  # that must hold a word, so that a brand counts and a seller's typo does not
LONG = 6  # letters
RARE_WORDS = 2_000


def dictionary() -> set[str]:
    return {lemma.lower() for synset in wordnet.synsets() for lemma in synset.lemmas if lemma.isalpha()}


@cache
def judgments() -> pd.DataFrame:
    return read_judgments(datasets.fetch(datasets.files("home-depot"))[0])


def tuning_and_test() -> tuple[pd.DataFrame, pd.DataFrame]:
    """A fifth of the queries, and the rest."""
    answers = with_answers(judgments())
    is_tuning = query_folds(answers.assign(impressions=1), 5) == 0
    return answers[is_tuning], answers[~is_tuning]


def suggestions() -> dict[str, str]:
    """Each query for which Google suggested other words, with those words."""
    table = pd.read_csv(datasets.fetch(datasets.files("home-depot-corrections"))[0], keep_default_na=False)
    pairs = zip(table["query"], table["correction"], strict=True)
    return {query: " ".join(tokenize(meant)) for query, meant in pairs if tokenize(meant) != tokenize(query)}


def all_queries(tuning: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same fifth and rest, each with its share of the queries that the rule leaves out.

    A query meant what Google suggested, or else what the rule says, or else what was typed. That last is only
    a presumption, so such a query is not `is_labelled`, and nothing is fitted on it.
    """
    left_out = sorted(set(judgments()["query"]) - {*tuning["query"], *test["query"]})
    undecided = pd.DataFrame({"query": left_out, "meant": [" ".join(tokenize(query)) for query in left_out]})
    is_tuning = query_folds(undecided.assign(impressions=1), 5) == 0
    suggested = suggestions()

    def labelled(*parts: pd.DataFrame) -> pd.DataFrame:
        queries = pd.concat(parts, ignore_index=True)[["query", "meant"]]
        meant = queries["query"].map(suggested).fillna(queries["meant"])
        is_clean = meant == queries["query"].map(tokenize).str.join(" ")
        is_suggested = queries["query"].isin(suggested)
        is_labelled = is_suggested | ~queries["query"].isin(left_out)
        return queries.assign(meant=meant, is_clean=is_clean, is_suggested=is_suggested, is_labelled=is_labelled)

    return labelled(tuning, undecided[is_tuning]), labelled(test, undecided[~is_tuning])


def rare_words(known: Collection[str]) -> dict[str, pd.Series]:
    """Right words that a vocabulary lacks: those of RW and of WordNet that are reported, and others to fit on."""
    rated = read_similarity("rw")
    of_rw = {*rated["first"].str.lower(), *rated["second"].str.lower()}

    def shuffled(words: set[str]) -> pd.Series:
        return pd.Series(sorted(word for word in words - set(known) if word.isalpha())).sample(frac=1, random_state=0)

    of_wordnet = shuffled(dictionary() - of_rw)
    return {"RW": shuffled(of_rw), "WordNet": of_wordnet[:RARE_WORDS], "fitting": of_wordnet[-RARE_WORDS:]}


def vocabularies() -> dict[str, lab.Vectors]:
    """One that knows nothing of the shop, and one that is trained on its products' titles."""
    titles = judgments()["title"].unique().tolist()
    runs = {"everyday": lab.distill(), "catalog": lab.train("subword", titles, buckets=200_000, threads=1)}
    return {name: lab.load(run) for name, run in runs.items()}


def with_answers(judged: pd.DataFrame) -> pd.DataFrame:
    """`query`, `meant` and `is_clean`, for the queries that the rule decides."""
    in_titles = Counter(word for title in judged["title"].unique() for word in set(tokenize(title)))
    words = {lemma + ending for lemma in dictionary() for ending in ("", "s", "es")}
    words |= {word for word, titles in in_titles.items() if titles >= TITLES}
    rows = []
    for query, titles in judged.groupby("query")["title"]:
        typed = tokenize(str(query))
        meant = _meant(typed, [tokenize(title) for title in titles], words.__contains__)
        if meant:
            rows.append((query, " ".join(meant), meant == typed))
    return pd.DataFrame(rows, columns=["query", "meant", "is_clean"])


def _meant(typed: list[str], titles: list[list[str]], is_listed: Callable[[str], bool]) -> list[str] | None:
    own = {word for title in titles for word in title}
    neighbors = {pair for title in titles for pair in pairwise(title)}

    def is_right(word: str) -> bool:
        return word in own or not word.isalpha() or is_listed(word)

    meant = []
    left = list(typed)
    while left:
        word = left.pop(0)
        if left and (word + left[0]).isalpha() and word + left[0] in own and (word, left[0]) not in neighbors:
            if is_right(word) and is_right(left[0]):
                return None
            meant.append(word + left.pop(0))
        elif is_right(word):
            meant.append(word)
        else:
            repairs = [list(pair) for pair in neighbors if "".join(pair) == word] or _nearest(word, own)
            if len(repairs) != 1 or repairs[0] in ([word + "s"], [word.removesuffix("s")]):
                return None
            meant += repairs[0]
    return meant


def _nearest(word: str, own: set[str]) -> list[list[str]]:
    edits = {other: OSA.distance(word, other) for other in own if other.isalpha()}
    fewest = min([*edits.values(), 2 if len(word) >= LONG else 1])
    return [[other] for other in edits if edits[other] == fewest]
