"""The wide part's features: what a pair has in common with pairs that training saw, such as a brand or an ad.

Each is a *key* of 64 bits: a word of the query, a word of the title, two of those crossed, the whole query, or the
whole ad. A key that training never saw has no weight, so a new pair is judged by meaning alone.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.logs.pairs import MIX, Pairs
from lab.readers.text.tokens import tokenize

MOST_KEYS = 500_000
LEAST_SHOWN = 12  # A key is kept only if it has this many impressions.
MOST_WORDS = 20  # of a query, and of a title


def _hashed_words(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All texts' distinct words end to end, and where each text's start. The empty word pairs with all others."""
    words = [list(dict.fromkeys(["", *tokenize(text)[:MOST_WORDS]])) for text in texts]
    hashes = _hashed([word for text in words for word in text])
    return hashes, np.cumsum([0, *map(len, words)])


def _hashed(texts: Sequence[str]) -> np.ndarray:
    encoded = np.array([text.encode(errors="replace") for text in texts], dtype=object)
    return pd.util.hash_array(encoded, categorize=False)


def _find(keys: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place among the kept ones, and whether it is there."""
    places = np.searchsorted(kept, keys).clip(max=len(kept) - 1)
    return places, kept[places] == keys


def keys_of(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Every key of every pair, and the pair that each belongs to."""
    query_words, query_edges = _hashed_words(pairs.queries)
    title_words, title_edges = _hashed_words(pairs.ads["title"])
    title_sizes = np.diff(title_edges)[pairs.ad]  # [pairs]
    sizes = np.diff(query_edges)[pairs.query] * title_sizes  # [pairs]

    owners = np.repeat(np.arange(len(pairs)), sizes)
    within = np.arange(len(owners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    in_query, in_title = np.divmod(within, title_sizes[owners])
    first = query_words[query_edges[pairs.query[owners]] + in_query]
    second = title_words[title_edges[pairs.ad[owners]] + in_title]

    whole_queries = _hashed([f"query {text}" for text in pairs.queries])[pairs.query]
    whole_ads = _hashed([f"ad {text}" for text in pairs.ad_texts])[pairs.ad]
    everyone = np.arange(len(pairs))
    return np.concatenate([first * MIX + second, whole_queries, whole_ads]), np.concatenate(
        [owners, everyone, everyone]
    )


def keys_to_keep(pairs: Pairs, impressions: np.ndarray) -> np.ndarray:
    """The most shown, in rising order of key."""
    keys, owners = keys_of(pairs)
    shown = pd.Series(impressions[owners]).groupby(keys).sum()
    return np.sort(shown[shown >= min(LEAST_SHOWN, shown.max())].nlargest(MOST_KEYS).index.to_numpy())


def remembered(pairs: Pairs, kept: np.ndarray) -> sparse.csr_array:
    """[pairs, kept] Which of the kept keys each pair has."""
    keys, owners = keys_of(pairs)
    places, is_kept = _find(keys, kept)
    cells = np.sort(owners[is_kept] * len(kept) + places[is_kept])
    rows, columns = np.divmod(cells, len(kept))
    starts = rows.searchsorted(np.arange(len(pairs) + 1))
    return sparse.csr_array((np.ones(len(cells), np.float32), columns, starts), shape=(len(pairs), len(kept)))


def familiarity(pairs: Pairs, kept: np.ndarray) -> np.ndarray:
    """[pairs] The share of the title's words that are remembered, squared. An empty title counts as familiar."""
    words, edges = _hashed_words(pairs.ads["title"])
    _, is_known = _find(_hashed([""]) * MIX + words, kept)  # a title's word alone is a key with the empty word
    unknown = np.add.reduceat(~is_known, edges[:-1], dtype=int)  # [ads]
    lengths = np.diff(edges) - 1  # [ads] without the empty word
    share = 1 - unknown / lengths.clip(min=1)
    return (share.clip(min=0) ** 2).astype(np.float32)[pairs.ad]
