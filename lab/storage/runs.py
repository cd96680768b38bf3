"""A run is a folder: `run.json`, arrays as safetensors, tables as Parquet.

`building.py` writes it under a hidden name and renames it when whole, so a folder with a run's name is
always complete. A recipe says what a run is made of; equal recipes share one folder under the lab's home.
A run's folder never changes, so the time when it was last asked for is noted beside it, in `asked`.
"""

import hashlib
import json
import os
import re
import shlex
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from safetensors import SafetensorError, safe_open

from lab.errors import LabError, LabWarning, warn
from lab.storage.drafts import restore
from lab.storage.outputs import RUN_MARK
from lab.storage.paths import PathLike, as_path, home

FORMAT = 1
VECTORS, CLICK_MODEL, COMPARISON, RESULT = "vectors", "click-model", "comparison", "result"
SEARCH_INDEX, SEARCH_COMPARISON = "search-index", "search-comparison"
ONCE = "once"  # an input that is a random number, for a run that must never be reused
_LISTING = "`lab runs` lists yours."
_MAKERS = {
    VECTORS: "lab train",
    CLICK_MODEL: "lab ctr train",
    COMPARISON: "lab ctr compare",
    SEARCH_INDEX: "lab search index",
    SEARCH_COMPARISON: "lab search evaluate",
}


@dataclass(frozen=True)
class Recipe:
    name: str
    kind: str
    method: str
    method_version: int  # raised when a method's results change, so that old runs are not reused
    settings: dict[str, Any]
    inputs: dict[str, str]  # role -> checksum

    @property
    def key(self) -> str:
        parts = [self.kind, self.method, self.method_version, self.settings, self.inputs]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:10]

    @property
    def path(self) -> Path:
        name = re.sub(r"[^\w-]+", "-", self.name)[:60]
        return home() / ("results" if self.kind == RESULT else "runs") / f"{name}-{self.key}"


@dataclass
class Contents:
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    def include(self, name: str, part: "Contents") -> None:
        """Hold another model's contents, which `Run.part` opens again."""
        self.arrays |= {f"{name}.{key}": array for key, array in part.arrays.items()}
        self.tables |= {f"{name}.{key}": table for key, table in part.tables.items()}
        self.facts[name] = part.facts

    def array(self, name: str) -> np.ndarray:
        return self.arrays[name]

    def table(self, name: str) -> pd.DataFrame:
        return self.tables[name]


@dataclass(frozen=True)
class Run:
    path: Path
    id: str  # differs between two trainings of one recipe
    recipe: Recipe
    facts: dict[str, Any]
    created: str
    seconds: float
    files: dict[str, int]  # name -> bytes
    checksums: dict[str, int] = field(default_factory=dict)  # of each array and each table's file; older runs have none
    prefix: str = ""  # of a part's arrays and tables

    def part(self, name: str) -> "Run":
        return replace(self, facts=self.facts[name], prefix=f"{self.prefix}{name}.")

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.iterdir())

    def array(self, name: str) -> np.ndarray:
        with reading(self.path), safe_open(self.path / "arrays.safetensors", "numpy") as arrays:
            array = arrays.get_tensor(self.prefix + name)
            self._check(self.prefix + name, array_checksum(array))
            return array

    def table(self, name: str) -> pd.DataFrame:
        file = self.path / f"{self.prefix}{name}.parquet"
        with reading(self.path):
            self._check(file.name, zlib.crc32(file.read_bytes()))
            return pd.read_parquet(file)

    def _check(self, name: str, checksum: int) -> None:
        """Only what is read is checked, so that listing runs stays quick."""
        if self.checksums.get(name, checksum) != checksum:
            raise ValueError(f"{name} no longer has its checksum")


def array_checksum(array: np.ndarray) -> int:
    layout = f"{array.dtype.name} {array.shape}"
    return zlib.crc32(array.ravel().data, zlib.crc32(layout.encode()))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong in here is the run's damage."""
    try:
        yield
    except LabError:
        raise
    except PermissionError as error:
        remedy = f"Its owner can give it with: chmod -R a+rX {shlex.quote(str(path))}"
        raise LabError(f"You have no permission to read the run {path}. {remedy}") from error
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        SafetensorError,
        pyarrow.ArrowException,
    ) as error:
        raise LabError(f"The run {path} is damaged ({error}). Remove it and train it again.") from error


