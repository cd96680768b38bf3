"""How often a language uses each word, by wordfreq's lists. They count real text, so they hold typos too."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from lab.checks import check_choice
from lab.readers.text.tokens import normalize, with_plain_i

ENGLISH = "en"
GERMAN = "de"
WIDESPREAD = ("en", "es", "fr", "de", "it", "pt", "nl")  # Any log may hold a stray query in these.
UNLISTED = 5e-9  # half the frequency of the rarest word that a list has
_SAMPLE = 200  # of a vocabulary's most frequent words

# German writes ß after a long vowel or a diphthong. Letters do not show which vowels are long, so these are the stems.
_SHARP_S = re.compile(
    r"""(?: (?<!kr)(?<!pr)(?<!gl)(?<!d)(?:ei|ie)  # but not across the parts of kreisstadt or diesseits
          | preu | äu | strau | drau | ^au(?=sse[nr]) | (?<=[^r])au(?=ssen)
          | stra | gr[oö] | gr[uü] | f[uü] | sü | spa | spä | bl[oö] | st[oö] | ^so(?=ssen?$) | b[uü] | rei(?=ssig)
          | mä | ma(?=ss(?:e?[ns]?$|nahm|geb|gab|st[aä]b|l[io]|reg|band))
          | (?:^|be|ge)s[aä] | verga | (?:^|ge)fr[aä] | gefä | ^a(?=ssen$)
        )ss""",
    re.VERBOSE,
)


def check_language(language: str) -> None:
    import wordfreq

    check_choice("language", language, tuple(sorted(wordfreq.available_languages())))


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each word's share of all running words, the most frequent first."""
    import wordfreq

    return wordfreq.get_frequency_dict(language)


def folded(word: str, language: str) -> str:
    """The form under which `frequencies` lists a word: `strasse` for `Straße`, and `istanbul` for `İstanbul`."""
    from wordfreq.preprocess import preprocess_text

    return with_plain_i(preprocess_text(word, language))  # type: ignore[arg-type]  # it takes a code too


def spellings(listed: str, language: str) -> list[str]:
    """How people write a listed word. Folding took the final sigma from Greek words, and the ß from German ones."""
    written = normalize(re.sub(r"(?<=.)σ$", "ς", listed))
    if language != GERMAN:
        return [written]
    with_sharp_s = _SHARP_S.sub(lambda stem: stem[0].removesuffix("ss") + "ß", written)
    return list(dict.fromkeys([with_sharp_s, written]))  # the Swiss write ss, and `Masse` is a word beside `Maße`


def log_frequencies(words: Sequence[str], language: str) -> np.ndarray:
    listed = frequencies(language)
    return np.log([listed.get(folded(word, language), UNLISTED) for word in words])


def frequency_abroad(word: str, language: str) -> float:
    """Its highest frequency in another widespread language, among the words that are used once in a million."""
    import wordfreq

    lists = [wordfreq.get_frequency_dict(other, "small") for other in WIDESPREAD if other != language]
    return max(listed.get(word.casefold(), UNLISTED) for listed in lists)


def language_of(words: Sequence[str]) -> str:
    """The language whose common words include most of a vocabulary's first ones. In doubt, it is English."""
    import wordfreq

    sample = {word.casefold() for word in words[:_SAMPLE] if word.isalpha()}

    def share_in(language: str) -> float:
        bands = wordfreq.get_frequency_list(language, "small")[:500]  # down to one in 100,000
        return sum(word in sample for band in bands for word in band) / max(1, len(sample))

    if share_in(ENGLISH) >= 0.5:
        return ENGLISH
    best = max(sorted(wordfreq.available_languages("small")), key=share_in)
    return best if share_in(best) >= 0.5 else ENGLISH
