"""How soft match reads: it corrects a query, and gives every word a unit vector and a weight."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.embeddings.chance import random_vectors
from lab.embeddings.jobs import DEFAULT_MISSPELLINGS
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.retrofit.correctors import best_guesses, corrector_of
from lab.embeddings.retrofit.retrofitting import with_attention
from lab.embeddings.vectors import Vectors, from_run, to_contents, unit
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.tokens import MAX_WORD_LENGTH, tokenize
from lab.storage.runs import Contents, Run

MOST_WORDS = 100_000  # At most this many words are taken from the given vectors, besides the ads' own.
PRIOR_WORDS = 20_000  # The given vectors' word counts weigh as much as this many running words of ads.
_TOTAL = 1e9  # The counts are scaled to this sum.
_MOST_CORRECTED = 500  # A query is cut to this many characters before it is corrected.


@dataclass(frozen=True)
class WeightedWords:
    vectors: Vectors  # of unit length, with a corrector

    @classmethod
    def of(cls, given: Vectors, texts: Iterable[str]) -> "WeightedWords":
        """Every word of the ads' `texts` joins the vocabulary, so that a query is corrected toward them."""
        seen = Counter(word for text in texts for word in tokenize(text) if len(word) <= MAX_WORD_LENGTH)
        own = pd.Series(given.counts[:MOST_WORDS], [word.lower() for word in given.words[:MOST_WORDS]])
        own_shares = own.groupby(level=0, sort=False).sum() / own.sum()
        seen_shares = pd.Series(seen, dtype=float) / (seen.total() + PRIOR_WORDS)
        shares = own_shares.add(seen_shares, fill_value=0).sort_values(ascending=False, kind="stable")
        words = shares.index.tolist()

        # A retrofit would give an ad's unknown word the meaning of one that only looks like it.
        ngrams = given.speller.ngrams if isinstance(given.speller, Attention) else given.ngrams
        matrix = unit(Vectors(given.words, given.matrix, given.counts, ngrams).lookup(words))  # [words, dim]
        is_lacking = ~matrix.any(axis=1)
        matrix -= matrix[~is_lacking].mean(axis=0) if (~is_lacking).sum() > 1 else 0
        matrix[is_lacking] = random_vectors(shares.index[is_lacking], matrix.shape[1])
        matrix = unit(matrix).astype(np.float16)  # as it will be saved

        counts = np.ceil(_TOTAL * shares.to_numpy() / shares.sum())
        return cls(with_attention(Vectors(words, matrix, counts), read_misspellings(DEFAULT_MISSPELLINGS)))

    def corrected(self, queries: Sequence[str]) -> list[str]:
        return [found.corrected for found in best_guesses(self.vectors, [text[:_MOST_CORRECTED] for text in queries])]

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        """An unknown word has row -1, which is that of the rarest word."""
        rows = map(self.vectors.row, words)
        return np.array([-1 if row is None else row for row in rows], dtype=int)

    def weights(self, words: Sequence[str]) -> np.ndarray:
        """[words] Higher for rarer words."""
        surprisal = -np.log(
            self.vectors.counts[self._rows(words)] / _TOTAL
        )  # about 3 for `the`, and 15 for a rare word
        return (surprisal - 4).clip(0.5, 10).astype(np.float32)

    def read(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """[words, dim] unit vectors, and their weights.

        An unknown word matches itself, and its likeliest correction as far as the corrector believes in that.
        """
        rows = self._rows(words)
        table = self.vectors.matrix[rows]
        unknown = np.flatnonzero(rows < 0).tolist()
        if unknown:
            table[unknown] = random_vectors([words[i] for i in unknown], table.shape[1])

        spelled = [i for i in unknown if words[i].isalpha() and len(words[i]) <= MAX_WORD_LENGTH]
        if spelled:
            guesses = corrector_of(self.vectors).guess([words[i] for i in spelled])
            confidence = guesses.confidence[:, None]  # [spelled, 1]
            meant = self.vectors.matrix[guesses.rows[:, 0]]  # [spelled, dim]
            table[spelled] = unit(np.sqrt(confidence) * meant + np.sqrt(1 - confidence) * table[spelled])
        return table, self.weights(words)

    def contents(self) -> Contents:
        contents = to_contents(self.vectors)
        contents.arrays["vectors"] = contents.arrays["vectors"].astype(np.float16)
        return contents

    @classmethod
    def load(cls, run: Run) -> "WeightedWords":
        return cls(from_run(run))
