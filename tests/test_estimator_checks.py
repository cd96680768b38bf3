"""scikit-learn's own checks. They feed matrices of numbers, so those about such matrices cannot apply to text."""

from pathlib import Path
from unittest import SkipTest

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import estimator_checks_generator

import lab

NO_MATRIX = "X is text, with no fixed number of features and no numbers to validate"
ABOUT_MATRICES = dict.fromkeys(
    [
        *("check_n_features_in", "check_n_features_in_after_fitting", "check_complex_data", "check_fit2d_predict1d"),
        *("check_estimators_empty_data_messages", "check_fit1d"),
    ],
    NO_MATRIX,
)
EMBEDDER = ABOUT_MATRICES | {
    "check_transformer_general": NO_MATRIX,
    "check_transformer_data_not_an_array": "X must be an iterable of texts",
}
CLASSIFIER = ABOUT_MATRICES | {
    "check_dtype_object": NO_MATRIX,
    "check_estimators_nan_inf": NO_MATRIX,
    "check_classifiers_train": "it asks for 83% accuracy on clouds of points, which mean nothing as text",
    "check_classifiers_one_label_sample_weights": "a log without clicks is refused, in the words of a click log",
}


def as_log(X):
    """Each row of numbers is a query, and the sign of its first number a campaign."""
    if sparse.issparse(X):
        return X
    rows = np.asarray(X)
    return pd.DataFrame({"query": [str(row.tolist()) for row in rows], "campaign": rows[:, 0] > 0})


class OnNumbers(lab.ClickClassifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(as_log(X), y, sample_weight)

    def predict_proba(self, X):
        return super().predict_proba(as_log(X))


def count_passed(estimator, inapplicable):
    """A check that fails raises."""
    passed = 0
    for instance, check in estimator_checks_generator(estimator, expected_failed_checks=inapplicable, mark="skip"):
        try:
            check(instance)
        except SkipTest:
            continue
        passed += 1
    return passed


def test_the_embedder_passes_every_check_that_can_apply():
    Path("words.vec").write_text("2 2\n0 1.0 0.0\n1 0.0 1.0\n")
    assert count_passed(lab.TextEmbedder("words.vec"), EMBEDDER) >= 25


def test_the_classifier_passes_every_check_that_can_apply():
    assert count_passed(OnNumbers("no-text"), CLASSIFIER) >= 35


@pytest.mark.parametrize("y", [[1.0, np.nan], ["yes", np.nan], ["yes", None], [0, np.inf]])
def test_a_missing_outcome_is_no_class(y):
    rows = pd.DataFrame({"query": [f"q{i}" for i in range(40)], "title": "ad"})
    with pytest.raises(lab.LabError, match="y contains NaN"):
        lab.ClickClassifier("no-text").fit(rows, y * 20)
