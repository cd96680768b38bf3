"""How an index reads a query: corrected, and spelled as the catalog spells it. The catalog's own words never change."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import reduce

import numpy as np

from lab.embeddings.retrofit.correctors import best_guesses, corrector_of
from lab.embeddings.vectors import Vectors
from lab.readers.text.tokens import MAX_WORD_LENGTH, WORD, normalize, tokenize
from lab.retrieval.lexical.postings import Postings

SHORTEST_HALF = 3  # letters of either half of a joined word
LEAST_CHANCE = 0.1  # that a word of the catalog was meant, for an unknown word to be replaced by it


@dataclass(frozen=True)
class Query:
    typed: str
    words: list[str]  # corrected
    text: str  # as typed, with its sizes and codes, but with the corrected words in it
    replaced: list[str]  # the typed words that are no longer in `text`


def read_query(query: str, catalog: Postings, vectors: Vectors) -> Query:
    typed = tokenize(query)
    words = typed if all(word in catalog for word in typed) else _corrected(typed, catalog, vectors)

    text = normalize(query)
    spans = [match.span() for match in WORD.finditer(text)]
    replaced = []
    for change, start, end, new_start, new_end in reversed(SequenceMatcher(None, typed, words, False).get_opcodes()):
        if change == "replace" and "".join(typed[start:end]).isalpha():
            text = text[: spans[start][0]] + " ".join(words[new_start:new_end]) + text[spans[end - 1][1] :]
            replaced += typed[start:end]
    return Query(query, words, text, replaced)


def _corrected(typed: list[str], catalog: Postings, vectors: Vectors) -> list[str]:
    (correction,) = best_guesses(vectors, [" ".join(typed)])
    spoils_a_word = any(word in catalog for word, _, _ in correction.changes)
    meant = typed if spoils_a_word else tokenize(correction.corrected)
    return [part for word in meant for part in _as_in_catalog(word, catalog, vectors)]


def _as_in_catalog(word: str, catalog: Postings, vectors: Vectors) -> list[str]:
    """A word that no document has may be a plural, or a size such as `4x8`, or two words that one document has."""
    if word in catalog:
        return [word]
    for form in (word.removesuffix("s"), word.removesuffix("es"), f"{word}s"):
        if form in catalog and min(len(form), len(word)) >= SHORTEST_HALF:
            return [form]
    cuts = range(SHORTEST_HALF, min(len(word), MAX_WORD_LENGTH) - SHORTEST_HALF + 1)
    halves = [[word[:cut], word[cut:]] for cut in cuts]
    parts = max([re.findall(r"\d+|\D+", word), *halves], key=lambda parts: _documents_with(parts, catalog))
    return parts if _documents_with(parts, catalog) else [_likeliest(word, catalog, vectors)]


def _likeliest(word: str, catalog: Postings, vectors: Vectors) -> str:
    """An unknown word finds nothing as it is, so even an unsure correction to a catalog's word is worth a try."""
    if vectors.row(word) is not None or not word.isalpha() or not SHORTEST_HALF < len(word) <= MAX_WORD_LENGTH:
        return word
    guesses = corrector_of(vectors).guess([word])
    chances = guesses.typo[0] * guesses.chances[0]  # [candidates]
    likely = [vectors.words[row] for row in guesses.rows[0, chances >= LEAST_CHANCE]]
    return next((candidate for candidate in likely if candidate in catalog), word)


def _documents_with(words: list[str], catalog: Postings) -> int:
    """How many documents hold all of the words."""
    if not all(word in catalog for word in words):
        return 0
    return len(reduce(np.intersect1d, map(catalog.holding, words)))
