"""What a shop runs without this lab: BM25, from the plainest to one with an analyzer, popularity and past clicks."""

from functools import cached_property

import numpy as np

from lab.readers.text.tokens import tokenize
from lab.retrieval.index import Index
from lab.retrieval.lexical import analysis
from lab.retrieval.rankers.hits import Hits, best
from lab.spelling.edit_distance import closest_word

POPULARITY_WEIGHT = (
    0.5  # beside BM25's share, which is about 1 for a full match. Chosen on Best Buy's validation period.
)


class Baselines:
    def __init__(self, index: Index) -> None:
        self.index = index

    def bm25(self, query: str, k: int) -> Hits:
        words = tokenize(query)
        return best(words, self.index.words.bm25(words), k)

    def after_edit_distance(self, query: str, k: int) -> Hits:
        words = [word if word in self.index.words else self._closest(word) for word in tokenize(query)]
        return best(words, self.index.words.bm25(words), k)

    def after_corrector(self, query: str, k: int) -> Hits:
        words = self.index.read(query).words
        return best(words, self.index.words.bm25(words), k)

    def analyzed(self, query: str, k: int) -> Hits:
        return best(*self.analyzed_scores(query), k).led_by(self.index.row_with_id(query), k)

    def with_popularity(self, query: str, k: int) -> Hits:
        return best(*self._popular_scores(query), k).led_by(self.index.row_with_id(query), k)

    def lookup(self, query: str, k: int) -> Hits:
        """What was clicked after this very query, the most clicked first; and then the hits of `with_popularity`."""
        assert self.index.clicks is not None
        words, scores = self._popular_scores(query)
        clicks = self.index.clicks.after(query)
        return best(words, scores + (scores.max() + 1) * np.ceil(clicks), k)

    def analyzed_scores(self, query: str) -> tuple[list[str], np.ndarray]:
        """The query's words after the spell checker, and [documents] BM25 on their stems, about 1 for a full match."""
        stems, analyzer = self.index.stems, self.index.analyzer
        assert stems is not None
        typed = analysis.words(query)
        words = [word if analyzer.stem(word) in stems else self._closest(word) for word in typed]
        codes = analyzer.terms(query)[len(typed) :]
        return words, stems.share([*map(analyzer.stem, words), *filter(stems.__contains__, codes)])

    def _popular_scores(self, query: str) -> tuple[list[str], np.ndarray]:
        assert self.index.clicks is not None
        words, scores = self.analyzed_scores(query)
        return words, scores + POPULARITY_WEIGHT * self.index.clicks.popularity * (scores > 0)

    def _closest(self, word: str) -> str:
        """The catalog's word with the fewest edits. The limits are those of Elasticsearch's `fuzziness`."""
        if not word.isalpha() or len(word) < 3:
            return word
        return closest_word(word, self._by_frequency, most_edits=1 if len(word) < 6 else 2)

    @cached_property
    def _by_frequency(self) -> list[str]:
        words = self.index.words
        return sorted(words.terms, key=lambda word: -len(words.holding(word)))
