"""Building a run from its recipe: once, by one process at a time, and whole or not at all."""

import hashlib
import json
import os
import platform
import shutil
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import save_file

from lab.errors import LabError
from lab.storage.drafts import draft_folder, put_in_place
from lab.storage.outputs import RUN_MARK, check_can_create
from lab.storage.paths import PathLike, as_path, home
from lab.storage.runs import FORMAT, RESULT, Contents, Recipe, Run, array_checksum, read_run, take_name

_LIBRARIES = ("embedding-lab", "numpy", "pandas", "torch", "gensim", "scikit-learn")
_recorded: ContextVar[list[Recipe] | None] = ContextVar("recorded", default=None)


@contextmanager
def recording() -> Iterator[list[Recipe]]:
    """Collects the recipe of every Job that runs inside, built or found ready, and of every Job that it needs."""
    recipes: list[Recipe] = []
    token = _recorded.set(recipes)
    try:
        yield recipes
    finally:
        _recorded.reset(token)


def _record(job: "Job") -> None:
    recipes = _recorded.get()
    if recipes is not None:
        recipes.append(job.recipe)
    for needed in job.needs:
        _record(needed)


@dataclass(frozen=True)
class Job:
    """A run that may not exist yet: its recipe, and how to build it."""

    recipe: Recipe
    build: Callable[[], Contents]
    needs: Sequence["Job"] = ()  # those that `build` runs, which a finished run still depends on
    takes_name: bool = True  # False for the lab's own runs, whose reuse must not take a name from the user's run

    @property
    def done(self) -> bool:
        return self.recipe.path.exists()

    def run(self, out: PathLike | None = None) -> Run:
        """Build the run at `out`. Without `out`, build it under the lab's home unless it is there already."""
        _record(self)
        if out is not None:
            path = as_path(out).resolve()
            _check_replaceable(path, self.recipe.kind)
            with only_writer(path):
                return _write(path, self.recipe, self.build)
        path = self.recipe.path
        if not self.done:
            check_can_create(path)
            with only_writer(path):
                if not self.done:  # another process may have built it while we waited
                    _write(path, self.recipe, self.build)
        run = read_run(path)
        if self.takes_name and self.recipe.kind != RESULT:
            take_name(self.recipe)
        return run


def only_writer(path: Path) -> FileLock:
    """Entering it waits for any other writer of this run."""
    digest = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return FileLock(home() / "locks" / f"{digest[:16]}.lock")


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in _LIBRARIES}


def _check_replaceable(path: Path, kind: str) -> None:
    if path == Path.cwd().resolve():
        raise LabError(f"--out {path} is the current folder. Name a new folder inside it.")
    check_can_create(path)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    try:
        old = read_run(path, whole=False)
    except LabError:
        raise LabError(f"--out {path} exists and is not a run, so it stays. Choose another name.") from None
    if old.recipe.kind != kind:
        raise LabError(f"--out {path} is a {old.recipe.kind} run, and this is a {kind} run. Choose another name.")
    own = {"run.json", ".DS_Store", *old.files}
    if others := sorted(file.name for file in path.iterdir() if file.name not in own):
        raise LabError(
            f"--out {path} also holds {others[0]}, which is no part of the run. Move it, or choose another name."
        )


def _write(path: Path, recipe: Recipe, build: Callable[[], Contents]) -> Run:
    started = time.perf_counter()
    contents = build()
    try:
        with draft_folder(path) as folder:
            draft = folder / "run"
            _save(draft, recipe, contents, started)
            _check_replaceable(path, recipe.kind)  # again: training may have taken hours
            put_in_place([draft], [path])
    except (OSError, SafetensorError) as error:
        raise LabError(f"The run could not be written to {path}: {error}") from error
    return read_run(path)


def _save(folder: Path, recipe: Recipe, contents: Contents, started: float) -> None:
    folder.mkdir()
    arrays = {name: np.asarray(array, order="C") for name, array in contents.arrays.items()}
    if arrays:
        save_file(arrays, folder / "arrays.safetensors")
    for name, table in contents.tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    checksums = {name: array_checksum(array) for name, array in arrays.items()}
    checksums |= {file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.glob("*.parquet"))}
    record = {
        "type": RUN_MARK,
        "format": FORMAT,
        "id": uuid.uuid4().hex,
        "recipe": asdict(recipe),
        "facts": contents.facts,
        "created": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "seconds": round(time.perf_counter() - started, 2),
        "files": {file.name: file.stat().st_size for file in sorted(folder.iterdir())},
        "checksums": checksums,
        "libraries": library_versions(),
    }
    (folder / "run.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    if contents.arrays:
        shutil.copymode(folder / "run.json", folder / "arrays.safetensors")  # safetensors ignores the umask
