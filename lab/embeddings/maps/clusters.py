"""The regions of a map, and their names.

k-means cuts the picture into small *topics*. Ward's method then joins topics that are close both in the picture and in
the model's space into *clusters*, so that a cluster is one area with one subject.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import silhouette_score

from lab.embeddings.vectors import unit
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize

MOST_CLUSTERS = 24  # as many names as fit on a projector
MOST_TOPICS = 300
POINTS_A_TOPIC = 25
CLEAR_SILHOUETTE = 0.6  # above it, the points fall into so few clusters by themselves
_PICTURE_WEIGHT = 2.0  # of the distance in the picture, beside that in the model's space
_FAMILIARITY_WEIGHT = 0.1  # With less, a cluster of plants is named `trifoliate`. With more, names get vague.


def find_clusters(places: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[points] Each one's cluster, of which the largest is 0; and its topic."""
    distinct = len(np.unique(places.round(5), axis=0))
    topic_count = min(distinct, int(np.clip(len(places) // POINTS_A_TOPIC, 40, MOST_TOPICS)))
    topics, _ = pd.factorize(KMeans(topic_count, max_iter=30, random_state=0).fit_predict(places))
    if topics.max() < 2:
        return topics, topics

    in_picture = _means(places, topics)  # [topics, 2]
    in_space = _means(vectors, topics)  # [topics, dim]
    features = np.hstack([_PICTURE_WEIGHT * _unit_spread(in_picture), _unit_spread(in_space)])
    tree = hierarchy.linkage(features, "ward")
    most = int(np.clip(np.sqrt(len(places)), 2, min(MOST_CLUSTERS, len(features) - 1)))
    cuts = hierarchy.cut_tree(tree, range(2, most + 1)).T  # [cuts, topics]
    silhouettes = np.array([silhouette_score(features, cut) for cut in cuts])
    chosen = cuts[silhouettes.argmax()] if silhouettes.max() > CLEAR_SILHOUETTE else cuts[-1]

    clusters = chosen[topics]  # [points]
    by_size = np.argsort(-np.bincount(clusters), kind="stable")
    return np.argsort(by_size)[clusters], topics


def _means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return pd.DataFrame(values).groupby(groups).mean().to_numpy()


def _unit_spread(values: np.ndarray) -> np.ndarray:
    return values / max(np.sqrt(values.var(axis=0).sum()), 1e-9)


def regions(places: np.ndarray, groups: np.ndarray, names: list[str]) -> pd.DataFrame:
    """`name`, `size`, and the `x` and `y` of the point that is nearest to each group's middle."""
    rows = []
    for group, name in enumerate(names):
        members = places[groups == group]  # [members, 2]
        middle = np.linalg.norm(members - np.median(members, axis=0), axis=1).argmin()
        rows.append((name, len(members), *members[middle]))
    return pd.DataFrame(rows, columns=["name", "size", "x", "y"])


def word_names(words: Sequence[str], vectors: np.ndarray, groups: np.ndarray, length: int) -> list[str]:
    """For a vocabulary, the most frequent word first: each group's words that are both typical of it and familiar."""
    centered = unit(vectors - vectors.mean(axis=0))  # [words, dim]
    familiarity = -np.log(np.arange(len(words)) + len(words) / 30)  # [words]
    names = []
    for group, center in enumerate(unit(_means(centered, groups))):
        members = np.flatnonzero(groups == group)
        scores = centered[members] @ center + _FAMILIARITY_WEIGHT * familiarity[members]
        names.append(", ".join(_name((words[row] for row in members[np.argsort(-scores)]), length)))
    return names


def text_names(texts: Sequence[str], groups: np.ndarray, length: int) -> list[str]:
    """For texts: the words that many of a group's texts have, and few of the others."""
    in_group: list[Counter[str]] = [Counter() for _ in range(groups.max() + 1)]
    overall: Counter[str] = Counter()
    bigrams: Counter[tuple[str, str]] = Counter()
    for text, group in zip(texts, groups, strict=True):
        words = dict.fromkeys(tokenize(text)).keys()
        in_group[group].update(words)
        overall.update(words)
        bigrams.update(pairwise(words))
    names = []
    for counts, size in zip(in_group, np.bincount(groups), strict=True):
        scores = {}
        for word, count in counts.items():
            share_inside = count / size
            share_outside = (overall[word] - count) / max(len(texts) - size, 1)
            scores[word] = (share_inside - share_outside) * np.sqrt(count / overall[word])
        chosen = _name(sorted(scores, key=scores.__getitem__, reverse=True), length)
        if len(chosen) > 1 and bigrams[chosen[1], chosen[0]] > overall[chosen[0]] / 3:
            chosen[:2] = chosen[1], chosen[0]  # `coffee, maker` reads better than `maker, coffee`.
        names.append(", ".join(chosen))
    return names


def _name(ranked: Iterable[str], length: int) -> list[str]:
    """The first few words, less other forms of an earlier one. Numbers and words such as `the` are the last resort."""
    candidates = [word for word in ranked if offensive_words().isdisjoint(tokenize(word))]
    chosen: list[str] = []
    for word in [word for word in candidates if _is_telling(word)] or candidates:
        if not any(word[:5].startswith(other[:5]) or other.startswith(word) for other in chosen):
            chosen.append(word)
        if len(chosen) == length:
            break
    return chosen or ["others"]


def _is_telling(word: str) -> bool:
    is_short = len(word) < 3 and word.isascii()
    return not is_short and not word[0].isdigit() and word not in ENGLISH_STOP_WORDS
