"""Listing, measuring and removing what lies under the lab's home."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.storage import runs
from lab.storage.building import only_writer
from lab.storage.drafts import draft_folder
from lab.storage.paths import PathLike, as_path, home

CACHES = ("corpora", "vectors", "encoded", "maps")  # folders of the lab's home, whose files are made again when needed


def list_runs() -> pd.DataFrame:
    """The runs under the lab's home, oldest first. A run's `name` or `path` opens it."""
    rows = [
        (run.path.name, run.recipe.kind, run.recipe.method, run.created, run.seconds, run.size, str(run.path))
        for run in runs.list_all()
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "method", "created", "seconds", "bytes", "path"])


def remove_runs(names: PathLike | Iterable[PathLike]) -> list[Path]:
    """Remove runs under the lab's home, damaged ones too, by their names in `list_runs`. Returns their folders."""
    chosen = []
    if isinstance(names, str | os.PathLike) or not isinstance(names, Iterable):
        names = [names]
    for given in names:
        name = str(as_path(given))
        found = [path for path in runs.folders() if name in (path.name, str(path), path.name.rpartition("-")[0])]
        if len(found) != 1:
            cause = f"{len(found)} runs share the name {name}: add the hash" if found else f"No run is named {name}"
            raise LabError(f"{cause}. `lab runs` lists them. Nothing was removed.")
        chosen += found
    for path in dict.fromkeys(chosen):
        remove_run(path)
    return list(dict.fromkeys(chosen))


def remove_run(path: Path) -> None:
    """It loses its name at once, so no half-removed run is ever seen."""
    with only_writer(path), draft_folder(path) as discarded:
        path.rename(discarded / "run")
        runs.asked_note(path).unlink(missing_ok=True)


def clear_caches() -> None:
    for name in CACHES:
        shutil.rmtree(home() / name, ignore_errors=True)


def size_of(path: Path) -> int:
    """The bytes of a file, or of all files in a folder."""
    total = 0
    for file in [path, *path.rglob("*")]:
        with suppress(FileNotFoundError):  # a run that is being written moves its files
            total += file.stat().st_size if file.is_file() else 0
    return total
