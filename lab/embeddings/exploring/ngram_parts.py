"""How much each of a word's n-grams gives to its vector."""

import pandas as pd

from lab.embeddings.ngrams import ngram_rows
from lab.embeddings.settings import Subwords
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.readers.text.tokens import normalize


def ngram_parts(vectors: Vectors, word: str) -> pd.DataFrame:
    """Each `part` of the word's vector, and its `share` of that vector's length along itself. The shares sum to 1."""
    if not vectors.ngrams:
        raise LabError("This model has no n-grams. `subword`, `moe` and `fasttext` have them.")
    if words := vectors.parts(word):
        raise LabError(f"“{word}” is composed from the words {', '.join(words)}. Ask for the n-grams of one of them.")
    subwords, table = vectors.ngrams
    whole = vectors.vector(word)  # [dim]
    own_row = vectors.row(word)
    spelling = normalize(word) if own_row is None else vectors.words[own_row]

    parts = _ngrams(spelling, subwords)
    rows = table[ngram_rows([spelling], subwords).rows]  # [n-grams, dim]
    averaged = len(rows) if own_row is None else len(rows) + 1
    shares = (rows @ whole / (averaged * (whole @ whole))).tolist()
    if own_row is not None:
        parts.insert(0, "(the whole word)")
        shares.insert(0, 1 - sum(shares))
    return pd.DataFrame({"part": parts, "share": shares})


def _ngrams(word: str, subwords: Subwords) -> list[str]:
    """In the order of `ngram_rows`."""
    marked = f"<{word}>"
    found = []
    for n in range(subwords.min_n, subwords.max_n + 1):
        text = word if n == 1 else marked  # a mark alone is no n-gram
        found += [text[i : i + n] for i in range(len(text) - n + 1)]
    return found
