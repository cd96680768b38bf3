"""A catalog's index: everything that the rankers read of its documents."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.matching.weighted_words import WeightedWords
from lab.readers.text.tokens import MAX_WORD_LENGTH, tokenize
from lab.retrieval.lexical.analysis import Analyzer
from lab.retrieval.lexical.postings import Postings, trigrams
from lab.retrieval.lexical.query_reading import Query, read_query
from lab.retrieval.mean_vectors import MeanVectors
from lab.retrieval.past_clicks import PastClicks
from lab.retrieval.two_tower.vectors import TowerVectors
from lab.runtime.progress import bar
from lab.spelling.language import ENGLISH, language_of
from lab.storage.runs import Contents, Run

MOST_WORDS = 100_000  # of a catalog that get pretrained vectors; a rarer one is matched by its spelling alone
TITLE_WORDS = 32  # whose trigrams are indexed
TOWERS = "two-tower"  # their part of a run

Pretrained = Callable[[list[str]], Vectors]
"""Gives vectors that know the words of these texts as well as it can."""


@dataclass(frozen=True)
class Index:
    """An index of the first release has neither `stems` nor `towers`."""

    documents: pd.DataFrame  # id, title, description, attributes
    words: Postings
    trigrams: Postings
    pretrained: WeightedWords
    means: MeanVectors  # of the pretrained vectors
    analyzer: Analyzer
    stems: Postings | None
    towers: TowerVectors | None = None
    clicks: PastClicks | None = None

    @classmethod
    def of(cls, documents: pd.DataFrame, vectors_for: Pretrained, language: str | None = None) -> "Index":
        """All but the parts that are learned. Without a `language`, the catalog's frequent words tell it."""
        frequent = Counter(chain.from_iterable(map(tokenize, full_texts(documents)))).most_common(MOST_WORDS)
        kept = {word for word, _ in frequent if len(word) <= MAX_WORD_LENGTH}
        if not kept:
            raise LabError("The catalog has no words to search. Is the right column its title?")
        analyzer = Analyzer(language or language_of([word for word, _ in frequent]))
        texts = [" ".join(filter(kept.__contains__, tokenize(text))) for text in full_texts(documents)]
        vectors = vectors_for(texts)

        with bar("index") as progress:
            progress(0, "words")
            words = Postings.of(map(tokenize, full_texts(documents)))
            progress(0.15, "stems")
            stems = Postings.of(map(analyzer.terms, full_texts(documents)))
            progress(0.4, "trigrams")
            pieces = Postings.of(trigrams(tokenize(title)[:TITLE_WORDS]) for title in documents["title"])
            progress(0.8, "pretrained vectors")
            pretrained = WeightedWords.of(vectors, texts)
            vocabulary, counts = word_counts(words, pretrained)
            means = MeanVectors.of(counts, *pretrained.read(vocabulary))
            progress(1, f"{len(documents):,} documents")
        return cls(documents, words, pieces, pretrained, means, analyzer, stems)

    @cached_property
    def texts(self) -> dict[str, np.ndarray]:
        """The titles, and the descriptions if there are any."""
        fields = ["title", "description"] if (self.documents["description"] != "").any() else ["title"]
        return {field: self.documents[field].to_numpy(dtype=object) for field in fields}

    def read(self, query: str) -> Query:
        return read_query(query, self.words, self.pretrained.vectors)

    def is_misspelled(self, query: str) -> bool:
        """Whether a word is corrected, to another stem. A word that the catalog merely lacks is no typo."""
        assert self.stems is not None
        return any(self.analyzer.stem(word) not in self.stems for word in self.read(query).replaced)

    def cosines(self, words: list[str]) -> np.ndarray:
        """[documents] by the pretrained vectors. An out-of-vocabulary word is left out."""
        known = [word for word in words if self.pretrained.vectors.row(word) is not None]
        return self.means.cosines(*self.pretrained.read(known))

    def row_with_id(self, query: str) -> int | None:
        """Someone who types a product's code wants that product."""
        is_code = self.stems is not None and len(query.split()) == 1 and any(map(str.isdigit, query))
        return self._rows_by_id.get(query.strip().lower()) if is_code else None

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        ids = self.documents["id"].astype(str).str.lower()
        if ids.str.fullmatch(r"\d{1,9}").all() and np.ptp(ids.astype(int)) < 2 * len(ids):
            return {}  # These ids only number the rows, so a typed number does not mean one of them.
        return dict(zip(ids, range(len(ids)), strict=True))

    def contents(self) -> Contents:
        facts = {"documents": len(self.documents), "language": self.analyzer.language}
        contents = Contents(tables={"documents": self.documents}, facts=facts)
        parts: dict[str, Any] = {
            "terms": self.words,
            "trigrams": self.trigrams,
            "lexicon": self.pretrained,
            "meanings": self.means,
            "stems": self.stems,
            TOWERS: self.towers,
            "clicks": self.clicks,
        }
        for name, part in parts.items():
            if part is not None:
                contents.include(name, part.contents())
        return contents

    @classmethod
    def load(cls, run: Run) -> "Index":
        return cls(
            documents=run.table("documents"),
            words=Postings.load(run.part("terms")),
            trigrams=Postings.load(run.part("trigrams")),
            pretrained=WeightedWords.load(run.part("lexicon")),
            means=MeanVectors.load(run.part("meanings")),
            analyzer=Analyzer(run.facts.get("language", ENGLISH)),
            stems=Postings.load(run.part("stems")) if "stems" in run.facts else None,
            towers=TowerVectors.load(run.part(TOWERS)) if TOWERS in run.facts else None,
            clicks=PastClicks.load(run.part("clicks")) if "clicks" in run.facts else None,
        )


def full_texts(documents: pd.DataFrame) -> Iterator[str]:
    """Each document's title, attributes and description. Beside a description, the title counts twice."""
    for title, attributes, description in documents[["title", "attributes", "description"]].itertuples(index=False):
        yield f"{title} {title} {attributes} {description}" if description else f"{title} {attributes}"


def word_counts(words: Postings, pretrained: WeightedWords) -> tuple[list[str], sparse.csr_array]:
    """The catalog's words that have vectors, and [documents, those words] how much each counts: BM25's f, damped."""
    scores = sparse.csc_array((words.scores, words.rows, words.edges), shape=(words.size, len(words.terms)))
    vocabulary = [word for word in words.terms if pretrained.vectors.row(word) is not None]
    without_idf = scores[:, [words.terms[word] for word in vocabulary]] / words.idf(vocabulary)
    return vocabulary, sparse.csr_array(without_idf, dtype=np.float32)
