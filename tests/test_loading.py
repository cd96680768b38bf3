"""`lab.load` opens every kind of run as an object that answers as the functions do."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab

RUNS = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("moe", "dimensions"),
        ("reranked-index", "guitar case"),
        ("felr", "FELR"),
        ("comparison", "AUC"),
        ("rankers", "nDCG"),
    ],
)
def test_every_kind_of_run_opens_and_shows_itself(name, shown):
    opened = lab.load(RUNS / name)
    assert shown in opened._repr_html_() and len(repr(opened)) < 200
    assert opened.path == RUNS / name


def test_an_index_searches_as_the_function_does_and_encodes():
    index = lab.load(RUNS / "reranked-index")
    pd.testing.assert_frame_equal(index.search("gitar", 2), lab.search(RUNS / "reranked-index", "gitar", 2))
    assert lab.search(index, "gitar", 1)["id"].tolist() == ["P1"] and os.fspath(index) == str(index.path)
    encoded = index.encode(["guitar case", "tent"])
    assert encoded.dtype == np.float32 and np.linalg.norm(encoded, axis=1) == pytest.approx([1, 1])


@pytest.mark.parametrize(
    "call",
    [
        lambda: lab.load(7),
        lambda: lab.load(None),
        lambda: lab.load(RUNS / "felr", words=3),
        lambda: lab.search(7, "tent"),
        lambda: lab.search(RUNS / "reranked-index", 7),
        lambda: lab.search(RUNS / "reranked-index", [["a", "tent"]]),
        lambda: lab.search(lab.load(RUNS / "moe"), "tent"),
        lambda: lab.index_catalog(["tent", "guitar"]),
        lambda: lab.evaluate_search(7, 8),
    ],
)
def test_a_wrong_kind_of_argument_is_refused_in_our_words(call):
    with pytest.raises(lab.LabError):
        call()
