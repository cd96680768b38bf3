"""Large text files of vectors, kept as arrays under the lab's home, so that the next load parses nothing."""

import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from lab.errors import LabError
from lab.storage.outputs import replacing
from lab.storage.paths import home

VERSION = 1  # raise it when a file comes to be parsed otherwise
FEWEST_NUMBERS = 5_000_000  # fewer are parsed in about a second
KEPT = 3  # the most recently used
Parsed = tuple[list[str], np.ndarray]


def parsed_once(path: Path, most: int | None, parse: Callable[[Path, int | None], Parsed]) -> Parsed:
    """`parse(path, most)`, or what it gave when the file last had this size and these times."""
    about = path.stat()
    identity = (VERSION, str(path.resolve()), about.st_size, about.st_mtime_ns, about.st_ctime_ns, most)
    key = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
    copy = home() / "vectors" / f"{key}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):  # it is missing, or damaged
        return _open(copy)
    words, matrix = parse(path, most)
    if matrix.size >= FEWEST_NUMBERS:
        with suppress(OSError, LabError):  # a full or read-only disk only makes the next load slow
            _write(copy, words, matrix)
    return words, matrix


def _open(copy: Path) -> Parsed:
    with np.load(copy, allow_pickle=False) as arrays:
        words = arrays["words"].tobytes().decode().split("\n")
        matrix = arrays["matrix"]
    with suppress(OSError):
        copy.touch()
    return words, matrix


def _write(copy: Path, words: list[str], matrix: np.ndarray) -> None:
    text = np.frombuffer("\n".join(words).encode(), np.uint8)
    with replacing(copy) as draft, draft.open("wb") as file:
        np.savez(file, words=text, matrix=matrix)
    copies = sorted(copy.parent.glob("[!.]*.npz"), key=lambda file: file.stat().st_mtime)
    for old in copies[:-KEPT]:
        old.unlink()
