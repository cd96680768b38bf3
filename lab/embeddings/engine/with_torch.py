"""The torch engine: it trains any subclass of `SkipGram` by autograd, on a CPU or a GPU.

On a CPU, each thread runs torch single-threaded, which for steps this small beats torch's own threading. The threads
take no lock on the tables, as in word2vec.
"""

from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import torch

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.blocks import BLOCK_CENTERS, Portion, band
from lab.embeddings.engine.loop import Engine, Watched
from lab.embeddings.engine.step import Rows, Step
from lab.embeddings.engine.tables import Table
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.runtime.devices import find_device, torch_threads

MOST_CENTERS = 1024  # in a step. On a CPU, a step must fit the cache.
MOST_GPU_CENTERS = 4096
STEPS_IN_A_TURN = 8
MOST_THREADS = 4  # they share Python's lock, so more gain little


class TorchEngine(Engine):
    def __init__(
        self, method: SkipGram, corpus: Corpus, misspellings: list[tuple[str, int]] | None = None, device: str = "cpu"
    ) -> None:
        super().__init__(method, corpus, misspellings)
        self.device = find_device(device)
        training = method.training

        # A small vocabulary gets small steps, or every row would be at its limit (`tables`) and learn slowly.
        # 1 / Σ p² is the size of the uniform vocabulary whose words repeat as often as these do.
        shares = self.blocks.center_shares  # [words]
        most = MOST_CENTERS if self.device.type == "cpu" else MOST_GPU_CENTERS
        self.step_blocks = max(1, int(min(most, 1 / np.sum(shares**2))) // BLOCK_CENTERS)
        self.turn_blocks = STEPS_IN_A_TURN * self.step_blocks
        self.most_threads = MOST_THREADS if self.device.type == "cpu" and self.step_blocks > 1 else 1

        true_pairs = self.step_blocks * BLOCK_CENTERS * (training.window + 1)  # in a step
        input_pairs = true_pairs * (1 + training.negatives) * shares  # [words]
        output_pairs = true_pairs * (shares + training.negatives * self.blocks.negative_shares)  # [words]
        sizes = {"inputs": len(corpus.words), "outputs": len(corpus.words)}
        if method.subwords:
            sizes["ngrams"] = method.subwords.buckets
        starts = {name: np.zeros((rows, training.dim), dtype=np.float32) for name, rows in sizes.items()}
        self.randomize(starts)
        self.tables = {name: torch.from_numpy(start).to(self.device) for name, start in starts.items()}
        self.inputs = Table(self.tables["inputs"], input_pairs)
        self.outputs = Table(self.tables["outputs"], output_pairs)
        if bags := self.word_ngrams:
            ngram_pairs = np.bincount(bags.rows, np.repeat(input_pairs, bags.sizes), len(self.tables["ngrams"]))
            self.ngrams = Table(self.tables["ngrams"], ngram_pairs)

        self.band = torch.from_numpy(band(method.offset_weights())).to(self.device)  # [L, C]

    def running(self) -> AbstractContextManager[None]:
        return torch_threads(1)

    def take_turn(self, portion: Portion, blocks: np.ndarray, rate: float, rng: np.random.Generator) -> Watched:
        torch.set_num_threads(1)
        for first in range(0, len(blocks), self.step_blocks):
            step = Step(self, portion, blocks[first : first + self.step_blocks], rng)
            loss = self.method.loss(step)
            if not (isinstance(loss, torch.Tensor) and loss.requires_grad):
                raise LabError(
                    f"The loss of {self.method.name} has no gradient, so it would train nothing. Compute it from the "
                    "scores with torch's own operations, without numpy, `.detach()` or a bare comparison."
                )
            step.descend(loss, rate)
        self.check(step.u.detach().abs().max().item())
        return Watched(loss.item(), step.weights.sum().item(), step.behavior.sum().item())

    def vectors(self) -> Vectors:
        """By the method's own `compose`."""
        own = self.tables["inputs"]
        if self.word_ngrams is None:
            rows = Rows(own, torch.zeros_like(own), own.new_zeros(len(own), 1))
        else:
            counts = torch.from_numpy(self.word_ngrams.sizes).to(own)[:, None]  # [words, 1]
            rows = Rows(own, self.ngrams.sums(self.word_ngrams)[0], counts)
        matrix = self.method.compose(rows).detach().cpu().numpy()  # [words, D]

        ngrams = None
        if self.method.subwords and self._spells_by_the_mean(rows):
            ngrams = self.method.subwords, self.tables["ngrams"].cpu().numpy()
        return Vectors(self.corpus.words, matrix, self.corpus.counts, ngrams)

    def _spells_by_the_mean(self, rows: Rows) -> bool:
        """A saved run gives an unknown word the mean of its n-grams, without the class. Does the class agree?"""
        spelled = self.method.compose(replace(rows, own=torch.zeros_like(rows.own)))  # [words, D]
        cosines = torch.cosine_similarity(spelled, rows.ngram_sum)  # [words]
        if cosines[rows.ngram_count[:, 0] > 0].gt(0.99).all():
            return True
        warn(
            f"{self.method.name} does not compose a word along the sum of its n-grams, and a run opens without its "
            "class. So this run has vectors for the known words only."
        )
        return False

    def array(self, name: str) -> np.ndarray:
        return self.tables[name].cpu().numpy()
