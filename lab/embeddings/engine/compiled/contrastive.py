"""One step on `ContrastiveMOE.spelling_loss`, with the gradient written out, for one group of pairs at a time.

With p the softmax over a misspelling's rivals, and t their unit vectors, the loss's slope in a cosine is

    error = (label - p) / τ

so m moves by rate · (Σ error · t - (Σ error · cosine) · m / |m|) / |m|. The second term takes out the part along m,
which would change no cosine. A short m is divided by a constant in place of its length, and so keeps that part.

Shapes are the `kernel`'s, with the group's R words as the targets of each of its blocks.
"""

import math

import numba
import numpy as np

from lab.embeddings.engine.blocks import BLOCK_CENTERS as L
from lab.embeddings.engine.compiled import kernel
from lab.embeddings.engine.compiled.kernel import TILE, Array, Buffers, Centers, Model, add, cached, compose, exp, part
from lab.embeddings.engine.compiled.lanes import WIDTH, lanes, larger, load, store

LONGEST_MOVE = 1.0  # of a misspelling in one step, as in the torch engine
TINY = 1e-12  # keeps a vector of zeros from dividing by zero


@cached
def train(
    model: Model, words: Centers, typed: Centers, rivals: Array, buffers: Buffers, settings: tuple[float, float, float]
) -> float:
    """Take a step on each block of `typed`, whose expected words are in the same places of `words`.

    `rivals` [R, W] is room for a group's words. The settings are the rate, the temperature and the shortest length.
    Returns a pair's mean loss.
    """
    rate, temperature, shortest = settings
    pairs = len(typed.edges) - 1
    group_blocks = len(rivals) // L
    all_rivals = np.arange(len(rivals))
    lengths = np.zeros((1, L), dtype=np.float32)
    loss = 0.0
    for first in range(0, pairs // L, group_blocks):
        for place in range(group_blocks):
            compose(model, words, first + place, buffers)
            keep_as_rivals(model, place, rivals, buffers)
        for place in range(group_blocks):
            compose(model, typed, first + place, buffers)
            for center in range(L):
                lengths[0, center] = max(math.sqrt(dot(buffers.u[center], buffers.u[center])), shortest)
            kernel.score(model, rivals, all_rivals, buffers)
            loss += softmax_errors(place, lengths, temperature, buffers)
            pull(model, rivals, buffers)
            move_misspellings(model, typed, first + place, lengths, shortest, rate, buffers)
    return loss / pairs


@part
def keep_as_rivals(model: Model, place: int, rivals: Array, buffers: Buffers) -> None:
    """The block's composed words become some of the rivals, at a length of 1."""
    for center in range(L):
        scale = 1 / max(math.sqrt(dot(buffers.u[center], buffers.u[center])), TINY)
        for column in range(0, model.dim, WIDTH):
            store(rivals, place * L + center, column, load(buffers.u, center, column) * scale)


@part
def softmax_errors(place: int, lengths: Array, temperature: float, buffers: Buffers) -> float:
    """The errors become label - p, over τ. Returns the block's loss."""
    rivals = range(len(buffers.scores))
    scale = 1 / (load(lengths, 0, 0) * temperature)
    highest = lanes(-1e9)
    for rival in rivals:
        logit = load(buffers.scores, rival, 0) * scale
        store(buffers.scores, rival, 0, logit)
        highest = larger(highest, logit)

    total = lanes(0)
    for rival in rivals:
        logit = load(buffers.scores, rival, 0) - highest
        store(buffers.scores, rival, 0, logit)
        preference = exp(logit)
        store(buffers.errors, rival, 0, preference)
        total += preference

    share = -1 / (total * temperature)
    for rival in rivals:
        store(buffers.errors, rival, 0, load(buffers.errors, rival, 0) * share)

    loss = 0.0
    store(buffers.weights, 0, 0, total)  # A single lane can only be read from a buffer.
    for center in range(L):
        expected = place * L + center
        buffers.errors[expected, center] += 1 / temperature
        loss += math.log(buffers.weights[0, center]) - buffers.scores[expected, center]
    return loss


@part
def pull(model: Model, rivals: Array, buffers: Buffers) -> None:
    """u_moves = errors.T @ rivals"""
    errors = buffers.errors.T  # [L, R]
    for center in range(0, L, TILE):
        four = (center, center + 1, center + 2, center + 3)
        for column in range(0, model.dim, WIDTH):
            pulls = kernel.zeros()
            for rival in range(len(rivals)):
                pulls = kernel.outer(pulls, errors, four, rival, load(rivals, rival, column))
            for i in range(TILE):
                store(buffers.u_moves, center + i, column, pulls[i])


@part
def move_misspellings(
    model: Model, typed: Centers, block: int, lengths: Array, shortest: float, rate: float, buffers: Buffers
) -> None:
    """Every n-gram row of a misspelling takes the whole of its move."""
    for center in range(L):
        m = buffers.u[center]
        move = buffers.u_moves[center]
        length = lengths[0, center]
        along = dot(move, m) / length**2 if length > shortest else 0.0
        for column in range(0, model.dim, WIDTH):
            across = load(buffers.u_moves, center, column) - load(buffers.u, center, column) * along
            store(buffers.u_moves, center, column, across)
        scale = min(rate / length, LONGEST_MOVE / max(math.sqrt(dot(move, move)), TINY))

        for i in range(typed.edges[block * L + center], typed.edges[block * L + center + 1]):
            row = typed.rows[i]
            for column in range(0, model.dim, WIDTH):
                add(model.inputs, row, column, load(buffers.u_moves, center, column) * scale)


@numba.njit(fastmath=True)
def dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)
