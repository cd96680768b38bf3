import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import lab
from lab.embeddings.vectors import Vectors


def test_neighbors_equal_gensims(topic_run):
    vectors = lab.load(topic_run)
    theirs = KeyedVectors(16)
    theirs.add_vectors(vectors.words, vectors.matrix)
    words, similarities = zip(*theirs.most_similar("guitar", topn=12), strict=True)
    near = vectors.neighbors("guitar", 12)
    assert near["word"].tolist() == list(words)
    assert near["similarity"].tolist() == pytest.approx(similarities, abs=1e-5)
    assert len(vectors.neighbors("guitar", 1000)) == 29


@pytest.mark.parametrize(
    ("word", "status"),
    [
        ("guitar", "known"),
        (" GUITAR", "known"),
        ("gitar", "composed"),
        ("日本語", "unknown"),
        ("", "unknown"),
        ("a" * 101, "unknown"),
    ],
)
def test_status(topic_run, word, status):
    vectors = lab.load(topic_run)
    assert vectors.status(word) == status
    if status == "unknown":
        with pytest.raises(KeyError, match="is unknown"):
            vectors.vector(word)
    else:
        assert vectors.vector(word).any()


def test_a_row_of_zeros_is_never_a_neighbor():
    vectors = Vectors(["a", "zero", "b"], [[1, 0], [0, 0], [-1, 0]])
    assert vectors.neighbors("a", 5).to_dict("list") == {"word": ["b"], "similarity": [-1]}
    assert vectors.neighbors("zero", 5).empty
    assert vectors.status("ab") == "unknown"


def test_accents_and_vowel_signs_stay_in_their_words():
    decomposed = unicodedata.normalize("NFD", "Café")
    Path("text.txt").write_text(f"café {decomposed} हिन्दी, null nan\n" * 5, encoding="utf-8")
    vectors = lab.load(lab.train("skipgram", "text.txt", dim=4, sample=0))
    assert vectors.words == ["café", "हिन्दी", "null", "nan"]
    assert np.array_equal(vectors.vector(decomposed), vectors.vector("café"))


@pytest.fixture
def ours_and_gensims():
    words = ["king", "queen", "man", "woman", "ipod", "nano", "sofa"]
    matrix = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32)
    theirs = KeyedVectors(5)
    theirs.add_vectors(words, matrix)
    return Vectors(words, matrix), theirs


def test_gensims_habits_give_gensims_answers(ours_and_gensims):
    ours, theirs = ours_and_gensims
    for key in ("ipod", ["man", "king"]):
        assert np.array_equal(ours[key], theirs[key]) and ours[key].dtype == np.float32
    assert [word in ours for word in ("ipod", "zune", None)] == [word in theirs for word in ("ipod", "zune", None)]
    assert (len(ours), ours.vector_size) == (len(theirs), theirs.vector_size)
    assert list(ours) == ours.index_to_key == theirs.index_to_key and ours.key_to_index == theirs.key_to_index
    assert ours.similarity("king", "man") == pytest.approx(theirs.similarity("king", "man"), abs=1e-6)
    for vectors in ours_and_gensims:
        with pytest.raises(KeyError, match="zune"):
            vectors[["ipod", "zune"]]


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        ("king", None),
        (["king", "woman"], ["man"]),
        ([], "man"),
        (np.arange(5.0), None),
        ([np.arange(5.0), "ipod"], "nano"),
    ],
)
def test_most_similar_is_gensims(ours_and_gensims, positive, negative):
    ours, theirs = (vectors.most_similar(positive, negative, topn=3) for vectors in ours_and_gensims)
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert dict(ours) == pytest.approx(dict(theirs), abs=1e-6)


def test_a_word_that_ngrams_compose_is_in_the_vectors_and_not_in_their_vocabulary(topic_run):
    vectors = lab.load(topic_run)
    assert "gitar" in vectors and "gitar" not in vectors.key_to_index and "日本語" not in vectors


