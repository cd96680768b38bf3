"""Misspelling words and running text on purpose, to test what copes with it."""

import random
from collections.abc import Sequence

import regex
from rapidfuzz.distance import OSA

from lab.readers.text.tokens import MAX_WORD_LENGTH
from lab.spelling.error_model import ErrorModel
from lab.spelling.keyboard import slip

_LETTERS = regex.compile(r"(?<![\p{L}\p{M}\p{N}])\p{L}[\p{L}\p{M}]+(?![\p{L}\p{M}\p{N}])")
_TRIES = 200


def at_distance(errors: ErrorModel, word: str, distance: int, rng: random.Random) -> str:
    """The word after errors that add up to this edit distance (a swap is one edit), or as near as they get."""
    typed = word
    reached = 0
    for attempt in range(_TRIES):
        if reached == distance:
            break
        candidate = errors.misspell(typed, 1, rng)[0] if attempt < _TRIES // 2 else slip(typed, rng)
        edits = OSA.distance(word, candidate)
        if reached < edits <= distance:
            typed = candidate
            reached = edits
    return typed


def variants(errors: ErrorModel, words: Sequence[str], r: float, seed: int) -> list[str]:
    """Each word misspelled to edit distance ⌊r · length⌋."""
    rng = random.Random(seed)
    return [at_distance(errors, word, int(r * len(word)), rng) for word in words]


def corrupt(errors: ErrorModel, text: str, share: float, rng: random.Random) -> str:
    """The text with about this share of its words misspelled. Numbers, single letters and all else stay."""

    def retype(match: regex.Match[str]) -> str:
        word = match[0]
        if rng.random() >= share or len(word) > MAX_WORD_LENGTH:
            return word
        typed = errors.misspell(word.lower(), 1, rng)[0]
        if word.isupper():
            return typed.upper()
        return typed.capitalize() if word[0].isupper() else typed

    return _LETTERS.sub(retype, text)
