"""Word vectors as a scikit-learn transformer, for a `Pipeline` and `cross_val_score`."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lab.embeddings import methods
from lab.embeddings.api.querying import Model, load_vectors
from lab.embeddings.jobs import vectors_job
from lab.embeddings.vector_checks import checked_texts
from lab.embeddings.vectors import from_run
from lab.errors import LabError
from lab.readers.text.corpora import in_memory
from lab.runtime.resources import Resources


class TextEmbedder(TransformerMixin, BaseEstimator):
    """Each text becomes the mean of its words' unit vectors, or zeros if none of its words has one.

    The vectors are those of `model`, a run or a vector file. Without one, `fit` trains `method` on the
    texts, with `settings` as in `lab.train`. With `weighted`, a text becomes what `Vectors.encode` gives: a unit
    vector in which rare words count more, with a warning that says how many words the vocabulary lacks.
    """

    def __init__(
        self,
        model: Model | None = None,
        method: str = "subword",
        settings: dict[str, Any] | None = None,
        weighted: bool = False,
    ) -> None:
        self.model, self.method, self.settings, self.weighted = model, method, settings, weighted

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        texts = checked_texts(X)
        if self.model is not None:
            self.vectors_ = load_vectors(self.model)
            return self
        if not isinstance(self.settings, Mapping | None):
            raise LabError("`settings` must be a dict, such as {'dim': 50}.")
        options = dict(self.settings or {})
        resources = Resources.choose(options.pop("threads", None), options.pop("device", "cpu"))
        phrases = options.pop("phrases", False)
        chosen = methods.configure(self.method, **options)
        job = vectors_job(in_memory(texts), chosen, resources, options.get("misspellings"), phrases=phrases)
        self.vectors_ = from_run(job.build())
        return self

    def fit_transform(self, X: Iterable[str], y: object = None, **_: Any) -> np.ndarray:
        texts = checked_texts(X)  # a generator runs only once
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        texts = checked_texts(X)  # `encode` would take one string for one text
        return self.vectors_.encode(texts) if self.weighted else self.vectors_.mean_vectors(texts)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array([f"dimension{i}" for i in range(self.vectors_.vector_size)], dtype=object)
