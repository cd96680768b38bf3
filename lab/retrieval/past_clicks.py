"""What a click log remembers: which documents each query led to, and how popular each document is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lab.readers.text.tokens import tokenize
from lab.storage.runs import Contents, Run


def query_key(query: str) -> str:
    """Queries that differ only in capitals, spaces or punctuation count as one."""
    return " ".join(tokenize(query))


@dataclass(frozen=True)
class PastClicks:
    table: pd.DataFrame  # `query`, `document` and `clicks`
    size: int  # documents

    @classmethod
    def of(cls, judged: pd.DataFrame, size: int) -> "PastClicks":
        clicked = judged.loc[judged["clicks"] > 0, ["query", "document", "clicks"]]
        clicked["query"] = clicked["query"].map(query_key)
        return cls(clicked.groupby(["query", "document"], as_index=False)["clicks"].sum(), size)

    @cached_property
    def _by_query(self) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
        return self.table.groupby("query").indices, self.table["document"].to_numpy(), self.table["clicks"].to_numpy()

    def after(self, query: str) -> np.ndarray:
        """[documents] Each one's clicks after this query."""
        pairs, documents, clicks = self._by_query
        own = pairs.get(query_key(query), np.zeros(0, dtype=int))
        return np.bincount(documents[own], clicks[own], minlength=self.size)

    @cached_property
    def popularity(self) -> np.ndarray:
        """[documents] log(1 + clicks), as a share of the most popular document's."""
        logs = np.log1p(np.bincount(self.table["document"], self.table["clicks"], minlength=self.size))
        return logs / max(logs.max(), 1e-9)

    def contents(self) -> Contents:
        return Contents(tables={"clicks": self.table}, facts={"size": self.size})

    @classmethod
    def load(cls, run: Run) -> "PastClicks":
        return cls(run.table("clicks"), run.facts["size"])
