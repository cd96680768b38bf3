"""The error model for a whole batch at once, quick enough to draw new misspellings for every step.

A word gets 0 to 3 edits. The error model says where in the word each one falls, and what is typed.
A share of the edits is uniformly random instead, for the errors and alphabets that it never saw.
"""

from collections.abc import Sequence

import numpy as np

from lab.embeddings.ngrams import Bags
from lab.embeddings.retrofit.speller import END, START, Spellings
from lab.spelling.error_model import SWAPPED, ErrorModel

EDITS = (0.1, 0.55, 0.28, 0.07)  # the chance of 0, 1, 2 and 3
LETTERS_PER_EDIT = 3  # a short word gets fewer, or it could be any word
RANDOM_SHARE = 0.15
MOST_TYPED = 3  # characters in place of one
UNSEEN = 0  # the number of the context of a character that the error model never saw go wrong
UNSEEN_RATE = 0.01
SLIPS = ("drop", "replace", "insert", "double", "swap")


class TypoBatches:
    def __init__(self, errors: ErrorModel, words: Sequence[str]) -> None:
        self.clean = Spellings.of(words)
        is_letter = (self.clean.codes != START) & (self.clean.codes != END)  # [characters]
        self.letters = self.clean.codes[is_letter]

        # Every context's wrong outcomes, end to end. Context c owns the span c to c + 1 of `cumulative`.
        numbers: dict[str | None, int] = {None: UNSEEN}
        outcomes = [""]
        cumulative = [1.0]
        error_rates = [UNSEEN_RATE]
        for context in errors.attested:
            seen = errors.counts[context]
            wrong = {typed: n for typed, n in seen.items() if typed != context[-1] and len(typed) <= MOST_TYPED}
            if not wrong:
                continue
            numbers[context] = len(error_rates)
            running = np.cumsum(list(wrong.values()))
            outcomes.extend(wrong)
            cumulative.extend(numbers[context] + running / running[-1])
            error_rates.append(running[-1] / seen.total())
        self.cumulative = np.array(cumulative)  # [outcomes]
        self.swaps = np.array([typed == SWAPPED for typed in outcomes])  # [outcomes]
        self.typed = np.array([_padded(typed) for typed in outcomes], dtype=np.uint32)  # [outcomes, MOST_TYPED]

        contexts = []
        for word in words:
            contexts += [None, *errors.contexts(word), None]  # START and END have none
        self.contexts = np.array([numbers.get(context, UNSEEN) for context in contexts])  # [characters]
        chances = np.where(is_letter, np.array(error_rates)[self.contexts], 0)  # [characters]
        self.chances = np.concatenate([[0], np.cumsum(chances)])  # the total before each character

    def draw(self, words: np.ndarray, rng: np.random.Generator) -> Spellings:
        """A misspelling of each of these rows of the vocabulary."""
        batch = Bags(self.clean.codes, self.clean.edges).take(words)
        slots = np.zeros((len(batch.rows), MOST_TYPED), dtype=np.uint32)  # what is typed for each character; 0 is none
        slots[:, 0] = batch.rows

        lengths = batch.sizes - 2  # without START and END
        most_edits = np.maximum(1, lengths // LETTERS_PER_EDIT)
        edits = np.minimum(rng.choice(len(EDITS), len(words), p=EDITS), most_edits)  # [words]
        owners = np.repeat(np.arange(len(words)), edits)  # [edits] the word of each
        starts = self.clean.edges[words[owners]]  # [edits] where that word lies among the vocabulary's characters
        ends = self.clean.edges[words[owners] + 1]

        places, at_random = self._draw_places(starts, ends, rng)  # [edits] each
        modeled, modeled_swaps = self._draw_errors(places, rng)
        slips, slip_swaps = self._draw_slips(places, rng)
        typed = np.where(at_random[:, None], slips, modeled)  # [edits, MOST_TYPED]
        is_swap = np.where(at_random, slip_swaps, modeled_swaps)  # [edits]

        in_batch = places - starts + batch.edges[owners]  # [edits] rows of `slots`
        slots[in_batch[~is_swap]] = typed[~is_swap]
        has_next = places < ends - 2
        left = in_batch[is_swap & has_next]
        slots[left], slots[left + 1] = slots[left + 1], slots[left]

        typed_before = np.concatenate([[0], np.cumsum(np.count_nonzero(slots, axis=1))])
        return Spellings(slots[slots > 0], typed_before[batch.edges])

    def _draw_places(
        self, starts: np.ndarray, ends: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The letter that each edit falls on, and whether the edit is a uniformly random one."""
        points = rng.uniform(self.chances[starts], self.chances[ends])
        likely = np.searchsorted(self.chances, points, "right") - 1
        likely = np.clip(likely, starts + 1, ends - 2)
        at_random = (rng.random(len(starts)) < RANDOM_SHARE) | (self.contexts[likely] == UNSEEN)
        anywhere = rng.integers(starts + 1, ends - 1)
        return np.where(at_random, anywhere, likely), at_random

    def _draw_errors(self, places: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """[edits, MOST_TYPED] what the error model types at each place, and [edits] whether it swaps instead."""
        points = self.contexts[places] + rng.random(len(places))
        outcomes = np.searchsorted(self.cumulative, points, "right")
        return self.typed[outcomes], self.swaps[outcomes]

    def _draw_slips(self, places: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """As `_draw_errors`, with each of `SLIPS` equally likely."""
        own = self.clean.codes[places]
        other = rng.choice(self.letters, len(places))
        kinds = rng.integers(len(SLIPS), size=len(places))
        typed = np.zeros((len(places), MOST_TYPED), dtype=np.uint32)
        typed[:, 0] = np.choose(kinds, [0, other, other, own, own])  # in the order of SLIPS
        typed[:, 1] = np.choose(kinds, [0, 0, own, own, 0])
        return typed, kinds == SLIPS.index("swap")


def _padded(typed: str) -> list[int]:
    return [ord(character) for character in typed.ljust(MOST_TYPED, "\0")]
