"""A click model as a scikit-learn classifier, for a `Pipeline` and `cross_val_score`."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

from lab.ctr.api.training import starting_vectors
from lab.ctr.jobs import fit, rows_to_predict, sides_read, training_log
from lab.ctr.logs.click_table import ClickTable, ColumnMap, open_table
from lab.ctr.logs.splits import for_training
from lab.ctr.models.registry import configure
from lab.embeddings.api.querying import Model
from lab.errors import LabError
from lab.readers.tables.opening import column_key
from lab.runtime.resources import Resources


def _outcomes(y: Iterable[Any] | None, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The two classes, and each row's as 0 or 1. The messages hold the phrases that scikit-learn's checks expect."""
    if y is None:
        raise LabError("A click model requires y to be passed, but the target y is None.")
    if pd.Series(np.asarray(y, dtype=object).ravel()).replace([np.inf, -np.inf], np.nan).isna().any():
        raise LabError("Input y contains NaN or infinity, and each row needs an outcome. Drop those rows.")
    labels = column_or_1d(np.asarray(y), warn=True)
    classes, clicked = np.unique(labels, return_inverse=True)
    if len(classes) != 2 or len(labels) != rows:
        kind = "continuous" if type_of_target(labels) == "continuous" else "class"
        raise LabError(
            f"Only binary classification is supported: y needs two outcomes over X's {rows:,} rows, "
            f"and has {len(classes)} {kind} value(s) over {len(labels):,}."
        )
    return classes, clicked


def _weights(sample_weight: Iterable[float], rows: int) -> np.ndarray:
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (rows,):
        raise LabError(f"sample_weight needs a number for each of X's {rows:,} rows, and has shape {weights.shape}.")
    if not np.isfinite(weights).all() or (weights < 0).any() or not weights.any():
        raise LabError("Each weight must be a number, 0 or more, and they cannot all be zero.")
    return weights


class ClickClassifier(ClassifierMixin, BaseEstimator):
    """The click model `name`. X is a DataFrame with a click table's columns, and y says which rows were clicked.

    `sample_weight` counts a row as so many impressions. `settings`, `vectors` and `columns` are as in `lab.train_ctr`.
    """

    def __init__(
        self,
        name: str = "felr",
        settings: dict[str, Any] | None = None,
        vectors: Model | None = None,
        columns: ColumnMap | None = None,
    ) -> None:
        self.name = name
        self.settings = settings
        self.vectors = vectors
        self.columns = columns

    def fit(self, X: pd.DataFrame, y: Iterable[Any], sample_weight: Iterable[float] | None = None) -> Self:
        options = dict(self.settings or {})
        resources = Resources.choose(options.pop("threads", None), options.pop("device", "cpu"))
        if sparse.issparse(X):
            raise LabError("X must be a DataFrame of texts, and this is a sparse matrix.")
        chosen = configure(self.name, vectors=self.vectors, **options)
        self.classes_, clicked = _outcomes(y, len(X))
        log = training_log(self._table(X, click=clicked), chosen.model)
        if sample_weight is not None:
            weights = _weights(sample_weight, len(X))
            log[["clicks", "impressions"]] = log[["clicks", "impressions"]].mul(weights, axis=0)
        vectors = None
        if chosen.model.takes_vectors:
            _, pretrained = starting_vectors(self.vectors, chosen.model, log)
            vectors = pretrained()
        self.sides_ = sides_read(chosen.model, log)
        self.model_, self.history_ = fit(chosen, for_training(log, "X"), vectors, resources)
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        table = self._table(X)
        rates = self.model_.predict(rows_to_predict(table, self.model_, self.sides_))
        return np.column_stack([1 - rates, rates])

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def _table(self, X: pd.DataFrame, **outcome: np.ndarray) -> ClickTable:
        """Any outcomes in X are dropped: only y may teach."""
        if not isinstance(X, pd.DataFrame):
            raise LabError("X must be a DataFrame, with a column query, a column title or both.")
        kept = [column_key(name) not in ("click", "clicks", "impressions", "impr") for name in X]
        return open_table(X.loc[:, kept].assign(**outcome), self.columns)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
