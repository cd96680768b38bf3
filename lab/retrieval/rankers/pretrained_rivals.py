"""Transformers as rivals: a sentence encoder alone, in a hybrid with analyzed BM25, and under a cross-encoder.

All three get the query from analyzed BM25's spell checker, as they would in a shop.
"""

import numpy as np

from lab.ctr.models.encoder.sentences import Sentences
from lab.embeddings.pretrained.encoder import CrossEncoder
from lab.retrieval.index import Index
from lab.retrieval.lexical import analysis
from lab.retrieval.rankers.baselines import Baselines
from lab.retrieval.rankers.hits import Hits, Ranker, best
from lab.runtime.progress import bar

ENCODER_WEIGHT = 0.6  # in the hybrid; BM25 has the rest
RERANKED = 20  # hits that the cross-encoder reads
LONGEST_TEXT = 1_000  # characters, which is about what these models read


def _texts(index: Index) -> list[str]:
    fields = index.documents[["title", "attributes", "description"]].itertuples(index=False)
    return [". ".join(filter(None, parts))[:LONGEST_TEXT] for parts in fields]


def _spell_checked(query: str, words: list[str]) -> str:
    """A query that needs no correction keeps its punctuation."""
    return query if words == analysis.words(query) else " ".join(words)


class EncoderRankers:
    """The documents' vectors are kept under the lab's home, so an interrupted comparison resumes."""

    def __init__(self, index: Index, encoder: str) -> None:
        self.baselines = Baselines(index)
        self.sentences = Sentences(encoder)
        texts = _texts(index)
        with bar("sentence encoder") as progress:
            self.documents = self.sentences.vectors(texts, progress)  # [documents, dim]
        self.seconds = len(texts) / self.sentences.speed(texts)  # to encode the catalog

    def alone(self, query: str, k: int) -> Hits:
        words, _ = self.baselines.analyzed_scores(query)
        return best(words, self._cosines(query, words), k)

    def hybrid(self, query: str, k: int) -> Hits:
        words, bm25 = self.baselines.analyzed_scores(query)
        return best(words, ENCODER_WEIGHT * self._cosines(query, words) + (1 - ENCODER_WEIGHT) * bm25, k)

    def _cosines(self, query: str, words: list[str]) -> np.ndarray:
        return self.documents @ self.sentences.afresh([_spell_checked(query, words)])[0]


class CrossEncoderRanker:
    """It reads the query together with each of another ranker's first hits, and puts those in a new order."""

    def __init__(self, index: Index, name: str, first_stage: Ranker) -> None:
        self.model = CrossEncoder(name)
        self.texts = _texts(index)
        self.first_stage = first_stage

    def __call__(self, query: str, k: int) -> Hits:
        hits = self.first_stage(query, max(k, RERANKED))
        first, rest = hits.rows[:RERANKED], hits.rows[RERANKED:]
        scores = self.model.scores(_spell_checked(query, hits.words), [self.texts[row] for row in first])
        rows = np.concatenate([first[np.argsort(-scores, kind="stable")], rest])[:k]
        return Hits(hits.words, rows, 1 / np.arange(1, len(rows) + 1))
