"""The reranker: boosted trees put the blend's first hits in a new order. It learns that order from judgments.

Its features are the blend's scores and those of soft match. Each is also given as its difference from the
candidates' mean and from their best, since what counts is how a document compares with its rivals.
It knows no word and no product by name, so what it learns carries over to new ones.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from itertools import pairwise

import numpy as np
import pandas as pd

from lab.matching.pooling import MOST_QUERY_WORDS, MOST_TEXT_WORDS, Texts, pooled
from lab.matching.trees import Trees, boost
from lab.metrics.retrieval import ndcg
from lab.readers.text.tokens import tokenize
from lab.retrieval.index import Index
from lab.retrieval.rankers.blend import ranked
from lab.retrieval.rankers.hits import Hits
from lab.storage.runs import Contents, Run

CANDIDATES = 40
FEWEST_QUERIES = 16  # to learn from
MOST_QUERIES = 3_000
VALIDATE_EVERY = 6  # queries
LEVELS = 255  # of a feature: as many as scikit-learn's trees tell apart


@dataclass(frozen=True)
class Example:
    """A judged query's candidates, in the blend's order."""

    features: np.ndarray  # [candidates, features]
    gains: np.ndarray  # [candidates] 0 for an unjudged one
    judged: np.ndarray  # all of the query's grades


def candidates(index: Index, query: str, k: int) -> tuple[Hits, np.ndarray]:
    """The blend's hits, and [candidates, features] for the first of them."""
    read = index.read(query)
    words = read.words
    hits, scores = ranked(index, read, max(k, CANDIDATES))
    rows = hits.rows[:CANDIDATES]
    if len(rows) == 0:
        return hits, np.zeros((0, 0))

    columns = [values[rows] for values in scores.values()]
    asked = Texts.of([" ".join(words)], index.pretrained, MOST_QUERY_WORDS)
    for texts in index.texts.values():
        found = Texts.of(texts[rows], index.pretrained, MOST_TEXT_WORDS)
        columns += pooled(asked, asked.rows.repeat(len(rows), axis=0), found, found.rows).values()
        columns += [found.lengths, _in_order(words, texts[rows])]
    own = np.column_stack(columns)  # [candidates, features]
    about_query = np.full((len(rows), 2), [len(words), index.words.idf(words).mean()])
    features = np.hstack([own, own - own.mean(axis=0), own - own.max(axis=0), about_query])
    return hits, features.astype(np.float32)


def _in_order(words: list[str], texts: np.ndarray) -> np.ndarray:
    """[texts] The share of the query's neighboring words that are neighbors in each text too."""
    neighbors = set(pairwise(words))
    shared = [len(neighbors.intersection(pairwise(tokenize(text)))) for text in texts]
    return np.array(shared) / max(1, len(neighbors))


def example(index: Index, query: str, grades: pd.Series) -> Example:
    """`grades` are by row of the catalog."""
    hits, features = candidates(index, query, CANDIDATES)
    return Example(features, grades.reindex(hits.rows, fill_value=0).to_numpy(), grades.to_numpy())


@dataclass(frozen=True)
class Reranker:
    trees: Trees

    @classmethod
    def learn(cls, examples: Sequence[Example], seed: int = 1) -> tuple["Reranker | None", str]:
        """The reranker; or None, and why the blend is better left as it is."""
        useful = [one for one in examples if len(set(one.gains)) > 1]
        if len(useful) < FEWEST_QUERIES:
            return None, (
                f"A reranker needs {FEWEST_QUERIES} judged queries with better and worse hits to learn from, "
                f"and there are {len(useful)}."
            )
        validation = useful[::VALIDATE_EVERY]
        training = [one for number, one in enumerate(useful) if number % VALIDATE_EVERY]
        features, shares, ones = _as_counts(training)
        trees, _ = Trees.of(boost((_rounded(features), shares, ones), _as_counts(validation), seed))
        reranker = cls(trees)

        before = np.mean([ndcg(one.gains, one.judged, 10) for one in validation])
        after = np.mean([ndcg(one.gains[reranker.order(one.features)[0]], one.judged, 10) for one in validation])
        if after < before:
            return None, (
                f"On {len(validation):,} queries that were set aside, the reranker's nDCG@10 of {after:.3f} "
                f"was below the blend's {before:.3f}."
            )
        return reranker, ""

    def order(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates' places, the best first, and their scores. Equal ones keep the blend's order."""
        scores = self.trees.predict(features)
        places = np.argsort(-scores, kind="stable")
        return places, scores[places]

    def rank(self, index: Index, query: str, k: int) -> Hits:
        hits, features = candidates(index, query, k)
        if len(features) == 0:
            return hits.led_by(index.row_with_id(query), k)
        places, scores = self.order(features)
        rest = slice(len(places), None)  # these keep the blend's order, below all the others
        rest_scores = scores[-1] * hits.scores[rest] / hits.scores[0]
        rows = np.concatenate([hits.rows[places], hits.rows[rest]])
        reranked = Hits(hits.words, rows[:k], np.concatenate([scores, rest_scores])[:k])
        return reranked.led_by(index.row_with_id(query), k)

    def contents(self) -> Contents:
        return Contents(asdict(self.trees))

    @classmethod
    def load(cls, run: Run) -> "Reranker":
        return cls(Trees(*(run.array(field.name) for field in fields(Trees))))


def _as_counts(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The trees learn a candidate's grade, as a share of its query's best, as if that were a click rate."""
    shares = np.concatenate([one.gains / one.judged.max() for one in examples])
    return np.vstack([one.features for one in examples]), shares, np.ones(len(shares))


def _rounded(features: np.ndarray) -> np.ndarray:
    """Each value becomes the nearest of its feature's quantiles.

    scikit-learn would choose such levels itself, but among weighted rows that takes it far longer than the trees do.
    """
    columns = []
    for values in features.T:
        levels = np.unique(np.quantile(values, np.linspace(0, 1, LEVELS), method="nearest"))
        borders = (levels[:-1] + levels[1:]) / 2
        columns.append(levels[np.searchsorted(borders, values)])
    return np.column_stack(columns)
