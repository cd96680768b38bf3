"""One step of `lab.SkipGram` and its subclasses, with the gradient written out, for one block at a time.

A block's pairs are scored by small matrix products, and the moves are added straight to the tables, without a lock.
This is the HogBatch scheme of pWord2Vec (Ji et al., 2016). The loss's slope in a score is

    error = weight · (label - σ(score))

so u moves by rate · Σ error · v, and v by rate · Σ error · u. Waiting for a row from memory takes longer than all the
arithmetic on it. So whenever the kernel touches a row, it prefetches one that it will need soon.

Shapes: a block has L = 16 centers, one in each lane. Its T *targets* are K negatives, then C contexts, then padding
to a multiple of 4. Center l has its window at the contexts l to l + 2·window. Rows are padded with zeros to W numbers.
"""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from lab.embeddings.engine.blocks import BLOCK_CENTERS as L
from lab.embeddings.engine.blocks import SHARED_NEGATIVES as K
from lab.embeddings.engine.compiled.lanes import WIDTH, lanes, larger, load, number, prefetch, smaller, store, transpose
from lab.runtime.compiling import compiled

TILE = 4  # rows that a product computes at once
NEAR = 32  # how many rows ahead `compose` prefetches
WATCH_EVERY = 64  # blocks, one of which has its loss computed
TINY = 1e-20  # keeps a center without contexts from dividing by zero

Lanes = Any
Tile = tuple[Lanes, Lanes, Lanes, Lanes]  # [4, 16]
Array = np.ndarray


class Centers(NamedTuple):
    """Center i of a batch is the mean of the input rows `rows[edges[i] : edges[i + 1]]`."""

    rows: Array
    edges: Array  # [B·L + 1] unsigned, which spares numba's test for a negative index


class Batch(NamedTuple):
    """B blocks."""

    centers: Centers
    targets: Array  # [B, T] rows of the output table
    lines: Array  # [B, C] each context's line in the text


class Model(NamedTuple):
    inputs: Array  # [rows, W]
    outputs: Array  # [words, W]
    band: Array  # [C, L] the weight of each context for each center, if both are on one line
    dim: int
    negatives: float  # owed for each true pair
    temperature: float  # of the learned policy, or 0 for the fixed one
    cap: float
    longest_move: float  # of one number in one step


class Buffers(NamedTuple):
    u: Array  # [L, W]
    u_transposed: Array  # [W, L]
    u_moves: Array  # [L, W]
    scores: Array  # [T, L]
    weights: Array  # [T, L]
    errors: Array  # [T, L] times the rate
    line_numbers: Array  # [1, C] counted from the block's start


part = numba.njit(error_model="numpy", forceinline=True)


def cached(function: Callable[..., Any]) -> Any:
    """Numba watches only a function's file. It names its cache after the function, so the name sums up the rest."""
    here = Path(__file__)
    imported = here.read_bytes() + here.with_name("lanes.py").read_bytes() + repr((L, K)).encode()
    function.__qualname__ += "_" + hashlib.sha256(imported).hexdigest()[:8]
    return compiled(function)


@cached
def train(model: Model, batch: Batch, buffers: Buffers, rate: float) -> tuple[float, float, float]:
    """Take a step on each block. Returns a block's mean loss, its weight, and the pairs that word2vec would sample."""
    loss = 0.0
    weight = 0.0
    pairs = 0.0
    blocks = len(batch.targets)
    for block in range(blocks):
        is_watched = block % WATCH_EVERY == 0
        targets = batch.targets[block]
        compose(model, batch.centers, block, buffers)
        score(model, model.outputs, targets, buffers)

        behavior(model, batch, block, buffers)
        if is_watched:
            pairs += context_total(buffers)
        if model.temperature > 0:
            importance(model, buffers)
        sampled_errors(model, buffers, rate)
        if is_watched:
            weight += context_total(buffers)
            loss += sampled_loss(buffers)

        move_centers(model, batch.centers, block, targets, buffers)
        move_targets(model, targets, batch.targets[min(block + 1, blocks - 1)], buffers)
    measured = math.ceil(blocks / WATCH_EVERY)
    return loss / measured, weight / measured, pairs / measured


