"""`lab notebooks --grade`. `test_assignments.py` holds that its examples tell right answers from wrong ones."""

import json

import nbformat
import pandas as pd
import pytest

import lab
from lab.course.copies import shipped
from lab.course.grading.handed_in import HandedIn

COSINE = "def cosine(a, b):\n    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)"
MRR = "def mean_reciprocal_rank(ranks, k):\n    return sum(1 / rank for rank in ranks if rank <= k) / len(ranks)"


def hand_in(path, number, *cells):
    """One of the course's notebooks, with more cells at its end."""
    notebook = nbformat.read(shipped()[number - 1], as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, cells)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def test_an_answer_is_its_last_definition_and_what_that_needs(tmp_path):
    helper = "%%time\ndef length(v):\n    return np.sqrt(v @ v)"
    answer = "%time 1\n!ls\ndef cosine(a, b):\n    return a @ b / length(a) / length(b)\ncheck(cosine)"
    notebook = HandedIn(hand_in(tmp_path / "one.ipynb", 1, COSINE, "this is no Python", "\0", answer, helper))
    starts = [statement.partition("\n")[0] for statement in notebook.answer("cosine")]
    assert starts == ["import numpy as np", "def cosine(a, b):", "def length(v):"]
    assert "length(a)" in notebook.answer("cosine")[1]


@pytest.mark.parametrize(
    ("cells", "owed", "cause"),
    [
        ([MRR], ["edit_distance", "mean_reciprocal_rank"], "edit_distance is missing"),
        ([MRR, "def edit_distance(a, b)\n    return 1"], ["edit_distance", "mean_reciprocal_rank"], "syntax error"),
        (["x = 1"], [], "is missing"),
    ],
)
def test_a_notebook_without_its_title_owes_the_assignments_that_go_with_its_answers(tmp_path, cells, owed, cause):
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), tmp_path / "a.ipynb")
    notebook = HandedIn(tmp_path / "a.ipynb")
    assert notebook.owed() == owed
    with pytest.raises(lab.LabError, match=cause):
        notebook.answer("edit_distance")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--grade nowhere", "is no folder"),
        ("--grade .", "holds no notebooks"),
        ("--grade . --time-limit 0", "time"),
        ("--grade . --out grades.pdf", "must end in"),
        ("--grade . --update", "copies nothing"),
        ("--out grades.csv", "Give --grade"),
    ],
)
def test_a_wrong_command_is_refused(cli, arguments, cause):
    code, _, errors = cli("notebooks", *arguments.split())
    assert code != 0 and cause in errors


@pytest.mark.filterwarnings("ignore:Grading runs")
def test_a_file_that_is_no_notebook_gets_a_row_and_a_checkpoint_gets_none(cli, tmp_path):
    for name, content in {"a": b"%PDF-1.7 \xff", "b": b"", "c": b"[1]", "d": b'{"cells": [{"source": 3}]}'}.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    hand_in(tmp_path / ".ipynb_checkpoints" / "a-checkpoint.ipynb", 1)
    code, printed, _ = cli("notebooks", "--grade", tmp_path, "--json")
    remarks = "The file is damaged, or is no notebook."
    assert code == 0
    assert json.loads(printed) == [
        {"notebook": f"{name}.ipynb", "points": 0, "out_of": None, "remarks": remarks} for name in "abcd"
    ]


@pytest.mark.slow
def test_a_class_is_graded_into_one_table_and_one_bad_answer_costs_only_its_own_point(cli, tmp_path):
    endless = "def edit_distance(a, b):\n    while True:\n        try:\n            1 / 0\n        except: pass"
    hand_in(tmp_path / "class" / "right" / "01_tour.ipynb", 1, COSINE, "raise RuntimeError")
    hand_in(tmp_path / "class" / "wrong.ipynb", 4, MRR.replace("<=", "<"))
    hand_in(tmp_path / "class" / "endless.ipynb", 4, endless, MRR)
    hand_in(tmp_path / "class" / "exits.ipynb", 1, "import os\ndef cosine(a, b):\n    os._exit(0)")
    code, printed, errors = cli("notebooks", "--grade", "class", "--time-limit", 2, "--out", "grades.csv")

    grades = pd.read_csv("grades.csv").set_index("notebook")
    assert code == 0 and "runs the students' code" in errors and "1 of 2" in printed
    assert grades.index.tolist() == ["endless.ipynb", "exits.ipynb", "right/01_tour.ipynb", "wrong.ipynb"]
    assert grades[["points", "out_of"]].to_numpy().tolist() == [[1, 2], [0, 1], [1, 1], [0, 2]]
    assert grades.loc["endless.ipynb", ["edit_distance", "mean_reciprocal_rank"]].tolist() == [0, 1]
    assert grades.loc["endless.ipynb", "remarks"] == "edit_distance ran past the time limit of 2 s."
    assert "exit or crash" in grades.loc["exits.ipynb", "remarks"]
    assert "3 blanks" in grades.loc["wrong.ipynb", "remarks"] and "exactly k" in grades.loc["wrong.ipynb", "remarks"]
