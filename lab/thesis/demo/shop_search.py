"""Which kind of thing in the shop a query asks for, if any. This is our addition.

A ranker always has a first hit, even for `black hole`. So each name of each kind gets a score for how well it fits:

    fit(query, name) = Σ weight · feature(query, name)

The shop answers with the kind of the best name, or with nothing if that is below a threshold.
`python benchmarks/shop.py fit` chooses the weights and the threshold on the development queries.
"""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pandas as pd

from lab.embeddings.retrofit.correctors import correct_texts
from lab.matching.pooling import MOST_QUERY_WORDS, MOST_TEXT_WORDS, Texts
from lab.readers.text.tokens import tokenize
from lab.retrieval.lexical.query_reading import Query
from lab.retrieval.rankers.blend import scores_for
from lab.retrieval.rankers.hits import BLEND
from lab.retrieval.search_index import SearchIndex
from lab.spelling.common_typos import is_phrase
from lab.spelling.corrector import Features, weighted_sum
from lab.storage.runs import Run
from lab.thesis.demo import shop
from lab.thesis.presets import Preset

WEIGHTS = {
    "search score": 3.3,
    "meaning": 6.3,
    "name in query": 8.1,
    "query in kind": 2.9,
    "own name": 0.8,
    "fixed term": -2.9,
}
THRESHOLD = 11.0
_PREPOSITIONS = {"at", "for", "from", "in", "near", "of", "on", "to", "under", "with"}


@dataclass(frozen=True)
class Answer:
    nearest: pd.DataFrame  # every row of `shop.kinds` with its `fit`, the best first; empty for a query without words
    products: list[str]  # the titles of the first kind's products, the best first; none if nothing fits


class ShopSearch:
    def __init__(self, preset: Preset, index: Run) -> None:
        """`index` is the run of `shop.shop_index`."""
        self.index = SearchIndex.load(index).index
        self.kinds = shop.kinds(preset)
        products = shop.catalog(preset).set_index("id").loc[self.index.documents["id"]]
        self.kind_of_product = pd.Index(self.kinds["kind"]).get_indexer(products["category"])  # [products]

        # A kind goes by its own name, and by each of its tags.
        self.names = (self.kinds["kind"] + ";" + self.kinds["tags"]).str.strip(";").str.split(";").explode()
        self.kind_of_name = self.names.index.to_numpy()  # [names]
        self._names = Texts.of(self.names.tolist(), self.index.pretrained, MOST_QUERY_WORDS)

        of_product = products[["title", "tags", "description", "department"]].agg(" ".join, axis=1)
        of_kind = of_product.groupby(self.kind_of_product).agg(" ".join)
        self._kinds = Texts.of(of_kind.tolist(), self.index.pretrained, MOST_TEXT_WORDS)

    def answer(self, query: str) -> Answer:
        if not tokenize(query):
            return Answer(self.kinds.assign(fit=0.0)[:0], [])
        features, search_scores = self.features(query)
        fit = pd.Series(weighted_sum(WEIGHTS, features)).groupby(self.kind_of_name).max()  # [kinds]
        nearest = self.kinds.assign(fit=fit).sort_values("fit", ascending=False, kind="stable")
        if fit.max() < THRESHOLD:
            return Answer(nearest, [])
        rows = np.flatnonzero(self.kind_of_product == nearest.index[0])
        best_first = rows[np.argsort(-search_scores[rows], kind="stable")]
        return Answer(nearest, self.index.documents["title"].iloc[best_first].tolist())

    def features(self, query: str) -> tuple[Features, np.ndarray]:
        """[names] for each feature, and [products] the index's scores. The query has at least one word."""
        # The index's own corrector would guess at any unknown word, and read the brand `advil` as `advice`.
        (correction,) = correct_texts(self.index.pretrained.vectors, [query])
        corrected = tokenize(correction.corrected)[:MOST_QUERY_WORDS]
        scores = scores_for(self.index, Query(query, corrected, " ".join(corrected), []))

        words = [word for word in corrected if word.isalpha()] or corrected
        q, _ = self.index.pretrained.read(words)  # [Q, dim]

        # Each word of the name should be in the query, or one of like meaning: `black hole` lacks half of `black tie`.
        best_cosines = (q @ self._names.table.T).max(axis=0).clip(min=0)  # [words of names]
        name_in_query = np.where(self._names.rows > 0, best_cosines[self._names.rows], 1).min(axis=1)  # [names]

        # Each word that says what is wanted should be in the kind's texts: no stand mixer mentions `cement`.
        cosines = q[_says_what(words)] @ self._kinds.table.T  # [those words, words of kinds]
        query_in_kind = cosines[:, self._kinds.rows].max(axis=2).min(axis=0, initial=1)  # [kinds]

        # A dictionary's term, such as `jet ski`, means something else than its words do.
        is_fixed_term = len(words) > 1 and is_phrase(words)
        features = {
            "search score": self._best_product(scores[BLEND]),
            "meaning": self._best_product(scores["pretrained"]),
            "name in query": name_in_query,
            "query in kind": query_in_kind[self.kind_of_name],
            "own name": ~self.names.index.duplicated(),
            "fixed term": np.full(len(self.names), is_fixed_term),
        }
        return features, scores[BLEND]

    def _best_product(self, scores: np.ndarray) -> np.ndarray:
        """[names] from [products]: the highest score in each name's kind."""
        return pd.Series(scores).groupby(self.kind_of_product).max().to_numpy()[self.kind_of_name]


def _says_what(words: list[str]) -> np.ndarray:
    """[words] Whether each is in the dictionary, which lacks most brands, and stands before any preposition."""
    leading = 1 + len(list(takewhile(lambda word: word not in _PREPOSITIONS, words[1:])))
    return np.array([place < leading and is_phrase([word]) for place, word in enumerate(words)])
