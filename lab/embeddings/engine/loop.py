"""The training loop: epochs, portions of the corpus, and a learning rate that falls linearly.

Threads take *turns*: each turn is some blocks from anywhere in the portion. One thread repeats a run exactly. The
processes of a `torchrun` each take their own portions, and merge their tables now and then (`merging`).
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.blocks import Blocks, Portion
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.ngrams import Bags, ngram_rows
from lab.embeddings.vectors import Trained, Vectors
from lab.errors import LabError
from lab.runtime.progress import Progress, show_loss, silent
from lab.runtime.torchrun import Cluster

FINAL_RATE = 1e-4  # The learning rate falls to this share of its first value.
MERGES = 16  # The processes merge their tables this many times an epoch, multiplied by their number.


class LossSums(NamedTuple):
    """Sums over some of a turn's blocks, for the loss curve."""

    loss: float
    weight: float  # that the method gave to the pairs
    pairs: float  # that word2vec would have sampled


@dataclass(frozen=True)
class Misspellings:
    ngrams: Bags  # each one's rows in the n-gram table
    words: np.ndarray  # the word that each one stands for


class _Turn(NamedTuple):
    done: float  # the share of the training that comes before it
    portion: Portion
    blocks: np.ndarray
    rng: np.random.Generator


class Engine(ABC):
    """An engine holds the tables and takes turns. The loop around them is the same for all."""

    tables: dict[str, Any]  # inputs, outputs and perhaps ngrams, each [rows, D]
    turn_blocks: int
    most_threads: int | None = None

    def __init__(self, method: SkipGram, corpus: Corpus, misspellings: list[tuple[str, int]] | None) -> None:
        self.method = method
        self.corpus = corpus
        self.blocks = Blocks(corpus, method.training.window, method.training.sample)
        self.word_ngrams = ngram_rows(corpus.words, method.subwords) if method.subwords else None
        self._misspellings = None
        if misspellings and method.subwords:
            typed, words = zip(*misspellings, strict=True)
            self._misspellings = Misspellings(ngram_rows(typed, method.subwords), np.array(words))

    @abstractmethod
    def take_turn(self, portion: Portion, blocks: np.ndarray, rate: float, rng: np.random.Generator) -> LossSums:
        """Train on these blocks. Several threads call this at once."""

    @abstractmethod
    def vectors(self) -> Vectors: ...

    @abstractmethod
    def array(self, name: str) -> np.ndarray:
        """One of the tables."""

    def running(self) -> AbstractContextManager[None]:
        """Whatever must hold while it trains."""
        return nullcontext()

    def randomize(self, zeros: dict[str, np.ndarray]) -> None:
        """As in word2vec, the inputs start small and random, and the outputs stay at zero."""
        rng = np.random.default_rng([self.method.training.seed, 1])
        for name, table in zeros.items():
            if name != "outputs":
                for rows in np.array_split(table, 64):  # in parts, so that no second table is ever in memory
                    rows[:] = (rng.random(rows.shape, dtype=np.float32) - 0.5) * (2 / rows.shape[1])

    def misspellings(self) -> Misspellings:
        if self._misspellings is None:
            raise LabError(f"{self.method.name} has no misspellings to draw. Make it a subclass of lab.MOE.")
        return self._misspellings

    def check(self, largest: float) -> None:
        """Stop if a number of this size means that training has diverged."""
        if not abs(largest) < 1e4:  # false for NaN too
            cause = f"Training diverged at a learning rate of {self.method.training.lr}, and nothing was saved."
            raise LabError(cause, "lr", "Lower --lr.")

    def train(self, threads: int = 1, progress: Progress = silent, cluster: Cluster | None = None) -> Trained:
        loss_sums = np.zeros((self.method.training.epochs, len(LossSums._fields)))
        progress(0, "training")
        with self.running(), ThreadPoolExecutor(min(threads, self.most_threads or threads)) as pool:
            for epoch, turns in self._plan(pool, loss_sums, cluster):
                for done, seen in pool.map(self._take, turns):
                    loss_sums[epoch] += seen
                    if seen.weight:
                        show_loss(progress, done, seen.loss / seen.weight)

        for name in self.tables:
            self.check(self.array(name).min())
            self.check(self.array(name).max())
        epochs = np.flatnonzero(loss_sums[:, 1])
        loss, weight, pairs = loss_sums[epochs].T
        history = pd.DataFrame({"epoch": epochs + 1, "loss": loss / weight, "mean_weight": weight / pairs})
        return Trained(self.vectors(), self.array("outputs"), history)

    def _take(self, turn: _Turn) -> tuple[float, LossSums]:
        rate = self.method.training.lr * max(1 - turn.done, FINAL_RATE)
        return turn.done, self.take_turn(turn.portion, turn.blocks, rate, turn.rng)

    def _turns(self, number: int, rank: int, processes: int) -> list[_Turn]:
        """The blocks of one of this process's portions, in random order. Their numbers run on through the epochs."""
        training = self.method.training
        per_epoch = self.blocks.portions_each(processes)
        epoch, i = divmod(number, per_epoch)
        plan = self.blocks.plan(np.random.default_rng([training.seed, 2, epoch]), processes)
        share = 1 / (per_epoch * training.epochs)  # of the whole training
        done = number * share

        rng = np.random.default_rng([training.seed, 3, epoch, i, rank])
        portion = self.blocks.portion(plan[i * processes + rank], rng)
        order = rng.permutation(portion.blocks)
        firsts = range(0, portion.blocks, self.turn_blocks)
        return [
            _Turn(done + share * first / portion.blocks, portion, order[first : first + self.turn_blocks], turn_rng)
            for first, turn_rng in zip(firsts, rng.spawn(len(firsts)), strict=True)
        ]

    def _plan(
        self, pool: Executor, loss_sums: np.ndarray, cluster: Cluster | None
    ) -> Iterator[tuple[int, list[_Turn]]]:
        """This process's turns, with their epoch. Under `torchrun`, an epoch has stages, and each ends with a merge.

        A stage may end within a portion. Portions cut down to a stage's size would be shuffled less, and an
        article's rare words would get all their steps in one burst.
        """
        training = self.method.training
        rank = cluster.rank if cluster else 0
        processes = cluster.size if cluster else 1
        stages = MERGES * processes if cluster else 1

        merger = None
        if cluster:
            from lab.embeddings.engine.merging import Merger

            merger = Merger(cluster, self.tables, loss_sums)

        per_epoch = self.blocks.portions_each(processes)
        in_memory: dict[int, Future[list[_Turn]]] = {}
        for stage in range(merger.stage if merger else 0, training.epochs * stages):
            epoch, part = divmod(stage, stages)
            start = part * per_epoch / stages  # in portions
            end = (part + 1) * per_epoch / stages
            for i in range(math.floor(start), math.ceil(end)):
                # One thread subsamples the following portion, while the others train on this one.
                number = epoch * per_epoch + i
                wanted = range(number, min(number + 2, training.epochs * per_epoch))
                in_memory = {n: in_memory.get(n) or pool.submit(self._turns, n, rank, processes) for n in wanted}
                turns = in_memory[number].result()
                first = round(max(start - i, 0) * len(turns))
                last = round(min(end - i, 1) * len(turns))
                yield epoch, turns[first:last]
            if merger:
                merger.end_stage()
