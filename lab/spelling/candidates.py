"""A quick first look through the vocabulary, for the words that a spelling resembles at all.

A word's *signature* is two sets of 64 bits. One says which letters it has, once or again, and the other which pairs
of neighboring letters. An edit changes only a few bits, and counting the bits that differ takes a nanosecond.
"""

import numpy as np

from lab.runtime.compiling import compiled
from lab.spelling.letters import OTHER, Letters

_FARTHEST = 255
_FIRST = 10_000  # words


@compiled
def signatures(words: Letters) -> np.ndarray:
    """[2, words]"""
    found = np.zeros((2, len(words.edges) - 1), dtype=np.int64)
    for word in range(len(words.edges) - 1):
        before = 0
        for at in range(words.edges[word] + 1, words.edges[word + 1] + 1):
            letter = words.classes[at] if words.classes[at] != OTHER else 1 + words.codes[at] % 31
            is_repeated = found[0, word] >> letter & 1
            found[0, word] |= 1 << (letter + 32 * is_repeated)
            pair = min(before, letter) * 32 + max(before, letter)  # in either order, so that a swap changes little
            if before == 0:
                pair += 1024  # a first letter is not a last one
            found[1, word] |= 1 << (pair * 2654435761 >> 16 & 63)
            before = letter
    return found


@compiled
def _bits(x: int) -> int:
    """How many bits are set. The compiler knows this formula, and uses the processor's own instruction."""
    u = np.uint64(x)
    u -= (u >> np.uint64(1)) & np.uint64(0x5555555555555555)
    u = (u & np.uint64(0x3333333333333333)) + ((u >> np.uint64(2)) & np.uint64(0x3333333333333333))
    u = (u + (u >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((u * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@compiled
def most_alike(typed: np.ndarray, words: np.ndarray, rarity: np.ndarray, count: int) -> np.ndarray:
    """[typed, count] The words whose signatures differ least, where a word's `rarity` counts against it too."""
    found = np.empty((typed.shape[1], count), dtype=np.int64)
    distances = np.empty(words.shape[1], dtype=np.uint8)
    near_words = np.empty(words.shape[1], dtype=np.int64)
    for t in range(typed.shape[1]):
        letters = typed[0, t]
        pairs = typed[1, t]
        for word in range(len(distances)):
            distance = 2 * _bits(letters ^ words[0, word]) + 2 * _bits(pairs ^ words[1, word]) + rarity[word]
            distances[word] = min(distance, _FARTHEST)

        bound, _ = _limit(distances[: max(count, _FIRST)], count)  # the first words alone rule out most others
        near = 0
        for word in range(len(distances)):
            if distances[word] <= bound:
                near_words[near] = word
                near += 1
        limit, room_at_limit = _limit(distances[near_words[:near]], count)

        taken = 0
        for word in near_words[:near]:
            if distances[word] <= limit:
                room_at_limit -= distances[word] == limit
                if distances[word] < limit or room_at_limit >= 0:
                    found[t, taken] = word
                    taken += 1
    return found


@compiled
def _limit(distances: np.ndarray, count: int) -> tuple[int, int]:
    """The largest of the `count` smallest distances, and how many of those are that large."""
    words_at = np.zeros(_FARTHEST + 1, dtype=np.int64)
    for distance in distances:
        words_at[distance] += 1
    limit = 0
    while words_at[limit] < count:
        count -= words_at[limit]
        limit += 1
    return limit, count
