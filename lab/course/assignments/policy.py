"""The assignments of notebook 3, on word2vec_π."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from lab.course.assignments.marking import Assignment, Example


def _off_policy_mean(actions: np.ndarray, rewards: np.ndarray, pi: np.ndarray, b: np.ndarray, cap: float) -> float:
    return float(np.mean(np.minimum(cap, pi[actions] / b[actions]) * rewards))


def _trial(actions: list[int], rewards: list[float], pi: list[float], b: list[float], cap: float) -> tuple[object, ...]:
    return np.array(actions), np.array(rewards, dtype=float), np.array(pi), np.array(b), cap


OFF_POLICY_MEAN = Assignment(
    "off_policy_mean",
    _off_policy_mean,
    [
        Example(
            _trial([0, 1, 1], [1, 3, 5], [0.5, 0.5], [0.5, 0.5], 10),
            "When the two policies are the same, every weight is 1, and the estimate is the plain mean.",
        ),
        Example(
            _trial([0, 0, 1], [1, 1, 4], [0.4, 0.6], [0.8, 0.2], 10),
            "Each sample's weight is π / b of the action that it took: here 0.5, 0.5 and 3.",
        ),
        Example(
            _trial([0, 2, 1, 2], [2, 1, 6, 3], [0.1, 0.6, 0.3], [0.5, 0.1, 0.4], 2),
            "The cap cuts the weight 6 down to 2, and leaves the smaller ones alone.",
        ),
    ],
    {
        "This is the mean reward of the behavior policy. Weight each reward by π / b first.": (
            lambda actions, rewards, pi, b, cap: rewards.mean()
        ),
        "The ratio is upside down. An action that π likes more than b does should count for more.": (
            lambda actions, rewards, pi, b, cap: _off_policy_mean(actions, rewards, b, pi, cap)
        ),
        "The cap is not applied, so one rare action can swamp the estimate.": (
            lambda actions, rewards, pi, b, cap: _off_policy_mean(actions, rewards, pi, b, np.inf)
        ),
        "You raise small weights to the cap. It should only lower the large ones: np.minimum.": (
            lambda actions, rewards, pi, b, cap: np.mean(np.maximum(cap, pi[actions] / b[actions]) * rewards)
        ),
        "You divide by the sum of the weights. That is another estimator; this one divides by the number of samples.": (
            lambda actions, rewards, pi, b, cap: np.average(rewards, weights=np.minimum(cap, (pi / b)[actions]))
        ),
        "This is the sum, which grows with the number of samples. Take the mean.": (
            lambda actions, rewards, pi, b, cap: len(actions) * _off_policy_mean(actions, rewards, pi, b, cap)
        ),
    },
)


def _epsilon_greedy(
    scores: Tensor, behavior: Tensor, epsilon: float, *, masked: bool = True, scaled: bool = True, zeroed: bool = False
) -> Tensor:
    if zeroed:
        scores = scores * (behavior > 0)
    elif masked:
        scores = scores.masked_fill(behavior == 0, -torch.inf)
    is_best = torch.nn.functional.one_hot(scores.argmax(-1), scores.shape[-1])  # [..., C]
    total = behavior.sum(-1, keepdim=True) if scaled else 1  # [..., 1]
    return epsilon * behavior + (1 - epsilon) * total * is_best


def _window(scores: list, behavior: list, epsilon: float) -> tuple[object, ...]:
    return torch.tensor(scores, dtype=torch.float32), torch.tensor(behavior, dtype=torch.float32), epsilon


EPSILON_GREEDY = Assignment(
    "epsilon_greedy",
    _epsilon_greedy,
    [
        Example(
            _window([[1, 3, 2]], [[0.25, 0.25, 0.5]], 0.2),
            "Every context keeps ε of its weight. The rest of the total goes to the one with the highest score.",
        ),
        Example(
            _window([[1, 3, 2], [5, 0, 1]], [[1, 1, 0.5], [0.5, 1, 0.5]], 0.4),
            "Each row is a center word, with a best context and a total weight of its own: work along the last axis.",
        ),
        Example(
            _window([[9, 1, 2], [-1, 4, -3]], [[0, 1, 1], [1, 0, 1]], 0.25),
            "A word whose behavior is 0 is outside the window, and may never be chosen.",
        ),
        Example(
            _window([[[1, 2], [4, 3]], [[0, -1], [5, 6]]], [[[1, 0.5], [0.5, 1]], [[1, 1], [0, 0]]], 0.1),
            "In training there are three axes, and a center may have no context at all. Use -1 for the last axis.",
        ),
    ],
    {
        "A word outside the window can win. Give those a score of -inf before you look for the best.": partial(
            _epsilon_greedy, masked=False
        ),
        "You give words outside the window a score of 0, which beats a negative score. Give them -inf.": partial(
            _epsilon_greedy, zeroed=True
        ),
        "A row's weights no longer add up to what behavior's do, which changes the learning rate unseen. "
        "The best context gets (1 − ε) times the row's total.": partial(_epsilon_greedy, scaled=False),
        "ε and 1 − ε have changed places. ε is the share that still follows the behavior policy.": (
            lambda scores, behavior, epsilon: _epsilon_greedy(scores, behavior, 1 - epsilon)
        ),
    },
)
