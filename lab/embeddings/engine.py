"""The training loop of the torch methods: epochs, a decaying rate, and lock-free threads.

Threads share the tables and take no lock, as in word2vec (Hogwild). Each runs torch single-threaded,
which for steps this small beats torch's own threading. One thread repeats exactly.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import torch

from lab.embeddings.blocks import Blocks, Epoch
from lab.embeddings.hardware import find_device, torch_threads
from lab.embeddings.inputs import MeanOfRows
from lab.embeddings.moe import SpellingLoss
from lab.embeddings.settings import Model
from lab.embeddings.skipgram import SkipGram, loss
from lab.embeddings.subwords import ngram_rows
from lab.embeddings.vectors import Trained, Vectors
from lab.embeddings.vocabulary import Corpus
from lab.errors import LabError
from lab.progress import Report, silent

WATCH_EVERY = 32  # steps between two measurements of the loss
FINAL_RATE = 1e-4  # as a share of the first


class Engine:
    def __init__(
        self,
        corpus: Corpus,
        model: Model,
        misspellings: list[tuple[str, int]] | None = None,
        device: str = "cpu",
    ) -> None:
        self.corpus, self.model, self.training = corpus, model, model.training
        words, dim, place = len(corpus.words), self.training.dim, find_device(device)
        self.blocks = Blocks(corpus, self.training, model.offsets or "word2vec", place)

        rows = words + (model.subwords.buckets if model.subwords else 0)
        # Made by numpy, which asks for huge pages: rows are then about a tenth quicker to reach.
        start = np.random.default_rng([self.training.seed, 1]).random((rows, dim), dtype=np.float32)
        self.skipgram = SkipGram(
            input_table=torch.from_numpy(start).sub_(0.5).mul_(2 / dim).to(place),
            output_table=torch.from_numpy(np.zeros((words, dim), dtype=np.float32)).to(place),
            negatives=self.training.negatives,
            bags=ngram_rows(corpus.words, model.subwords).after_own_rows() if model.subwords else None,
            policy=model.policy,
            limits=self.blocks.limits,
        )
        self.spelling = None
        if model.alpha and model.subwords and misspellings:
            typed, expected = zip(*misspellings, strict=True)
            self.spelling = SpellingLoss(self.skipgram, self.blocks, list(typed), np.array(expected), model.subwords)

    def train(self, threads: int = 1, report: Report = silent) -> Trained:
        if self.skipgram.input_table.device.type != "cpu" or self.blocks.per_step == 1:
            threads = 1  # a GPU has its own; and a vocabulary that allows one block a step allows no second
        rng, stop, watched = np.random.default_rng(self.training.seed), threading.Event(), []

        def work(epoch: Epoch, number: int, thread: int, rng: np.random.Generator) -> None:
            torch.set_num_threads(1)
            alpha = self.model.alpha or 0.0
            for turn, i in enumerate(range(thread, len(epoch), threads)):
                if stop.is_set():
                    return
                done = (number + i / len(epoch)) / self.training.epochs
                rate = self.training.lr * max(1 - done, FINAL_RATE)
                step = epoch.step(i, rng)
                scores, weights = self.skipgram.train(step, (1 - alpha) * rate)
                if self.spelling:
                    self.spelling.train(step.centers.size, alpha * rate, rng)
                if turn % WATCH_EVERY == 0 and (total := float(weights.sum())):
                    cost = float(loss(scores, weights, self.training.negatives))
                    watched.append((number + 1, cost, total, float(step.weights.sum())))
                    self._check(scores)
                    report(done, f"loss {cost / total:.2f}")

        with torch_threads(1), ThreadPoolExecutor(threads) as pool:
            try:
                for number in range(self.training.epochs):
                    epoch = self.blocks.epoch(rng)
                    jobs = [pool.submit(work, epoch, number, *pair) for pair in enumerate(rng.spawn(threads))]
                    for job in jobs:
                        job.result()
            finally:
                stop.set()  # after Ctrl-C or a failure, the other threads end too
        return self._result(pd.DataFrame(watched, columns=["epoch", "cost", "weight", "pairs"]))

    def _check(self, numbers: torch.Tensor) -> None:
        if not numbers.abs().max() < 1e4:  # false for NaN too
            raise LabError(f"Training diverged at --lr {self.training.lr}, and nothing was saved. Lower --lr.")

    def _result(self, watched: pd.DataFrame) -> Trained:
        self._check(torch.stack([*self.skipgram.input_table.aminmax(), *self.skipgram.output_table.aminmax()]))
        table, words, bags = self.skipgram.input_table.cpu(), len(self.corpus.words), self.skipgram.bags
        if bags and self.model.subwords:
            matrix = MeanOfRows(table, np.arange(words), bags).vectors.numpy()
            ngrams = self.model.subwords, table[words:].numpy()
        else:
            matrix, ngrams = table.numpy(), None
        sums = watched.groupby("epoch").sum()
        history = pd.DataFrame({"loss": sums["cost"] / sums["weight"], "mean_weight": sums["weight"] / sums["pairs"]})
        vectors = Vectors(self.corpus.words, self.corpus.counts, matrix, ngrams)
        return Trained(vectors, self.skipgram.output_table.cpu().numpy(), history.reset_index())
