"""The assignments of notebooks 1 and 2, the tour and skip-gram.

In every notebook's file, an answer's keywords switch the typical mistakes on.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from lab.course.assignments.marking import Assignment, Example, Function


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


COSINE = Assignment(
    "cosine",
    _cosine,
    [
        Example((np.array([3.0, 4.0]), np.array([6.0, 8.0])), "Two vectors of the same direction have a cosine of 1."),
        Example((np.array([2.0, 0.0]), np.array([0.0, 5.0])), "Two vectors at a right angle have a cosine of 0."),
        Example((np.array([1.0, 2.0]), np.array([-2.0, -4.0])), "Opposite vectors have a cosine of −1."),
        Example((np.array([1.0, -2.0, 2.0]), np.array([2.0, 3.0, 6.0])), "A vector may have any number of dimensions."),
    ],
    {
        "This is the dot product, which grows with the vectors. Divide it by both of their lengths.": np.dot,
        "You divide by the squared lengths. A length is the square root of a @ a.": lambda a, b: (
            a @ b / ((a @ a) * (b @ b))
        ),
        "You divide by one length and multiply by the other. Put brackets around their product.": lambda a, b: (
            a @ b / np.linalg.norm(a) * np.linalg.norm(b)
        ),
        "a * b multiplies element by element. The dot product, a @ b, also adds the products up.": lambda a, b: (
            a * b / (np.linalg.norm(a) * np.linalg.norm(b))
        ),
        "This is the cosine distance, 1 − cosine. Similar vectors should get a high number.": lambda a, b: (
            1 - _cosine(a, b)
        ),
    },
)


def _cbow_loss(
    u_contexts: Tensor,
    v_center: Tensor,
    v_negatives: Tensor,
    *,
    summed: bool = False,
    center_sign: int = -1,
    negative_sign: int = 1,
    mean_negative: bool = False,
) -> Tensor:
    h = u_contexts.sum(0) if summed else u_contexts.mean(0)  # [D]
    negative_costs = softplus(negative_sign * (v_negatives @ h))  # [K]
    negative_cost = negative_costs.mean() if mean_negative else negative_costs.sum()
    return softplus(center_sign * (v_center @ h)) + negative_cost


def _tensors(*values: object) -> tuple[Tensor, ...]:
    return tuple(torch.tensor(value, dtype=torch.float32) for value in values)


CBOW_LOSS = Assignment(
    "cbow_loss",
    _cbow_loss,
    [
        Example(
            _tensors([[1, 0]], [2, 0], [[0, 1]]),
            "Here h is the one context. The center scores 2 and the negative 0, so the loss is ℓ(2) + ℓ(0).",
        ),
        Example(
            _tensors([[2, 0], [0, 4], [1, -1]], [1, 0.5], [[0.5, 1]]),
            "h has one number for each dimension: average over the contexts, which lie along axis 0.",
        ),
        Example(
            _tensors([[0.3, -1, 0.5], [0.9, 0.2, -0.1]], [1, -0.5, 2], [[1, 1, 0], [-2, 0, 1], [0.5, 2, 1], [0, 0, 3]]),
            "Each negative has a score and a cost of its own. Add up the costs, and not the scores.",
        ),
    ],
    {
        "You add the contexts up. Take their mean, or a full window would outweigh one at a line's end.": partial(
            _cbow_loss, summed=True
        ),
        "The center's sign is the wrong way round: a high score should cost little. ℓ(x) is softplus(−x).": partial(
            _cbow_loss, center_sign=1
        ),
        "You treat the negatives like the center, so that they would be pulled closer. A negative costs ℓ(−score).": (
            partial(_cbow_loss, negative_sign=-1)
        ),
        "Both signs are the wrong way round. ℓ(x) is softplus(−x), and not softplus(x).": partial(
            _cbow_loss, center_sign=1, negative_sign=-1
        ),
        "You average the negatives' costs. The formula adds them up.": partial(_cbow_loss, mean_negative=True),
        "This is the log-likelihood, which training should raise. A loss is its negative.": lambda *vectors: (
            -_cbow_loss(*vectors)
        ),
    },
    trained=3,
)


def _analogy(
    a: str, b: str, c: str, vectors: dict[str, np.ndarray], *, left_out: str = "abc", similarity: Function = _cosine
) -> str:
    target = vectors[b] - vectors[a] + vectors[c]
    forbidden = [{"a": a, "b": b, "c": c}[letter] for letter in left_out]
    candidates = [word for word in vectors if word not in forbidden]
    return max(candidates, key=lambda word: similarity(vectors[word], target))


_ROYALS = {"man": [1, 0, 0], "woman": [0.8, 0.6, 0], "king": [0.6, 0, 0.8], "queen": [0, 0.8, 0.6], "boy": [1, -0.6, 0]}
_NEAR = {"walk": [1, 0, 0], "walked": [0.96, 0.28, 0], "swim": [0, 0, 1], "swam": [0, 0.8, 0.6], "pool": [0.8, 0, 0.6]}
_LONG = {"cat": [1, 0, 0], "cats": [0, 1, 0], "dog": [0.6, 0, 0.8], "dogs": [0, 0.6, 0.8], "the": [5, 9, 2]}
_FAR = {"big": [1, 0, 0], "bigger": [0, 1, 0], "old": [1, 0, 1], "older": [0, 4, 4], "young": [0.5, 0.5, 1]}
_LIKE_B = {"Paris": [1, 0, 0], "France": [0, 1, 0], "Rome": [1, 0, 0.2], "Italy": [0, 0.8, 0.6], "pizza": [0, 0, 1]}
_LIKE_A = {"good": [1, 0, 0], "best": [1, 0.2, 0], "fine": [1, -0.2, 0.1], "finest": [1, 0, 1], "bad": [-1, 0, 0]}


def _question(a: str, b: str, c: str, vectors: Mapping[str, object]) -> tuple[object, ...]:
    return a, b, c, {word: np.array(vector, dtype=float) for word, vector in vectors.items()}


ANALOGY = Assignment(
    "analogy",
    _analogy,
    [
        Example(_question("man", "woman", "king", _ROYALS), "Start at c, and take the step that leads from a to b."),
        Example(
            _question("walk", "walked", "swim", _NEAR), "The answer may be none of the three words that were given."
        ),
        Example(_question("cat", "cats", "dog", _LONG), "Compare directions, whatever the vectors' lengths."),
        Example(_question("queen", "king", "woman", _ROYALS), "Start at c, and take the step that leads from a to b."),
        Example(_question("big", "bigger", "old", _FAR), "A far vector can point the same way as the target."),
        Example(_question("Paris", "France", "Rome", _LIKE_B), "The answer may not be b."),
        Example(_question("good", "best", "fine", _LIKE_A), "The answer may not be a."),
    ],
    {
        "The word nearest to the target is often b or c itself. Leave the three given words out.": partial(
            _analogy, left_out=""
        ),
        "You leave out only c, and b or a can be nearest too. Leave all three out.": partial(_analogy, left_out="c"),
        "You still allow a as the answer. Leave all three given words out.": partial(_analogy, left_out="bc"),
        "You rank by Euclidean distance, which depends on the vectors' lengths. Use the cosine.": partial(
            _analogy, similarity=lambda vector, target: -np.linalg.norm(vector - target)
        ),
        "You rank by the dot product, so a long vector wins whatever its direction. Use the cosine.": partial(
            _analogy, similarity=np.dot
        ),
        "Your step leads from b to a. It should lead from a to b.": lambda a, b, c, vectors: _analogy(b, a, c, vectors),
        "You choose the least similar word. A higher cosine is nearer.": partial(
            _analogy, similarity=lambda vector, target: -_cosine(vector, target)
        ),
    },
)
