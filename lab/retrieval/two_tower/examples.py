"""What the two-tower model learns from: queries that are made up from the documents, and judged or clicked ones."""

import random
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lab.retrieval.files.judgments import Judgments
from lab.retrieval.two_tower.vectors import words_in
from lab.spelling.keyboard import slip

TYPO_SHARE = 0.3  # of the training queries
SHORTEST_MISSPELLED = 4  # letters
GRADE_MARGIN = 0.25  # of the best grade. A document that is graded this close to the positive one is no negative.


def made_up_query(document: list[str], rng: random.Random) -> list[str]:
    """One or two runs of one to three of the document's words."""
    query = []
    for _ in range(rng.randint(1, 2)):
        length = rng.randint(1, 3)
        start = rng.randrange(max(1, len(document) - length + 1))
        query += document[start : start + length]
    return query


def as_typed(query: list[str], rng: random.Random) -> list[str]:
    """Some queries get a lost or an extra space, another plural, or a slip of the finger. This is MOE's idea."""
    if rng.random() >= TYPO_SHARE:
        return query
    at = rng.randrange(len(query))
    before, word, after = query[:at], query[at], query[at + 1 :]
    kind = rng.random()
    if kind < 0.2 and after and (word + after[0]).isalpha():
        return [*before, word + after[0], *after[1:]]
    if not word.isalpha() or len(word) < SHORTEST_MISSPELLED:
        return query
    if kind < 0.3:
        typed = [word[:-1] if word.endswith("s") else word + "s"]
    elif kind < 0.35:
        cut = rng.randrange(2, len(word) - 1)
        typed = [word[:cut], word[cut:]]
    else:
        typed = [slip(word, rng)]
    return [*before, *typed, *after]


@dataclass(frozen=True)
class Pairs:
    """The relevant pairs of some judgments, or the clicked ones of a log."""

    queries: list[list[str]]  # the distinct ones, as words
    query: np.ndarray  # [pairs] rows of `queries`
    document: np.ndarray  # [pairs] rows of the catalog
    weight: np.ndarray  # [pairs] A batch draws a pair in proportion to this: its clicks, or its squared grade.
    grades: sparse.csr_array | None  # [queries, documents] as shares of the best grade; none for clicks

    @classmethod
    def of(cls, judgments: Judgments, documents: int) -> "Pairs":
        table = judgments.table[judgments.table["relevance"] > 0]
        table = table[table["query"].map(words_in).map(bool).astype(bool)]
        query, texts = table["query"].factorize()
        queries = [words_in(text) for text in texts]
        document = table["document"].to_numpy()
        if judgments.are_clicks:
            return cls(queries, query, document, table["clicks"].to_numpy(float), None)
        grade = table["relevance"].to_numpy(float) / judgments.table["relevance"].max()
        grades = sparse.csr_array((grade, (query, document)), shape=(len(queries), documents))
        return cls(queries, query, document, grade**2, grades)

    def also_relevant(self, drawn: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """[drawn, documents] Whether a document suits a drawn pair's query about as well as that pair's own."""
        if self.grades is None:
            return np.zeros((len(drawn), len(documents)), dtype=bool)  # clicked documents compete for a query's clicks
        grades = self.grades[self.query[drawn]][:, documents].toarray()  # [drawn, documents]
        own = np.sqrt(self.weight[drawn])  # [drawn]
        return (grades > 0) & (grades >= own[:, None] - GRADE_MARGIN)
