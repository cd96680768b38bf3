import ast
import re
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

import lab
from lab import course
from lab.course.copies import EDITION, edition_of, shipped

FIGURE = "application/vnd.plotly.v1+json"
CHAPTERS = [path for path in shipped() if path.stem != "solutions"]
QUICK = {
    "SEEDS": "(1,)",
    "RATES": "(0.1,)",
    "ALPHAS": "(0.15,)",
    "EPOCHS": "1",
    "STEPS": "10",
    "DRAWS": "10",
    "SHORT": '{"dim": 16, "epochs": 1}',
    "LONGER": "SHORT",
}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def read(path):
    return nbformat.read(path, as_version=4)


def figures(cells):
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return [data for data in outputs if FIGURE in data]


@each(CHAPTERS)
@pytest.mark.slow
def test_a_chapter_runs_and_draws_the_figures_that_it_was_committed_with(trained_home, path):
    notebook = read(path)
    committed = len(figures(notebook.cells))
    for cell in notebook.cells:
        for name, value in QUICK.items():
            cell.source = re.sub(rf"^{name} = .*$", f"{name} = {value}", cell.source, flags=re.MULTILINE)
    assert len(figures(NotebookClient(notebook, timeout=600).execute().cells)) == committed


def test_the_solutions_run_in_order_and_pass():
    names = {}
    for cell in read(shipped()[-1]).cells:
        if cell.cell_type == "code":
            code = TransformerManager().transform_cell(cell.source)
            exec(re.sub(r"^check\(", "assert check(", code, flags=re.MULTILINE), names)
    assert "cosine" in names


@each(shipped())
def test_the_first_cell_installs_the_uploaded_wheel_only_where_the_lab_is_missing(path, monkeypatch):
    first = next(cell.source for cell in read(path).cells if cell.cell_type == "code")
    code = TransformerManager().transform_cell(first)
    shell = Mock()
    exec(code, {"get_ipython": lambda: shell})

    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(AssertionError, match="Upload the file"):
        exec(code, {"get_ipython": lambda: shell})
    Path("embedding_lab-0.1.0-py3-none-any.whl").touch()
    shell.run_line_magic.assert_not_called()
    exec(code, {"get_ipython": lambda: shell})
    assert shell.run_line_magic.call_args.args[0] == "pip"


@each(shipped())
def test_a_notebook_was_published_after_its_last_edit(path):
    notebook = read(path)
    assert notebook.metadata[EDITION] == edition_of(cell.source for cell in notebook.cells), (
        "tools/publish_notebooks.py"
    )
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert all("image/png" in figure for figure in figures(notebook.cells)), "GitHub runs no JavaScript"
    assert path.stat().st_size < 1_600_000
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))
    assert not re.search(r"\r|━|/(tmp|home|root|Users)/", printed), "no progress bars, and no paths of one machine"


@each(shipped())
def test_a_notebook_uses_only_public_names_and_no_reference_results(path):
    code = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")
    public = {"lab": [*lab.__all__, "course"], "course": course.__all__, "lab.course": course.__all__}
    for node in ast.walk(ast.parse(TransformerManager().transform_cell(code))):
        if isinstance(node, ast.Import):
            assert not [alias.name for alias in node.names if alias.name.startswith("lab.")]
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "lab":
            assert {alias.name for alias in node.names} <= set(public[node.module])
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in public:
            assert node.attr in public[ast.unparse(node.value)]
    assert "reference=True" not in code


@each(CHAPTERS)
def test_a_chapter_explains_each_figure_and_sets_work(path):
    cells = read(path).cells
    for place, cell in enumerate(cells):
        if figures([cell]):
            assert cells[place + 1].source.startswith("**What to see.**"), cell.source
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert prose.startswith(f"# Notebook {int(path.name[:2])}. "), "grading knows a notebook by its title"
    assert all(f"\n## {heading}\n" in prose for heading in ("Assignment", "Project", "Further reading"))
    assert all((path.parent / target).exists() for target in re.findall(r"\]\((?!http)([^)#]+)", prose))
