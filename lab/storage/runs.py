"""A run is a folder: `run.json`, arrays as safetensors, tables as Parquet.

It is written under a hidden name and renamed when whole, so a folder with a run's name is always
complete. A recipe says what a run is made of; equal recipes share one folder under the lab's home.
A run's folder never changes, so the time when it was last asked for is noted beside it, in `asked`.
"""

import glob
import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from lab.errors import LabError, warn
from lab.storage.drafts import draft_folder
from lab.storage.outputs import RUN_MARK, check_can_create
from lab.storage.paths import PathLike, home

FORMAT = 1
VECTORS, CLICK_MODEL, COMPARISON, RESULT = "vectors", "click-model", "comparison", "result"
SEARCH_INDEX, SEARCH_COMPARISON = "search-index", "search-comparison"
ONCE = "once"  # an input that is a random number, for a run that must never be reused
_MAKERS = {
    VECTORS: "lab train",
    CLICK_MODEL: "lab ctr train",
    COMPARISON: "lab ctr compare",
    SEARCH_INDEX: "lab search index",
    SEARCH_COMPARISON: "lab search evaluate",
}
_LIBRARIES = ("embedding-lab", "numpy", "pandas", "torch", "gensim", "scikit-learn")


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
            self._check(self.prefix + name, _array_checksum(array))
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


def _array_checksum(array: np.ndarray) -> int:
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


def _read(path: Path, whole: bool = True) -> Run:
    with reading(path):
        if not (path / "run.json").is_file():
            raise LabError(f"{path} is not a run: a run is a folder with a run.json. `lab runs` lists yours.")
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


def list_all(complain: Callable[[str], None] = warn) -> list[Run]:
    """The runs under the lab's home, oldest first. One that cannot be read is a warning."""
    found = []
    for path in folders():
        try:
            found.append(_read(path))
        except LabError as error:
            is_whole = isinstance(error.__cause__, PermissionError)
            complain(str(error) if is_whole else f"{error} `lab runs --remove {path.name}` removes it.")
    return sorted(found, key=lambda run: run.created)


def _note_of(path: Path) -> Path:
    return home() / "asked" / path.name


def _last_asked(run: Run) -> str:
    with suppress(OSError, ValueError):
        return max(run.created, _note_of(run.path).read_text(encoding="utf-8"))
    return run.created


def _named(name: str, complain: Callable[[str], None] = warn) -> Run | None:
    named = [run for run in list_all(complain) if name in (run.recipe.name, run.path.name)]
    return max(reversed(named), key=_last_asked, default=None)


def take_name(recipe: Recipe) -> None:
    """From now on, the name that this recipe may share with others means its run."""
    note = _note_of(recipe.path)
    try:
        note.parent.mkdir(exist_ok=True)
        note.write_text(datetime.now(UTC).isoformat(timespec="microseconds"), encoding="utf-8")
    except OSError:
        meant = _named(recipe.name, lambda _: None)
        if meant and meant.path != recipe.path:
            warn(f"{home()} cannot be written, so {recipe.name} still means another run. Use {recipe.path.name}.")


def find_run(place: object) -> Run | None:
    """The run at a path or of a name; or None for a file, and for whatever else is no run."""
    if not isinstance(place, str | os.PathLike):
        return None
    path = Path(place).expanduser()
    if path.is_file():
        return None
    _restore(path)
    with reading(path):
        is_run = (path / "run.json").exists()
    return _read(path) if is_run else _named(str(place), lambda _: None)


def open_run(place: PathLike, *kinds: str) -> Run:
    """Open a run by its path, or by its name under the lab's home (the one last asked for, if several share it)."""
    path = Path(place).expanduser()
    _restore(path)
    with reading(path):
        is_run = (path / "run.json").exists()
    if is_run:
        run = _read(path)
    else:
        named = _named(str(place))
        if not named and not path.exists():
            raise LabError(f"There is no run or file at or named {place}. `lab runs` lists yours.")
        run = named or _read(path)
    if kinds and run.recipe.kind not in kinds:
        needed = ", or ".join(f"a {kind} run, made by `{_MAKERS[kind]}`" for kind in kinds)
        raise LabError(f"{place} is a {run.recipe.kind} run. This needs {needed}.")
    return run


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
    takes_name: bool = True  # False for the lab's own material, whose reuse must not take a name from the user's run

    @property
    def done(self) -> bool:
        return self.recipe.path.exists()

    def run(self, out: PathLike | None = None) -> Run:
        """Build the run at `out`. Without `out`, build it under the lab's home unless it is there already."""
        _record(self)
        if out is not None:
            path = Path(out).expanduser().resolve()
            _check_replaceable(path, self.recipe.kind)
            with _alone(path):
                return _write(path, self.recipe, self.build)
        path = self.recipe.path
        if not self.done:
            check_can_create(path)
            with _alone(path):
                if not self.done:  # another process may have built it while we waited
                    _write(path, self.recipe, self.build)
        run = _read(path)
        if self.takes_name and self.recipe.kind != RESULT:
            take_name(self.recipe)
        return run


def _leftovers(path: Path, role: str) -> list[Path]:
    return list(path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.{role}"))


def _restore(path: Path) -> None:
    """If a process was killed between moving a run aside and putting its successor in place, bring it back."""
    for old in [] if path.exists() else _leftovers(path, "old")[:1]:
        old.rename(path)


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    """Wait for any other writer of this run, and clear away what a killed one left."""
    with FileLock(home() / "locks" / f"{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]}.lock"):
        _restore(path)
        for leftover in _leftovers(path, "draft") + _leftovers(path, "old"):
            shutil.rmtree(leftover, ignore_errors=True)
        yield


def remove(path: Path) -> None:
    """It loses its name at once, so no half-removed run is ever seen."""
    with _alone(path):
        shutil.rmtree(path.rename(path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.draft")))
        _note_of(path).unlink(missing_ok=True)


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in _LIBRARIES}


def _check_replaceable(path: Path, kind: str) -> None:
    if path == Path.cwd().resolve():
        raise LabError(f"--out {path} is the current folder. Name a new folder inside it.")
    check_can_create(path)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    try:
        old = _read(path, whole=False)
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
            _swap(draft, path)
    except (OSError, SafetensorError) as error:
        raise LabError(f"The run could not be written to {path}: {error}") from error
    return _read(path)


def _save(folder: Path, recipe: Recipe, contents: Contents, started: float) -> None:
    folder.mkdir()
    arrays = {name: np.asarray(array, order="C") for name, array in contents.arrays.items()}
    if arrays:
        save_file(arrays, folder / "arrays.safetensors")
    for name, table in contents.tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    checksums = {name: _array_checksum(array) for name, array in arrays.items()}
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


def _swap(draft: Path, path: Path) -> None:
    replaced = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.old")
    try:
        if path.exists():
            shutil.copymode(path, draft)  # a private run stays private
            path.rename(replaced)
        draft.rename(path)
    finally:
        _restore(path)
        if path.exists():
            shutil.rmtree(replaced, ignore_errors=True)
