"""The words of the two-tower model, their own rows, and each document as a list of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lab.embeddings.ngrams import Bags
from lab.retrieval.two_tower.vectors import words_in

MOST_WORDS = 200_000  # of a catalog. A rarer word is found by BM25 alone.
LONGEST_DOCUMENT = 96  # distinct words
FEWEST_USES = 3  # of a query's word, or clicks on a document, for a row of its own
NO_WORD = ""  # the entry of a document's own row, which is added to it like a word and has no n-grams


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    counts: np.ndarray  # [words] in how many documents or queries each occurs
    own_rows: np.ndarray  # [words] The words of one stem share a row.
    rarity: np.ndarray  # [the catalog's own rows] each stem's inverse document frequency, about 1 for a usual word
    documents: Bags  # of words
    with_own_row: frozenset[int] = frozenset()  # documents

    @classmethod
    def of(cls, texts: Iterable[str], stem: Callable[[str], str]) -> "Vocabulary":
        numbers: dict[str, int] = {}
        sizes = []
        numbered: list[int] = []
        for text in texts:
            distinct = list(dict.fromkeys(words_in(text)))[:LONGEST_DOCUMENT]
            numbered += [numbers.setdefault(word, len(numbers)) for word in distinct]
            sizes.append(len(distinct))
        tokens = np.array(numbered, dtype=np.int64)
        counts = np.bincount(tokens, minlength=len(numbers))

        kept = np.argsort(-counts, kind="stable")[:MOST_WORDS]
        renumbered = np.full(len(counts), -1)
        renumbered[kept] = np.arange(len(kept))
        is_kept = renumbered[tokens] >= 0  # [tokens]
        edges = np.concatenate([[0], np.cumsum(is_kept)])[np.cumsum([0, *sizes])]
        documents = Bags(renumbered[tokens[is_kept]], edges)

        all_words = list(numbers)
        words = [all_words[number] for number in kept]
        own_rows, _ = pd.factorize(np.array([stem(word) for word in words], dtype=object))
        idf = np.log1p(len(sizes) / np.bincount(own_rows, counts[kept]))
        return cls(words, counts[kept], own_rows, idf / np.log1p(len(sizes)) / 0.65, documents)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def words_of(self, document: int) -> list[str]:
        start, end = self.documents.edges[document : document + 2]
        return [word for number in self.documents.rows[start:end].tolist() if (word := self.words[number])]

    def numbered(self, queries: list[list[str]]) -> tuple[Bags, list[str]]:
        """The queries as numbers of words. Out-of-vocabulary words are listed too, and numbered after the others."""
        unknown: dict[str, int] = {}
        numbers = [
            self._numbers[word] if word in self._numbers else len(self.words) + unknown.setdefault(word, len(unknown))
            for query in queries
            for word in query
        ]
        return Bags(np.array(numbers, dtype=np.int64), np.cumsum([0, *map(len, queries)])), list(unknown)

    def extended(self, query_words: Mapping[str, float], clicks: np.ndarray) -> "Vocabulary":
        """With a new entry and row for each frequent one of the `query_words`, and for each often clicked document."""
        by_frequency = Counter(query_words).most_common(MOST_WORDS)
        new = {word: count for word, count in by_frequency if count >= FEWEST_USES and word not in self._numbers}
        clicked = [row for row in np.flatnonzero(clicks >= FEWEST_USES).tolist() if row not in self.with_own_row]
        added = len(new) + len(clicked)

        entries = len(self.words) + len(new) + np.arange(len(clicked))
        rows = np.insert(self.documents.rows, self.documents.edges[1:][clicked], entries)
        edges = self.documents.edges + np.searchsorted(clicked, np.arange(len(self.documents.edges)))
        return replace(
            self,
            words=[*self.words, *new, *[NO_WORD] * len(clicked)],
            counts=np.concatenate([self.counts, np.ceil(list(new.values())), np.ones(len(clicked))]).astype(np.int64),
            own_rows=np.concatenate([self.own_rows, self.own_rows.max() + 1 + np.arange(added)]),
            documents=Bags(rows, edges),
            with_own_row=self.with_own_row.union(clicked),
        )
