"""Letter case, answers with alternatives, and lists too short for an interval."""

import numpy as np
import pandas as pd
import pytest

import lab
from lab.embeddings.benchmarks import neighborhoods
from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.figures.word_tables import misspelling_scores
from lab.plotting.tables import readable

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
PLACES = lab.Vectors(
    ["Oslo", "Norway", "Ankara", "Turkey", "turkey", "hen"],
    [[1, 0, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [0, 1, 1, 0], [-1, -1, 0, 0], [-1, -2, 0, 0]],
)
LISTS = {
    "similarity": [("turkey", "hen", 9), ("Turkey", "Norway", 6), ("Turkey", "hen", 1)],
    "analogies": [("Oslo", "Norway", "Ankara", "Turkey")],
    "misspellings": [("Turky", "Turkey")],
}


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Oslo Norway Ankara Turkey", 1),
        ("oslo NORWAY ankara Turkey", 1),
        ("Oslo Norway Ankara turkey", 0),
        ("Oslo Norway Ankara hen/Türkiye/Turkey", 1),
    ],
)
def test_a_word_is_matched_in_its_own_case_first(question, right):
    scores = lab.evaluate(PLACES, analogies=pd.DataFrame([question.split()]))
    assert scores.loc[0, ["value", "covered"]].tolist() == [right, 1]


def test_each_word_of_a_pair_keeps_its_case():
    assert lab.evaluate(PLACES, similarity=pd.DataFrame(LISTS["similarity"]))["value"].tolist() == pytest.approx([1])
    spelling = lab.Vectors(PLACES.words, PLACES.matrix, speller=lambda words: PLACES.lookup(["Turkey"] * len(words)))
    assert lab.evaluate(spelling, misspellings=pd.DataFrame(LISTS["misspellings"]))["value"][0] == 1


@pytest.mark.parametrize("kind", LISTS)
def test_too_few_items_have_no_interval_and_say_so(cli, kind):
    pd.DataFrame(LISTS[kind]).to_csv("list.csv", header=False, index=False)
    with pytest.warns(lab.LabWarning, match="too few items"):
        scores = lab.evaluate([PLACES, PLACES], **{kind: "list.csv"})
    assert scores["value"].notna().all()
    assert scores[["low", "high", "difference_low", "difference_high"]].isna().all(axis=None)
    assert readable(scores)["value"].str.contains("too few items").all()
    _, printed, _ = cli("evaluate", *lab.export(PLACES, "a.vec"), *lab.export(PLACES, "b.vec"), f"--{kind}", "list.csv")
    assert "too few items" in printed and "nan" not in printed


def test_the_misspellings_table_says_so_too():
    pairs = pd.DataFrame({"misspelling": ["hne"], "correction": ["hen"]})
    summary = neighborhoods.summarize({"edits": neighborhoods.rank_by_edit_distance(PLACES, pairs)})
    assert misspelling_scores(summary, 1, "edits").iloc[0, 1] == "1.000 (too few items for an interval)"


@pytest.mark.parametrize(("groups", "has_interval"), [(9, False), (10, True)])
def test_an_interval_needs_ten_independent_items(groups, has_interval):
    table = Scores.of_means({"a": [np.linspace(0, 1, 90)]}, np.arange(90) % groups).table("a")
    assert (table["low"][0] < table["high"][0]) == has_interval
