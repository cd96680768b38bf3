"""The assignments of notebook 9, on the two-tower model."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lab.course.assignments.marking import Assignment, Example


def _masked_loss(
    q: Tensor, d: Tensor, kinds: Tensor, temperature: float, *, fill: float | None = -torch.inf, own: bool = False
) -> Tensor:
    logits = q @ d.T / temperature  # [B, B]
    is_hidden = kinds[:, None] == kinds  # [B, B]
    if not own:
        is_hidden.fill_diagonal_(False)
    if fill is not None:
        logits = logits.masked_fill(is_hidden, fill)
    return cross_entropy(logits, torch.arange(len(q)))


def _batch(q: list, d: list, kinds: list[int], temperature: float) -> tuple[object, ...]:
    return torch.tensor(q, dtype=torch.float32), torch.tensor(d, dtype=torch.float32), torch.tensor(kinds), temperature


MASKED_LOSS = Assignment(
    "masked_loss",
    _masked_loss,
    [
        Example(
            _batch([[1, 0], [0, 1]], [[1, 0], [0, 1]], [0, 1], 1.0),
            "The two kinds differ, so nothing is hidden. Each query costs −log(e / (e + 1)).",
        ),
        Example(
            _batch([[1, 0], [0, 1]], [[1, 0], [0, 1]], [7, 7], 1.0),
            "Both products are of one kind, so each query has only its own left, and costs 0.",
        ),
        Example(
            _batch([[1, 0], [0.6, 0.8], [0, 1]], [[0.8, 0.6], [1, 0], [-0.6, 0.8]], [4, 4, 2], 0.5),
            "A row belongs to a query, and a column to a product. Divide the cosines by the temperature.",
        ),
    ],
    {
        "Nothing is hidden, so a product of the query's own kind still counts as a negative.": partial(
            _masked_loss, fill=None
        ),
        "A logit of 0 still takes a share of the softmax, since exp(0) is 1. Use -torch.inf.": partial(
            _masked_loss, fill=0
        ),
        "You hide each query's own product too. Keep the diagonal.": partial(_masked_loss, own=True),
        "You multiply by the temperature. Divide by it.": lambda q, d, kinds, tau: _masked_loss(q, d, kinds, 1 / tau),
        "You never use the temperature.": lambda q, d, kinds, tau: _masked_loss(q, d, kinds, 1),
        "Here each product picks its query. Each query should pick its product: q @ d.T.": lambda q, d, *rest: (
            _masked_loss(d, q, *rest)
        ),
        "This is the sum over the queries. Take the mean.": lambda q, *rest: len(q) * _masked_loss(q, *rest),
    },
    trained=2,
)


def _hard_negatives(scores: np.ndarray, relevant: set[int], k: int) -> list[int]:
    return [row for row in np.argsort(-scores).tolist() if row not in relevant][:k]


HARD_NEGATIVES = Assignment(
    "hard_negatives",
    _hard_negatives,
    [
        Example((np.array([0.2, 0.9, 0.5]), set(), 2), "Return row numbers, with that of the highest score first."),
        Example((np.array([0.2, 0.9, 0.5, 0.7]), {1}, 2), "Row 1 is relevant, so the next two take its place."),
        Example((np.array([-0.4, 0.8, -0.1]), {1}, 5), "With fewer than k negatives, return those that there are."),
    ],
    {
        "A relevant product is no negative: training would push the right answer away. Leave those out.": (
            lambda scores, relevant, k: _hard_negatives(scores, set(), k)
        ),
        "These are the easiest negatives. argsort puts the lowest score first.": lambda scores, relevant, k: (
            _hard_negatives(-scores, relevant, k)
        ),
        "You cut to k before you leave the relevant ones out, so too few remain.": lambda scores, relevant, k: [
            row for row in _hard_negatives(scores, set(), k) if row not in relevant
        ],
    },
)
