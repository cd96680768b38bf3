import nbformat
import pytest
from nbclient import NotebookClient

from lab.places import bundled


@pytest.mark.parametrize("path", sorted(bundled("notebooks").glob("*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_and_draws_its_figures(trained_home, path):
    notebook = NotebookClient(nbformat.read(path, as_version=4), timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("application/vnd.plotly.v1+json" in output.get("data", {}) for output in outputs) >= 3
