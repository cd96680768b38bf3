"""Text analysis, as a shop's search engine does it: folded accents, stems, and codes and sizes split into parts.

"Crème Torches KLM-124, ¾ in"  →  creme, torch, klm, 124, 3/4, in, klm124
"""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import regex
import Stemmer

_SYMBOL = regex.compile(r"\p{So}|['’]s\b")  # Unicode would spell ™ as letters, and glue them to the word before.
_BEFORE_FRACTION = regex.compile(r"(?=[¼-¾⅐-⅞])")  # so that 1¾ does not become 13/4
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_DECIMAL_COMMA = regex.compile(r"(?<=\d),(?=\d)")
_WORD = regex.compile(r"(?:\d+(?:[./]\d+)?|\p{L}[\p{L}\p{M}\u200c\u200d]*)(?:(?:\+\+?|#)(?!\w))?")
_CODE = regex.compile(r"(?<![\w-])(?=[\w-]*\d)(?=[\w-]*\p{L})[\w-]{3,40}(?![\w-])")  # letters and digits together
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_WITHOUT_STROKE = str.maketrans("øłđı", "oldi")


def plain(text: str) -> str:
    """In lower case, with one spelling for each fraction and each number."""
    text = _BEFORE_FRACTION.sub(" ", _SYMBOL.sub(" ", text.lower()))
    text = unicodedata.normalize("NFKC", text).replace("\N{FRACTION SLASH}", "/")
    return _DECIMAL_COMMA.sub(".", _THOUSANDS.sub("", text))


def words(text: str) -> list[str]:
    """Letters are split from digits. `1.5`, `3/4`, `c++` and `c#` stay whole."""
    return _WORD.findall(plain(text))


def folded(word: str) -> str:
    without_accents = _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", without_accents).translate(_WITHOUT_STROKE)


@dataclass(frozen=True)
class Analyzer:
    language: str  # a code such as "en". A language without a Snowball stemmer keeps its words whole.

    @cached_property
    def _stemmer(self) -> Stemmer.Stemmer | None:
        try:
            return Stemmer.Stemmer(self.language)
        except KeyError:
            return None

    def stem(self, word: str) -> str:
        word = word if word.isascii() else folded(word)
        return self._stemmer.stemWord(word) if self._stemmer else word

    def terms(self, text: str) -> list[str]:
        """The stems of the words, and then each code in one piece, so that `KLM-124` matches `klm124` best."""
        text = plain(text)
        found = _WORD.findall(text)
        without_signs = [word.rstrip("+#") for word in found if word[-1] in "+#"]  # `s24` finds the S24+ too
        codes = [code.replace("-", "") for code in _CODE.findall(text)]
        return [*map(self.stem, found), *without_signs, *codes]
