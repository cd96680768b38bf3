"""The compiled engine: it lays the tables and each turn's blocks out for the `kernel`. It imports no torch."""

import math

import numpy as np
from scipy.sparse import csr_array

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.blocks import BLOCK_CENTERS, Portion, band
from lab.embeddings.engine.compiled import batches, contrastive, kernel
from lab.embeddings.engine.compiled.lanes import WIDTH
from lab.embeddings.engine.loop import Engine, LossSums
from lab.embeddings.methods.moe import MOE
from lab.embeddings.methods.moe_contrastive import GROUP_BLOCKS, SHORTEST, ContrastiveMOE
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.methods.word2vec_pi import Word2VecPi
from lab.embeddings.ngrams import Bags
from lab.embeddings.vectors import Vectors

MOST_TURN_BLOCKS = 1024
FEWEST_TURNS = 32  # in an epoch, so that the rate falls smoothly on a small corpus too
LIMIT = 0.5  # on the rate, times the pairs of one block that a typical word takes part in
LONGEST_MOVE = 4.0  # of a row in one step, if all its numbers move alike. Clipping bends a move, so it must be rare.
CACHE_LINE = 64  # bytes


def _zeros(rows: int, columns: int) -> np.ndarray:
    """A matrix that starts on a cache line, so that no load of 16 numbers touches two."""
    spare = np.zeros(rows * columns + CACHE_LINE, dtype=np.float32)
    start = -spare.ctypes.data % CACHE_LINE // spare.itemsize
    return spare[start : start + rows * columns].reshape(rows, columns)


def _buffers(model: kernel.Model, targets: int) -> kernel.Buffers:
    width = model.inputs.shape[1]
    return kernel.Buffers(
        u=_zeros(BLOCK_CENTERS, width),
        u_transposed=_zeros(width, BLOCK_CENTERS),
        u_moves=_zeros(BLOCK_CENTERS, width),
        scores=_zeros(targets, BLOCK_CENTERS),
        weights=_zeros(targets, BLOCK_CENTERS),
        errors=_zeros(targets, BLOCK_CENTERS),
        line_numbers=_zeros(1, len(model.band)),
    )


