"""The names that the user has given to runs in the app. They lie beside the runs, which never change."""

from pathlib import Path

from lab.storage.outputs import replacing
from lab.storage.paths import home
from lab.storage.runs import Run


def _file(run: Run) -> Path:
    return home() / "names" / f"{run.path.name}.txt"


def given_name(run: Run) -> str:
    return _file(run).read_text(encoding="utf-8") if _file(run).is_file() else ""


def name_for(run: Run) -> str:
    """The user's name for the run, or else its recipe's."""
    return given_name(run) or run.recipe.name


def give(run: Run, name: str) -> None:
    with replacing(_file(run)) as draft:
        draft.write_text(name, encoding="utf-8")


def forget(run: Run) -> None:
    _file(run).unlink(missing_ok=True)