@part
def compose(model: Model, centers: Centers, block: int, buffers: Buffers) -> None:
    """`FastText.compose`: u is the mean of a word's rows. Without n-grams it has just one."""
    ahead = min(np.uint64(NEAR), centers.edges[-1] - centers.edges[(block + 1) * L])
    for center in range(L):
        first = centers.edges[block * L + center]
        last = centers.edges[block * L + center + 1]
        if last - first == 1:
            row = centers.rows[first]
            for column in range(0, model.dim, WIDTH):
                store(buffers.u, center, column, load(model.inputs, row, column))
            continue
        share = np.float32(1) / np.float32(max(1, last - first))
        for column in range(0, model.dim, WIDTH):
            total = lanes(0)
            for i in range(first, last):
                total += load(model.inputs, centers.rows[i], column)
                prefetch(model.inputs, centers.rows[i + ahead], column)
            store(buffers.u, center, column, total * share)
    for column in range(0, model.dim, TILE):
        for center in range(0, L, TILE):
            transpose(buffers.u, center, column, buffers.u_transposed)


@part
def score(model: Model, v: Array, targets: Array, buffers: Buffers) -> None:
    """scores = v[targets] @ u.T"""
    for target in range(0, len(targets), TILE):
        rows = (targets[target], targets[target + 1], targets[target + 2], targets[target + 3])
        sums = zeros()
        for k in range(model.dim):
            sums = outer(sums, v, rows, k, load(buffers.u_transposed, k, 0))
        for i in range(TILE):
            store(buffers.scores, target + i, 0, sums[i])


@part
def behavior(model: Model, batch: Batch, block: int, buffers: Buffers) -> None:
    """The contexts' weights become b: the band, where center and context are on one line."""
    contexts = len(model.band)
    line = 0
    for context in range(1, contexts):
        line += batch.lines[block, context] != batch.lines[block, context - 1]
        buffers.line_numbers[0, context] = line
    window = (contexts - L) // 2
    center_lines = load(buffers.line_numbers, 0, window)
    for context in range(contexts):
        apart = center_lines - buffers.line_numbers[0, context]
        same_line = larger(1 - apart * apart, 0)
        store(buffers.weights, K + context, 0, same_line * load(model.band, context, 0))


@part
def importance(model: Model, buffers: Buffers) -> None:
    """`Word2VecPi.context_weights`: b becomes b · min(s, π / b). The errors' buffer is borrowed for exp(score / τ)."""
    contexts = range(K, K + len(model.band))
    highest = lanes(-1e9)
    for target in contexts:
        is_outside = larger(1 - load(buffers.weights, target, 0) * 1e9, 0)
        highest = larger(highest, load(buffers.scores, target, 0) - is_outside * 1e9)

    total_b = lanes(0)
    total_pi = lanes(TINY)
    for target in contexts:
        b = load(buffers.weights, target, 0)
        preference = exp((load(buffers.scores, target, 0) - highest) * (1 / model.temperature))
        store(buffers.errors, target, 0, preference)
        total_b += b
        total_pi += b * preference

    scale = total_b / total_pi
    for target in contexts:
        ratio = load(buffers.errors, target, 0) * scale
        store(buffers.weights, target, 0, load(buffers.weights, target, 0) * smaller(ratio, model.cap))


@part
def sampled_errors(model: Model, buffers: Buffers, rate: float) -> None:
    """The slope of `SkipGram.sampled_loss` in each score."""
    true_pairs = lanes(0)
    for target in range(K, K + len(model.band)):
        weight = load(buffers.weights, target, 0)
        error = weight / (1 + exp(load(buffers.scores, target, 0)))  # weight · (1 - σ(score))
        store(buffers.errors, target, 0, error * rate)
        true_pairs += weight

    owed = true_pairs * (model.negatives / K)
    for target in range(K):
        error = owed / (1 + exp(0 - load(buffers.scores, target, 0)))  # owed · σ(score)
        store(buffers.weights, target, 0, owed)
        store(buffers.errors, target, 0, error * -rate)


