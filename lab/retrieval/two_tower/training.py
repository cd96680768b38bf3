"""Training the two-tower model: first on the catalog alone, and then on judgments or clicks if there are any."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lab.embeddings.ngrams import Bags, ngram_rows
from lab.embeddings.settings import Subwords
from lab.embeddings.vectors import Vectors
from lab.retrieval.document_vectors import DocumentVectors
from lab.retrieval.two_tower.examples import Pairs, as_typed, made_up_query
from lab.retrieval.two_tower.model import TwoTower
from lab.retrieval.two_tower.rows import Rows
from lab.retrieval.two_tower.spelling import fit_ngrams
from lab.retrieval.two_tower.vectors import TowerVectors
from lab.retrieval.two_tower.vocabulary import NO_WORD, Vocabulary
from lab.runtime.progress import Progress, show_loss, silent

_DOCUMENTS_AT_ONCE = 4096
_FEWEST_BUCKETS = 20_000  # so that most n-grams of a random spelling find an empty row
_PAIRS_FOR_GATES = 30_000  # With fewer, the gates learn more slowly, since they would overfit.


@dataclass(frozen=True)
class Settings:
    """Chosen on validation queries of Home Depot, with `benchmarks/two_tower.py`."""

    dim: int = 256
    batch: int = 1024
    catalog_steps: float = 2.5  # times the square root of the number of documents
    judged_steps: float = 2.2  # times the square root of the number of judged pairs or clicks
    judged_share: float = 0.5  # of a batch; the other queries are made up
    word_rate: float = 0.025  # learning rates
    ngram_rate: float = 0.025
    gate_rate: float = 0.02
    word_length: float = 0.1  # of a row at the start
    ngram_length: float = 0.05
    longest_ngram: int = 4


class Trainer:
    def __init__(
        self, vocabulary: Vocabulary, device: torch.device, settings: Settings | None = None, seed: int = 1
    ) -> None:
        self.vocabulary = vocabulary
        self.device = device
        self.settings = settings = settings or Settings()
        self.rng = random.Random(seed)
        self.generator = np.random.default_rng(seed)
        self.subwords = Subwords(3, settings.longest_ngram, min(100_000, 1000 + 4 * len(vocabulary.words)))
        self.ngram_bags = ngram_rows(vocabulary.words, self.subwords)

        # A rare word starts longer, so that the first cosines are already near those of TF-IDF.
        self.own = Rows(self._random_rows(settings.word_length * vocabulary.rarity))
        self.ngrams = Rows(self._random_rows(np.full(self.subwords.buckets, settings.ngram_length)))
        self.model = TwoTower(int(vocabulary.documents.sizes.max()) + 1, len(vocabulary.rarity)).to(device)
        self.has_gates = False
        self.with_words = np.flatnonzero(vocabulary.documents.sizes)
        self.log_prior = np.zeros(len(vocabulary.documents.sizes), dtype=np.float32)

    def _random_rows(self, lengths: np.ndarray) -> Tensor:
        rows = self.generator.standard_normal((len(lengths), self.settings.dim), dtype=np.float32)
        rows *= (lengths / math.sqrt(self.settings.dim))[:, None].astype(np.float32)
        return self._tensor(rows)

    def learn_catalog(self, progress: Progress = silent) -> None:
        steps = math.ceil(self.settings.catalog_steps * math.sqrt(len(self.with_words)))
        size = self._batch_size()
        for step in range(steps):
            queries, documents = self._made_up(size)
            loss = self._step(queries, documents, np.zeros((0, size), dtype=bool), _schedule(step / steps))
            show_loss(progress, step / steps, loss)

    def learn_pairs(self, pairs: Pairs, span: tuple[float, float] = (0, 1), progress: Progress = silent) -> None:
        """`span` is the part of the learning rate's schedule to go through, so that training can pause."""
        if len(pairs.weight) == 0:
            return
        self._add_rows_for(pairs)
        self.has_gates = True
        count = pairs.weight.sum() if pairs.grades is None else len(pairs.weight)
        steps = math.ceil((span[1] - span[0]) * self.settings.judged_steps * math.sqrt(min(count, 1e6)))
        size = self._batch_size()
        judged = round(self.settings.judged_share * size)
        chances = pairs.weight / pairs.weight.sum()
        all_drawn = self.generator.choice(len(chances), (steps, judged), p=chances)
        optimizer = torch.optim.Adam(self.model.parameters())
        gate_rate = self.settings.gate_rate * min(1, math.sqrt(len(pairs.weight) / _PAIRS_FOR_GATES))

        for step, drawn in enumerate(all_drawn):
            rate = _schedule(span[0] + (span[1] - span[0]) * step / steps)
            made_up, random_documents = self._made_up(size - judged)
            queries = [pairs.queries[row] for row in pairs.query[drawn]] + made_up
            documents = np.concatenate([pairs.document[drawn], random_documents])
            optimizer.zero_grad()
            loss = self._step(queries, documents, pairs.also_relevant(drawn, documents), rate)
            optimizer.param_groups[0]["lr"] = rate * gate_rate
            optimizer.step()
            show_loss(progress, step / steps, loss)

        if pairs.grades is None:
            # A document is a negative as often as it is clicked, which divides its popularity out of the cosines.
            # The prior puts it back.
            clicks = np.bincount(pairs.document, pairs.weight, minlength=len(self.log_prior))
            self.log_prior = np.log1p(clicks).astype(np.float32)

    def _batch_size(self) -> int:
        """A small catalog has few negatives to offer, so a large batch would only repeat them."""
        documents = len(self.with_words)
        return min(self.settings.batch, 4 * documents, 256 + documents // 2)

    def _add_rows_for(self, pairs: Pairs) -> None:
        """Frequent query words, such as `cod` for Call of Duty, and often clicked documents get their own rows."""
        uses = np.bincount(pairs.query, pairs.weight if pairs.grades is None else None)  # [queries]
        counts: Counter[str] = Counter()
        for query, count in zip(pairs.queries, uses if pairs.grades is None else np.ones(len(uses)), strict=True):
            counts.update(dict.fromkeys(query, count))
        clicks = np.bincount(pairs.document, pairs.weight) if pairs.grades is None else np.zeros(0)
        self.vocabulary = self.vocabulary.extended(counts, clicks)
        self.ngram_bags = ngram_rows(self.vocabulary.words, self.subwords)
        self.own.grow(self.vocabulary.own_rows.max() + 1)

    def _made_up(self, count: int) -> tuple[list[list[str]], np.ndarray]:
        documents = self.generator.choice(self.with_words, count)
        return [made_up_query(self.vocabulary.words_of(row), self.rng) for row in documents], documents

    def _step(self, queries: list[list[str]], documents: np.ndarray, also_relevant: np.ndarray, rate: float) -> float:
        """Each distinct word of the batch is composed once. Returns the mean loss."""
        query_words, unknown = self.vocabulary.numbered([as_typed(query, self.rng) for query in queries])
        document_words = self.vocabulary.documents.take(documents)
        distinct, rows = np.unique(np.concatenate([query_words.rows, document_words.rows]), return_inverse=True)
        in_queries, in_documents = np.split(rows, [len(query_words.rows)])
        own_bags, ngram_bags = self._bags(distinct[: len(distinct) - len(unknown)], unknown)

        own = self.own.means(own_bags).requires_grad_()  # [words, D]
        ngram_mean = self.ngrams.means(ngram_bags).requires_grad_()  # [words, D]
        words = self.model.words(own, ngram_mean)  # [words, D]
        q = self.model.texts(words, *self._padded(Bags(in_queries, query_words.edges)))  # [B, D]
        d = self.model.texts(
            words, *self._padded(Bags(in_documents, document_words.edges)), self._gates(document_words)
        )

        is_false_negative = documents[:, None] == documents  # [B, B]
        is_false_negative[: len(also_relevant)] |= also_relevant
        np.fill_diagonal(is_false_negative, False)
        loss = self.model.loss(q, d, self._tensor(is_false_negative))
        loss.backward()
        assert own.grad is not None and ngram_mean.grad is not None
        self.own.descend(own_bags, own.grad, rate * self.settings.word_rate)
        self.ngrams.descend(ngram_bags, ngram_mean.grad, rate * self.settings.ngram_rate)
        return loss.item() / len(queries)

    def _bags(self, known: np.ndarray, unknown: Sequence[str]) -> tuple[Bags, Bags]:
        """The own row and the n-grams of each word. An out-of-vocabulary word, such as a typo, has n-grams alone."""
        own_edges = np.minimum(np.arange(len(known) + len(unknown) + 1), len(known))
        own = Bags(self.vocabulary.own_rows[known], own_edges)
        return own, self.ngram_bags.take(known).followed_by(ngram_rows(unknown, self.subwords))

    def _gates(self, documents: Bags) -> Tensor | None:
        if not self.has_gates:
            return None
        own_rows = self.vocabulary.own_rows[documents.rows].clip(max=len(self.model.by_word) - 1)
        return self.model.gates(*self._padded(Bags(own_rows, documents.edges)))

    def _padded(self, texts: Bags) -> tuple[Tensor, Tensor]:
        """[B, L] the texts' rows, and [B, L] whether there is a word."""
        present = np.arange(max(1, texts.sizes.max())) < texts.sizes[:, None]
        rows = np.zeros(present.shape, dtype=np.int64)
        rows[present] = texts.rows
        return self._tensor(rows), self._tensor(present)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    @torch.no_grad()
    def vectors(self) -> TowerVectors:
        """The vectors as they are now, rounded as they will be saved."""
        vocabulary = self.vocabulary
        own_bags, ngram_bags = self._bags(np.arange(len(vocabulary.words)), [])
        words = self.model.words(self.own.means(own_bags), self.ngrams.means(ngram_bags))  # [words, D]

        def encoded(rows: np.ndarray) -> np.ndarray:
            documents = vocabulary.documents.take(rows)
            return self.model.texts(words, *self._padded(documents), self._gates(documents)).cpu().numpy()

        all_rows = np.arange(len(self.log_prior))
        batches = np.array_split(all_rows, math.ceil(len(all_rows) / _DOCUMENTS_AT_ONCE))
        documents = DocumentVectors.of(map(encoded, batches))

        real = [row for row in np.argsort(-vocabulary.counts, kind="stable") if vocabulary.words[row] != NO_WORD]
        matrix = words[real].half().float().cpu().numpy()
        subwords = Subwords(2, 5, max(_FEWEST_BUCKETS, self.subwords.buckets))
        ngram_table = fit_ngrams(vocabulary, words, subwords).half().float().cpu().numpy()
        listed = [vocabulary.words[row] for row in real]
        word_vectors = Vectors(listed, matrix, vocabulary.counts[real], (subwords, ngram_table))
        return TowerVectors(word_vectors, documents, self.log_prior)


def _schedule(done: float) -> float:
    """The share of the learning rate: all of it for the first half, and then falling to nothing."""
    return min(1, 2 * (1 - done))
