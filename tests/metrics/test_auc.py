import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from lab.metrics.auc import auc, calibration, log_loss

rows = st.lists(
    st.tuples(st.sampled_from([0.1, 0.25, 0.5, 0.9]) | st.floats(0.01, 0.99), st.integers(0, 4), st.integers(0, 4)),
    min_size=2,
)


@given(rows)
def test_counts_with_ties_score_as_scikit_learn_scores_the_single_impressions(rows):
    scores, clicks, others = map(np.array, zip(*rows, strict=True))
    assume(clicks.any() and others.any())
    y = np.concatenate([np.ones(clicks.sum()), np.zeros(others.sum())])
    p = np.concatenate([scores.repeat(clicks), scores.repeat(others)])
    assert auc(scores, clicks, clicks + others) == pytest.approx(metrics.roc_auc_score(y, p))
    assert log_loss(scores, clicks, clicks + others) == pytest.approx(metrics.log_loss(y, p))


def test_auc_is_over_all_rows_and_not_a_mean_of_batches():
    assert auc(np.array([0.1, 0.6, 0.7, 0.8]), np.array([0, 1, 0, 0]), np.ones(4)) == pytest.approx(1 / 3)


@pytest.mark.parametrize("clicks", [[0, 0], [3, 3]])
def test_auc_needs_both_outcomes(clicks):
    assert np.isnan(auc(np.array([0.1, 0.2]), np.array(clicks), np.array([3, 3])))


def test_calibration_is_predicted_over_observed_clicks():
    assert calibration(np.array([0.1, 0.5]), np.array([2, 1]), np.array([10, 10])) == pytest.approx(2)


def test_scores_that_are_no_probabilities_have_only_an_auc():
    rows = np.array([-2.0, 3.0]), np.array([0, 1]), np.ones(2)
    assert auc(*rows) == 1
    assert np.isnan(log_loss(*rows)) and np.isnan(calibration(*rows))
