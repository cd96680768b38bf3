"""One step of `lab.SkipGram` and its subclasses, with the gradient written out, for one block at a time.

A block's rows are gathered into buffers that stay in the processor's nearest cache, and the moves are added straight
back, without a lock. This is the HogBatch scheme of pWord2Vec (Ji et al., 2016). The loss's slope in a score is

    error = weight · (label - σ(score))

so u moves by rate · Σ error · v, and v by rate · Σ error · u.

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
WATCH_EVERY = 64  # blocks, one of which has its loss computed
TINY = 1e-20  # keeps a center without contexts from dividing by zero

Lanes = Any
Array = np.ndarray


class Batch(NamedTuple):
    """B blocks."""

    centers: Array  # [B, L] bags
    targets: Array  # [B, K + C] rows of the output table
    lines: Array  # [B, C] each context's line in the text


class Model(NamedTuple):
    inputs: Array  # [rows, W]
    outputs: Array  # [words, W]
    bag_rows: Array  # a center is the mean of the input rows `bag_rows[bag_edges[center] : bag_edges[center + 1]]`
    bag_edges: Array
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
    v: Array  # [T, W]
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
    blocks = len(batch.centers)
    for block in range(blocks):
        is_watched = block % WATCH_EVERY == 0
        compose(model, batch, block, buffers)
        gather_targets(model, batch, block, buffers)
        score(model, buffers)

        behavior(model, batch, block, buffers)
        if is_watched:
            pairs += context_total(buffers)
        if model.temperature > 0:
            importance(model, buffers)
        sampled_errors(model, buffers, rate)
        if is_watched:
            weight += context_total(buffers)
            loss += sampled_loss(buffers)

        move_targets(model, batch, block, buffers)
        move_centers(model, batch, block, buffers)
    measured = math.ceil(blocks / WATCH_EVERY)
    return loss / measured, weight / measured, pairs / measured


@part
def compose(model: Model, batch: Batch, block: int, buffers: Buffers) -> None:
    """`FastText.compose`: u is the mean of a word's rows. Without n-grams it has just one."""
    for center in range(L):
        bag = batch.centers[block, center]
        first = model.bag_edges[bag]
        last = model.bag_edges[bag + 1]
        share = 1 / max(1, last - first)
        for column in range(0, model.dim, WIDTH):
            store(buffers.u, center, column, lanes(0))
        for i in range(first, last):
            row = model.bag_rows[i]
            for column in range(0, model.dim, WIDTH):
                add(buffers.u, center, column, load(model.inputs, row, column) * share)
    for column in range(0, model.dim, WIDTH):
        transpose(buffers.u, 0, column, buffers.u_transposed)


@part
def gather_targets(model: Model, batch: Batch, block: int, buffers: Buffers) -> None:
    for target in range(batch.targets.shape[1]):
        row = batch.targets[block, target]
        for column in range(0, model.dim, WIDTH):
            store(buffers.v, target, column, load(model.outputs, row, column))


@part
def score(model: Model, buffers: Buffers) -> None:
    """scores = v @ u.T"""
    for target in range(0, len(buffers.v), TILE):
        products = tile(buffers.v, target, buffers.u_transposed, 0, 0, model.dim)
        for i in range(TILE):
            store(buffers.scores, target + i, 0, products[i])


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
def move_targets(model: Model, batch: Batch, block: int, buffers: Buffers) -> None:
    """outputs += errors @ u, without the centers whose windows miss these contexts.

    Meanwhile the following block's rows are fetched, a few at a time, since a burst of requests would stall.
    """
    following = min(block + 1, len(batch.targets) - 1)
    targets = batch.targets.shape[1]
    span = len(model.band) - L  # 2·window
    for target in range(0, targets, TILE):
        first = 0 if target < K else max(0, target - K - span)
        last = L if target < K else min(L, target - K + TILE)
        for column in range(0, model.dim, WIDTH):
            moves = tile(buffers.errors, target, buffers.u, column, first, last)
            for i in range(TILE):
                if target + i < targets:
                    add(model.outputs, batch.targets[block, target + i], column, _limited(moves[i], model))
                    prefetch(model.outputs, batch.targets[following, target + i], column)


@part
def move_centers(model: Model, batch: Batch, block: int, buffers: Buffers) -> None:
    """Every row of a center += errors.T @ v, without the contexts outside its window."""
    following = min(block + 1, len(batch.centers) - 1)
    errors = buffers.errors.T  # [L, T]
    span = len(model.band) - L
    for center in range(0, L, TILE):
        for column in range(0, model.dim, WIDTH):
            from_negatives = tile(errors, center, buffers.v, column, 0, K)
            from_contexts = tile(errors, center, buffers.v, column, K + center, K + center + TILE + span)
            for i in range(TILE):
                store(buffers.u_moves, center + i, column, _limited(from_negatives[i] + from_contexts[i], model))
                prefetch(model.inputs, model.bag_rows[model.bag_edges[batch.centers[following, center + i]]], column)

    for center in range(L):
        bag = batch.centers[block, center]
        for i in range(model.bag_edges[bag], model.bag_edges[bag + 1]):
            row = model.bag_rows[i]
            for column in range(0, model.dim, WIDTH):
                add(model.inputs, row, column, load(buffers.u_moves, center, column))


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
def tile(a: Array, row: int, b: Array, column: int, first: int, last: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """a[row : row + 4, first:last] @ b[first:last, column : column + 16], with the four sums kept in registers."""
    sum0 = sum1 = sum2 = sum3 = lanes(0)
    for k in range(first, last):
        values = load(b, k, column)
        sum0 += number(a, row, k) * values
        sum1 += number(a, row + 1, k) * values
        sum2 += number(a, row + 2, k) * values
        sum3 += number(a, row + 3, k) * values
    return sum0, sum1, sum2, sum3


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