def test_encode_gives_a_unit_vector_a_text():
    vectors = Vectors(["red", "sofa"], [[3, 0], [0, 0.5]])
    with pytest.warns(lab.LabWarning, match=r"lacks 2 of the 5 words: 2 unknown and left out \(such as 'zune'\)"):
        encoded = vectors.encode(["Red sofa!", "sofa zune", "zune", None], weighted=False)
    assert encoded.dtype == np.float32
    assert encoded == pytest.approx(np.array([[0.5**0.5, 0.5**0.5], [0, 1], [0, 0], [0, 0]]))
    assert vectors.encode("red").tolist() == [1, 0] and vectors.encode([]).shape == (0, 2)


@pytest.mark.filterwarnings("error")
def test_encode_weights_rare_words_up_and_the_embedder_does_if_asked():
    vectors = Vectors(["the", "red", "sofa"], np.eye(3), counts=[996, 3, 1])
    weighted = np.array([3 / 999, 3 / 6, 3 / 4])  # 3 / (3 + a count in 1,000)
    expected = weighted / np.linalg.norm(weighted)
    assert vectors.encode("the red sofa") == pytest.approx(expected)
    assert lab.TextEmbedder(vectors, weighted=True).fit_transform(["the red sofa"])[0] == pytest.approx(expected)
    assert lab.TextEmbedder(vectors).fit_transform(["the red sofa zune"])[0] == pytest.approx([1 / 3] * 3)


def test_encode_counts_the_words_that_it_composed_apart(topic_run):
    with pytest.warns(lab.LabWarning, match=r"lacks 3 of the 4 words: 2 composed .*'gitar'.* and 1 unknown"):
        lab.load(topic_run).encode(["gitar drum", "gitar 日本"])


def test_vectors_know_their_run_and_show_themselves(topic_run):
    vectors = lab.load(topic_run, words=12)
    assert vectors.path == topic_run
    for fact in ("Skip-gram with character n-grams", "topics", "12 words, 16 dimensions", "mean of their character"):
        assert fact in vectors._repr_html_()
    own = Vectors(["<script>"], [[1]])
    assert own.path is None and "&lt;script&gt;" in own._repr_html_() and "have no vector" in own._repr_html_()


@pytest.mark.parametrize("wrong", [5, pd.DataFrame({"a": [1.5]}), object()], ids=["number", "table", "object"])
@pytest.mark.parametrize(
    "call",
    [
        lambda v, wrong: lab.load(wrong),
        lambda v, wrong: lab.neighbors(wrong, "a"),
        lambda v, wrong: lab.neighbors(v, wrong),
        lambda v, wrong: lab.export(wrong, "out.vec"),
        lambda v, wrong: lab.export(v, wrong),
        lambda v, wrong: lab.export(v, "out.txt", queries=wrong),
        lambda v, wrong: lab.evaluate(wrong),
        lambda v, wrong: lab.evaluate(v, similarity=wrong),
        lambda v, wrong: lab.retrofit(wrong),
        lambda v, wrong: lab.retrofit(v, wrong),
        lambda v, wrong: lab.retrofit(v, misspellings=wrong),
        lambda v, wrong: lab.correct(wrong, "a"),
        lambda v, wrong: lab.train(wrong, ["a b"]),
        lambda v, wrong: lab.train("skipgram", wrong),
        lambda v, wrong: lab.train("skipgram", ["a b"] * 9, wrong, sample=0),
        lambda v, wrong: lab.distill(wrong),
        lambda v, wrong: lab.misspell("tiny", wrong),
        lambda v, wrong: lab.misspell_text(wrong, share=0.1),
        lambda v, wrong: lab.TextEmbedder(wrong).fit(["a"]),
        lambda v, wrong: lab.TextEmbedder(settings=wrong).fit(["a"]),
        lambda v, wrong: v.similarity("a", wrong),
        lambda v, wrong: v.most_similar([wrong]),
    ],
)
def test_a_wrong_kind_of_argument_is_a_lab_error(call, wrong):
    with pytest.raises(lab.LabError):
        call(Vectors(["b", "c"], [[1, 0], [0, 1]]), wrong)


@pytest.mark.parametrize("member", ["__getitem__", "neighbors", "status", "lookup", "most_similar", "encode"])
def test_none_is_no_word(member):
    with pytest.raises(lab.LabError):
        getattr(Vectors(["a"], [[1]]), member)(None)
