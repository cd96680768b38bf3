"""Listing and removing the runs under the lab's home."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.storage import runs


def list_runs() -> pd.DataFrame:
    """The runs under the lab's home, oldest first. A run's `name` or `path` opens it."""
    rows = [
        (run.path.name, run.recipe.kind, run.recipe.method, run.created, run.seconds, run.size, str(run.path))
        for run in runs.list_all()
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "method", "created", "seconds", "bytes", "path"])


def remove_runs(names: str | Sequence[str]) -> list[Path]:
    """Remove runs under the lab's home, damaged ones too, by their names in `list_runs`. Returns their folders."""
    chosen = []
    for name in [names] if isinstance(names, str) else names:
        found = [path for path in runs.folders() if name in (path.name, str(path), path.name.rpartition("-")[0])]
        if len(found) != 1:
            cause = f"{len(found)} runs share the name {name}: add the hash" if found else f"No run is named {name}"
            raise LabError(f"{cause}. `lab runs` lists them. Nothing was removed.")
        chosen += found
    for path in dict.fromkeys(chosen):
        runs.remove(path)
    return list(dict.fromkeys(chosen))
