"""The torch engine: it trains any subclass of `SkipGram` by autograd, on a CPU or a GPU.

On a CPU, each thread runs torch single-threaded, which for steps this small beats torch's own threading. The threads
take no lock on the tables, as in word2vec.
"""

from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.blocks import BLOCK_CENTERS, Portion, band
from lab.embeddings.engine.loop import Engine, LossSums
from lab.embeddings.engine.tables import Descend, Table
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.methods.step import Rows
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

    def take_turn(self, portion: Portion, blocks: np.ndarray, rate: float, rng: np.random.Generator) -> LossSums:
        torch.set_num_threads(1)
        for first in range(0, len(blocks), self.step_blocks):
            step = TorchStep(self, portion, blocks[first : first + self.step_blocks], rng)
            loss = self.method.loss(step)
            if not (isinstance(loss, Tensor) and loss.requires_grad):
                raise LabError(
                    f"The loss of {self.method.name} has no gradient, so it would train nothing. Compute it from the "
                    "scores with torch's own operations, without numpy, `.detach()` or a bare comparison."
                )
            step.descend(loss, rate)
        self.check(step.u.detach().abs().max().item())
        return LossSums(loss.item(), step.weights.sum().item(), step.behavior.sum().item())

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


class TorchStep:
    """The `Step` that `methods/step.py` describes. It notes every row that it hands out, so as to train it."""

    def __init__(self, engine: TorchEngine, portion: Portion, blocks: np.ndarray, rng: np.random.Generator) -> None:
        self._engine = engine
        self._rng = rng
        self._lookups: list[tuple[Tensor, Descend]] = []

        window = engine.blocks.window
        positions = BLOCK_CENTERS * blocks[:, None] + np.arange(BLOCK_CENTERS + 2 * window)  # [B, C] in the portion
        words = portion.words[positions]  # [B, C]
        lines = self._tensor(portion.lines[positions])  # [B, C]
        middle = slice(window, -window)
        same_line = lines[:, middle, None] == lines[:, None, :]  # [B, L, C]

        self.centers = self._tensor(words[:, middle])  # [B, L]
        self.contexts = self._tensor(words)  # [B, C]
        self.negatives = self.draw_negatives(len(blocks))  # [B, K]
        self.behavior = engine.band * same_line  # [B, L, C]
        self.weights = self.behavior  # [B, L, C]

        self.u = self.input_vectors(self.centers)  # [B, L, D]
        self.v_contexts = self.output_vectors(self.contexts)  # [B, C, D]
        self.v_negatives = self.output_vectors(self.negatives)  # [B, K, D]

    def input_rows(self, words: Tensor) -> Tensor:
        return self._learn(*self._engine.inputs.rows(words))

    def output_vectors(self, words: Tensor) -> Tensor:
        return self._learn(*self._engine.outputs.rows(words))

    def input_vectors(self, words: Tensor) -> Tensor:
        engine = self._engine
        if engine.word_ngrams is None:
            own = self.input_rows(words.flatten())  # [N, D]
            nothing = own.new_zeros(len(own), 1)
            return engine.method.compose(Rows(own, nothing.expand_as(own), nothing)).view(*words.shape, -1)

        distinct, inverse = np.unique(words.cpu().numpy(), return_inverse=True)
        bags = engine.word_ngrams.take(distinct)
        rows = Rows(
            own=self.input_rows(self._tensor(distinct)),
            ngram_sum=self._learn(*engine.ngrams.sums(bags)),
            ngram_count=self._tensor(bags.sizes).float()[:, None],
        )
        u = engine.method.compose(rows)  # [distinct, D]
        _give_whole_steps(u, rows)
        return torch.embedding(u, self._tensor(inverse))

    def draw_negatives(self, blocks: int) -> Tensor:
        return self._tensor(self._engine.blocks.negatives(blocks, self._rng))

    def draw_misspellings(self, blocks: int) -> tuple[Tensor, Tensor]:
        misspellings = self._engine.misspellings()
        chosen = self._rng.integers(len(misspellings.words), size=blocks * BLOCK_CENTERS)
        bags = misspellings.ngrams.take(chosen)
        counts = self._tensor(bags.sizes.clip(min=1)).float()[:, None]  # [N, 1]
        means = self._learn(*self._engine.ngrams.sums(bags)) / counts  # [N, D]
        means.register_hook(lambda gradient: gradient * counts)  # for the reason in `_give_whole_steps`
        words = self._tensor(misspellings.words[chosen])  # [N]
        return means.view(blocks, BLOCK_CENTERS, -1), words.view(blocks, BLOCK_CENTERS)

    def descend(self, loss: Tensor, rate: float) -> None:
        """Move every row that was looked up against the gradient of `loss`."""
        gradients = torch.autograd.grad(loss, [found for found, _ in self._lookups], allow_unused=True)
        for (_, descend), gradient in zip(self._lookups, gradients, strict=True):
            if gradient is not None:
                descend(gradient, rate)

    def _learn(self, found: Tensor, descend: Descend) -> Tensor:
        self._lookups.append((found.requires_grad_(), descend))
        return found

    def _tensor(self, numbers: np.ndarray) -> Tensor:
        return torch.from_numpy(numbers.astype(np.int64)).to(self._engine.device)


def _give_whole_steps(u: Tensor, rows: Rows) -> None:
    """Scale the gradient of composed vectors, so that each moves as far as a plain row would.

    If u = Σ a_i · z_i, a step of g gives row i the step a_i · g, which moves u by Σ a_i² · g. The mean of n rows
    would so learn n times too slowly, and their sum n times too fast. Dividing g by Σ a_i² mends both. For the mean,
    each row then takes the whole of g, as in fastText and gensim. Autograd finds the a_i of any `compose`.
    """
    own_share, ngram_share = torch.autograd.grad(
        u, [rows.own, rows.ngram_sum], torch.ones_like(u), retain_graph=True, materialize_grads=True
    )  # [words, D] each
    squares = own_share.square() + rows.ngram_count * ngram_share.square()  # [words, D]
    reach = squares.mean(-1, keepdim=True)  # [words, 1] Σ a_i²
    u.register_hook(lambda gradient: gradient / reach.where(reach > 0, 1))
