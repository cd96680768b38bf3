"""FELR's hand-made features of a query against an ad's title, description and URL.

For each of the three: shared words, bigrams and character trigrams with their Jaccard scores, the
length, TF-IDF cosine, BM25, and the cosine in an LSI space. Besides: the query's lengths, whether
it names the URL's brand, and hashed pairs of a query word and a title word.
"""

import re
from dataclasses import dataclass, fields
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
PAIRS_AT_ONCE = 20_000  # which bounds the memory
Words = list[list[str]]


def _counts(texts: Words) -> sparse.csr_array:
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False)
    return sparse.csr_array(hasher.transform(texts))


def _sets(texts: Words) -> list[sparse.csr_array]:
    """Which words, which bigrams and which character trigrams each text holds."""
    bigrams = [[" ".join(pair) for pair in pairwise(words)] for words in texts]
    trigrams = [[f"<{word}>"[i : i + 3] for word in words for i in range(len(word))] for words in texts]
    return [_counts(tokens).sign() for tokens in (texts, bigrams, trigrams)]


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
        idf = np.log(1 + (len(pairs.ads) - holding + 0.5) / (holding + 0.5))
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
        return known


def dense_features(pairs: Pairs, known: Statistics) -> pd.DataFrame:
    """One row a pair, and one column a feature."""
    from sklearn.preprocessing import normalize

    def dot(queries: sparse.csr_array | np.ndarray, ads: sparse.csr_array | np.ndarray) -> np.ndarray:
        """[pairs] each pair's query row · its ad row."""
        products = []
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            product = queries[pairs.query[some]] * ads[pairs.ad[some]]
            products.append(product.sum(axis=1))
        return np.concatenate(products)

    def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(normalize(counts * known.idf))

    queries = [tokenize(text) for text in pairs.queries]
    query_sets = _sets(queries)
    query_counts = _counts(queries)[:, known.terms]
    query_tfidf = tfidf(query_counts)
    query_idf = sparse.csr_array(query_counts.sign() * known.idf)
    query_topics = normalize(query_tfidf @ known.topics)
    brands = _counts([_brand(url) for url in pairs.ads["url"]])
    columns = {
        "query: words": np.log1p([len(words) for words in queries])[pairs.query],
        "query: letters": np.log1p([len("".join(words)) for words in queries])[pairs.query],
        "brand match": np.sign(dot(query_sets[0], brands)),
    }
    for field, mean_length in zip(AD_TEXT, known.mean_lengths, strict=True):
        ads = [tokenize(text) for text in pairs.ads[field]]
        for kind, in_query, in_ad in zip(("words", "bigrams", "trigrams"), query_sets, _sets(ads), strict=True):
            shared = dot(in_query, in_ad)
            either = in_query.sum(axis=1)[pairs.query] + in_ad.sum(axis=1)[pairs.ad] - shared
            columns[f"{field}: shared {kind}"] = np.log1p(shared)
            columns[f"{field}: Jaccard of {kind}"] = shared / np.maximum(either, 1)

        lengths = np.array([len(words) for words in ads])
        counts = _counts(ads)[:, known.terms]
        ad_tfidf = tfidf(counts)
        ad_topics = normalize(ad_tfidf @ known.topics)
        columns[f"{field}: words"] = np.log1p(lengths)[pairs.ad]
        columns[f"{field}: TF-IDF"] = dot(query_tfidf, ad_tfidf)
        columns[f"{field}: BM25"] = dot(query_idf, _saturated(counts, lengths, mean_length))
        columns[f"{field}: LSI"] = dot(query_topics, ad_topics)
    return pd.DataFrame(columns)


def _saturated(counts: sparse.csr_array, lengths: np.ndarray, mean_length: float) -> sparse.csr_array:
    """BM25's term frequency: f · (k1 + 1) / (f + k1 · (1 - b + b · length / mean length))."""
    damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / mean_length)  # [ads]
    terms_of_ad = np.diff(counts.indptr)
    saturated = counts.copy()
    saturated.data = counts.data * (BM25_K1 + 1) / (counts.data + np.repeat(damping, terms_of_ad))
    return saturated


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
