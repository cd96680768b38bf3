"""Encoded corpora under the lab's home, so that the next run on the same text reads none of it."""

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from lab.embeddings.corpus.encoding import Corpus, encode, mapped
from lab.errors import LabError
from lab.readers.row_counts import log_row_counts
from lab.readers.text.corpora import Source
from lab.storage.outputs import replacing
from lab.storage.paths import home

VERSION = 2
KEPT = 8  # the most recently used


def encoded(source: Source, min_count: int) -> Corpus:
    key = hashlib.sha256(f"{VERSION} {source.checksum} {min_count}".encode()).hexdigest()[:16]
    folder = home() / "corpora" / key
    name = f"The corpus {source.name}"
    if source.held:
        return encode(source.lines(), min_count, name)
    with FileLock(home() / "locks" / f"{key}.lock"):
        corpus = _open(folder)
        if corpus:
            log_row_counts(name, len(corpus.stream), corpus.dropped, "tokens")
        else:
            corpus = _write(folder, source, min_count, name)
    with suppress(OSError):  # another process may be at it too
        whole = sorted(folder.parent.glob("*/words.json"), key=lambda file: file.stat().st_mtime)
        for old in whole[:-KEPT]:
            shutil.rmtree(old.parent)
    return corpus


def _open(folder: Path) -> Corpus | None:
    """None for one that is missing, unfinished or damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        about = json.loads((folder / "words.json").read_text(encoding="utf-8"))
        corpus = Corpus(about["words"], np.array(about["counts"]), mapped(folder / "stream.int32"), about["dropped"])
        (folder / "words.json").touch()
        if len(corpus.stream) == corpus.counts.sum():
            return corpus
    return None


def _write(folder: Path, source: Source, min_count: int, name: str) -> Corpus:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        corpus = encode(source.lines(), min_count, name, file=folder / "stream.int32")
        with replacing(folder / "words.json") as draft:
            about = {"words": corpus.words, "counts": corpus.counts.tolist(), "dropped": corpus.dropped}
            draft.write_text(json.dumps(about), encoding="utf-8")
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise LabError(f"{name} could not be written as numbers to {folder}: {error}") from error
        raise
    return corpus
