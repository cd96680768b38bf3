"""The words of a typed text that a corrector may touch, and putting other words in their places."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from lab.readers.text.tokens import MAX_WORD_LENGTH, normalize

_LETTERS = r"\p{L}[\p{L}\p{M}]*"
# Between spaces: words, perhaps joined by hyphens or commas, in punctuation. Not `3m`, `ebay.com` or `doesn't`.
PLAIN = regex.compile(rf"[^\w@#]*+(?P<word>{_LETTERS})(?:[-,;](?P<word>{_LETTERS}))*(?:['’][sS])?\W*")
# Also the words of `cafe/bar`, and the `does` of `doesn't`.
_CLITIC = r"(?i:n['’]t|['’](?:s|d|ll|re|ve))"
COMPOUND = regex.compile(rf"[^\w@#]*+(?P<word>{_LETTERS})(?:[-,;/](?P<word>{_LETTERS}))*{_CLITIC}?\W*")


class Span(NamedTuple):
    start: int
    end: int
    word: str  # in lower case


def word_spans(text: str, pattern: regex.Pattern[str] = PLAIN) -> list[Span]:
    """Numbers, codes and addresses are left out. So is a word with a capital inside, unless all are capitals."""
    spans = []
    for chunk in regex.finditer(r"\S+", text):
        plain = pattern.fullmatch(text, chunk.start(), chunk.end())
        for start, end in plain.spans("word") if plain else ():
            typed = text[start:end]
            is_code = typed[1:] != typed[1:].lower() and not text.isupper()
            if not is_code and len(typed) <= MAX_WORD_LENGTH:
                spans.append(Span(start, end, normalize(typed)))
    return spans


def rewritten(text: str, changes: Iterable[Span]) -> str:
    """Each span's word takes its place, with the capitals that were typed there."""
    for start, end, word in sorted(changes, reverse=True):
        if text.isupper():
            word = word.upper()
        elif text[start].isupper():
            word = word[0].upper() + word[1:]
        text = text[:start] + word + text[end:]
    return text
