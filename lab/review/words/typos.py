"""Which of an account's words are typos.

The corrector knows English and how people slip. It does not know that `guitarra` is Spanish or that `kettler` is a
firm, so the word lists of other languages and the account's own queries may overrule it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
import pandas as pd
import wordfreq
from rapidfuzz.distance import OSA

from lab.embeddings.pretrained.vocabulary import PER, merged_counts
from lab.embeddings.retrofit.correctors import outcomes_for
from lab.embeddings.vectors import Vectors
from lab.review.words.groups import Groups
from lab.review.words.languages import Languages
from lab.spelling.common_typos import in_dictionary, is_common_typo
from lab.spelling.corrector import Corrector
from lab.spelling.language import ENGLISH, frequencies
from lab.spelling.queries.guessing import guess_in_query

SURE = 0.8  # the corrector's confidence, from which a spelling is listed as a variant
LIKELY = 0.5  # and from which it shares its word's theme
DOMINANCE = 3  # a word is in so many times the queries of any typo of it
SHORTEST = 4  # letters of a typo
ESTABLISHED = 10  # queries, from which an unknown word that is no typo may have typos of its own
COMMON = 2.5  # on the Zipf scale. A spelling that is this frequent in the language is a word or a known typo.
EVERYDAY_WORDS = 30_000
MOST_EDITS = 2  # `gartentreppe` is further from `außentreppe`, and a word of its own
FEWEST_FOR_CONTEXT = 3  # queries, from which a spelling's neighbors tell whether it is a name
_LEGAL_FORMS = frozenset({"ltd", "limited", "llc", "inc", "plc", "corp", "gmbh", "bv", "pty"})


@dataclass(frozen=True)
class Spellings:
    meant: dict[str, str]  # a likely typo -> its word
    variant_of: dict[str, str]  # the sure ones among those, whose word is in the account too


def find_spellings(
    queries: list[list[str]], words: Groups, own: Collection[str], languages: Languages, vectors: Vectors | None
) -> Spellings:
    """`queries` holds each one's words. Those of the advertiser's `own` keywords and ads are spelled right."""
    pairs = {pair for query in queries for pair in pairwise(query)}

    def upheld(guesses: dict[str, tuple[str, float]]) -> dict[str, tuple[str, float]]:
        likely = _upheld(guesses, words, own).items()
        return {typed: guess for typed, guess in likely if not _is_name(typed, guess[0], queries, words, pairs)}

    counts = words.counts.sort_values(ascending=False, kind="stable")
    counts = counts[counts.index.str.isalpha()]
    present = set(counts.index) | set(own)
    suspects = [word for word in counts.index if word not in own and _is_suspect(word, languages)]
    vocabulary = pd.concat([counts.drop(suspects), pd.Series(1, sorted(set(own) - set(counts.index)))])

    # The frequent ones go first, since a rival's name among them has typos too.
    frequent = [word for word in suspects if counts[word] >= ESTABLISHED]
    rare = [word for word in suspects if counts[word] < ESTABLISHED]
    guesses = _guesses(frequent, vocabulary, suspects, languages.main, vectors)
    guesses = upheld(guesses)
    names = [word for word in frequent if word not in guesses]
    vocabulary = pd.concat([vocabulary, counts[names]])
    guesses |= upheld(_guesses(rare, vocabulary, suspects, languages.main, vectors))

    elsewhere = languages.listed_elsewhere(guesses)
    guesses = {typed: guess for typed, guess in guesses.items() if typed not in elsewhere}
    meant = {typed: word for typed, (word, _) in guesses.items()}
    sure = {typed: word for typed, (word, confidence) in guesses.items() if confidence >= SURE and word in present}
    return Spellings(meant, sure)


def _is_suspect(word: str, languages: Languages) -> bool:
    if len(word) < SHORTEST or word in languages.foreign:
        return False
    is_common = wordfreq.freq_to_zipf(frequencies(languages.main).get(word, 1e-9)) >= COMMON
    if languages.main != ENGLISH:
        return not is_common
    return not in_dictionary(word) and (not is_common or is_common_typo(word))


def _guesses(
    typed: list[str], vocabulary: pd.Series, suspects: Iterable[str], language: str, vectors: Vectors | None
) -> dict[str, tuple[str, float]]:
    """Each likely typo's word, and the confidence. The account's words weigh as much as all of the language's."""
    if not typed:
        return {}
    everyday = pd.Series(dict(islice(frequencies(language).items(), EVERYDAY_WORDS))) * PER
    counts = merged_counts(everyday.drop(list(suspects), errors="ignore"), vocabulary)
    corrector = Corrector(counts.index.tolist(), counts.to_numpy(), outcomes_for(vectors), language)
    found = guess_in_query(corrector, typed)
    best = counts.index[found.rows[:, 0]]
    every_guess = zip(typed, best, found.confidence, strict=True)
    return {spelling: (word, confidence) for spelling, word, confidence in every_guess if confidence >= LIKELY}


def _upheld(guesses: dict[str, tuple[str, float]], words: Groups, own: Collection[str]) -> dict[str, tuple[str, float]]:
    """Those that the queries bear out. A typo is far rarer than its word, and stands in its place, not beside it."""
    upheld = {}
    for typed, (word, confidence) in guesses.items():
        with_typo = words.queries_of(words.names.get_loc(typed))
        with_word = words.queries_of(words.names.get_loc(word)) if word in words.names else with_typo[:0]
        is_rarer = DOMINANCE * len(with_typo) <= len(with_word) or len(with_typo) == 1 or word in own
        stands_beside = np.isin(with_typo, with_word).mean() > 0.1
        is_plural = any(one + "s" == other and one[-1] != "s" for one, other in ((word, typed), (typed, word)))
        if is_rarer and not stands_beside and not is_plural and OSA.distance(typed, word) <= MOST_EDITS:
            upheld[typed] = (word, confidence)
    return upheld


def _is_name(typed: str, word: str, queries: list[list[str]], words: Groups, pairs: set[tuple[str, str]]) -> bool:
    """A typo has its word's neighbors. A firm has others: nobody writes `stairs stairlift`, so `stairo` is a name."""
    fits = []
    for row in words.queries_of(words.names.get_loc(typed)):
        query = queries[row]
        if _LEGAL_FORMS.intersection(query[query.index(typed) :][:3]) and not pairs & {(word, form) for form in query}:
            return True
        corrected = [word if each == typed else each for each in query]
        if len(query) > 1:
            fits.append(any(pair in pairs for pair in pairwise(corrected) if word in pair))
    return len(fits) >= FEWEST_FOR_CONTEXT and sum(fits) < len(fits) / 3
