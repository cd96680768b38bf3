import numpy as np
import pytest
from gensim.models import KeyedVectors

import lab
from lab.embeddings.exploring.readings import read_word
from lab.embeddings.vectors import Vectors

WORDS = ["king", "queen", "man", "woman", "shit", "sofa"]
MATRIX = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)


@pytest.fixture
def models():
    return {"all": Vectors(WORDS, MATRIX), "few": Vectors(WORDS[:3], MATRIX[:3])}


def test_neighbors_stand_side_by_side_and_an_unknown_word_gets_a_note(models):
    view = lab.compare_neighbors(models, "King", 9)
    by_model = dict(list(view.table.groupby("model")))
    assert by_model["few"]["word"].tolist() == models["few"].neighbors("king")["word"].tolist()
    assert by_model["all"].set_index("word")["listed_by"].to_dict() == {"queen": 2, "man": 2, "woman": 1, "sofa": 1}
    assert list(view.figure.data[0].x) == by_model["all"]["similarity"].tolist() and not view.notes
    assert "shit" in lab.compare_neighbors(models, "king", show_offensive=True).table["word"].tolist()

    view = lab.compare_neighbors(models, "sofa")
    assert set(view.table["model"]) == {"all"} and view.notes[0].startswith("few: “sofa” is unknown")
    assert "no vector" in [note.text for note in view.figure.layout.annotations]


def test_arithmetic_is_gensims(models):
    theirs = KeyedVectors(4)
    theirs.add_vectors(WORDS, MATRIX)
    view = lab.word_arithmetic(models, ["king", "woman"], "man", 3, show_offensive=True)
    found = dict(zip(view.table["word"], view.table["similarity"], strict=True))
    assert found == pytest.approx(dict(theirs.most_similar(["king", "woman"], ["man"], topn=3)), abs=1e-6)
    assert view.notes == ["few has no vector for “woman”."] and "king + woman − man" in view.figure.layout.title.text


def test_a_list_of_words_stands_on_axes():
    vectors = Vectors(["poor", "rich", "tent", "hotel"], [[-1, 0], [1, 0], [-3, 4], [3, 4]])
    view = lab.word_axes(vectors, ["tent", "hotel", "zune"], ("poor", "rich"), "tent")
    assert view.table[["x", "y"]].to_numpy() == pytest.approx(np.array([[-1.2, 1], [1.2, 0.28]]))
    assert view.figure.data[0].text == ("tent", "hotel") and "“zune”" in view.notes[0]


def test_a_disagreement_leaves_out_words_that_are_rare_in_either_model():
    words = [first + second for first in "abcdefghijkl" for second in "abcdefghijkl"]
    matrix = np.random.default_rng(0).normal(size=(144, 16))
    moved = matrix.copy()
    moved[:21] *= -1
    counts = np.full(144, 500)
    counts[:20] = 3
    view = lab.disagreement([Vectors(words, matrix, np.full(144, 500)), Vectors(words, moved, counts)])
    assert set(view.table["word"]) == set(words[20:]) and view.table["word"][0] == words[20]
    assert "124 words" in view.notes[0] and "at least 500 times" in view.notes[0]


@pytest.mark.slow
def test_a_map_labels_the_correction_that_lies_under_the_typo(topic_run):
    view = lab.map_neighbors(lab.retrofit(topic_run), "giutar")
    assert view.table["word"][1] == "guitar" and view.table["similarity"][1] > 0.99
    (label,) = view.figure.layout.annotations
    assert view.figure.data[0].text[0] == "<b>giutar</b>"
    assert (label.text, label.x, label.y) == ("<b>✓ guitar</b>", view.table["x"][1], view.table["y"][1])


@pytest.mark.slow
def test_a_reading_tells_a_typo_from_a_word_that_only_has_look_alikes(topic_run):
    vectors = lab.load(topic_run)
    typo, brand, known, foreign = (read_word(vectors, word) for word in ("giutar", "gucci", "guitar", "日本"))
    assert typo.correction == "guitar" and typo.confidence > 0.5 and not typo.only_look_alikes
    assert brand.only_look_alikes and brand.correction is None and "not in the vocabulary" in brand.note
    assert not known.note and "is unknown" in foreign.note


def test_a_known_brand_among_look_alikes_is_told_from_a_word_among_its_relatives():
    groups = ["gucci guacamole guevara gulliver guerilla guelph gull", "biology biologist biome biotic biota bio biped"]
    for group, expected in zip(groups, (True, False), strict=True):
        words = group.split()
        assert read_word(Vectors(words, np.ones((7, 2))), words[0]).only_look_alikes == expected
    assert not read_word(Vectors(["gucci"], [[1]]), "gucci").note


@pytest.mark.parametrize(
    "call",
    [
        lambda v: lab.compare_neighbors([], "king"),
        lambda v: lab.compare_neighbors(v, 5),
        lambda v: lab.compare_neighbors(v, "king", 0),
        lambda v: lab.compare_neighbors(v, "king", min_count="many"),
        lambda v: lab.word_arithmetic(v, []),
        lambda v: lab.analogy(v, "man", None, "king"),
        lambda v: lab.map_neighbors([v, v], "king"),
        lambda v: lab.map_neighbors(v, "zune"),
        lambda v: lab.map_neighbors(v, "king", method="umap"),
        lambda v: lab.word_axes(v, ["zune"], "man", "woman"),
        lambda v: lab.word_axes(v, "king", ["man", "woman", "sofa"], "woman"),
        lambda v: lab.word_ngrams(v, "king"),
        lambda v: lab.disagreement(v),
        lambda v: lab.disagreement([v, v], min_count=1000),
    ],
)
def test_a_senseless_question_is_a_lab_error(models, call):
    with pytest.raises(lab.LabError):
        call(models["all"])
