"""Search2Vec: skip-gram over sessions, which reads no text until a query or an ad is new to it.

Two tokens a, b near each other in a session (`sessions`) cost, as in word2vec,

    l(u_a · v_b) + Σ_n l(-u_a · v_n)          and an ad b skipped for a query a costs  l(-u_a · v_b)

A pair's score is the cosine of its two vectors, calibrated on the validation period. A query or an ad
without a vector borrows the mean of those whose text matches it best (the cold start).

Our reconstruction: a token's vector is u + v. In short sessions, a query and its ad are each other's
context far more often than they share one, and u alone would not bring them together.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.logs.splits import counts
from lab.ctr.models.base import ClickModel, Reading, Trained, Training, by_vocabulary, vocabulary
from lab.ctr.models.search2vec.sessions import TOKENS, session_pairs
from lab.embeddings.vectors import Vectors, unit
from lab.matching import logistic
from lab.metrics.auc import log_loss
from lab.storage.runs import Contents, Run

PATIENCE = 3
NEIGHBORS = 3  # A new text takes the mean vector of this many known ones.
COSINES_AT_ONCE = 4_000_000  # This bounds the memory.


class TextMatch:
    """Finds the most similar of some texts, by the TF-IDF cosine of character n-grams."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = pd.Index(texts)

    @cached_property
    def _index(self) -> tuple[Any, sparse.csr_matrix]:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), dtype=np.float32)
        tfidf = vectorizer.fit_transform([*self.texts, "_"])  # the extra text keeps the vocabulary from being empty
        return vectorizer, tfidf[:-1].T.tocsr()  # [n-grams, texts]

    def nearest(self, texts: list[str], k: int) -> tuple[np.ndarray, np.ndarray]:
        """[texts, k] rows of `self.texts`, and their cosines."""
        vectorizer, own = self._index
        k = min(k, len(self.texts))
        at_once = max(1, COSINES_AT_ONCE // len(self.texts))
        rows = []
        cosines = []
        for start in range(0, len(texts), at_once):
            tfidf = vectorizer.transform(texts[start : start + at_once])
            found = (tfidf @ own).toarray()  # [some texts, own texts]
            best = np.argpartition(-found, k - 1)[:, :k].copy()
            rows.append(best)
            cosines.append(np.take_along_axis(found, best, axis=1))
        return np.concatenate(rows), np.concatenate(cosines)

    def neighbors(self, texts: list[str]) -> sparse.csr_array:
        """[texts, own texts] A known text takes its own row, and a new one those nearest to it."""
        own = self.texts.get_indexer(texts)
        text_rows = np.flatnonzero(own >= 0)
        neighbors = own[text_rows]
        weights = np.ones(len(text_rows))
        new = np.flatnonzero(own < 0)
        if len(new) and len(self.texts):
            rows, cosines = self.nearest([texts[i] for i in new], NEIGHBORS)
            text_rows = np.append(text_rows, new.repeat(rows.shape[1]))
            neighbors = np.append(neighbors, rows)
            weights = np.append(weights, cosines**2)
        return sparse.csr_array((weights, (text_rows, neighbors)), shape=(len(texts), len(self.texts)))


@dataclass
class Search2Vec:
    queries: TextMatch
    ads: TextMatch
    vectors: np.ndarray  # [queries + ads, DIM] of length 1
    calibration: np.ndarray  # slope and intercept
    columns = ()

    @cached_property
    def words(self) -> frozenset[str]:
        return vocabulary([*self.queries.texts, *self.ads.texts])

    def neighbors(self, pairs: Pairs) -> tuple[sparse.csr_array, sparse.csr_array]:
        return self.queries.neighbors(pairs.queries), self.ads.neighbors(pairs.ad_texts)

    def cosines(self, pairs: Pairs, neighbors: tuple[sparse.csr_array, sparse.csr_array]) -> np.ndarray:
        """[rows of the log, 1]"""
        query_neighbors, ad_neighbors = neighbors
        first_ad = len(self.queries.texts)
        queries = unit(query_neighbors @ self.vectors[:first_ad])  # [queries, DIM]
        ads = unit(ad_neighbors @ self.vectors[first_ad:])  # [ads, DIM]
        cosines = (queries[pairs.query] * ads[pairs.ad]).sum(axis=1)  # [pairs]
        return cosines[pairs.of_row, None]

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        pairs = distinct_pairs(log)
        return logistic.probability(self.cosines(pairs, self.neighbors(pairs)), self.calibration)

    def contents(self) -> Contents:
        tables = {
            "queries": pd.DataFrame({"text": self.queries.texts}, dtype=str),
            "ads": pd.DataFrame({"text": self.ads.texts}, dtype=str),
        }
        arrays = {"tokens": self.vectors, "calibration": self.calibration}
        return Contents(arrays, tables, {"parameters": self.vectors.size + 2})

    @classmethod
    def load(cls, run: Run) -> "Search2Vec":
        queries = TextMatch(run.table("queries")["text"].tolist())
        ads = TextMatch(run.table("ads")["text"].tolist())
        return cls(queries, ads, run.array("tokens"), run.array("calibration"))


class Search2VecModel(ClickModel):
    name = "search2vec"
    title = "Search2Vec"
    description = "Skip-gram over sessions, with a vector for each query and ad."
    version = 1
    color = "#CC79A7"
    marker = "triangle-up"
    reads = ("position", "session", "dwell")

    def fit(self, training: Training) -> tuple[Search2Vec, pd.DataFrame]:
        from lab.ctr.models.search2vec.skip_gram import EPOCHS, vectors_by_epoch
        from lab.runtime.devices import torch_threads

        split = training.split
        pairs = distinct_pairs(split.train)
        text_of_ad, ad_texts = pd.factorize(np.array(pairs.ad_texts, dtype=object))
        texts = np.array([*pairs.queries, *ad_texts], dtype=object)  # a token is a row of these
        first_ad = len(pairs.queries)
        query_tokens = pairs.query[pairs.of_row]
        ad_tokens = first_ad + text_of_ad[pairs.ad[pairs.of_row]]
        together, skips = session_pairs(split.train, query_tokens, ad_tokens)

        met = np.unique(together[TOKENS])  # Other tokens learn nothing, so they count as new.
        queries = TextMatch(texts[met[met < first_ad]].tolist())
        ads = TextMatch(texts[met[met >= first_ad]].tolist())
        model = Search2Vec(queries, ads, vectors=np.empty(0), calibration=np.empty(0))
        held_out = distinct_pairs(split.validation)
        neighbors = model.neighbors(held_out)
        clicks, impressions = counts(split.validation)

        losses: list[float] = []
        with torch_threads(1):
            for epoch, vectors in enumerate(vectors_by_epoch(together, skips, len(texts), training.settings["seed"])):
                model.vectors = unit(vectors[met])
                cosines = model.cosines(held_out, neighbors)
                calibration = logistic.fit((cosines, clicks, impressions))
                rates = logistic.probability(cosines, calibration)
                losses.append(log_loss(rates, clicks, impressions))
                best = int(np.argmin(losses))
                if best == epoch:
                    kept = Search2Vec(queries, ads, model.vectors, calibration)
                training.progress((epoch + 1) / EPOCHS, f"validation loss {losses[best]:.4f}")
                if epoch - best >= PATIENCE:
                    break
        history = pd.DataFrame({"epoch": np.arange(len(losses)) + 1, "validation_loss": losses})
        history["kept"] = history.index == best
        return kept, history

    def load(self, run: Run) -> Trained:
        return Search2Vec.load(run)

    def reading(self, trained: Search2Vec, text: str, is_query: bool) -> Reading:
        return by_vocabulary(text, trained.words)

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        if "session" in log:
            return None
        return f"The log has no sessions, so {self.title} learns from query-click pairs alone."
