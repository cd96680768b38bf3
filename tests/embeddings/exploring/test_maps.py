import codecs

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import ft_hash_bytes

import lab
from lab.embeddings.exploring import maps
from lab.embeddings.exploring.allowed import allowed_words
from lab.embeddings.exploring.ngram_parts import ngram_parts
from lab.embeddings.vectors import Vectors
from lab.readers.text.offensive import offensive_words


@pytest.fixture
def vectors(topic_run):
    return lab.load(topic_run)


def test_analogies_and_axes_equal_gensims(vectors):
    theirs = KeyedVectors(16)
    theirs.add_vectors(vectors.words, vectors.matrix)
    words, cosines = zip(*theirs.most_similar(["axe", "oboe"], ["plum"], topn=5), strict=True)
    ours = lab.analogy(vectors, "plum", "axe", "oboe", 5).table
    assert ours["word"].tolist() == list(words) and ours["similarity"].tolist() == pytest.approx(cosines, abs=1e-5)
    for point in lab.word_axes(vectors, "oboe", ("plum", "axe"), "harp", 3).table.itertuples():
        plum, axe, harp = (theirs.similarity(point.word, end) for end in ("plum", "axe", "harp"))
        assert (point.x, point.y) == pytest.approx((axe - plum, harp), abs=1e-5)


def test_each_ngram_is_credited_with_its_own_row(vectors):
    parts, whole = ngram_parts(vectors, "Gitär"), vectors.vector("gitär")
    rows = vectors.ngrams[1][[ft_hash_bytes(part.encode()) % 5000 for part in parts["part"]]]
    assert parts["share"].tolist() == pytest.approx(rows @ whole / len(rows) / (whole @ whole), abs=1e-5)
    assert parts["share"].sum() == pytest.approx(1) and ngram_parts(vectors, "guitar")["part"][0] == "(the whole word)"


def test_the_words_that_were_moved_are_those_most_disagreed_on(vectors):
    matrix, swapped = vectors.matrix.copy(), [vectors.row("oboe"), vectors.row("axe")]
    matrix[swapped] = matrix[swapped[::-1]]
    found = lab.disagreement([vectors, Vectors(vectors.words, matrix, vectors.counts)])
    assert set(found.table["word"][:2]) == {"oboe", "axe"} and sum(found.figure.data[0].y) == 30


@pytest.mark.parametrize(("method", "dimensions"), [(maps.PCA, 3), (maps.TSNE, 2), (maps.TSNE, 3)])
def test_a_map_keeps_a_topic_together_and_leaves_out_hidden_words(vectors, topics, method, dimensions):
    points = maps.neighborhood_map(vectors, "oboe", 25, method, dimensions, allowed_words(vectors, hidden=["harp"]))
    xyz = points[list("xyz"[:dimensions])].to_numpy()
    assert "harp" not in set(points["word"])
    assert set(points["word"][np.linalg.norm(xyz - xyz[0], axis=1).argsort()[:5]]) < set(topics["music"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "explained", "width"),
    [([[1, 0]], [0, 0, 0], 0), ([[1, 0], [2, 0]], [0, 0, 0], 0), ([[1, 0], [0, 1]], [1, 0, 0], 2**0.5)],
)
def test_a_map_of_too_few_points_still_has_all_its_axes(rows, explained, width):
    points = maps.neighborhood_map(Vectors(["a", "b"][: len(rows)], rows), "a", 5, dimensions=3)
    assert points.attrs["explained"] == pytest.approx(explained, abs=1e-6)
    assert np.ptp(points[["x", "y", "z"]].to_numpy(), axis=0) == pytest.approx([width, 0, 0], abs=1e-6)


def test_offensive_words_are_listed_and_their_harmless_lookalikes_are_not():
    assert {"shit", "fucking", "bitches"} < offensive_words()
    assert not {"class", "assess", "cocker", "spice", "japan", "grape", "black", "gay"} & offensive_words()
    assert {"labia", "vulva", "testicles", "fuckin", "pornhub", "shitty"} < offensive_words()
    everyday = {"mickey", "jerry", "spikes", "spiced", "cocktail", "analysis", "breast", "sex", "tested", "lesbian"}
    assert not everyday & offensive_words()


def test_other_spellings_of_a_slur_are_listed_too():
    assert set(codecs.decode("sntbg sntbgf fcvpx avttnu genaavr genaavrf xnsve", "rot13").split()) < offensive_words()
    assert not {"niger", "collie", "dirt", "pouf", "rapper", "shiite", "bobs"} & offensive_words()


def test_a_hidden_word_is_hidden_in_any_case_and_inside_a_phrase():
    vectors = Vectors(["harp", "HARP", "jaw_harp", "Harp-like", "sharp"], np.eye(5))
    assert allowed_words(vectors, hidden=["harp"]).tolist() == [False, False, False, False, True]
