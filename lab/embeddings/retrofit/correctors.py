"""A corrector for any vectors: their words are its vocabulary, and their cosines tell it which words go together."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lab.embeddings.chance import center_and_spread
from lab.embeddings.jobs import DEFAULT_MISSPELLINGS
from lab.embeddings.phrases import JOINER
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.vectors import Vectors, unit
from lab.readers.files import table_checksum
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.offensive import offensive_words
from lab.spelling.channel import count_outcomes
from lab.spelling.corrector import Corrector
from lab.spelling.queries.deciding import decide
from lab.spelling.queries.guessing import Correction, QueryGuesser, Relatedness
from lab.spelling.queries.options import Proposer
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe

_OUTCOMES_VERSION = 1

_correctors: WeakKeyDictionary[Vectors, Corrector] = WeakKeyDictionary()
_guessers: WeakKeyDictionary[Vectors, QueryGuesser] = WeakKeyDictionary()


def outcomes_of(pairs: pd.DataFrame) -> pd.DataFrame:
    """The error model's counts for these real misspellings, worked out once."""
    recipe = Recipe("error-model", RESULT, "error-model", _OUTCOMES_VERSION, {}, {"pairs": table_checksum(pairs)})
    job = Job(recipe, lambda: Contents(tables={"outcomes": count_outcomes(pairs.itertuples(index=False))}))
    return job.run().table("outcomes")


def outcomes_for(vectors: Vectors | None) -> pd.DataFrame:
    """The error model's counts: a retrofit's own, or else the default ones."""
    if vectors is not None and isinstance(vectors.speller, Attention):
        return vectors.speller.outcomes
    return outcomes_of(read_misspellings(DEFAULT_MISSPELLINGS))


def corrector_of(vectors: Vectors) -> Corrector:
    """A retrofit has its own. Any other model gets one with the default error model."""
    speller = vectors.speller
    if isinstance(speller, Attention) and len(speller.words) == len(vectors.words):
        return speller.corrector
    if vectors not in _correctors:
        outcomes = outcomes_of(read_misspellings(DEFAULT_MISSPELLINGS))
        _correctors[vectors] = Corrector(vectors.words, vectors.counts, outcomes)
    return _correctors[vectors]


def guesser_of(vectors: Vectors) -> QueryGuesser:
    if vectors not in _guessers:
        known = {word.lower() for word in vectors.words}
        known |= {word for phrase in vectors.phrases for word in phrase.split(JOINER)}  # `blu` is no typo of `blue`
        _guessers[vectors] = QueryGuesser(corrector_of(vectors), known.__contains__, relatedness(vectors.matrix))
    return _guessers[vectors]


def best_guesses(vectors: Vectors, texts: Sequence[str]) -> list[Correction]:
    """For search and matching: the likeliest reading of each text, however doubtful. Its confidence is too high."""
    return guesser_of(vectors).guess(texts)


def correct_texts(vectors: Vectors, texts: Sequence[str]) -> list[Correction]:
    """For people: only the changes that are likelier to help than to harm, with a calibrated confidence."""
    distinct = list(dict.fromkeys(texts))
    proposed = Proposer(guesser_of(vectors)).choices(distinct)
    banned = offensive_words()
    decided = {text: decide(text, choices, banned) for text, choices in zip(distinct, proposed, strict=True)}
    return [decided[text] for text in texts]


def relatedness(matrix: np.ndarray) -> Relatedness:
    """Cosines in standard deviations above those of random words, since each model has a scale of its own."""
    center, spread = center_and_spread(matrix)

    def related(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return unit(unit(matrix[first]) - center) @ unit(unit(matrix[second]) - center).T / spread

    return related
