"""An account's language, and those of its words that belong to another, by wordfreq's lists.

Frequencies are on the Zipf scale, the log₁₀ of a word's uses in a billion: 3 is once in a million words.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import wordfreq

from lab.review.words.groups import Groups
from lab.spelling.common_typos import in_dictionary
from lab.spelling.language import ENGLISH, WIDESPREAD, frequencies

Bands = list[list[str]]  # of a language's words, each 0.01 rarer than the one before

NAMES = {
    **{"en": "English", "es": "Spanish", "fr": "French", "de": "German", "it": "Italian", "pt": "Portuguese"},
    **{"nl": "Dutch", "pl": "Polish", "ro": "Romanian", "cs": "Czech", "hu": "Hungarian", "tr": "Turkish"},
    **{"sv": "Swedish", "da": "Danish", "nb": "Norwegian", "fi": "Finnish", "id": "Indonesian", "vi": "Vietnamese"},
    **{"ru": "Russian", "uk": "Ukrainian", "el": "Greek", "ar": "Arabic", "he": "Hebrew", "hi": "Hindi"},
}
FUNCTION_WORD = 6  # from here on, a word such as `for` or `para` says nothing alone
FEWEST_QUERIES = 3  # with two words of a language, for it to be one of the account's
RAREST = 2.3  # below this, a language's list is mostly typos and names


@dataclass(frozen=True)
class Languages:
    main: str
    foreign: dict[str, str]  # a word -> the other language of the account that it belongs to
    function_words: frozenset[str]

    def listed_elsewhere(self, words: Collection[str]) -> set[str]:
        """Those that a likely language uses ten times as often as the main one does."""
        if not words:
            return set()
        others = sorted({*WIDESPREAD, *self.foreign.values()} - {self.main})
        elsewhere = _zipf(pd.Index(list(words)), others, _listed_words).max(axis=1)
        at_home = _zipf_at_home(elsewhere.index, self.main)
        return set(elsewhere.index[(elsewhere >= RAREST) & (elsewhere >= at_home + 1)])


def find_languages(words: Groups) -> Languages:
    zipf = _zipf(words.names, NAMES, _common_words)  # [words, languages]
    zipf.loc[~words.names.str.isalpha()] = 0
    main = str(zipf.clip(lower=2).mul(words.counts, axis=0).sum().idxmax())
    at_home = _zipf_at_home(words.names, main)

    # A borrowed word such as `chaise` is English too, so it must be a hundred times as frequent abroad.
    is_native = np.array([main == ENGLISH and in_dictionary(word) for word in words.names])
    is_abroad = zipf.ge((at_home + 1 + is_native).clip(lower=3), axis=0)  # [words, languages]

    # Typos hit foreign words by chance, but seldom twice in a query. Spanish explains queries that Portuguese shares.
    speaks = words.members.T @ is_abroad.to_numpy(dtype=float) >= 2  # [queries, languages]
    spoken = []
    while speaks.sum(axis=0).max() >= FEWEST_QUERIES:
        best = speaks.sum(axis=0).argmax()
        spoken.append(zipf.columns[best])
        speaks = speaks[~speaks[:, best]]

    foreign: dict[str, str] = {}
    for language in reversed(spoken):  # a word that several have goes to the one with the most queries
        fits = is_abroad[language] & (zipf[language] >= zipf[spoken].max(axis=1) - 0.5)
        foreign |= dict.fromkeys(words.names[fits], language)
    # `pendant` is French as well, and `mesa` English. Such a word goes by the company that it keeps.
    is_foreign = words.names.isin(foreign)
    in_company = words.members @ (words.members.T @ is_foreign.astype(float) >= 2) >= words.counts.to_numpy() / 2
    for word in words.names[is_foreign & ~in_company & (is_native | (at_home >= 3).to_numpy())]:
        del foreign[word]
    is_function_word = zipf[[main, *spoken]].max(axis=1) >= FUNCTION_WORD
    return Languages(main, foreign, frozenset(words.names[is_function_word]))


def _zipf_at_home(words: pd.Index, language: str) -> pd.Series:
    listed = frequencies(language)
    return pd.Series([wordfreq.freq_to_zipf(listed.get(word.casefold(), 1e-9)) for word in words], words)


def _common_words(language: str) -> Bands:
    """Down to 3 on the Zipf scale."""
    return wordfreq.get_frequency_list(language, "small")


@cache
def _listed_words(language: str) -> Bands:
    """Down to `RAREST`. The rest of the list is large, so it is not kept."""
    bands = wordfreq.read_cBpack(wordfreq.available_languages()[language])
    return bands[: round(100 * (9 - RAREST)) + 1]


def _zipf(words: pd.Index, languages: Iterable[str], bands_of: Callable[[str], Bands]) -> pd.DataFrame:
    """[words, languages], and 0 where a list lacks a word."""
    folded = words.map(str.casefold)
    wanted = set(folded)
    columns = {}
    for language in languages:
        bands = bands_of(language)
        found = {word: 9 - place / 100 for place, band in enumerate(bands) for word in wanted.intersection(band)}
        columns[language] = [found.get(word, 0.0) for word in folded]
    return pd.DataFrame(columns, words)
