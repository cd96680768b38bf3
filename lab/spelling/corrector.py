"""Which word of a vocabulary was meant by an unknown spelling m, if any. This is our addition.

    P(w | m, a typo) = softmax over the candidates w of  Σ weight · feature(m, w)
    P(a typo | m)    = σ(Σ weight · feature(m))

The first leans on the error model's P(m | w) and on how frequent w is. The second lets the corrector abstain, since
an unknown spelling may be a rare word that is spelled right. `tools/fit_corrector.py` fits both sets of weights.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import jellyfish
import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.special import expit, logsumexp, softmax

from lab.readers.text.tokens import is_word, normalize
from lab.spelling.candidates import most_alike, signatures
from lab.spelling.channel import log_likelihoods, outcome_probabilities
from lab.spelling.language import UNLISTED, language_of, log_frequencies
from lab.spelling.letters import letters_of, plain_letter
from lab.spelling.wordlike import LetterModel

MOST_WORDS = 200_000  # A spelling is corrected only to one of a vocabulary's first words.
SHORTLIST = 300  # The likelihood is computed only for this many words, those that most resemble the spelling.
CANDIDATES = 20  # The likeliest of the shortlist are ranked by all the features.
_BATCH = 2_000

WEIGHTS = {
    "which": {
        "likelihood": 0.54,
        "frequency": 0.59,
        "edits": -0.74,
        "edits in sound": -0.54,
        "edits in outline": 0.35,
        "same first letter": 1.12,
        "same last letter": -0.02,
        "same letters": 0.54,
        "length": 1.61,
    },
    "whether": {
        "constant": -1.48,
        "evidence": 0.73,
        "edits": 0.81,
        "wordlike": -0.07,
        "length": 3.55,
        "another ending": 0.24,
        "listed": 1.13,
        "listed: length": -2.73,
        "listed: edits in sound": 0.05,
        "listed: times rarer": 0.22,
    },
}
Weights = Mapping[str, Mapping[str, float]]
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Guesses:
    """For T spellings, K candidates each, the likeliest first."""

    rows: np.ndarray  # [T, K] in the vocabulary
    chances: np.ndarray  # [T, K] P(w | m, a typo)
    typo: np.ndarray  # [T] P(a typo | m)

    @property
    def confidence(self) -> np.ndarray:
        """[T] that the first candidate was meant."""
        return self.typo * self.chances[:, 0]


class Corrector:
    def __init__(
        self,
        words: Sequence[str],
        counts: np.ndarray,
        outcomes: pd.DataFrame,
        language: str | None = None,
        weights: Weights = WEIGHTS,
    ) -> None:
        """`outcomes` are the error model's, from `channel.count_outcomes`."""
        self.outcomes = outcomes
        self.language = language or language_of(words)
        self.weights = weights

        # Of `Us` and `us`, the first is the candidate. A number or a code is never a correction.
        first_rows: dict[str, int] = {}
        for row, word in enumerate(words[:MOST_WORDS]):
            if is_word(word) and not any(map(str.isdigit, word)):
                first_rows.setdefault(normalize(word), row)
        first_rows = first_rows or {normalize(words[0]): 0}
        self.words = np.array(list(first_rows), dtype=object)
        self.rows = np.array(list(first_rows.values()))
        self.log_shares = np.log(counts[self.rows] / counts.sum())

        self._chances = outcome_probabilities(outcomes)
        self._letters = letters_of(list(first_rows))
        self._signatures = signatures(self._letters)
        self._rarity = np.round(0.7 * (self.log_shares.max() - self.log_shares)).astype(np.int64)

    def guess(self, typed: Sequence[str]) -> Guesses:
        """`typed` holds at least one word, in lower case."""
        parts = [self._guess(typed[start : start + _BATCH]) for start in range(0, len(typed), _BATCH)]
        return Guesses(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def _guess(self, typed: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        candidates, features = self.candidates(typed)  # [T, K]
        scores = weighted_sum(self.weights["which"], features)  # [T, K]
        typo = expit(weighted_sum(self.weights["whether"], self.doubts(typed, candidates, features, scores)))  # [T]
        order = np.argsort(-scores, axis=1, kind="stable")
        rows = np.take_along_axis(self.rows[candidates], order, axis=1)
        chances = np.take_along_axis(softmax(scores, axis=1), order, axis=1)
        return rows, chances, typo

    def log_likelihoods(self, typed: Sequence[str], candidates: np.ndarray) -> np.ndarray:
        """[T, K] log P(m | w), for places in `self.words`."""
        return log_likelihoods(self._chances, letters_of(typed), self._letters, np.ascontiguousarray(candidates))

    def candidates(self, typed: Sequence[str]) -> tuple[np.ndarray, Features]:
        """[T, K] places in `self.words`, and what speaks for each."""
        own_signatures = signatures(letters_of(typed))
        alike = most_alike(own_signatures, self._signatures, self._rarity, min(SHORTLIST, len(self.words)))
        likelihoods = self.log_likelihoods(typed, alike)
        best = np.argsort(-(likelihoods + self._log_frequencies[alike]), axis=1, kind="stable")[:, :CANDIDATES]
        candidates = np.take_along_axis(alike, best, axis=1)

        def distances(own: Sequence[str], theirs: np.ndarray) -> np.ndarray:
            repeated = np.repeat(np.array(own, dtype=object), candidates.shape[1])
            found = cpdist(repeated.tolist(), theirs[candidates].ravel().tolist(), scorer=OSA.distance)
            return found.reshape(candidates.shape).astype(float)

        own = letters_of(typed)
        first_letters = self._letters.classes[self._letters.edges[candidates] + 1]
        last_letters = self._letters.classes[self._letters.edges[candidates + 1] - 1]
        return candidates, {
            "likelihood": np.take_along_axis(likelihoods, best, axis=1),
            "frequency": self._log_frequencies[candidates],
            "edits": distances(typed, self.words),
            "edits in sound": distances([jellyfish.metaphone(word) for word in typed], self._sounds),
            "edits in outline": distances(_outlines(typed), self._outlines),
            "same first letter": first_letters == own.classes[own.edges[:-1, None] + 1],
            "same last letter": last_letters == own.classes[own.edges[1:, None] - 1],
            "same letters": self._signatures[0, candidates] == own_signatures[0, :, None],
            "length": np.log(np.diff(self._letters.edges)[candidates]),
        }

    def doubts(self, typed: Sequence[str], candidates: np.ndarray, features: Features, scores: np.ndarray) -> Features:
        """[T] What speaks for a typo, or for a word of its own."""
        best = (np.arange(len(typed)), scores.argmax(axis=1))
        nearest = self.words[candidates[best]]
        evidence = logsumexp(scores, axis=1)
        length = np.log([len(word) for word in typed])

        # The language's list has common typos too, but each is far rarer than its word, and lies very near it.
        frequency = log_frequencies(typed, self.language)
        is_listed = frequency > np.log(UNLISTED)
        return {
            "constant": np.ones(len(typed)),
            "evidence": evidence,
            "edits": features["edits"][best],
            "wordlike": self.letter_model.log_probabilities(letters_of(typed)),
            "length": length,
            "another ending": np.array([_differ_in_ending(*pair) for pair in zip(typed, nearest, strict=True)]),
            "listed": is_listed,
            "listed: length": is_listed * length,
            "listed: edits in sound": is_listed * features["edits in sound"][best],
            "listed: times rarer": is_listed * (features["frequency"][best] - frequency),
        }

    @cached_property
    def _sounds(self) -> np.ndarray:
        return np.array([jellyfish.metaphone(word) for word in self.words], dtype=object)

    @cached_property
    def _outlines(self) -> np.ndarray:
        return np.array(_outlines(self.words.tolist()), dtype=object)

    @cached_property
    def _log_frequencies(self) -> np.ndarray:
        """Midway between the vocabulary's own and the language's, which may lack a shop's brands."""
        everyday = log_frequencies(self.words.tolist(), self.language)
        return (self.log_shares + np.maximum(everyday, self.log_shares - 3)) / 2

    @cached_property
    def letter_model(self) -> LetterModel:
        return LetterModel(self._letters)


def weighted_sum(weights: Mapping[str, float], features: Features) -> np.ndarray:
    return np.sum([weight * features[name] for name, weight in weights.items()], axis=0)


def _outlines(words: Sequence[str]) -> list[str]:
    """`rastarant` for `restaurant`: no accents, every vowel alike, and nothing doubled."""
    text = "\n".join(words)
    plain = text.translate({ord(character): plain_letter(character) for character in set(text)})
    return re.sub(r"(.)\1+", r"\1", re.sub("[eiouy]", "a", plain)).split("\n")


def _differ_in_ending(typed: str, word: str) -> bool:
    """As a plural does from its singular."""
    return typed.startswith(word) or word.startswith(typed)
