"""A catalog's index: its words, the trigrams of its titles, its documents' meanings, and how it reads a query."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from lab.embeddings.retrofit.correctors import correct_texts, corrector_of
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.matching.weighted_words import WeightedWords
from lab.readers.text.tokens import MAX_WORD_LENGTH, tokenize
from lab.retrieval.document_vectors import DocumentVectors
from lab.retrieval.postings import Postings, trigrams
from lab.runtime.progress import bar
from lab.storage.runs import Contents, Run

MOST_WORDS = 100_000  # of a catalog that get vectors; a rarer one is matched by its spelling alone
TITLE_WORDS = 32  # whose trigrams are indexed
SHORTEST_HALF = 3  # letters of either half of a joined word
WORTH_A_TRY = 0.1  # the chance that a word of the catalog was meant

Pretrained = Callable[[list[str]], Vectors]
"""Gives vectors that know the words of these texts as well as it can."""


@dataclass(frozen=True)
class Index:
    documents: pd.DataFrame  # id, title, description
    words: Postings
    trigrams: Postings
    lexicon: WeightedWords
    meanings: DocumentVectors

    @classmethod
    def of(cls, documents: pd.DataFrame, pretrained: Pretrained) -> "Index":
        frequent = Counter(chain.from_iterable(words_of(documents))).most_common(MOST_WORDS)
        kept = {word for word, _ in frequent if len(word) <= MAX_WORD_LENGTH}
        if not kept:
            raise LabError("The catalog has no words to search. Is the right column its title?")
        texts = [" ".join(filter(kept.__contains__, words)) for words in words_of(documents)]
        vectors = pretrained(texts)

        with bar("index") as progress:
            progress(0, "words")
            words = Postings.of(words_of(documents))
            progress(0.2, "trigrams")
            pieces = Postings.of(trigrams(tokenize(title)[:TITLE_WORDS]) for title in documents["title"])
            progress(0.7, "meanings")
            lexicon = WeightedWords.of(vectors, texts)
            vocabulary, counts = word_counts(words, lexicon)
            meanings = DocumentVectors.of(counts, *lexicon.read(vocabulary))
            progress(1, f"{len(documents):,} documents")
        return cls(documents, words, pieces, lexicon, meanings)

    @cached_property
    def texts(self) -> dict[str, np.ndarray]:
        """The titles, and the descriptions if there are any."""
        fields = ["title", "description"] if (self.documents["description"] != "").any() else ["title"]
        return {field: self.documents[field].to_numpy(dtype=object) for field in fields}

    def read(self, query: str) -> list[str]:
        """The query's words, corrected, and spelled as the catalog spells them. Its own words are never changed."""
        typed = tokenize(query)
        if all(word in self.words for word in typed):
            return typed
        (correction,) = correct_texts(self.lexicon.vectors, [" ".join(typed)])
        spoils_a_word = any(word in self.words for word, _, _ in correction.changes)
        meant = typed if spoils_a_word else tokenize(correction.corrected)
        return [part for word in meant for part in self._as_in_catalog(word)]

    def cosines(self, words: list[str]) -> np.ndarray:
        """[documents] How near each one's meaning is to that of the words. An unknown word means nothing."""
        known = [word for word in words if self.lexicon.vectors.row(word) is not None]
        return self.meanings.cosines(*self.lexicon.read(known))

    def _as_in_catalog(self, word: str) -> list[str]:
        """A word that no document has may be a plural, or a size such as `4x8`, or two words that one document has."""
        if word in self.words:
            return [word]
        for form in (word.removesuffix("s"), word.removesuffix("es"), f"{word}s"):
            if form in self.words and min(len(form), len(word)) >= SHORTEST_HALF:
                return [form]
        cuts = range(SHORTEST_HALF, min(len(word), MAX_WORD_LENGTH) - SHORTEST_HALF + 1)
        halves = [[word[:cut], word[cut:]] for cut in cuts]
        parts = max([re.findall(r"\d+|\D+", word), *halves], key=self._holders)
        return parts if self._holders(parts) else [self._likeliest(word)]

    def _likeliest(self, word: str) -> str:
        """An unknown word finds nothing as it is, so even an unsure correction to a catalog's word is worth a try."""
        vectors = self.lexicon.vectors
        if vectors.row(word) is not None or not word.isalpha() or not SHORTEST_HALF < len(word) <= MAX_WORD_LENGTH:
            return word
        guesses = corrector_of(vectors).guess([word])
        chances = guesses.typo[0] * guesses.chances[0]  # [candidates]
        likely = [vectors.words[row] for row in guesses.rows[0, chances >= WORTH_A_TRY]]
        return next((candidate for candidate in likely if candidate in self.words), word)

    def _holders(self, words: list[str]) -> int:
        """How many documents hold all of the words."""
        if not all(word in self.words for word in words):
            return 0
        return len(reduce(np.intersect1d, map(self.words.holding, words)))

    def contents(self) -> Contents:
        contents = Contents(tables={"documents": self.documents}, facts={"documents": len(self.documents)})
        contents.include("terms", self.words.contents())
        contents.include("trigrams", self.trigrams.contents())
        contents.include("lexicon", self.lexicon.contents())
        contents.include("meanings", self.meanings.contents())
        return contents

    @classmethod
    def load(cls, run: Run) -> "Index":
        return cls(
            run.table("documents"),
            Postings.load(run.part("terms")),
            Postings.load(run.part("trigrams")),
            WeightedWords.load(run.part("lexicon")),
            DocumentVectors.load(run.part("meanings")),
        )


def words_of(documents: pd.DataFrame) -> Iterator[list[str]]:
    """Beside a description, the title counts twice."""
    for title, description in zip(documents["title"], documents["description"], strict=True):
        yield tokenize(f"{title} {title} {description}" if description else title)


def word_counts(words: Postings, lexicon: WeightedWords) -> tuple[list[str], sparse.csr_array]:
    """The catalog's words that have vectors, and [documents, those words] how much each counts: BM25's f, damped."""
    scores = sparse.csc_array((words.scores, words.rows, words.edges), shape=(words.size, len(words.terms)))
    vocabulary = [word for word in words.terms if lexicon.vectors.row(word) is not None]
    without_idf = scores[:, [words.terms[word] for word in vocabulary]] / words.idf(vocabulary)
    return vocabulary, sparse.csr_array(without_idf, dtype=np.float32)
