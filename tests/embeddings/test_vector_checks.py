import numpy as np
import pandas as pd
import pytest
import torch

import lab
from lab.embeddings.api.querying import source_of

WORDS = ["cat", "dog", "car"]
ROWS = [[1.0, 0.0], [1.0, 0.5], [-1.0, 2.0]]


@pytest.mark.parametrize("words", [WORDS, tuple(WORDS), np.array(WORDS), pd.Index(WORDS), pd.Series(WORDS, [5, 6, 7])])
@pytest.mark.parametrize(
    "matrix",
    [
        ROWS,
        np.array(ROWS, dtype=np.float16),
        np.asfortranarray(ROWS),
        pd.DataFrame(ROWS),
        torch.tensor(ROWS, requires_grad=True),
        torch.tensor(ROWS, dtype=torch.bfloat16),
        list(torch.tensor(ROWS, requires_grad=True)),
    ],
)
def test_whatever_holds_the_words_and_numbers_gives_the_same_vectors(words, matrix):
    vectors = lab.Vectors(words, matrix)
    assert [type(word) for word in vectors.words] == [str] * 3
    assert vectors.matrix.dtype == np.float32 and vectors.matrix.tolist() == ROWS
    assert lab.neighbors(vectors, "cat")["word"].tolist() == ["dog", "car"]
    assert source_of(vectors).identity == source_of(lab.Vectors(WORDS, ROWS)).identity


def test_further_training_leaves_the_vectors_alone():
    weights = torch.tensor(ROWS, requires_grad=True)
    vectors = lab.Vectors(WORDS, weights)
    weights.data.zero_()
    assert vectors.matrix.tolist() == ROWS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "empty"),
        (("cat", ROWS), "not a str"),
        ((set(WORDS), ROWS), "not a set"),
        ((ROWS, WORDS), "words come first"),
        ((["cat", np.nan, "car"], ROWS), r"words\[1\] is nan"),
        ((["cat", "dog", "cat"], ROWS), "'cat' 2 times"),
        ((WORDS, ROWS[:1]), "3 words, and `matrix` has 1 rows"),
        ((WORDS, np.transpose(ROWS)), "Transpose"),
        ((WORDS, [1, 2, 3]), "shape"),
        ((WORDS, [[], [], []]), "shape"),
        ((WORDS, [[1], [2, 3], [4]]), "rows of one length"),
        ((WORDS, [["a"], ["b"], ["c"]]), "real numbers"),
        ((WORDS, [[1], [np.nan], [2]]), "'dog' is not finite"),
        ((WORDS, [[1], [2], [1e300]]), "'car' is not finite, or is huge"),
        ((WORDS, ROWS, [1, 2]), "`counts` has the shape"),
        ((WORDS, ROWS, [1, -2, 1]), "'dog' is -2"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(lab.LabError, match=message):
        lab.Vectors(*arguments)


@pytest.mark.slow
def test_a_retrofit_is_reused_only_for_equal_contents():
    def retrofit(rows):
        return lab.retrofit(lab.Vectors(WORDS, rows), steps=2, buckets=1000, threads=1)

    first = retrofit(ROWS)
    assert first == retrofit(np.array(ROWS)) != retrofit(ROWS[::-1])
    assert lab.load(first).vector("dog").tolist() == ROWS[1]
    assert lab.load(first).status("dgo") == "composed"


def test_texts_and_click_models_take_vectors():
    vectors = lab.Vectors(WORDS, ROWS)
    assert lab.TextEmbedder(vectors).fit_transform(["cat bird"]).tolist() == [[1, 0]]
    ads = pd.DataFrame({"query": ["cat", "dog", "car"] * 40, "title": ["cat dog", "car"] * 60})
    model = lab.ClickClassifier("deep-word", {"epochs": 1, "threads": 1}, vectors).fit(ads, [0, 1] * 60)
    assert model.predict_proba(ads).shape == (120, 2)
