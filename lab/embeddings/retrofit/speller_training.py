"""Retrofitting: teach a `Speller` to put a misspelling on its word's vector, which stays frozen.

Our addition, beyond the thesis. For a misspelling m of the word e, with unit vectors v_m and u_w:

    L = -log( exp(s · v_m·u_e) / Σ_w exp(s · v_m·u_w) ) + λ · (1 - v_m·u_e)

The first term ranks e first. The second keeps v_m near u_e, so that it also carries e's meaning.
The sum runs over the batch's words, their rivals and some random words. A word's rival is the wrong
word that scored highest when it was last drawn: a hard negative that costs no search.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch.nn.functional import embedding_bag

from lab.embeddings.ngrams import Bags
from lab.embeddings.retrofit.speller import PATTERNS, Speller, network
from lab.embeddings.retrofit.typo_batches import TypoBatches
from lab.embeddings.settings import Retrofitting
from lab.embeddings.vectors import Vectors, unit
from lab.errors import LabError
from lab.readers.text.tokens import is_word, normalize
from lab.runtime.devices import torch_threads
from lab.runtime.progress import Progress, silent
from lab.spelling.error_model import ErrorModel

SHARPNESS = 22.0  # s
PULL = 1.0  # λ
BATCH = 512
RANDOM_WORDS = 256
MOST_WORDS = 100_000
WIDTH = 128  # of h
HIDDEN = 256
TABLE_RATE = 0.04  # row-wise Adagrad's
NETWORK_RATE = 0.004  # Adam's
NUMBER_WEIGHT = 0.1  # a number is drawn less often than a word of the same count
FREQUENCY_POWER = 0.5  # as in MOE, a word is drawn in proportion to √count


def descent(v: torch.Tensor, u: torch.Tensor, answers: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Minus ∂L/∂v for unit v [B, D] against candidates u [C, D]; and the softmax, with zeros at the answers."""
    chances = torch.mm(v * SHARPNESS, u.T).softmax(1)  # [B, C]
    expected = chances @ u  # [B, D]
    move = (SHARPNESS + PULL) * u[answers] - SHARPNESS * expected  # [B, D]
    wrong = chances.scatter_(1, answers[:, None], 0)  # [B, C]
    return move, wrong


def _rows_by_spelling(vectors: Vectors) -> dict[str, int]:
    """`Paris` and `paris` are one spelling, and the lower-case row stands for it."""
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words[: 3 * MOST_WORDS]):
        spelling = normalize(word)
        usable = is_word(spelling) and vectors.matrix[row].any()
        if usable and (word == spelling or spelling not in rows):
            rows[spelling] = row
    return rows


