"""The compiled engine: it lays the tables and each turn's blocks out for the `kernel`. It imports no torch."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.blocks import BLOCK_CENTERS, SHARED_NEGATIVES, Portion, band
from lab.embeddings.engine.compiled import contrastive, kernel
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


def _rounded_up(count: int, multiple: int) -> int:
    return multiple * math.ceil(count / multiple)


def _buffers(model: kernel.Model, targets: int) -> kernel.Buffers:
    width = model.inputs.shape[1]
    return kernel.Buffers(
        u=_zeros(BLOCK_CENTERS, width),
        u_transposed=_zeros(width, BLOCK_CENTERS),
        u_moves=_zeros(BLOCK_CENTERS, width),
        v=_zeros(targets, width),
        scores=_zeros(targets, BLOCK_CENTERS),
        weights=_zeros(targets, BLOCK_CENTERS),
        errors=_zeros(targets, BLOCK_CENTERS),
        line_numbers=_zeros(1, len(model.band)),
    )


def _centers_alone(centers: np.ndarray) -> kernel.Batch:
    """Blocks that are only composed, and so need no targets and no lines."""
    nothing = np.zeros((len(centers), 0))
    return kernel.Batch(centers.astype(np.uint32), nothing.astype(np.uint32), nothing.astype(np.int32))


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
        width = _rounded_up(training.dim, WIDTH)
        inputs = _zeros(words + buckets, width)
        outputs = _zeros(words, width)
        self.tables = {"inputs": inputs[:words, : training.dim], "outputs": outputs[:, : training.dim]}
        if buckets:
            self.tables["ngrams"] = inputs[words:, : training.dim]
        self.randomize(self.tables)

        self.bags = (
            self.word_ngrams.after_own_rows() if self.word_ngrams else Bags(np.arange(words), np.arange(words + 1))
        )
        self.text = kernel.Model(
            inputs=inputs,
            outputs=outputs,
            bag_rows=self.bags.rows.astype(np.uint32),
            bag_edges=self.bags.edges.astype(np.int64),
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
            self.spelling = self.text._replace(
                outputs=inputs[:words],
                bag_rows=np.append(typed.rows + words, 0).astype(np.uint32),  # a last, empty bag is prefetched too
                bag_edges=typed.edges.astype(np.int64),
                band=band([1.0]),
            )
        self._compile()

    def _compile(self) -> None:
        """A step at a rate of 0 compiles the kernel, or loads it from numba's cache, before any thread needs it."""
        words = np.zeros((1, len(self.text.band)), dtype=np.int32)
        negatives = np.zeros((1, SHARED_NEGATIVES), dtype=np.int32)
        self._descend(self.text, words[:, :BLOCK_CENTERS], words, negatives, words, rate=0)
        if isinstance(self.method, ContrastiveMOE):
            self._descend_contrastive(1, 0, np.random.default_rng(0))

    def take_turn(self, portion: Portion, blocks: np.ndarray, rate: float, rng: np.random.Generator) -> LossSums:
        window = self.blocks.window
        contexts = sliding_window_view(portion.words, len(self.text.band))[::BLOCK_CENTERS][blocks]  # [B, C]
        lines = sliding_window_view(portion.lines, len(self.text.band))[::BLOCK_CENTERS][blocks]  # [B, C]
        centers = contexts[:, window:-window]  # [B, L]
        negatives = self.blocks.negatives(len(blocks), rng)  # [B, K]

        rate = min(rate, self.highest_rate)
        alpha = self.method.alpha if isinstance(self.method, MOE) else 0
        seen = self._descend(self.text, centers, contexts, negatives, lines, (1 - alpha) * rate)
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
        seen = self._descend(self.spelling, typed, words[typed], negatives, np.zeros_like(typed), weight * rate)
        return weight * seen.loss

    def _descend_contrastive(self, text_blocks: int, rate: float, rng: np.random.Generator) -> float:
        """A step on `ContrastiveMOE.spelling_loss`, which is returned."""
        assert isinstance(self.method, ContrastiveMOE)
        blocks = self.method.groups(text_blocks) * GROUP_BLOCKS
        words = self.misspellings().words
        typed = rng.integers(len(words), size=(blocks, BLOCK_CENTERS))  # [B, L]
        owed = text_blocks * BLOCK_CENTERS * (self.blocks.window + 1)
        mean_loss = contrastive.train(
            text=self.text,
            spelling=self.spelling,
            words=_centers_alone(words[typed]),
            typed=_centers_alone(typed),
            buffers=_buffers(self.spelling, GROUP_BLOCKS * BLOCK_CENTERS),
            settings=(float(rate * owed / typed.size), self.method.spelling_temperature, SHORTEST),
        )
        return owed * mean_loss

    def _descend(
        self,
        model: kernel.Model,
        centers: np.ndarray,
        contexts: np.ndarray,
        negatives: np.ndarray,
        lines: np.ndarray,
        rate: float,
    ) -> LossSums:
        batch = kernel.Batch(
            centers=centers.astype(np.uint32, order="C"),
            targets=np.hstack([negatives, contexts]).astype(np.uint32, order="C"),
            lines=lines.astype(np.int32, order="C"),
        )
        buffers = _buffers(model, _rounded_up(batch.targets.shape[1], kernel.TILE))
        means = kernel.train(model, batch, buffers, float(rate))
        return LossSums(*(len(centers) * mean for mean in means))

    def vectors(self) -> Vectors:
        matrix = self.bags.means(self.text.inputs)[:, : self.text.dim]  # [words, D]
        ngrams = (self.method.subwords, self.array("ngrams")) if self.method.subwords else None
        return Vectors(self.corpus.words, np.ascontiguousarray(matrix), self.corpus.counts, ngrams)

    def array(self, name: str) -> np.ndarray:
        return self.tables[name]
