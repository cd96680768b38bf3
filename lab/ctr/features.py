"""FELR's hand-made features of a query against an ad's title, description and URL.

For each of the three: shared words, bigrams and character trigrams with their Jaccard scores, the
length, TF-IDF cosine, BM25, and the cosine in an LSI space. Besides: the query's lengths, whether
it names the URL's brand, and hashed pairs of a query word and a title word.
"""

import re
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.logs.click_table import AD_TEXT
from lab.ctr.logs.pairs import Pairs
from lab.readers.text.tokens import tokenize
from lab.runtime.threads import one_thread
from lab.storage.runs import Run, reading

BUCKETS = 1 << 20
WORD_PAIR_BUCKETS = 1 << 18
MOST_PAIRED_WORDS = 30  # of a query, and of a title
TOPICS = 50
BM25_K1 = 1.2
BM25_B = 0.75
REMEMBERED = 100_000  # tokens, with their buckets
OVERLAPS = [f"{measure} {kind}" for kind in ("words", "bigrams", "trigrams") for measure in ("shared", "Jaccard of")]
FIELD_FEATURES = [*OVERLAPS, "words", "TF-IDF", "BM25", "LSI"]
QUERY_FEATURES = ["query: words", "query: letters", "brand match"]
FEATURES = pd.Index(QUERY_FEATURES + [f"{field}: {name}" for field in AD_TEXT for name in FIELD_FEATURES])
Words = list[list[str]]


def _counts(texts: Words) -> sparse.csr_array:
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False)
    return sparse.csr_array(hasher.transform(texts))


@lru_cache(maxsize=REMEMBERED)
def _bucket(token: str) -> int:
    """The same as in `_counts`."""
    from sklearn.utils import murmurhash3_32

    return abs(murmurhash3_32(token)) % BUCKETS


@lru_cache(maxsize=REMEMBERED)
def _trigrams(word: str) -> tuple[int, ...]:
    return tuple(_bucket(f"<{word}>"[i : i + 3]) for i in range(len(word)))


def _sets(texts: Words) -> list[list[list[int]]]:
    """The buckets of each text's words, of its bigrams and of its character trigrams."""
    return [
        [[_bucket(word) for word in words] for words in texts],
        [[_bucket(" ".join(pair)) for pair in pairwise(words)] for words in texts],
        [[bucket for word in words for bucket in _trigrams(word)] for words in texts],
    ]


def _brand(url: str) -> list[str]:
    """The words of a URL's host, less `www` and the last label."""
    address = re.sub(r"^(\w+://)?(www\.)?", "", url.lower())
    host = address.split("/")[0]
    name = host.rsplit(".", 1)[0]
    return tokenize(name)


@dataclass(frozen=True)
class Statistics:
    """What the features know of the training log's ads."""

    terms: np.ndarray  # the buckets of the words that occur in them
    idf: np.ndarray  # [terms]
    topics: np.ndarray  # [terms, topics]
    mean_lengths: np.ndarray  # [3] of title, description and URL, in words

    @classmethod
    def fit(cls, pairs: Pairs) -> "Statistics":
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        counts = _counts([tokenize(text) for text in pairs.ad_texts])
        terms = np.union1d(counts.indices, [0])  # never empty
        counts = counts[:, terms]
        holding = counts.sign().sum(axis=0)
        idf = np.log(1 + (counts.shape[0] - holding + 0.5) / (holding + 0.5))
        with one_thread():
            _, _, topics = randomized_svd(normalize(counts * idf), TOPICS, random_state=0)  # [topics, terms]
        lengths = [np.mean([len(tokenize(text)) for text in pairs.ads[field]]) for field in AD_TEXT]
        return cls(terms, idf, topics.T, np.maximum(lengths, 1))

    @classmethod
    def load(cls, run: Run) -> "Statistics":
        known = cls(*(run.array(field.name) for field in fields(cls)))
        with reading(run.path):
            if known.terms.min() < 0 or known.terms.max() >= BUCKETS:
                raise ValueError("a word's bucket is out of range")
            if len(known.topics) != len(known.terms):
                raise ValueError("the words and their topics differ in number")
        return known


