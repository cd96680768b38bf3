"""The best guess at a whole query, for search and matching. This is our addition.

There an unknown word finds nothing, so even a doubtful guess is worth a try. What a person reads is decided with more
care, in `deciding.py`.

An unknown word has several *readings*: itself, the corrector's candidates, and two words that lack their space.
Two neighbors may also be one word with a stray space. A word of the vocabulary is otherwise taken to be right.

    P(a typo | m, in a query) = σ(Σ weight · evidence(m))

This starts from the corrector's own verdict, which learned from prose. Queries hold more brands, and more right
words that a small vocabulary lacks. `benchmarks/query_weights.py` fits the weights on real ones.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax

from lab.spelling.corrector import Corrector, Features, Guesses, weighted_sum
from lab.spelling.language import UNLISTED, frequencies, log_frequencies
from lab.spelling.letters import letters_of
from lab.spelling.queries.spans import Span, rewritten, word_spans

Relatedness = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""[a, b] for rows of the vocabulary: how alike two words' meanings are, in standard deviations above chance."""

WEIGHTS = {
    "constant": 1.61,
    "verdict": 0.41,
    "sureness": 1.09,
    "listed": -0.53,
    "listed: surplus": -0.25,
    "listed: plural": -2.93,
}
SHORTEST = 3  # A word of fewer letters is never corrected.
CONTEXT = 1.0  # a candidate's log-odds, for each standard deviation of relatedness to the query's other words
RELATED = 2.5  # Two words belong together if their cosine is this many standard deviations above chance.
LOST_SPACE = 0.02  # the chance that two words are typed as one
NEW_WORDS = 0.02  # the share of running words that no list has
JOINED_SHARE = 0.07  # two words are read as one that is at least this frequent beside the rarer of them
FUNCTION_WORD = 4e-4  # A word this frequent, such as `in` or `may`, is never joined to its neighbor.
LONGEST_ENDING = 3  # Two forms of one word differ in at most this many final letters.
ALTERNATIVES = 3
_LEAST_SHOWN = 0.01


@dataclass(frozen=True)
class Correction:
    text: str
    corrected: str
    confidence: float  # the probability that `corrected` is what was meant
    alternatives: list[tuple[str, float]]  # other readings of the text, with their probabilities
    changes: list[tuple[str, str, float]]  # what was typed, what was meant, and its probability


@dataclass(frozen=True)
class Doubt:
    span: Span
    readings: dict[str, float]  # with their probabilities
    taken: str  # the reading that is written

    @classmethod
    def likeliest(cls, span: Span, readings: dict[str, float]) -> Self:
        return cls(span, readings, max(readings, key=readings.__getitem__))


def guess_in_query(corrector: Corrector, unknown: list[str]) -> Guesses:
    """As the corrector's, but for words that stand in a query."""
    guesses = corrector.guess(unknown)
    typo = expit(weighted_sum(WEIGHTS, evidence(corrector, unknown, guesses)))
    return replace(guesses, typo=typo)


def evidence(corrector: Corrector, unknown: list[str], guesses: Guesses) -> Features:
    """[T] A spelling that the language uses more often than typos would explain is a word of its own."""
    places = np.searchsorted(corrector.rows, guesses.rows[:, :1])  # [T, 1] of the likeliest candidates
    nearest = corrector.words[places[:, 0]].tolist()
    likelihoods = corrector.log_likelihoods(unknown, places)[:, 0]
    explained = likelihoods + log_frequencies(nearest, corrector.language)
    frequency = log_frequencies(unknown, corrector.language)
    is_listed = frequency > np.log(UNLISTED)
    is_plural = np.array([typed in (f"{word}s", f"{word}es") for typed, word in zip(unknown, nearest, strict=True)])
    return {
        "constant": np.ones(len(unknown)),
        "verdict": logit(guesses.typo.clip(1e-9, 1 - 1e-9)),
        "sureness": np.log(guesses.chances[:, 0]),
        "listed": is_listed,
        "listed: surplus": is_listed * (frequency - explained),
        "listed: plural": is_listed & is_plural,
    }