def read_run(path: Path, whole: bool = True) -> Run:
    with reading(path):
        if not (path / "run.json").is_file():
            raise LabError(f"{path} is not a run: a run is a folder with a run.json.", "run", _LISTING)
        record = json.loads((path / "run.json").read_text(encoding="utf-8"))
        if not isinstance(record, dict) or record.get("type") != RUN_MARK:
            raise LabError(f"{path} is not a run: its run.json was written by another program.")
        if record["format"] > FORMAT:
            raise LabError(
                f"The run {path} has format {record['format']}, and this version reads up to {FORMAT}. "
                "Upgrade embedding-lab."
            )
        fields = {name: record[name] for name in ("id", "facts", "created", "seconds", "files")}
        for name, size in record["files"].items() if whole else ():
            with (path / name).open("rb") as file:  # safetensors would call a file that we may not read missing
                if file.seek(0, os.SEEK_END) != size:
                    raise ValueError(f"{name} no longer has its {size:,} bytes")
        return Run(path=path, recipe=Recipe(**record["recipe"]), checksums=record.get("checksums", {}), **fields)


def folders() -> list[Path]:
    return sorted((home() / "runs").glob("[!.]*/"))


def list_all(complain: Callable[[LabWarning], None] = warnings.warn) -> list[Run]:
    """The runs under the lab's home, oldest first. One that cannot be read is a warning."""
    found = []
    for path in folders():
        try:
            found.append(read_run(path))
        except LabError as error:
            if isinstance(error.__cause__, PermissionError):  # it may be whole
                complain(LabWarning(error.cause))
            else:
                complain(LabWarning(error.cause, "remove", f"`lab runs --remove {path.name}` removes it."))
    return sorted(found, key=lambda run: run.created)


def asked_note(path: Path) -> Path:
    return home() / "asked" / path.name


def last_asked(run: Run) -> str:
    """When the run was made or last reused, as a time that sorts."""
    with suppress(OSError, ValueError):
        return max(run.created, asked_note(run.path).read_text(encoding="utf-8"))
    return run.created


def _named(name: str, complain: Callable[[LabWarning], None] = warnings.warn) -> Run | None:
    named = [run for run in list_all(complain) if name in (run.recipe.name, run.path.name)]
    return max(reversed(named), key=last_asked, default=None)


def take_name(recipe: Recipe) -> None:
    """From now on, the name that this recipe may share with others means its run."""
    note = asked_note(recipe.path)
    try:
        note.parent.mkdir(exist_ok=True)
        note.write_text(datetime.now(UTC).isoformat(timespec="microseconds"), encoding="utf-8")
    except OSError:
        meant = _named(recipe.name, lambda _: None)
        if meant and meant.path != recipe.path:
            warn(f"{home()} cannot be written, so {recipe.name} still means another run. Use {recipe.path.name}.")


def find_run(given: object) -> Run | None:
    """The run at a path or of a name; or None for a file, and for whatever else is no run."""
    if not isinstance(given, str | os.PathLike) or as_path(given).is_file():
        return None
    return _at(as_path(given)) or _named(os.fsdecode(given), lambda _: None)


def open_run(given: PathLike, *kinds: str) -> Run:
    """Open a run by its path, or by its name under the lab's home (the one last asked for, if several share it)."""
    path = as_path(given)
    name = os.fsdecode(given)
    run = _at(path) or _named(name)
    if not run and not path.exists():
        raise LabError(f"There is no run or file at or named {name}.", "run", _LISTING)
    run = run or read_run(path)  # which says why it is no run
    if kinds and run.recipe.kind not in kinds:
        needed = ", or ".join(f"a {kind} run, made by `{_MAKERS[kind]}`" for kind in kinds)
        raise LabError(f"{name} is a {run.recipe.kind} run. This needs {needed}.")
    return run


def _at(path: Path) -> Run | None:
    with reading(path):
        restore(path)
        return read_run(path) if (path / "run.json").exists() else None
