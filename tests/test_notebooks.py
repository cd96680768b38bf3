import nbformat
import pytest
from nbclient import NotebookClient

from lab.places import bundled

NOTEBOOKS = sorted(bundled("notebooks").glob("*.ipynb"))
FIGURE = "application/vnd.plotly.v1+json"


def figures(notebook):
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    return [data for data in outputs if FIGURE in data]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_runs_and_draws_the_figures_that_it_was_committed_with(trained_home, path):
    notebook = nbformat.read(path, as_version=4)
    committed = figures(notebook)
    assert all("image/png" in figure for figure in committed), "GitHub runs no JavaScript"
    printed = [output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "\r" not in "".join(printed), "only a progress bar's last frame is kept"
    assert path.stat().st_size < 1_600_000 and (committed or path.stem == "solutions")
    assert len(figures(NotebookClient(notebook, timeout=600).execute())) == len(committed)
