"""Laying a turn's blocks out for the `kernel`. The loops are compiled, so that they hold up no other thread."""

import numpy as np

from lab.embeddings.engine.compiled.kernel import TILE, Array, Batch, Centers
from lab.embeddings.ngrams import Bags
from lab.runtime.compiling import compiled


def batch(bags: Bags, centers: Array, negatives: Array, contexts: Array, lines: Array) -> Batch:
    """`centers` [B, L] are numbers of bags. The others are [B, K], [B, C] and [B, C]."""
    padding = -(negatives.shape[1] + contexts.shape[1]) % TILE
    targets = np.hstack([negatives, contexts, negatives[:, :padding]], dtype=np.uint32, casting="unsafe")  # [B, T]
    return Batch(listed(bags, centers), targets, np.ascontiguousarray(lines, np.int32))


def listed(bags: Bags, centers: Array) -> Centers:
    """The input rows in the order of their use, so that the kernel can look ahead."""
    return Centers(*_take(bags.rows, bags.edges, centers.astype(np.uint32).ravel()))


@compiled
def _take(bag_rows: Array, bag_edges: Array, centers: Array) -> tuple[Array, Array]:
    """`Bags.take`"""
    edges = np.zeros(len(centers) + 1, np.uint64)
    for i, bag in enumerate(centers):
        edges[i + 1] = edges[i] + np.uint64(bag_edges[bag + 1] - bag_edges[bag])
    rows = np.empty(edges[-1], np.uint32)
    for i, bag in enumerate(centers):
        first = np.uint64(bag_edges[bag])
        for place in range(edges[i + 1] - edges[i]):
            rows[edges[i] + place] = bag_rows[first + place]
    return rows, edges


@compiled
def cut(tokens: Array, starts: Array, length: int) -> tuple[Array, Array]:
    """[B, length] the words and the lines that follow each start in `tokens` [tokens, 2]."""
    words = np.empty((len(starts), length), np.int32)
    lines = np.empty((len(starts), length), np.int32)
    for block, start in enumerate(starts):
        stretch = tokens[start : start + length]
        for place in range(length):
            words[block, place] = stretch[place, 0]
            lines[block, place] = stretch[place, 1]
    return words, lines
