import math

import pandas as pd
import pytest

from lab.ctr.features import Statistics, dense_features, word_pairs
from lab.ctr.logs.pairs import distinct_pairs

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