class CompiledEngine(Engine):
    def __init__(self, method: SkipGram, corpus: Corpus, misspellings: list[tuple[str, int]] | None = None) -> None:
        super().__init__(method, corpus, misspellings)
        training = method.training
        words = len(corpus.words)
        buckets = method.subwords.buckets if method.subwords else 0
        epoch_blocks = corpus.counts @ self.blocks.keep / BLOCK_CENTERS
        self.turn_blocks = int(np.clip(epoch_blocks / FEWEST_TURNS, 1, MOST_TURN_BLOCKS))

        # In a tiny vocabulary, a word fills much of each block, and its summed moves would overshoot at the full rate.
        block_pairs = BLOCK_CENTERS * (training.window + 1) * (1 + training.negatives)
        typical_share = np.sum(self.blocks.center_shares**2)
        self.highest_rate = float(LIMIT / (block_pairs * typical_share))

        # One input table holds the words' own rows, and then the n-grams'.
        width = WIDTH * math.ceil(training.dim / WIDTH)
        inputs = _zeros(words + buckets, width)
        outputs = _zeros(words, width)
        self.tables = {"inputs": inputs[:words, : training.dim], "outputs": outputs[:, : training.dim]}
        if buckets:
            self.tables["ngrams"] = inputs[words:, : training.dim]
        self.randomize(self.tables)

        bags = self.word_ngrams.after_own_rows() if self.word_ngrams else Bags(np.arange(words), np.arange(words + 1))
        self.bags = Bags(bags.rows.astype(np.uint32), bags.edges)
        self.text = kernel.Model(
            inputs=inputs,
            outputs=outputs,
            band=np.ascontiguousarray(band(method.offset_weights()).T),
            dim=training.dim,
            negatives=float(training.negatives),
            temperature=min(float(method.temperature), 1e30) if isinstance(method, Word2VecPi) else 0.0,
            cap=float(method.cap) if isinstance(method, Word2VecPi) else 1.0,
            longest_move=LONGEST_MOVE / math.sqrt(training.dim),
        )
        if isinstance(method, MOE):
            # The spelling loss is skip-gram's, where a misspelling's only context is its word's input row.
            typed = self.misspellings().ngrams
            self.typed_bags = Bags((typed.rows + words).astype(np.uint32), typed.edges)
            self.spelling = self.text._replace(outputs=inputs[:words], band=band([1.0]))
        self._compile()

    def _compile(self) -> None:
        """A step at a rate of 0 compiles the kernel, or loads it from numba's cache, before any thread needs it."""
        padding = Portion(np.zeros((len(self.text.band), 2), dtype=np.int32), blocks=1)
        rng = np.random.default_rng(0)
        self._descend(self.text, self._text_batch(padding, np.arange(1), rng), rate=0)
        if isinstance(self.method, ContrastiveMOE):
            self._descend_contrastive(1, 0, rng)

    def _text_batch(self, portion: Portion, blocks: np.ndarray, rng: np.random.Generator) -> kernel.Batch:
        window = self.blocks.window
        contexts, lines = batches.cut(portion.tokens, blocks * BLOCK_CENTERS, len(self.text.band))  # [B, C]
        centers = contexts[:, window:-window]  # [B, L]
        negatives = self.blocks.negatives(len(blocks), rng)  # [B, K]
        return batches.batch(self.bags, centers, negatives, contexts, lines)

    def take_turn(self, portion: Portion, blocks: np.ndarray, rate: float, rng: np.random.Generator) -> LossSums:
        rate = min(rate, self.highest_rate)
        alpha = self.method.alpha if isinstance(self.method, MOE) else 0
        seen = self._descend(self.text, self._text_batch(portion, blocks, rng), (1 - alpha) * rate)
        if alpha:
            descend = self._descend_contrastive if isinstance(self.method, ContrastiveMOE) else self._descend_spelling
            spelling_loss = descend(len(blocks), alpha * rate, rng)
            seen = seen._replace(loss=(1 - alpha) * seen.loss + alpha * spelling_loss)
        self.check(seen.loss / max(seen.weight, 1))
        return seen

    def _descend_spelling(self, text_blocks: int, rate: float, rng: np.random.Generator) -> float:
        """A step on `MOE.spelling_loss`, which is returned."""
        assert isinstance(self.method, MOE)
        blocks = max(1, round(text_blocks / self.method.centers_per_pair()))
        words = self.misspellings().words
        typed = rng.integers(len(words), size=(blocks, BLOCK_CENTERS))  # [B, L]
        negatives = self.blocks.negatives(blocks, rng)  # [B, K]
        weight = text_blocks * (self.blocks.window + 1) / blocks
        batch = batches.batch(self.typed_bags, typed, negatives, words[typed], np.zeros_like(typed))
        seen = self._descend(self.spelling, batch, weight * rate)
        return weight * seen.loss

    def _descend_contrastive(self, text_blocks: int, rate: float, rng: np.random.Generator) -> float:
        """A step on `ContrastiveMOE.spelling_loss`, which is returned."""
        assert isinstance(self.method, ContrastiveMOE)
        blocks = self.method.groups(text_blocks) * GROUP_BLOCKS
        words = self.misspellings().words
        typed = rng.integers(len(words), size=(blocks, BLOCK_CENTERS))  # [B, L]
        owed = text_blocks * BLOCK_CENTERS * (self.blocks.window + 1)
        mean_loss = contrastive.train(
            model=self.spelling,
            words=batches.listed(self.bags, words[typed]),
            typed=batches.listed(self.typed_bags, typed),
            rivals=_zeros(GROUP_BLOCKS * BLOCK_CENTERS, self.text.inputs.shape[1]),
            buffers=_buffers(self.spelling, GROUP_BLOCKS * BLOCK_CENTERS),
            settings=(float(rate * owed / typed.size), self.method.spelling_temperature, SHORTEST),
        )
        return owed * mean_loss

    def _descend(self, model: kernel.Model, batch: kernel.Batch, rate: float) -> LossSums:
        blocks, targets = batch.targets.shape
        means = kernel.train(model, batch, _buffers(model, targets), float(rate))
        return LossSums(*(blocks * mean for mean in means))

    def vectors(self) -> Vectors:
        ones = np.ones(len(self.bags.rows), dtype=np.float32)
        shape = len(self.corpus.words), len(self.text.inputs)
        holds = csr_array((ones, self.bags.rows, self.bags.edges), shape)  # [words, rows]
        sums = holds @ self.text.inputs  # [words, W] several times as fast as `Bags.means` on a whole vocabulary
        matrix = sums[:, : self.text.dim] / self.bags.sizes[:, None].astype(np.float32)  # [words, D]
        ngrams = (self.method.subwords, self.array("ngrams")) if self.method.subwords else None
        return Vectors(self.corpus.words, matrix, self.corpus.counts, ngrams)

    def array(self, name: str) -> np.ndarray:
        return self.tables[name]