class Retrofitter:
    def __init__(self, vectors: Vectors, errors: ErrorModel, settings: Retrofitting) -> None:
        row_of = _rows_by_spelling(vectors)
        words = list(row_of)[:MOST_WORDS]
        if len(words) < 2:
            raise LabError(f"These vectors hold {len(words)} word(s) of letters and digits, and retrofitting needs 2.")
        rows = [row_of[word] for word in words]
        matrix = vectors.matrix[rows]  # [words, D]
        self.settings = settings
        self.typos = TypoBatches(errors, words)
        self.targets = torch.from_numpy(unit(matrix))  # [words, D]
        self.length = float(np.median(np.linalg.norm(matrix, axis=1)))
        weights = np.where([word.isdigit() for word in words], NUMBER_WEIGHT, 1)
        self.cumulative = np.cumsum(vectors.counts[rows] ** FREQUENCY_POWER * weights)  # [words]
        self.rivals = np.arange(len(words))

        rng = np.random.default_rng(settings.seed)
        dim = matrix.shape[1]

        def start(rows: int, columns: int, scale: float) -> torch.Tensor:
            return torch.from_numpy(rng.standard_normal((rows, columns), dtype=np.float32)).mul_(scale)

        self.table = start(settings.buckets, WIDTH, 0.01)
        self.squares = torch.full((settings.buckets,), 1e-12)  # Adagrad's sum for each row
        self.layers = {
            "A": start(WIDTH, dim, WIDTH**-0.5),
            "B": start(WIDTH, HIDDEN, WIDTH**-0.5),
            "b": start(1, HIDDEN, 0),
            "C": start(HIDDEN, dim, HIDDEN**-0.5),
            "c": start(1, dim, 0),
        }
        self.adam = torch.optim.Adam(self.layers.values(), fused=True)
        self.adam_lock = threading.Lock()

    def step(self, share: float, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """Train at a share of the first rates. Returns the misspellings' fingerprints, and their mean cosine to e."""
        words = np.searchsorted(self.cumulative, rng.random(BATCH) * self.cumulative[-1])  # [B]
        typed = self.typos.draw(words, rng)
        bags = typed.pattern_rows(PATTERNS, len(self.table))
        random_words = rng.integers(len(self.rivals), size=RANDOM_WORDS)
        drawn = np.concatenate([words, self.rivals[words], random_words])
        candidates, places = np.unique(drawn, return_inverse=True)  # [C]

        rows = torch.from_numpy(bags.rows)
        starts = torch.from_numpy(bags.edges[:-1])  # [B]
        scale = torch.from_numpy(bags.sizes.astype(np.float32) ** -0.5)[:, None]  # [B, 1]
        h = scale * embedding_bag(rows, self.table, starts, mode="sum")  # [B, WIDTH]
        h.requires_grad_()
        # A copy of the layers, since other threads move them.
        layers = {name: layer.clone().requires_grad_() for name, layer in self.layers.items()}
        v = torch.nn.functional.normalize(network(h, layers))  # [B, D]
        u = self.targets[candidates]  # [C, D]
        answers = torch.from_numpy(places[:BATCH])  # [B] rows of u
        move, wrong = descent(v.detach(), u, answers)
        self.rivals[words] = candidates[wrong.numpy().argmax(axis=1)]

        gradient_h, *gradients = torch.autograd.grad(v, [h, *layers.values()], -move)
        self._move_rows(bags, gradient_h * scale, TABLE_RATE * share)
        with self.adam_lock:
            for layer, gradient in zip(self.layers.values(), gradients, strict=True):
                layer.grad = gradient
            self.adam.param_groups[0]["lr"] = NETWORK_RATE * share
            self.adam.step()
        cosines = (v.detach() * u[answers]).sum(1)  # [B]
        return typed.fingerprints(), float(cosines.mean())

    def _move_rows(self, bags: Bags, gradients: torch.Tensor, rate: float) -> None:
        """Row-wise Adagrad. A row's gradient is the sum of those of the misspellings that hold it."""
        owners = np.repeat(np.arange(BATCH), bags.sizes)  # [patterns] the misspelling of each
        keys = np.sort(bags.rows * BATCH + owners)  # sorting one number is quicker than sorting by two
        rows, owners = np.divmod(keys, BATCH)
        starts = np.flatnonzero(np.diff(rows, prepend=-1))  # [moved] where each distinct row begins
        moved = torch.from_numpy(rows[starts])
        summed = embedding_bag(torch.from_numpy(owners), gradients, torch.from_numpy(starts), mode="sum")
        squared = torch.linalg.vector_norm(summed, dim=1).square()  # [moved]
        self.squares.index_add_(0, moved, squared, alpha=1 / WIDTH)
        rates = rate * self.squares[moved].rsqrt()  # [moved]
        summed *= -rates[:, None]  # [moved, WIDTH]
        self.table.index_add_(0, moved, summed)

    def train(self, threads: int = 1, progress: Progress = silent) -> tuple[Speller, np.ndarray]:
        """The speller, and the fingerprints of all the misspellings that it was trained on."""
        steps = self.settings.steps or min(Retrofitting.MOST_STEPS, max(200, len(self.rivals)))
        stop = threading.Event()

        def work(thread: int, rng: np.random.Generator) -> list[np.ndarray]:
            torch.set_num_threads(1)
            drawn = []
            for i in range(thread, steps, threads):
                if stop.is_set():
                    break
                share = min(1, 2 * (1 - i / steps))  # full rates for half the steps, then down to 0
                fingerprints, cosine = self.step(share, rng)
                drawn.append(fingerprints)
                progress(i / steps, f"cosine {cosine:.2f}")
            return drawn

        with torch_threads(1), ThreadPoolExecutor(threads) as pool:
            try:
                rngs = np.random.default_rng(self.settings.seed).spawn(threads)
                drawn = [batch for batches in pool.map(work, range(threads), rngs) for batch in batches]
            finally:
                stop.set()
        layers = {name: layer.numpy() for name, layer in self.layers.items()}
        speller = Speller(PATTERNS, self.table.half().numpy(), layers, self.length)
        return speller, np.unique(np.concatenate(drawn))
