"""What the corrector makes of the word whose neighbors are shown."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from lab.dashboard.models import BY_ID, vectors_of
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.retrofit.correctors import correct_texts, corrector_of
from lab.readers.text.tokens import normalize
from lab.spelling.queries.guessing import guess_in_query
from lab.storage.runs import Run

MARK = "✓"


@dataclass(frozen=True)
class Reading:
    word: str  # that was meant
    row: int
    confidence: float


@st.cache_data(max_entries=200, show_spinner="Reading the spelling", hash_funcs=BY_ID)  # type: ignore[arg-type]
def _reading(run: Run, spelling: str) -> Reading | None:
    """Only if `lab correct` changes the spelling to one word."""
    vectors = vectors_of(run)
    (correction,) = correct_texts(vectors, [normalize(spelling)])
    row = vectors.row(correction.corrected) if correction.changes else None
    return None if row is None else Reading(vectors.words[row], row, correction.confidence)


def likely_correction(word: str, runs: dict[str, Run], allowed: dict[str, np.ndarray]) -> Reading | None:
    """One for the whole page, from the largest vocabulary: a small one may lack the word that was meant."""
    statuses = {vectors_of(run).status(word) for run in runs.values()}
    if "known" in statuses or "composed" not in statuses:
        return None
    name = max(runs, key=lambda name: len(vectors_of(runs[name]).words))
    reading = _reading(runs[name], word)
    return reading if reading and allowed[name][reading.row] else None


def abstains(word: str, run: Run) -> bool:
    """Whether a retrofit takes the word for one that is spelled right, and that its vocabulary lacks."""
    vectors = vectors_of(run)
    if not isinstance(vectors.speller, Attention) or vectors.status(word) != "composed":
        return False
    guesses = guess_in_query(corrector_of(vectors), [normalize(word)])
    return bool(guesses.typo[0] < 0.5)