class QueryGuesser:
    def __init__(self, corrector: Corrector, is_known: Callable[[str], bool], related: Relatedness) -> None:
        self.corrector = corrector
        self.is_known = is_known
        self.related = related
        self._rows = dict(zip(corrector.words, corrector.rows.tolist(), strict=True))
        self._words = dict(zip(corrector.rows.tolist(), corrector.words, strict=True))
        self.log_shares = dict(zip(corrector.words, corrector.log_shares.tolist(), strict=True))

    def guess(self, texts: Sequence[str]) -> list[Correction]:
        spans = {text: word_spans(text) for text in texts}
        words = {span.word for found in spans.values() for span in found}
        unknown = sorted(word for word in words if len(word) >= SHORTEST and not self.is_known(word))
        alone = dict(zip(unknown, self._readings_alone(unknown), strict=True))
        corrected = {text: correction_of(text, self._doubts(text, found, alone)) for text, found in spans.items()}
        return [corrected[text] for text in texts]

    def _doubts(self, text: str, spans: list[Span], alone: dict[str, dict[str, float]]) -> list[Doubt]:
        doubts = []
        waiting = list(spans)
        while waiting:
            span = waiting.pop(0)
            joined = self._joined(text, span, waiting[0]) if waiting else None
            if joined and joined.taken != joined.span.word:
                doubts.append(joined)
                waiting.pop(0)
            elif span.word in alone:
                others = [other.word for other in spans if other.word != span.word]
                doubts.append(Doubt.likeliest(span, self.in_context(alone[span.word], others, alone)))
            elif joined:  # the two stay apart, and the one word is an alternative
                doubts.append(joined)
        return doubts

    def _readings_alone(self, unknown: list[str]) -> list[dict[str, float]]:
        """Each word's readings, before its query's other words are heard."""
        if not unknown:
            return []
        guesses = guess_in_query(self.corrector, unknown)
        splits = self._splits(unknown, guesses)
        found = []
        for word, rows, chances, typo, split in zip(
            unknown, guesses.rows, guesses.chances, guesses.typo, splits, strict=True
        ):
            unsplit = 1 - sum(split.values())
            readings = {self._words[row]: unsplit * typo * chance for row, chance in zip(rows, chances, strict=True)}
            found.append(readings | {word: unsplit * (1 - typo)} | split)
        return found

    def _splits(self, unknown: list[str], guesses: Guesses) -> list[dict[str, float]]:
        """For each word, the ways to read it as two, each weighed against a typo and against a word of its own."""
        nearest = np.searchsorted(self.corrector.rows, guesses.rows[:, :1])  # [T, 1]
        as_typo = (self.corrector.log_likelihoods(unknown, nearest) + self.corrector.log_shares[nearest])[:, 0]
        as_new_word = math.log(NEW_WORDS) + self.corrector.letter_model.log_probabilities(letters_of(unknown))
        listed = frequencies(self.corrector.language)
        found = []
        for word, typo, new_word in zip(unknown, as_typo, as_new_word, strict=True):
            halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)]
            scores = {}
            as_itself = max(new_word, math.log(listed.get(word, 1e-300)))
            for left, right in halves:
                if left in self._rows and right in self._rows:
                    is_long = min(len(left), len(right)) >= SHORTEST
                    relatedness = self.relatedness(left, right) if is_long else 0
                    together = self.log_shares[left] + self.log_shares[right] + 2 * max(relatedness - 1, 0)
                    scores[f"{left} {right}"] = together + math.log(LOST_SPACE)
                    if relatedness >= RELATED:  # `lawnmower` is right, yet this vocabulary says `lawn mower`
                        as_itself = new_word
            chances = softmax([*scores.values(), typo, as_itself])
            found.append(dict(zip(scores, chances, strict=False)))
        return found

    def _joined(self, text: str, left: Span, right: Span) -> Doubt | None:
        word = left.word + right.word
        if word not in self._rows or not text[left.end : right.start].isspace():
            return None
        listed = frequencies(self.corrector.language)
        parts = [left.word, right.word]
        is_prefix = len(left.word) == 1 and left.word != "a"  # as in `i phone` and `e mail`
        if any(listed.get(part, 0) >= FUNCTION_WORD for part in parts[is_prefix:]):
            return None
        rarer = min(parts[is_prefix:], key=lambda part: self.log_shares.get(part, -math.inf))
        if rarer in self._rows:
            log_odds = 3 * (self.log_shares[word] - self.log_shares[rarer] - math.log(JOINED_SHARE))
        else:
            log_odds = math.inf
        chance = min(float(expit(log_odds)), 0.95)
        apart = " ".join(parts)
        return Doubt.likeliest(Span(left.start, right.end, apart), {word: chance, apart: 1 - chance})

    def in_context(
        self, readings: dict[str, float], others: list[str], alone: dict[str, dict[str, float]]
    ) -> dict[str, float]:
        """The candidates keep their total probability, and share it anew by how well each fits the other words."""
        context = self.context_of(others, alone)
        if not context:
            return readings
        candidates = [word for word in readings if word in self._rows]
        chances = np.array([readings[word] for word in candidates])
        log_chances = np.log(chances + 1e-300)  # [candidates]
        gains = CONTEXT * self.related(self.rows_of(candidates), self.rows_of(context))  # [candidates, context]

        # A word is no context for itself: `fight` is most like `fight`, which says nothing about `fight ngiht`.
        # Such a candidate gains what its rivals gain on average, so its probability stays as it was.
        is_itself = np.array([[are_one_word(word, other) for other in context] for word in candidates])
        for column in np.flatnonzero(is_itself.any(axis=0)):
            rivals = ~is_itself[:, column]  # [candidates]
            before = log_chances[rivals]
            after = before + gains[rivals, column]
            gains[~rivals, column] = logsumexp(after) - logsumexp(before) if rivals.any() else 0

        shared_anew = chances.sum() * softmax(log_chances + gains.max(axis=1))
        return readings | dict(zip(candidates, shared_anew, strict=True))

    def context_of(self, others: list[str], alone: dict[str, dict[str, float]]) -> list[str]:
        """The words of the vocabulary that the others likeliest stand for, without the function words."""
        listed = frequencies(self.corrector.language)
        meant = [max(alone[word], key=alone[word].__getitem__) if word in alone else word for word in others]
        return [word for word in dict.fromkeys(meant) if word in self._rows and listed.get(word, 0) < FUNCTION_WORD]

    def relatedness(self, first: str, second: str) -> float:
        """A word's likeness to itself is no reason to split `bonbon`."""
        if are_one_word(first, second):
            return 0
        return float(self.related(self.rows_of([first]), self.rows_of([second]))[0, 0])

    def rows_of(self, words: list[str]) -> np.ndarray:
        return np.array([self._rows[word] for word in words])


