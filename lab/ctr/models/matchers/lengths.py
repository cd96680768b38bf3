"""Input lengths that fit a log, and how much of its text the matchers then miss."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.models.matchers.symbols import choose_symbols, split_text
from lab.embeddings.vectors import Vectors
from lab.readers.text.tokens import tokenize

COVERED = 0.98  # The lengths are chosen so that this share of the impressions' texts fits, within the bounds below.
MANY_PAIRS = 30_000  # In a log of this many pairs or more, reading long ads would take too long.


class Bounds(NamedTuple):
    least: int
    most: int
    most_of_many: int  # in a log of MANY_PAIRS


CHARACTER_BOUNDS = {"query_length": Bounds(3, 64, 64), "ad_length": Bounds(8, 140, 56)}
WORD_BOUNDS = {"query_length": Bounds(3, 12, 12), "ad_length": Bounds(8, 40, 16)}


def _sides(log: pd.DataFrame) -> list[tuple[list[str], np.ndarray]]:
    """The distinct queries with their impressions, and the distinct ads with theirs."""
    pairs = distinct_pairs(log)
    _, shown = pairs.totals(log)
    return [(pairs.queries, np.bincount(pairs.query, shown)), (pairs.ad_texts, np.bincount(pairs.ad, shown))]


def choose_lengths(log: pd.DataFrame, words: bool) -> dict[str, int]:
    many = len(distinct_pairs(log)) > MANY_PAIRS
    all_bounds = WORD_BOUNDS if words else CHARACTER_BOUNDS
    lengths = {}
    for option, (texts, shown) in zip(all_bounds, _sides(log), strict=True):
        sizes = [len(tokenize(text) if words else text.strip()) for text in texts]
        fitting = np.quantile(sizes, COVERED, weights=shown, method="inverted_cdf")
        bounds = all_bounds[option]
        most = bounds.most_of_many if many else bounds.most
        lengths[option] = int(np.clip(fitting, bounds.least, most))
    return lengths


def reading_shares(log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str:
    """A sentence on the impressions whose text is cut or holds something unknown. No `vectors` means characters."""
    queries, ads = _sides(log)
    alphabet: set[str] = set()
    if not vectors:
        pairs = distinct_pairs(log)
        _, shown = pairs.totals(log)
        alphabet = set(choose_symbols(pairs, shown, None).known)

    def share(side: tuple[list[str], np.ndarray], holds: Callable[[list[str]], bool]) -> str:
        texts, impressions = side
        holding = [holds(split_text(text, vectors)) for text in texts]
        return f"{np.average(holding, weights=impressions):.0%}"

    def unknown(symbols: list[str]) -> bool:
        if vectors:
            return any(vectors.row(word) is None for word in symbols)
        return not alphabet.issuperset(symbols)

    k = options["query_length"]
    m = options["ad_length"]
    unit = "word" if vectors else "character"
    outside = "the pretrained vocabulary" if vectors else f"the log's alphabet of {len(alphabet)}"
    return (
        f"The {unit} matchers read {k} {unit}s of a query and {m} of an ad. By impressions, that cuts "
        f"{share(queries, lambda s: len(s) > k)} of the queries and {share(ads, lambda s: len(s) > m)} of the ads; "
        f"{share(queries, unknown)} and {share(ads, unknown)} hold a {unit} outside {outside}."
    )
