"""The lab's models as scikit-learn estimators, for a `Pipeline` and `cross_val_score`."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

from lab.ctr import settings as click_settings
from lab.ctr.api.modelling import starting_vectors
from lab.ctr.jobs import fit, rows_to_predict, sides_read, training_log
from lab.ctr.logs.click_table import ClickTable, ColumnMap, open_table
from lab.ctr.logs.splits import for_training
from lab.embeddings import methods
from lab.embeddings.api.querying import Model, load_vectors
from lab.embeddings.jobs import vectors_job
from lab.embeddings.vectors import from_run, unit
from lab.errors import LabError
from lab.readers.tables.opening import column_key
from lab.readers.text.corpora import in_memory
from lab.readers.text.tokens import tokenize
from lab.runtime.resources import Resources


class TextEmbedder(TransformerMixin, BaseEstimator):
    """Each text becomes the mean of its words' unit vectors, or zeros if none of its words has one.

    The vectors are those of `model`, a run or a vector file. Without one, `fit` trains `method` on the
    texts, with `settings` as in `lab.train`.
    """

    def __init__(
        self, model: Model | None = None, method: str = "subword", settings: dict[str, Any] | None = None
    ) -> None:
        self.model, self.method, self.settings = model, method, settings

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        _refuse_sparse(X)
        if self.model is not None:
            self.vectors_ = load_vectors(self.model)
            return self
        options = dict(self.settings or {})
        resources = Resources.choose(options.pop("threads", None), options.pop("device", "cpu"))
        chosen = methods.configure(self.method, **options)
        job = vectors_job(in_memory(_documents(X)), chosen, resources, options.get("misspellings"))
        self.vectors_ = from_run(job.build())
        return self

    def fit_transform(self, X: Iterable[str], y: object = None, **_: Any) -> np.ndarray:
        return self.fit(texts := _documents(X)).transform(texts)

    def transform(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        tokens = [tokenize(text) if isinstance(text, str) else text for text in _documents(X)]
        ids, words = pd.factorize(np.array([word for text in tokens for word in text], dtype=object))
        table = unit(self.vectors_.lookup(words.tolist()))
        edges = np.cumsum([0, *map(len, tokens)])
        held = sparse.csr_array((np.sign(np.abs(table).sum(axis=1))[ids], ids, edges), (len(tokens), len(words)))
        return held @ table / np.maximum(held.sum(axis=1), 1)[:, None]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array([f"dimension{i}" for i in range(self.vectors_.matrix.shape[1])], dtype=object)


def _refuse_sparse(X: object) -> None:
    if sparse.issparse(X):
        raise LabError("X must be texts, and this is a sparse matrix. Give the texts that it was made from.")


def _documents(X: Iterable[Any]) -> list[Any]:
    """Texts, or lists of words as they were given. Several columns are joined, and a missing cell is no text."""
    if isinstance(X, str):
        raise LabError("X must be many texts, and this is one string. Put it in a list.")
    _refuse_sparse(X)
    rows = X if isinstance(X, pd.DataFrame | np.ndarray) else list(X)
    if isinstance(rows, list) and all(map(_is_list_of_words, rows)):
        return rows
    table = pd.DataFrame(rows, dtype=object)
    return [" ".join(map(str, row)) for row in table.fillna("").to_numpy()]


def _is_list_of_words(row: object) -> bool:
    return isinstance(row, list) and all(isinstance(word, str) and word.split() == [word] for word in row)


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
        _refuse_sparse(X)
        chosen = click_settings.configure(self.name, vectors=self.vectors, **options)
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
