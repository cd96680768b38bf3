"""Word lists in the layouts in which they are published."""

from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.lists.similarity_lists import read_similarity

RATED = [["oak", "Elm", 4], ["cup", "mug", 5], ["oak", "mug", 1]]


def saved(text):
    Path("list.txt").write_text(text, encoding="utf-8")
    return "list.txt"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "ID,Word 1,Word 2,PoS,Rater 1,Rater 2\n1,oak,Elm,nouns,2,6\n2,cup,mug,nouns,,5\n3,oak,mug,nouns,2,0",
        "Word 1,Word 2,1,2\noak,Elm,2,6\ncup,mug,5,5\noak,mug,2,0",
        "Word 1,Word 2,1,2,Human (mean)\noak,Elm,2,6,4\ncup,mug,5,5,5\noak,mug,2,0,1",
        "1\toak\tn\tElm\tn\t4\t3\t5\n2\tcup\tv\tmug\tn\t5\t5\t5\n3\toak\tn\tmug\ta\t1\t0\t2",
        "oak-n Elm-n 4\ncup-v mug-n 5\noak-n mug-j 1",
        ",similarity,word1,word2,relation\n0,4,oak,Elm,trees\n1,5,cup,mug,same\n2,1,oak,mug,none",
        "relation,word1,word2,sd,score\ntrees,oak,Elm,9,4\nsame,cup,mug,9,5\nnone,oak,mug,9,1",
        ",0,1,2\n0,oak,Elm,4\n1,cup,mug,5\n2,oak,mug,1\n,,,",
    ],
)
def test_the_words_and_the_rating_are_found(text):
    assert read_similarity(saved(text)).to_numpy().tolist() == RATED


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("left,right,1,2\noak,Elm,2,6\ncup,mug,5,5\noak,mug,2,0", "taken as a header"),
        ("oak,Elm,4,9\ncup,mug,5,1\noak,mug,1,7", "the first is read as the rating"),
        ("oak,Elm,4\ncup,mug,5\noak,mug,1\nTotal,,10", "line 4, which is a total"),
        ("oak,Elm,4\ncup,mug,5\noak,mug,1\n,,10", "line 4, which is a total"),
    ],
)
def test_what_is_taken_for_granted_is_said(text, warning):
    with pytest.warns(lab.LabWarning, match=warning):
        assert read_similarity(saved(text)).to_numpy().tolist() == RATED


def test_a_list_may_be_a_workbook_or_parquet():
    table = pd.DataFrame(RATED, columns=["word1", "word2", "score"])
    table.to_excel("list.xlsx", startrow=2, startcol=1)
    table.to_parquet("list.parquet")
    assert read_similarity("list.xlsx").to_numpy().tolist() == RATED
    assert read_similarity("list.parquet").to_numpy().tolist() == RATED


@pytest.mark.parametrize(
    "text", [",category,word1,word2,word3,target\n0,Kin,he,she,Tom,Ann", ": Kin\n7;he;she;Tom;Ann"]
)
def test_analogies_with_row_numbers(text):
    questions = read_analogies(saved(text))
    assert questions[list("abcd")].to_numpy().tolist() == [["he", "she", "Tom", "Ann"]]
    assert questions["section"].str.lower().tolist() == ["kin"]


def test_two_words_a_line_make_questions_within_a_section():
    with pytest.warns(lab.LabWarning, match="two words a line"):
        questions = read_analogies(saved(": plural\nox\toxen\nfish\tfish/fishes\n: past\ngo\twent\n"))
    assert questions.to_numpy().tolist() == [
        ["ox", "oxen", "fish", "fish/fishes", "plural"],
        ["fish", "fish", "ox", "oxen", "plural"],
    ]


@pytest.mark.filterwarnings("ignore:.*which is a total")
@pytest.mark.parametrize(
    "text",
    [
        "lamp: lmap*12\nshade: shaed * 2\n",
        "red lmap shaed,red lamp shade\n",
        "lamp shade: lmap shade, lamp shaed\n",
        "$lamp\nlmap 3\n$shade\nshaed 1\n",
        ",0,1\n0,lmap,lamp\n1,shaed,shade\n",
        "lmap,lamp\nshaed,shade\nTotal,2\n",
    ],
)
def test_misspellings_with_counts_and_in_phrases(text):
    assert read_misspellings(saved(text)).to_numpy().tolist() == [["lmap", "lamp"], ["shaed", "shade"]]
