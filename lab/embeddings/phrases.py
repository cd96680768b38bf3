"""Phrases: entries of a vocabulary, such as `blu_ray`, that stand for several words of a text."""

from collections.abc import Iterable, Iterator

import regex

from lab.readers.text.tokens import MAX_WORD_LENGTH, tokenize

JOINER = "_"
MOST_WORDS = 4  # in one phrase, as in `lord_of_the_rings`
_SEPARATOR = regex.compile(r"[\s_\p{Dash_Punctuation}]")


def words_of(typed: str) -> list[str]:
    """`blu` and `ray` for `Blu-ray`, `blu ray` and `blu_ray`; and nothing for a single word."""
    if len(typed) > MAX_WORD_LENGTH or not _SEPARATOR.search(typed):
        return []
    words = tokenize(typed)
    return words if len(words) > 1 else []


class PhraseJoiner:
    """Rewrites `["blu", "ray", "player"]` as `["blu_ray", "player"]`, in training and in lookups alike.

    `entries` are a vocabulary, the most frequent first. Where two phrases overlap, the more frequent one wins,
    so that `volt lithium ion` keeps `lithium_ion` whole.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        self.ranks = {entry: rank for rank, entry in enumerate(entries) if JOINER in entry}
        self.by_word: dict[str, str] = {}  # the most frequent phrase that holds each word
        for phrase in self.ranks:
            for word in phrase.split(JOINER):
                self.by_word.setdefault(word, phrase)

    def __call__(self, words: list[str]) -> list[str]:
        ends: dict[int, int] = {}  # of the chosen phrases, by their starts
        taken: set[int] = set()
        for _, start, end in sorted(self._found_in(words)):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                ends[start] = end
        starts = [i for i in range(len(words)) if i in ends or i not in taken]
        return [JOINER.join(words[i : ends[i]]) if i in ends else words[i] for i in starts]

    def _found_in(self, words: list[str]) -> Iterator[tuple[int, int, int]]:
        """The rank, start and end of each phrase in these words."""
        for start, word in enumerate(words):
            if word in self.by_word:
                for end in range(start + 2, min(start + MOST_WORDS, len(words)) + 1):
                    rank = self.ranks.get(JOINER.join(words[start:end]))
                    if rank is not None:
                        yield rank, start, end
