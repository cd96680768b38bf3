"""P(typed | word): how likely someone who means a word is to type a given spelling. This is our addition.

The typist goes through the word's characters, and then its end. At each one they draw an *outcome*, given that
character and its two neighbors: keep it, drop it, swap it with the next, replace it, or first insert another and
draw again. P(typed | word) sums over all the ways to type the spelling, which dynamic programming does at the cost
of an edit distance.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from lab.runtime.compiling import compiled
from lab.spelling.error_model import SWAPPED, align
from lab.spelling.letters import CLASSES, EDGE, Letters, class_of

KEEP, DROP, SWAP = 0, 1, 2
REPLACE = 3  # plus the class of what is typed
INSERT = REPLACE + CLASSES  # likewise
OUTCOMES = INSERT + CLASSES

SMOOTHING = 400  # A context that was seen this often weighs as much as the shorter contexts that it backs off to.
ACCENT = 0.1  # the least probability of a wrong or missing accent, which English pairs cannot teach
_COLUMNS = ["before", "character", "after", "outcome"]


def count_outcomes(pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """From (misspelling, correction) pairs: how often each outcome occurred in each context of classes."""
    counts: Counter[tuple[int, ...]] = Counter()
    for misspelling, word in pairs:
        classes = [EDGE, *map(class_of, word), EDGE, EDGE]
        for i, outcome in _outcomes(misspelling, word):
            counts[classes[i], classes[i + 1], classes[i + 2], outcome] += 1
    return pd.DataFrame(list(counts), columns=_COLUMNS).assign(count=list(counts.values()))


def _outcomes(misspelling: str, word: str) -> Iterator[tuple[int, int]]:
    """Each outcome with its place in the word. The place after the last character is the word's end."""
    for i, typed in enumerate(align(misspelling, word)):
        if typed == word[i]:
            yield i, KEEP
        elif typed == SWAPPED:
            yield i, SWAP
        elif typed == "":
            yield i, DROP
        elif typed is not None:
            own = typed.index(word[i]) if word[i] in typed else len(typed) - 1
            yield from ((i, INSERT + class_of(extra)) for extra in typed[:own])
            yield i, KEEP if typed[own] == word[i] else REPLACE + class_of(typed[own])
            yield from ((i + 1, INSERT + class_of(extra)) for extra in typed[own + 1 :])
    yield len(word), KEEP


def outcome_probabilities(counted: pd.DataFrame) -> np.ndarray:
    """[before, character, after, outcome] Each context's counts are smoothed toward those of the shorter ones."""
    counts = np.zeros((CLASSES, CLASSES, CLASSES, OUTCOMES), dtype=np.float32)
    counts[tuple(counted[_COLUMNS].to_numpy().T)] = counted["count"]

    def smoothed(seen: np.ndarray, toward: np.ndarray) -> np.ndarray:
        return (seen + SMOOTHING * toward) / (seen.sum(axis=-1, keepdims=True) + SMOOTHING)

    unseen = np.full(OUTCOMES, 0.1 / (OUTCOMES - 1), dtype=np.float32)
    unseen[KEEP] = 0.9
    anywhere = smoothed(counts.sum(axis=(0, 1, 2)), unseen)
    anywhere = (anywhere + unseen) / 2  # so that a script which the pairs lack can be mistyped too
    alone = smoothed(counts.sum(axis=(0, 2), keepdims=True), anywhere)
    with_before = smoothed(counts.sum(axis=2, keepdims=True), alone)
    with_after = smoothed(counts.sum(axis=0, keepdims=True), alone)
    return smoothed(counts, (with_before + with_after) / 2)


@compiled
def log_likelihoods(chances: np.ndarray, typed: Letters, words: Letters, candidates: np.ndarray) -> np.ndarray:
    """[typed, K] log P(typed | word), for each typed word's `candidates` [typed, K] among `words`."""
    found = np.empty(candidates.shape)
    longest_word = np.diff(words.edges).max()
    for t in range(len(candidates)):
        start = typed.edges[t] + 1
        length = typed.edges[t + 1] - start
        # ways[i, j]: the probability of having typed j characters on arriving at the word's character i.
        ways = np.empty((longest_word + 2, length + 3))
        for k, word in enumerate(candidates[t]):
            first = words.edges[word] + 1
            size = words.edges[word + 1] - first
            ways[: size + 2] = 0
            ways[0, 0] = 1
            for i in range(size + 1):
                at = first + i
                after = words.classes[at + 1] if i < size else EDGE
                chance = chances[words.classes[at - 1], words.classes[at], after]  # [outcomes]
                for j in range(length + 1):
                    here = ways[i, j]
                    code = typed.codes[start + j]  # past the last character, that of the edge
                    kind = typed.classes[start + j]
                    ways[i, j + 1] += here * chance[INSERT + kind]
                    ways[i + 1, j] += here * chance[DROP]
                    if code == words.codes[at]:
                        ways[i + 1, j + 1] += here * chance[KEEP]
                    elif kind == words.classes[at] and kind <= 26:
                        ways[i + 1, j + 1] += here * max(chance[REPLACE + kind], ACCENT)
                    else:
                        ways[i + 1, j + 1] += here * chance[REPLACE + kind]
                    can_swap = i + 1 < size and j + 1 < length
                    if can_swap and code == words.codes[at + 1] and typed.codes[start + j + 1] == words.codes[at]:
                        ways[i + 2, j + 2] += here * chance[SWAP]
            ends = chances[words.classes[first + size - 1], EDGE, EDGE, KEEP]
            found[t, k] = np.log(ways[size, length] * ends + 1e-300)
    return found
