"""A vector for each of an account's words, and the *concepts* that those form: sets of words that mean much the same.

A typo counts as its word. Concepts nest: {sofa, couch} lies within {sofa, couch, armchair, recliner}.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy

from lab.embeddings.chance import center_and_spread, random_vectors
from lab.embeddings.vectors import Vectors, unit
from lab.review.words.groups import Groups, groups_of, incidence, words_in
from lab.review.words.languages import Languages

Encode = Callable[[list[str]], np.ndarray]
"""[words, dim] for words that the vectors lack."""

RELATED = 4  # standard deviations of the cosines of random words, from which two words belong together
LOOSELY = 0.7  # of that cosine: words so near form a concept too, which counts only if its results stand out
SAME_AD_GROUP = 0.4  # added to the cosine of two words that occur in just one ad group, the same
MOST_CLUSTERED = 3_000  # words. Each rarer one joins the nearest of those, if it is a synonym.
RAREST_CLUSTERED = 2e-4  # of the queries
MOST_ENCODED = 5_000
LEAST_RELATED, MOST_RELATED = 0.3, 0.7  # cosines
SHARED = 0.5  # of the queries. What more of them hold, in one form or another, says nothing about any.
_RANDOM_DIM = 256  # without word vectors
_BATCH = 5_000


@dataclass(frozen=True)
class WordEmbeddings:
    words: Groups  # the words that say something, each with the queries that hold it or a typo of it
    matrix: np.ndarray  # [words, dim] of unit rows
    has_vector: np.ndarray  # [words]. The other rows are random, so such a word is like itself and nothing else.
    related: float  # the cosine from which two words belong together
    meant: dict[str, str]

    def words_in(self, text: str) -> list[str]:
        return [self.meant.get(word, word) for word in words_in(text)]

    def without(self, words: Collection[str]) -> "WordEmbeddings":
        kept = ~self.words.names.isin(words)
        return replace(self, words=self.words.only(kept), matrix=self.matrix[kept], has_vector=self.has_vector[kept])

    def of_texts(self, texts: Iterable[str], weights: np.ndarray | None = None) -> np.ndarray:
        """[texts, dim]"""
        return self._summed(incidence([self.words_in(text) for text in texts], self.words.names), weights)

    def of_groups(self, members: sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
        """[groups, dim] The center of each group's queries."""
        return self._summed(members @ self.words.members.T, weights)

    def _summed(self, counts: sparse.csr_array, weights: np.ndarray | None) -> np.ndarray:
        """Without `weights` of the shape [words], the rarer a word is among the queries, the more it weighs."""
        if weights is None:
            weights = np.log1p(self.words.members.shape[1] / (1 + self.words.counts.to_numpy()))
        return unit(counts.multiply(weights).astype(np.float32).tocsr() @ self.matrix)


@dataclass(frozen=True)
class Concepts:
    words: list[list[str]]
    groups: Groups  # for each concept, the queries that hold any of its words
    closeness: np.ndarray  # [concepts] the mean likeness between its two halves, or 1 for a single word
    parents: np.ndarray  # [concepts] the next larger concept, which comes later, or -1
    languages: dict[int, str]  # the concepts that gather the words of another language


def embed_words(
    queries: Sequence[list[str]],
    meant: dict[str, str],
    languages: Languages,
    vectors: Vectors | None,
    encode: Encode | None,
) -> WordEmbeddings:
    """`queries` holds each query's words."""
    words = groups_of([[meant.get(word, word) for word in query] for query in queries])
    words = words.only(np.array([says_something(word, languages) for word in words.names], dtype=bool))
    matrix = np.zeros((len(words), _RANDOM_DIM), dtype=np.float32)  # [words, dim]
    related = LEAST_RELATED
    if vectors is not None:
        matrix = _looked_up(words.names, vectors)
        lacking = words.counts[~matrix.any(axis=1) & words.names.str.isalpha()]
        lacking = lacking.drop(list(languages.foreign), errors="ignore").nlargest(MOST_ENCODED).index
        if encode and len(lacking):
            matrix[words.names.get_indexer(lacking)] = encode(lacking.tolist())
        center, spread = center_and_spread(vectors.matrix)
        related = float(np.clip(RELATED * spread, LEAST_RELATED, MOST_RELATED))
        matrix = (unit(matrix) - center) * matrix.any(axis=1, keepdims=True)

    has_vector = np.count_nonzero(matrix, axis=1) > 0
    matrix = unit(matrix)
    matrix[~has_vector] = random_vectors(words.names[~has_vector], matrix.shape[1], drawn_as=np.float64)
    return WordEmbeddings(words, matrix, has_vector, related, meant)


def says_something(word: str, languages: Languages) -> bool:
    """A preposition, a number or a single letter is no theme, and no negative keyword."""
    return word not in languages.function_words and not word.isdigit() and (len(word) > 1 or not word.isascii())


