import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.retrieval.lexical.postings import K1, B, Postings, trigrams
from lab.retrieval.rankers.hits import best

texts = st.lists(st.sampled_from("abcde"), min_size=1, max_size=6)


def test_bm25_worked_out_on_paper():
    postings = Postings.of([["red", "shoe"], ["red", "red", "hat", "box"]])
    idf = np.log(1 + 0.5 / 2.5)
    expected = [idf * 1 / (1 + 1.2 * (0.25 + 0.75 * 2 / 3)), idf * 2 / (2 + 1.2 * (0.25 + 0.75 * 4 / 3))]
    assert postings.bm25(["red", "unknown"]) == pytest.approx(expected)
    assert postings.idf(["red"]) == pytest.approx([idf])


@given(st.lists(texts, min_size=1, max_size=8), texts)
def test_a_query_scores_as_in_bm25s(documents, query):
    theirs = bm25s.BM25(k1=K1, b=B, method="lucene", auto_compile=False)
    theirs.index(documents, show_progress=False)
    assert Postings.of(documents).bm25(query) == pytest.approx(theirs.get_scores(query), abs=1e-6)


def test_a_document_of_mean_length_with_each_term_once_has_a_share_of_one():
    postings = Postings.of([["red", "shoe"], ["blue", "hat"], ["red", "hat"]])
    assert postings.share(["red", "shoe"])[0] == pytest.approx(1)


def test_trigrams_mark_the_ends_of_a_word():
    assert trigrams(["cat", "a"]) == ["<ca", "cat", "at>", "<a>"]


@given(st.lists(st.integers(-1, 3), max_size=20), st.integers(1, 10))
def test_the_best_are_the_positive_scores_in_a_stable_order(scores, k):
    expected = sorted((row for row, score in enumerate(scores) if score > 0), key=lambda row: -scores[row])[:k]
    assert best([], np.array(scores), k).rows.tolist() == expected