@part
def move_centers(model: Model, centers: Centers, block: int, targets: Array, buffers: Buffers) -> None:
    """Every row of a center += errors.T @ v, without the contexts outside its window."""
    errors = buffers.errors.T  # [L, T]
    span = len(model.band) - L  # 2·window
    end = centers.edges[(block + 1) * L]
    ahead = min(end - centers.edges[block * L], centers.edges[-1] - end)  # as far as the following block
    for center in range(0, L, TILE):
        four = (center, center + 1, center + 2, center + 3)
        for column in range(0, model.dim, WIDTH):
            moves = zeros()
            for negative in range(K):
                moves = outer(moves, errors, four, negative, load(model.outputs, targets[negative], column))
            for context in range(np.uint64(K + center), np.uint64(K + center + TILE + span)):
                moves = outer(moves, errors, four, context, load(model.outputs, targets[context], column))
            for i in range(TILE):
                store(buffers.u_moves, center + i, column, _limited(moves[i], model))
        for moved in range(center, center + TILE):
            first = centers.edges[block * L + moved]
            last = centers.edges[block * L + moved + 1]
            if last - first == 1:
                row = centers.rows[first]
                upcoming = centers.rows[first + ahead]
                for column in range(0, model.dim, WIDTH):
                    add(model.inputs, row, column, load(buffers.u_moves, moved, column))
                    prefetch(model.inputs, upcoming, column)
                continue
            for column in range(0, model.dim, WIDTH):
                move = load(buffers.u_moves, moved, column)
                for i in range(first, last):
                    add(model.inputs, centers.rows[i], column, move)
                    prefetch(model.inputs, centers.rows[i + ahead], column)


@part
def move_targets(model: Model, targets: Array, following: Array, buffers: Buffers) -> None:
    """v += errors @ u, without the centers whose windows miss these contexts. The padding's errors are 0."""
    span = len(model.band) - L
    for target in range(0, len(targets), TILE):
        four = (target, target + 1, target + 2, target + 3)
        rows = (targets[target], targets[target + 1], targets[target + 2], targets[target + 3])
        upcoming = (following[target], following[target + 1], following[target + 2], following[target + 3])
        first = 0 if target < K else max(0, target - K - span)
        last = L if target < K else min(L, target - K + TILE)
        for column in range(0, model.dim, WIDTH):
            moves = zeros()
            for center in range(first, last):
                moves = outer(moves, buffers.errors, four, center, load(buffers.u, center, column))
            for i in range(TILE):
                add(model.outputs, rows[i], column, _limited(moves[i], model))
                prefetch(model.outputs, upcoming[i], column)


@part
def sampled_loss(buffers: Buffers) -> float:
    """Only for the loss curve, and so in plain numbers."""
    loss = 0.0
    for target in range(len(buffers.scores)):
        sign = -1 if target < K else 1
        for center in range(L):
            weight = buffers.weights[target, center]
            if weight > 0:
                x = sign * buffers.scores[target, center]
                loss += weight * (max(-x, 0) + math.log1p(math.exp(-abs(x))))
    return loss


@part
def context_total(buffers: Buffers) -> float:
    total = 0.0
    for target in range(K, len(buffers.weights)):
        for center in range(L):
            total += buffers.weights[target, center]
    return total


@part
def zeros() -> Tile:
    return lanes(0), lanes(0), lanes(0), lanes(0)


@part
def outer(sums: Tile, a: Array, rows: tuple[int, int, int, int], k: int, values: Lanes) -> Tile:
    """sums + a[rows, k] ⊗ values, which is one term of a matrix product. The sums stay in registers."""
    return (
        sums[0] + number(a, rows[0], k) * values,
        sums[1] + number(a, rows[1], k) * values,
        sums[2] + number(a, rows[2], k) * values,
        sums[3] + number(a, rows[3], k) * values,
    )


@part
def exp(x: Lanes) -> Lanes:
    """e^x = (e^(x/32))^32, and five terms of Taylor's series give the inner one. x is held within ±20."""
    t = smaller(larger(x, -20), 20) * (1 / 32)
    power = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24))))
    for _ in range(5):
        power = power * power
    return power


@part
def _limited(move: Lanes, model: Model) -> Lanes:
    """Gradient clipping, which matters with a high --lr, a wide --window or many --negatives."""
    return smaller(larger(move, -model.longest_move), model.longest_move)


@part
def add(table: Array, row: int, column: int, move: Lanes) -> None:
    store(table, row, column, load(table, row, column) + move)