def shared_words(embeddings: WordEmbeddings) -> list[str]:
    """The words that most queries share, as the name of a shop's one product is, the most frequent first.

    A word counts together with its synonyms, its plural and its other spacing: `stairlifts`, `stair lift`.
    """
    words = embeddings.words
    counts = words.counts.sort_values(ascending=False, kind="stable")
    total = words.members.shape[1]
    singulars = words.names.str.removesuffix("s")
    shared: set[str] = set()
    for word in counts.index[counts >= SHARED * total / 3]:
        is_synonym = embeddings.matrix @ embeddings.matrix[words.names.get_loc(word)] >= synonymous(embeddings)
        forms = {word.removesuffix("s"), *singulars[is_synonym]}
        frequent = {each.removesuffix("s") for each in counts.index[counts >= counts[word] / 20]}
        for first, second in product(frequent, repeat=2):
            if first + second in frequent and word.removesuffix("s") in (first, second, first + second):
                forms |= {first, second, first + second}
        family = words.names[singulars.isin(forms)]
        if words.merged([family]).counts.iloc[0] > SHARED * total:
            shared.update(family)
    return [word for word in counts.index if word in shared] if len(shared) < len(words) else []


def _looked_up(words: pd.Index, vectors: Vectors) -> np.ndarray:
    """[words, dim] with zeros for the unknown. These are no typos, so a retrofit must not guess at them."""
    if vectors.ngrams:
        return vectors.lookup(words.tolist())
    matrix = np.zeros((len(words), vectors.matrix.shape[1]), dtype=np.float32)
    for place, word in enumerate(words):
        rows = [vectors.row(form) for form in (word, word.removesuffix("s"), word + "s")]
        known = [row for row in rows if row is not None]
        if known:
            matrix[place] = vectors.matrix[known[0]]
    return matrix


def find_concepts(
    embeddings: WordEmbeddings, languages: Languages, own: frozenset[str], ad_groups: np.ndarray
) -> Concepts:
    """By average linkage. The words of another language form one concept, unless they are in the `own` keywords.

    `ad_groups` numbers each query's. They tell that a settee is a sofa, which the vectors may not know.
    """
    names = embeddings.words.names
    is_foreign = names.isin(languages.foreign.keys() - own)
    counts = embeddings.words.counts.to_numpy()
    by_frequency = np.argsort(-counts, kind="stable")
    native = by_frequency[~is_foreign[by_frequency]]
    frequent = np.count_nonzero(counts[native] >= RAREST_CLUSTERED * len(ad_groups))
    leaves, rarer = np.split(native, [np.clip(frequent, 1, MOST_CLUSTERED)])
    words = [[name] for name in names[leaves]]
    alone: list[str] = []
    known = embeddings.matrix * embeddings.has_vector[:, None]  # [words, dim]
    for start in range(0, len(rarer), _BATCH):
        rows = rarer[start : start + _BATCH]
        cosines = known[rows] @ known[leaves].T  # [rows, leaves]
        for name, leaf, cosine in zip(names[rows], cosines.argmax(axis=1), cosines.max(axis=1), strict=True):
            (words[leaf] if cosine >= synonymous(embeddings) else alone).append(name)

    closeness = [1.0] * len(words)
    parents = {}
    leanings = _leanings(embeddings.words.members[leaves], ad_groups)  # [leaves, ad groups]
    likeness = known[leaves] @ known[leaves].T + SAME_AD_GROUP * leanings @ leanings.T  # [leaves, leaves]
    for first, second, distance in _merges(likeness):
        if 1 - distance < LOOSELY * embeddings.related:
            break
        parents[first] = parents[second] = len(words)
        words.append(words[first] + words[second])
        closeness.append(1 - distance)

    words += [[name] for name in alone]
    spoken = {}
    for language, foreign in names[is_foreign].groupby(names[is_foreign].map(languages.foreign)).items():
        spoken[len(words)] = language
        words.append(foreign.tolist())
    closeness += [1.0] * (len(words) - len(closeness))
    parent_rows = np.array([parents.get(row, -1) for row in range(len(words))], dtype=int)
    return Concepts(words, embeddings.words.merged(words), np.array(closeness), parent_rows, spoken)


def synonymous(embeddings: WordEmbeddings) -> float:
    """The cosine from which two words are as good as one."""
    return (1 + 2 * embeddings.related) / 3


def _leanings(members: sparse.csr_array, ad_groups: np.ndarray) -> np.ndarray:
    """[words, ad groups] The share of a word's queries in each, less the share of all queries. Few count for little."""
    queries = np.arange(len(ad_groups))
    in_group = sparse.csr_array((np.ones(len(queries), dtype=np.float32), (queries, ad_groups)))  # [queries, ad groups]
    counts = (members @ in_group).astype(np.float32).toarray()
    totals = counts.sum(axis=1, keepdims=True)
    return (counts - totals * in_group.mean(axis=0)) / (totals + 3)


def _merges(likeness: np.ndarray) -> list[tuple[int, int, float]]:
    """The two clusters that each step joins, and their distance. Step i makes the cluster len(likeness) + i."""
    if len(likeness) < 2:
        return []
    distances = (1 - likeness).clip(min=0)[np.triu_indices(len(likeness), k=1)]
    steps = hierarchy.linkage(distances, "average")
    return [(int(first), int(second), distance) for first, second, distance, _ in steps]
