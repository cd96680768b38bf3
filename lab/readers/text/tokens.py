"""One definition of a word, for training, lookup and evaluation alike."""

import unicodedata
from typing import Any, Self

import regex

MAX_WORD_LENGTH = 100

# Letters, their combining marks (Hindi's vowel signs), digits, and the joiners inside Persian and Indic words.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")


class GivenWords(str):
    """A line of a corpus that its owner has split already. Its `words` are taken as they are."""

    words: list[str]

    def __new__(cls, words: list[str]) -> Self:
        line = super().__new__(cls, " ".join(words))
        line.words = words
        return line

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.words,)


def normalize(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().lower())


def with_plain_i(word: str) -> str:
    """Unicode lowers Turkish `İ` to an `i` with a second dot, which nobody types."""
    return word.replace("i\N{COMBINING DOT ABOVE}", "i")


def tidy(text: str) -> str:
    """With single spaces, and one spelling of each accented letter."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def tokenize(text: str) -> list[str]:
    return WORD.findall(normalize(text))


def is_word(text: str) -> bool:
    return len(text) <= MAX_WORD_LENGTH and WORD.fullmatch(text) is not None
