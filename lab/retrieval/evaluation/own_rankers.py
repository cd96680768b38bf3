"""The user's own search engine as a ranker: from the hits that it gave, or as a function."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.readers.text.tokens import tokenize
from lab.retrieval.rankers.hits import Hits

NOT_IN_CATALOG = -1  # in place of a row. Such a hit keeps its rank, and counts as irrelevant.


def _as_hits(query: str, rows: np.ndarray) -> Hits:
    return Hits(tokenize(query), rows, 1 / np.arange(1, len(rows) + 1))


@dataclass(frozen=True)
class SavedHits:
    rows: Mapping[str, np.ndarray]  # by query

    def __call__(self, query: str, k: int) -> Hits:
        return _as_hits(query, self.rows.get(query, np.zeros(0, dtype=int))[:k])


class OwnFunction:
    """The function takes a query, and `k` if it asks for a second argument. It returns ids, the best first."""

    def __init__(self, name: str, function: Callable[..., Any], documents: pd.DataFrame) -> None:
        if not callable(function):
            raise LabError(f"The ranker {name!r} must be a function from a query to ids, the best first.")
        self.name = name
        self.function = function
        parameters = inspect.signature(function).parameters.values()
        positional = [one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
        self.takes_k = len(positional) > 1 and (
            positional[1].default is positional[1].empty or positional[1].name == "k"
        )
        self.rows = dict(zip(documents["id"].astype(str), range(len(documents)), strict=True))

    def __call__(self, query: str, k: int) -> Hits:
        given = self.function(query, k) if self.takes_k else self.function(query)
        if isinstance(given, pd.DataFrame) and "id" in given:
            given = given["id"]
        if isinstance(given, str | pd.DataFrame) or not isinstance(given, Iterable):
            raise LabError(f"The ranker {self.name!r} must return a list of ids, and gave a {type(given).__name__}.")
        ids = list(dict.fromkeys(map(str, given)))[:k]
        rows = np.array([self.rows.get(each, NOT_IN_CATALOG) for each in ids], dtype=int)
        if ids and (rows == NOT_IN_CATALOG).all():
            known = next(iter(self.rows))
            raise LabError(f"The ranker {self.name!r} gave {ids[0][:40]!r}, and the catalog's ids are like {known!r}.")
        return _as_hits(query, rows)