def dense_features(pairs: Pairs, known: Statistics) -> pd.DataFrame:
    """One row a pair, and one column a feature."""
    from lab.ctr.bags import Bags

    queries = [tokenize(text) for text in pairs.queries]
    texts = [tokenize(text) for field in AD_TEXT for text in pairs.ads[field]]  # all titles, descriptions and URLs
    ads = len(texts) // len(AD_TEXT)
    text = pairs.ad + ads * np.arange(len(AD_TEXT))[:, None]  # [3, pairs] rows of `texts`
    query = np.tile(pairs.query, (len(AD_TEXT), 1))  # [3, pairs]

    query_sets = [Bags.of(buckets) for buckets in _sets(queries)]
    text_sets = [Bags.of(buckets) for buckets in _sets(texts)]
    by_field = []  # [3, pairs] for each of FIELD_FEATURES
    for in_query, in_text in zip(query_sets, text_sets, strict=True):
        shared = in_query.signs().dots(query, in_text.signs(), text)
        either = in_query.sizes[query] + in_text.sizes[text] - shared
        by_field += [np.log1p(shared), shared / np.maximum(either, 1)]

    query_counts = query_sets[0].among(known.terms)
    text_counts = text_sets[0].among(known.terms)
    query_idf = known.idf[query_counts.keys]
    query_tfidf = query_counts.weighted(query_counts.weights * query_idf).unit()
    text_tfidf = text_counts.weighted(text_counts.weights * known.idf[text_counts.keys]).unit()
    lengths = np.array([len(words) for words in texts])
    relative_lengths = lengths / known.mean_lengths.repeat(ads)
    saturated = _saturated(text_counts.weights, relative_lengths[text_counts.owners])
    by_field += [
        np.log1p(lengths)[text],
        query_tfidf.dots(query, text_tfidf, text),
        query_counts.weighted(query_idf).dots(query, text_counts.weighted(saturated), text),
        query_tfidf.cosines_in(known.topics, query, text_tfidf, text),
    ]

    brands = Bags.of([[_bucket(word) for word in _brand(url)] for url in pairs.ads["url"]])
    features = [
        np.log1p([len(words) for words in queries])[pairs.query],
        np.log1p([len("".join(words)) for words in queries])[pairs.query],
        np.sign(query_sets[0].dots(pairs.query, brands, pairs.ad)),
    ]
    features += [feature[field] for field in range(len(AD_TEXT)) for feature in by_field]
    return pd.DataFrame(np.array(features).T, columns=FEATURES, copy=False)


def _saturated(counts: np.ndarray, relative_lengths: np.ndarray) -> np.ndarray:
    """BM25's term frequency: f · (k1 + 1) / (f + k1 · (1 - b + b · length / mean length))."""
    damping = BM25_K1 * (1 - BM25_B + BM25_B * relative_lengths)
    return counts * (BM25_K1 + 1) / (counts + damping)


def _paired_words(text: str) -> list[str]:
    words = tokenize(text)[:MOST_PAIRED_WORDS]
    return list(dict.fromkeys(["", *words]))


def word_pairs(pairs: Pairs) -> sparse.csr_array:
    """[pairs, buckets] Each query word with each title word. The empty word gives each one a weight alone."""
    from sklearn.feature_extraction import FeatureHasher

    queries = [_paired_words(text) for text in pairs.queries]
    titles = [_paired_words(text) for text in pairs.ads["title"]]

    def crossed(query: int, ad: int) -> list[str]:
        return [f"{query_word} {title_word}" for query_word in queries[query] for title_word in titles[ad]]

    hasher = FeatureHasher(WORD_PAIR_BUCKETS, input_type="string")
    return sparse.csr_array(hasher.transform(map(crossed, pairs.query, pairs.ad)))
