"""From what was typed into a box to the words that the models are asked about."""

from collections.abc import Iterable

import streamlit as st

from lab.dashboard.widgets import plain, stop
from lab.embeddings.phrases import words_of
from lab.embeddings.vectors import Vectors
from lab.readers.text.tokens import tokenize

_BETWEEN_ENDS = ("to", "vs", "versus")


def one_word(text: str, models: Iterable[Vectors], where: str = "above") -> str:
    """The text itself if a model knows it or it has parts, or else its word, with a note. With none, the page stops."""
    text = text.strip()
    if words_of(text) or any(vectors.row(text) is not None for vectors in models):
        return text
    words = tokenize(text)
    if not words:
        stop(f"Type a word {where}. Words are made of letters and digits.")
    word = " ".join(words)
    if word != text.lower():
        st.caption(f"Words are made of letters and digits, so this shows “{plain(word)}”.")
    return word


def axis_ends(text: str) -> list[str]:
    """One word, or the two ends in `poor rich`, `poor to rich` and `from poor to rich`. An end may have hyphens."""
    words = ["-".join(tokenize(end)) for end in text.replace(",", " ").split() if tokenize(end)]
    if len(words) > 2 and words[0] == "from":
        words = words[1:]
    if len(words) > 2 and words[1] in _BETWEEN_ENDS:
        words = [words[0], *words[2:]]
    if not 1 <= len(words) <= 2:
        stop("Give each axis one word, or two ends such as “poor to rich”.")
    return words
