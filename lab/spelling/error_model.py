"""An error model fitted on real misspellings, and the generator that MOE trains on.

For each intended character we count what was typed, unchanged ones too, given the 0 to 3 characters
before it. A word is misspelled by sampling each character from its longest well-attested context.

Our reconstruction: pairs are aligned by edit operations, so what is typed may be nothing, several
characters, or a swap with the next character. An alphabet that the pairs lack gets keyboard slips.
"""

import math
import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from rapidfuzz.distance import OSA, Levenshtein

from lab.spelling.keyboard import slip

LONGEST_CONTEXT = 3  # characters before the one that is typed
WELL_ATTESTED = 20  # times that a context was seen
ATTEMPTS = 8  # If a word comes out unchanged this many times, it gets a keyboard slip instead.
SWAPPED = "\0"  # This outcome says that the character is typed after the next one.
Choice = tuple[list[str], list[int]]  # what may be typed for a character, and the running total of their counts


def align(misspelling: str, word: str) -> list[str | None]:
    """What was typed for each character of `word`. The second character of a swap has None."""
    swaps = []
    edits = Levenshtein.distance(word, misspelling)
    if OSA.distance(word, misspelling) < edits:  # OSA counts a swap as one edit, Levenshtein as two
        for i in range(len(word) - 1):
            swapped = word[:i] + word[i + 1] + word[i] + word[i + 2 :]
            if i - 1 not in swaps and Levenshtein.distance(swapped, misspelling) == edits - 2:
                word = swapped
                edits -= 2
                swaps.append(i)

    typed = list(word)
    inserted = [""] * (len(word) + 1)  # before each character, and after the last
    for edit in Levenshtein.editops(word, misspelling):
        if edit.tag == "insert":
            inserted[edit.src_pos] += misspelling[edit.dest_pos]
        else:
            typed[edit.src_pos] = misspelling[edit.dest_pos] if edit.tag == "replace" else ""
    typed[-1] += inserted[-1]
    aligned: list[str | None] = [before + character for before, character in zip(inserted, typed, strict=False)]
    for i in swaps:
        aligned[i : i + 2] = SWAPPED, None
    return aligned


def _contexts(word: str, i: int) -> list[str]:
    """Character i with the 3, 2, 1 and 0 characters before it. `<` marks the word's start."""
    history = ("<" + word)[max(0, i + 1 - LONGEST_CONTEXT) : i + 2]
    return [history[start:] for start in range(len(history))]


class ErrorModel:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Fit on (misspelling, correction) pairs."""
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)  # context -> what was typed
        for misspelling, word in pairs:
            for i, typed in enumerate(align(misspelling, word)):
                if typed is not None:
                    for context in _contexts(word, i):
                        self.counts[context][typed] += 1
        self.attested = {
            context: (list(seen), list(accumulate(seen.values())))
            for context, seen in self.counts.items()
            if seen.total() >= WELL_ATTESTED or len(context) == 1
        }

    def contexts(self, word: str) -> list[str | None]:
        """Each character's longest well-attested context; None for a character that the pairs lack."""
        return [next((c for c in _contexts(word, i) if c in self.attested), None) for i in range(len(word))]

    def misspell(self, word: str, samples: int, rng: random.Random) -> list[str]:
        """`samples` misspellings of a word, with repeats."""
        choices = [
            self.attested[context] if context else ([character], [1])
            for character, context in zip(word, self.contexts(word), strict=True)
        ]
        return [_misspelled(word, choices, rng) for _ in range(samples)]


def _misspelled(word: str, choices: Sequence[Choice], rng: random.Random) -> str:
    for _ in range(ATTEMPTS):
        typed = _type(word, choices, rng)
        if typed and typed != word:
            return typed
    return slip(word, rng)


def _type(word: str, choices: Sequence[Choice], rng: random.Random) -> str:
    """The word typed once, which may well come out right."""
    typed = ""
    i = 0
    while i < len(word):
        outcomes, cumulative = choices[i]
        outcome = outcomes[bisect(cumulative, rng.random() * cumulative[-1])]
        if outcome == SWAPPED:
            typed += word[i + 1 : i + 2] + word[i]
            i += 2
        else:
            typed += outcome
            i += 1
    return typed


def generate(errors: ErrorModel, words: Sequence[str], counts: Iterable[int], seed: int) -> list[tuple[str, int]]:
    """(misspelling, its word's row): ⌊√count⌋ samples a word, less those that are words. Numbers get none."""
    rng = random.Random(seed)
    vocabulary = set(words)
    return [
        (misspelling, row)
        for row, (word, count) in enumerate(zip(words, counts, strict=True))
        if not word.isdigit()
        for misspelling in errors.misspell(word, math.isqrt(count), rng)
        if misspelling not in vocabulary
    ]
