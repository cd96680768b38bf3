"""The examples that grading uses. They are drawn at random, so a function that only recites `check`'s fails them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import normalize

from lab.course.assignments.marking import Assignment, Example

EXAMPLES = 40  # enough for each typical mistake to show, which a test holds
_WORDS = ["red", "shoes", "hot", "hotel", "tub", "free", "tent", "lamp"]


def with_unseen_examples(assignment: Assignment) -> Assignment:
    """The seed is fixed, so that every student gets the same examples."""
    rng = np.random.default_rng(1)
    draw = _DRAWS[assignment.name]
    return replace(assignment, examples=[Example(draw(rng, int(rng.integers(3, 7)))) for _ in range(EXAMPLES)])


def _normal(rng: Generator, *shape: int) -> Tensor:
    return torch.from_numpy(rng.standard_normal(shape, dtype=np.float32))


def _words(rng: Generator, count: int, repeats: bool = False) -> list[str]:
    return rng.choice(_WORDS, count, replace=repeats).tolist()


def _numbers(rng: Generator, low: int, high: int, count: int) -> list[int]:
    return rng.integers(low, high + 1, count).tolist()


def _analogy(rng: Generator, n: int) -> tuple[object, ...]:
    return *_words(rng, 3), {word: rng.normal(size=n) + 1 for word in _WORDS}


def _off_policy_mean(rng: Generator, n: int) -> tuple[object, ...]:
    pi, b = rng.dirichlet(np.ones(n), size=2)
    return rng.integers(n, size=9), rng.normal(size=9), pi, b, rng.uniform(1, 3)


def _epsilon_greedy(rng: Generator, n: int) -> tuple[object, ...]:
    return _normal(rng, 2, 3, n), _normal(rng, 2, 3, n).relu(), rng.uniform(0.05, 0.4)


def _edit_distance(rng: Generator, n: int) -> tuple[object, ...]:
    return "".join(rng.choice(list("aeb"), n)), "".join(rng.choice(list("aeb"), rng.integers(1, 8)))


def _kernel_counts(rng: Generator, n: int) -> tuple[object, ...]:
    return _normal(rng, 2, n).tanh(), torch.arange(n) < n - 1, _normal(rng, 7).tanh(), rng.uniform(0.2, 0.5)


def _word_rates(rng: Generator, n: int) -> tuple[object, ...]:
    queries = [" ".join(_words(rng, 3, repeats=True)) for _ in range(n)]
    return queries, _numbers(rng, 0, 9, n), _numbers(rng, 10, 500, n)


def _recall(rng: Generator, n: int) -> tuple[object, ...]:
    grades = [1, *_numbers(rng, 0, 2, 4)]  # at least one product is relevant
    return _words(rng, 7), dict(zip(_words(rng, 5), grades, strict=True)), n


def _masked_loss(rng: Generator, n: int) -> tuple[object, ...]:
    kinds = torch.tensor([0, 1, *_numbers(rng, 0, 2, n - 2)])
    return normalize(_normal(rng, n, 4)), normalize(_normal(rng, n, 4)), kinds, rng.uniform(0.2, 0.8)


# Each gives the arguments of one example, whose size is about n.
_DRAWS: dict[str, Callable[[Generator, int], tuple[object, ...]]] = {
    "cosine": lambda rng, n: (rng.normal(size=n), rng.normal(size=n)),
    "cbow_loss": lambda rng, n: (_normal(rng, 2, n), _normal(rng, n), _normal(rng, 7, n)),
    "analogy": _analogy,
    "off_policy_mean": _off_policy_mean,
    "epsilon_greedy": _epsilon_greedy,
    "edit_distance": _edit_distance,
    "mean_reciprocal_rank": lambda rng, n: (_numbers(rng, 1, 9, 8), n),
    "kernel_counts": _kernel_counts,
    "past_rates": lambda rng, n: (_words(rng, 12, repeats=True), _numbers(rng, 0, 1, 12), rng.uniform(0.05, 0.5), n),
    "top_ad": lambda rng, n: (rng.uniform(0.5, 5, n), rng.uniform(0.01, 0.5, n)),
    "word_rates": _word_rates,
    "recall": _recall,
    "fusion_scores": lambda rng, n: ([_words(rng, n) for _ in range(3)], int(rng.integers(1, 61))),
    "masked_loss": _masked_loss,
    "hard_negatives": lambda rng, n: (rng.uniform(-1, 1, 8), set(_numbers(rng, 0, 7, 3)), n),
}
