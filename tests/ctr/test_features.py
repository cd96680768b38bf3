import math

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from lab.ctr.features import BUCKETS, Statistics, dense_features, word_pairs
from lab.ctr.logs.pairs import FEW_ROWS, distinct_pairs

LOG = pd.DataFrame(
    {
        "query": ["acme red shoes", "acme red shoes"],
        "title": ["Red shoes", "Blue hat for rain"],
        "description": "",
        "url": ["https://www.acme.example/x", "other.example/acme"],
    }
)


def test_features_against_values_worked_out_on_paper():
    pairs = distinct_pairs(LOG)
    match, other = dense_features(pairs, Statistics.fit(pairs)).to_numpy()[pairs.of_row]
    assert match[:3].tolist() == pytest.approx([math.log(4), math.log(13), 1])  # words, letters, brand
    assert other[2] == 0
    # The title shares 2 of 3 words, 1 of 2 bigrams, and 8 of 12 trigrams.
    assert match[3:9].tolist() == pytest.approx([math.log(3), 2 / 3, math.log(2), 1 / 2, math.log(9), 8 / 12])
    rare, common = math.log(2), math.log(1.2)  # the idf of a word in one ad of two, and in both (`acme`)
    assert match[10] == pytest.approx(math.sqrt(2) * rare / math.sqrt(2 * rare**2 + common**2))
    assert match[11] == pytest.approx(2 * rare * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 2 / 3)))  # BM25
    assert other[[3, 5, 7, 10, 11]].tolist() == [0] * 5


def test_every_query_word_meets_every_title_word():
    pairs = distinct_pairs(LOG)
    assert abs(word_pairs(pairs)).sum(axis=1)[pairs.of_row].tolist() == [4 * 3, 4 * 5]


def random_log(rows):
    rng = np.random.default_rng(0)
    words = ["red", "shoes", "blue", "hat", "für", "東京", "rain", "zebra"]
    texts = [" ".join(rng.choice(words, rng.integers(5))) for _ in range(40)]
    return pd.DataFrame({name: rng.choice(texts, rows) for name in LOG})


def test_the_cosines_equal_those_of_scikit_learns_vectors():
    log = random_log(200)
    known = Statistics.fit(distinct_pairs(log[:2]))  # so some words are unknown
    pairs = distinct_pairs(log)
    found = dense_features(pairs, known).iloc[pairs.of_row]

    def tfidf(column):
        counts = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False).transform(log[column].str.split())
        return normalize(counts[:, known.terms].toarray() * known.idf)

    query, ad = tfidf("query"), tfidf("description")
    np.testing.assert_allclose(found["description: TF-IDF"], (query * ad).sum(axis=1), atol=1e-12)
    topics = normalize(query @ known.topics) * normalize(ad @ known.topics)
    np.testing.assert_allclose(found["description: LSI"], topics.sum(axis=1), atol=1e-12)


def test_few_rows_and_many_give_the_same_pairs():
    log = random_log(FEW_ROWS)
    few, many = distinct_pairs(log), distinct_pairs(pd.concat([log, log]))
    assert (few.queries, few.ads) == (many.queries, many.ads)
    assert few.of_row.tolist() == many.of_row[:FEW_ROWS].tolist()
