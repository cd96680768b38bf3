"""How likely a group of queries is to waste money, and what excluding it should save.

A test says whether a group differs. Money needs more: by how much, and how often such a finding is luck. So Bayes's
rule weighs a few true ratios, from "next to never converts" to "better than the account", by the group's results.
Most words are ordinary, which keeps one of a thousand that had bad luck from promising much.
"""

import numpy as np
from scipy import sparse, special

from lab.review.baselines import Baseline

RATIOS = np.array([0.03, 0.12, 0.3, 0.55, 1.0, 1.6])  # times the account's own conversions for the cost
ANY_WORD = np.array([0.015, 0.015, 0.02, 0.05, 0.85, 0.05])  # how likely each is, before any result
ANY_THEME = np.array([0.04, 0.04, 0.04, 0.08, 0.75, 0.05])  # words that belong together are more often an intent
USUAL_SUSPECT = np.array([0.25, 0.25, 0.15, 0.1, 0.22, 0.03])  # the same for a word such as `jobs`
HOPELESS = 3  # times the benchmark. What converts more cheaply than this may still pay at a lower bid.


def posterior(prior: np.ndarray, members: sparse.csr_array, baseline: Baseline) -> np.ndarray:
    """[groups, ratios] The probability of each of RATIOS. A group's conversions are negative binomial."""
    observed = (members @ baseline.observed)[:, None] / baseline.dispersion  # [groups, 1]
    expected = (members @ baseline.expected)[:, None] / baseline.dispersion  # [groups, 1]
    means = expected.clip(min=1e-9) * baseline.usual * RATIOS  # [groups, ratios]
    shape = 1 / baseline.excess(members).clip(min=1e-6)[:, None]  # [groups, 1] smaller for a group of few queries
    log_likelihood = observed * np.log(means / (means + shape)) - shape * np.log1p(means / shape)
    return special.softmax(np.log(prior) + log_likelihood, axis=1)


def chance_of_waste(beliefs: np.ndarray, baseline: Baseline) -> np.ndarray:
    """[groups] The probability that a conversion costs HOPELESS times the benchmark or more."""
    return beliefs @ (baseline.usual * RATIOS <= 1 / HOPELESS)


def share_saved(beliefs: np.ndarray, baseline: Baseline) -> np.ndarray:
    """[groups] The expected share of the spend that is saved, less the lost conversions at the benchmark's price."""
    return (1 - beliefs @ (baseline.usual * RATIOS)).clip(min=0)
