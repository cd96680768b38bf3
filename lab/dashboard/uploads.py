"""Uploaded files. They are kept under the lab's home, by kind, and go nowhere else."""

import hashlib
import re
import shutil
from pathlib import Path

from lab.storage.outputs import replacing
from lab.storage.paths import home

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


def _folder(kind: str) -> Path:
    return home() / "uploads" / kind.lower().replace(" ", "-")


def keep(kind: str, name: str, content: bytes) -> Path:
    """The folder is named by the content, so a cache may trust the path."""
    safe = re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[-80:] or "upload"
    path = _folder(kind) / hashlib.sha256(content).hexdigest()[:12] / safe
    with replacing(path) as draft:
        draft.write_bytes(content)
    return path


def keep_copy(upload: Path, suffix: str, content: bytes) -> Path:
    """A changed copy of an upload. It is not listed, and it is deleted with the upload's folder."""
    path = upload.parent / f".{hashlib.sha256(content).hexdigest()[:12]}" / upload.with_suffix(suffix).name
    with replacing(path) as draft:
        draft.write_bytes(content)
    return path


def listed(kind: str) -> dict[str, Path]:
    """By name, the newest first."""
    paths = sorted(_folder(kind).glob("*/[!.]*"), key=lambda path: -path.stat().st_mtime)
    names = [path.name for path in paths]
    return {path.name + f" ({path.parent.name[:6]})" * (names.count(path.name) > 1): path for path in paths}


def forget(path: Path) -> None:
    """An upload of the same content under another name shares the folder, and stays."""
    path.unlink(missing_ok=True)
    if not any(path.parent.glob("[!.]*")):
        shutil.rmtree(path.parent, ignore_errors=True)