def are_one_word(first: str, second: str) -> bool:
    """Whether they differ at most in an ending, as `light` and `lighting` do, or `battery` and `batteries`."""
    shorter, longer = (first, second) if len(first) <= len(second) else (second, first)
    stem = shorter[:-1] if len(shorter) > SHORTEST else shorter
    return longer.startswith(stem) and len(longer) - len(shorter) <= LONGEST_ENDING


def correction_of(text: str, doubts: list[Doubt]) -> Correction:
    """Each doubt's taken reading. An alternative takes another reading in one place."""
    changed = [doubt for doubt in doubts if doubt.taken != doubt.span.word]
    changes = [doubt.span._replace(word=doubt.taken) for doubt in changed]
    confidence = math.prod(doubt.readings[doubt.taken] for doubt in doubts)

    alternatives = {}
    for doubt in doubts:
        others = math.prod(other.readings[other.taken] for other in doubts if other is not doubt)
        kept = [span for span in changes if span.end <= doubt.span.start or span.start >= doubt.span.end]
        for reading, chance in doubt.readings.items():
            share = others * chance
            if reading != doubt.taken and share >= _LEAST_SHOWN:
                instead = [] if reading == doubt.span.word else [doubt.span._replace(word=reading)]
                alternatives[rewritten(text, kept + instead)] = float(share)
    likeliest = sorted(alternatives.items(), key=lambda alternative: -alternative[1])[:ALTERNATIVES]
    listed = [(doubt.span.word, doubt.taken, float(doubt.readings[doubt.taken])) for doubt in changed]
    return Correction(text, rewritten(text, changes), float(confidence), likeliest, listed)
