"""`lab notebooks` and a user's copies. `tests/cli/test_processes.py` serves them."""

import warnings

import nbformat
import pytest

import lab
from lab.course.copies import copy_notebooks, shipped


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


SHIPPED = contents(shipped()[0].parent)


def older_copies(folder):
    """The first notebooks had no edition in their metadata."""
    folder.mkdir()
    for path in shipped()[:2]:
        nbformat.write(nbformat.v4.new_notebook(), folder / path.name)
    return folder


def edit(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("my_answer = 42"))
    nbformat.write(notebook, path)


@pytest.mark.parametrize("update", [False, True])
def test_an_edited_copy_of_the_current_edition_stays_and_is_not_called_older(tmp_path, update):
    folder = tmp_path / "my course" / "notebooks"
    copy_notebooks(folder)
    assert contents(folder) == SHIPPED
    edit(folder / "02_skipgram.ipynb")
    before = contents(folder)
    (folder / "solutions.ipynb").unlink()
    with warnings.catch_warnings(action="error"):
        copy_notebooks(folder, update)
    assert contents(folder) == before and len(list(folder.iterdir())) == len(SHIPPED)


def test_the_released_copies_are_called_older_and_stay(tmp_path):
    folder = older_copies(tmp_path / "course")
    edit(folder / "02_skipgram.ipynb")
    before = contents(folder)
    with pytest.warns(lab.LabWarning, match=r"new versions of 01_tour.ipynb, 02_skipgram.ipynb.*--update"):
        copy_notebooks(folder)
    assert contents(folder) == SHIPPED | before


@pytest.mark.parametrize("older", [b"", b"\xff\xfe\x00", b"[1]", b'{"metadata": {"lab_edition": "another"}}'])
def test_each_update_keeps_the_older_copies_in_a_folder_of_its_own(tmp_path, capsys, older):
    folder = older_copies(tmp_path / "course")
    edit(folder / "02_skipgram.ipynb")
    first = contents(folder)
    (folder / "mine.ipynb").write_text("mine")
    copy_notebooks(folder, update=True)
    (folder / "02_skipgram.ipynb").write_bytes(older)
    copy_notebooks(folder, update=True)

    assert contents(folder) == SHIPPED | {"mine.ipynb": b"mine"}
    assert contents(folder / "earlier") == first
    assert contents(folder / "earlier-2") == {"02_skipgram.ipynb": older}
    assert str(folder / "earlier-2") in capsys.readouterr().err


def test_a_lecturer_can_leave_the_solutions_out_and_is_told_of_an_earlier_copy(tmp_path):
    copy_notebooks(tmp_path / "class", solutions=False)
    assert set(SHIPPED) - set(contents(tmp_path / "class")) == {"solutions.ipynb"}
    copy_notebooks(tmp_path / "class")
    with pytest.warns(lab.LabWarning, match="holds solutions.ipynb from before"):
        copy_notebooks(tmp_path / "class", solutions=False)
    assert contents(tmp_path / "class") == SHIPPED
