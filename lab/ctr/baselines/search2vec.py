"""Search2Vec: skip-gram over sessions, which reads no text until a query or an ad is new to it.

Two tokens a, b near each other in a session (`sessions`) cost, as in word2vec,

    l(u_a · v_b) + Σ_n l(-u_a · v_n)          and an ad b skipped for a query a costs  l(-u_a · v_b)

A pair's score is the cosine of its two vectors, calibrated on the validation period. A query or an ad
without a vector borrows the mean of those whose text matches it best (the cold start).

Our reconstruction: a token's vector is u + v. In short sessions, a query and its ad are each other's
context far more often than they share one, and u alone would not bring them together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn.functional import embedding, softplus

from lab.ctr.baselines.sessions import TOKENS, session_pairs
from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.logs.splits import Split, counts
from lab.ctr.reading import vocabulary
from lab.embeddings.vectors import unit
from lab.matching import logistic
from lab.metrics.auc import log_loss
from lab.runtime.devices import torch_threads
from lab.runtime.progress import Progress, silent
from lab.storage.runs import Contents, Run

DIM = 32
NEGATIVES = 5
SHARED_NEGATIVES = 64  # contexts of a batch whose mean loss stands for a negative's
BATCH = 2048
RATE = 0.02
EPOCHS = 20
PATIENCE = 3
FEWEST_STEPS = 20  # of an epoch
LENDERS = 3  # texts that a new one borrows from
COSINES_AT_ONCE = 4_000_000  # which bounds the memory


class TextMatch:
    """Finds the most similar of some texts, by the TF-IDF cosine of character n-grams."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = pd.Index(texts)

    @cached_property
    def _index(self) -> tuple[TfidfVectorizer, sparse.csr_matrix]:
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

    def lenders(self, texts: list[str]) -> sparse.csr_array:
        """[texts, own texts] A known text takes its own row, and a new one those nearest to it."""
        own = self.texts.get_indexer(texts)
        borrowers = np.flatnonzero(own >= 0)
        lenders = own[borrowers]
        weights = np.ones(len(borrowers))
        new = np.flatnonzero(own < 0)
        if len(new) and len(self.texts):
            rows, cosines = self.nearest([texts[i] for i in new], LENDERS)
            borrowers = np.append(borrowers, new.repeat(rows.shape[1]))
            lenders = np.append(lenders, rows)
            weights = np.append(weights, cosines**2)
        return sparse.csr_array((weights, (borrowers, lenders)), shape=(len(texts), len(self.texts)))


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

    def lenders(self, pairs: Pairs) -> tuple[sparse.csr_array, sparse.csr_array]:
        return self.queries.lenders(pairs.queries), self.ads.lenders(pairs.ad_texts)

    def cosines(self, pairs: Pairs, lenders: tuple[sparse.csr_array, sparse.csr_array]) -> np.ndarray:
        """[rows of the log, 1]"""
        query_lenders, ad_lenders = lenders
        first_ad = len(self.queries.texts)
        queries = unit(query_lenders @ self.vectors[:first_ad])  # [queries, DIM]
        ads = unit(ad_lenders @ self.vectors[first_ad:])  # [ads, DIM]
        cosines = (queries[pairs.query] * ads[pairs.ad]).sum(axis=1)  # [pairs]
        return cosines[pairs.of_row, None]

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        pairs = distinct_pairs(log)
        return logistic.probability(self.cosines(pairs, self.lenders(pairs)), self.calibration)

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


def _loss(center: torch.Tensor, context: torch.Tensor, signs: torch.Tensor) -> torch.Tensor:
    """`center` and `context` are [B, DIM]. A sign is 1 for tokens that met, and -1 for a skipped ad."""
    scores = (center * context).sum(1)  # [B]
    negative_scores = center @ context[:SHARED_NEGATIVES].T  # [B, shared] with other pairs' contexts
    negative_loss = softplus(negative_scores).mean(1)  # [B]
    losses = softplus(-signs * scores) + (signs > 0) * NEGATIVES * negative_loss
    return losses.sum()


def _epochs(together: pd.DataFrame, skips: pd.DataFrame, tokens: int, seed: int) -> Iterator[np.ndarray]:
    """The [tokens, DIM] vectors after each epoch."""
    rng = np.random.default_rng(seed)
    examples = pd.concat([together.assign(sign=1.0), skips.assign(sign=-1.0)])
    token_pairs = examples[TOKENS].to_numpy()
    signs = examples["sign"].to_numpy(dtype=np.float32)
    chances = examples["weight"].to_numpy() ** 0.75  # frequent pairs are damped, as subsampling does in word2vec
    chances = chances / chances.sum()
    steps = max(FEWEST_STEPS, 2 * len(examples) // BATCH)
    batch_size = min(BATCH, len(examples))

    start = rng.normal(0, 0.1 / DIM, (tokens, DIM))
    u = torch.tensor(start, dtype=torch.float32, requires_grad=True)
    v = torch.zeros_like(u, requires_grad=True)
    optimizer = torch.optim.SparseAdam([u, v], lr=RATE)
    for _ in range(EPOCHS):
        for batch in rng.choice(len(examples), (steps, batch_size), p=chances):
            drawn = rng.permuted(token_pairs[batch], axis=1)  # [B, 2] either one may be the center
            center = embedding(torch.from_numpy(drawn[:, 0]), u, sparse=True)  # [B, DIM]
            context = embedding(torch.from_numpy(drawn[:, 1]), v, sparse=True)  # [B, DIM]
            loss = _loss(center, context, torch.from_numpy(signs[batch]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        yield (u + v).detach().numpy()


def train_search2vec(split: Split, seed: int, progress: Progress = silent) -> tuple[Search2Vec, pd.DataFrame]:
    """The model at its best epoch, and the validation loss by epoch."""
    pairs = distinct_pairs(split.train)
    text_of_ad, ad_texts = pd.factorize(np.array(pairs.ad_texts, dtype=object))
    texts = np.array([*pairs.queries, *ad_texts], dtype=object)  # a token is a row of these
    first_ad = len(pairs.queries)
    query_tokens = pairs.query[pairs.of_row]
    ad_tokens = first_ad + text_of_ad[pairs.ad[pairs.of_row]]
    together, skips = session_pairs(split.train, query_tokens, ad_tokens)

    met = np.unique(together[TOKENS])  # the others are as cold as new ones
    queries = TextMatch(texts[met[met < first_ad]].tolist())
    ads = TextMatch(texts[met[met >= first_ad]].tolist())
    model = Search2Vec(queries, ads, vectors=np.empty(0), calibration=np.empty(0))
    held_out = distinct_pairs(split.validation)
    lenders = model.lenders(held_out)
    clicks, impressions = counts(split.validation)

    losses: list[float] = []
    with torch_threads(1):
        for epoch, vectors in enumerate(_epochs(together, skips, len(texts), seed)):
            model.vectors = unit(vectors[met])
            cosines = model.cosines(held_out, lenders)
            calibration = logistic.fit((cosines, clicks, impressions))
            rates = logistic.probability(cosines, calibration)
            losses.append(log_loss(rates, clicks, impressions))
            best = int(np.argmin(losses))
            if best == epoch:
                kept = Search2Vec(queries, ads, model.vectors, calibration)
            progress((epoch + 1) / EPOCHS, f"validation loss {losses[best]:.4f}")
            if epoch - best >= PATIENCE:
                break
    history = pd.DataFrame({"epoch": np.arange(len(losses)) + 1, "validation_loss": losses})
    history["kept"] = history.index == best
    return kept, history
