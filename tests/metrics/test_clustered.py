import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from lab.metrics.auc import auc
from lab.metrics.clustered import Groups, Ranking
from lab.metrics.intervals import interval


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3), st.integers(0, 3), st.booleans()), min_size=1))
def test_a_subsets_auc_is_the_plain_one_with_ties_and_counts(rows):
    scores, clicks, others, chosen = (np.array(column) for column in zip(*rows, strict=True))
    ranking = Ranking(scores, clicks * 1.0, clicks + others * 1.0, Groups(np.zeros(len(rows), int)), None)
    expected = auc(scores[chosen], clicks[chosen], (clicks + others)[chosen])
    assert ranking.auc(chosen)[0] == pytest.approx(expected, nan_ok=True)


def test_the_interval_agrees_with_a_plain_bootstrap_of_whole_groups():
    rng = np.random.default_rng(0)
    ids = rng.integers(150, size=2000)
    scores = rng.normal(size=150)[ids] + rng.normal(size=2000)
    clicks = rng.random(2000) < 1 / (1 + np.exp(1 - scores - rng.normal(size=150)[ids]))
    groups = Groups(ids)
    ours = Ranking(scores, clicks * 1.0, np.ones(2000), groups, None).auc(ids >= 0)[1:201]
    plain = np.array([roc_auc_score(clicks, scores, sample_weight=weights[ids]) for weights in groups.weights[1:201]])
    assert interval(ours) == pytest.approx(interval(plain), abs=0.003) and np.corrcoef(ours, plain)[0, 1] > 0.99


def test_folds_are_not_ranked_against_each_other_and_few_groups_give_no_interval():
    scores, clicks, folds = np.array([0.1, 0.2, 0.8, 0.9]), np.array([0.0, 1, 0, 1]), np.array([0, 0, 1, 1])
    within, pooled = (
        Ranking(scores, clicks, np.ones(4), Groups(np.arange(4)), f).auc(folds >= 0) for f in (folds, None)
    )
    assert (within[0], pooled[0]) == (1, 0.75) and np.isnan(within[1:]).all()
