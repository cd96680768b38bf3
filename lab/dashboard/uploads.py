"""Uploaded files. They are kept under the lab's home, by kind, and go nowhere else."""

import hashlib
import json
import re
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from lab.readers.files import checksum
from lab.storage.outputs import replacing
from lab.storage.paths import home
from lab.storage.runs import Run

CLICKS, CATALOG, CORPUS, VECTOR_FILE, MISSPELLINGS, SIMILARITY, ANALOGIES = KINDS = (
    "Click log",
    "Catalog",
    "Corpus",
    "Vectors",
    "Misspellings",
    "Similarity set",
    "Analogy set",
)
JUDGMENTS = "Judgments"  # uploaded beside a catalog
QUERIES = "Queries"  # beside judgments that name each query by an id
UNREAD = "unread"  # a note on an upload that opens, but that no page has read to the end


def _folder(kind: str) -> Path:
    return home() / "uploads" / kind.lower().replace(" ", "-")


def keep(kind: str, name: str, content: bytes) -> Path:
    """The folder is named by the content, so a cache may trust the path."""
    safe = re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[-80:] or "upload"
    path = _folder(kind) / hashlib.sha256(content).hexdigest()[:12] / safe
    with replacing(path) as draft:
        draft.write_bytes(content)
    return path


def _notes_file(upload: Path) -> Path:
    return upload.with_name(f".{upload.name}.json")


def notes(upload: Path) -> dict[str, Any]:
    """What is kept with an upload, such as the user's choice of its columns."""
    try:
        return json.loads(_notes_file(upload).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def note(upload: Path, changes: dict[str, Any]) -> None:
    before = notes(upload)
    if before | changes != before:
        with replacing(_notes_file(upload)) as draft:
            draft.write_text(json.dumps(before | changes), encoding="utf-8")


def listed(kind: str) -> dict[str, Path]:
    """By name, the newest first. Those that could not be read come last, so that none becomes a default."""
    paths = sorted(_folder(kind).glob("*/[!.]*"), key=lambda path: (is_unread(path), -path.stat().st_mtime))
    names = [path.name for path in paths]
    return {path.name + f" ({path.parent.name[:6]})" * (names.count(path.name) > 1): path for path in paths}


def is_unread(upload: Path) -> bool:
    return notes(upload).get(UNREAD, False)


def name_of(kind: str, upload: Path) -> str:
    return next(name for name, path in listed(kind).items() if path == upload)


def sources_of(run: Run) -> list[Path]:
    """The uploaded vector files that a run is a copy of."""
    if "file" not in run.recipe.inputs:
        return []
    return [path for path in listed(VECTOR_FILE).values() if _checksum(path) == run.recipe.inputs["file"]]


@cache
def _checksum(upload: Path) -> str:
    return checksum([upload])


def forget(path: Path) -> None:
    """An upload of the same content under another name shares the folder, and stays."""
    path.unlink(missing_ok=True)
    _notes_file(path).unlink(missing_ok=True)
    if not any(path.parent.glob("[!.]*")):
        shutil.rmtree(path.parent, ignore_errors=True)
