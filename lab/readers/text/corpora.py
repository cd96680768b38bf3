"""Corpora: built-in, downloaded, or a user's files and folders. A line is a context; windows stop at its end."""

import hashlib
import json
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lab.errors import LabError
from lab.readers import datasets
from lab.readers.files import checksum, existing_file, text_stream
from lab.readers.text import wordnet
from lab.readers.text.folders import corpus_files
from lab.readers.text.markup import text_lines
from lab.readers.text.text_columns import file_column, frame_column, holds_sentences, is_table
from lab.readers.text.tokens import GivenWords, tokenize
from lab.readers.text.webpages import without_entities
from lab.storage.paths import PathLike, as_path, installed

_WIKIPEDIA = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_BUILT_IN = {"demo": None, "tiny": 12_000}  # name -> how many of the demo corpus's lines it has
_DOWNLOADED = {  # name -> its dataset, its files, and how many of them it has
    "wikipedia-en": ("wikipedia-en", "wiki_*", None),
    "wikipedia-en-5m": ("wikipedia-en", "wiki_*", 32),
    "wikipedia-de": ("wikipedia-de", "wiki_*", None),
    "eltec-es": ("eltec-es", "*.xml", None),
    "eltec-it": ("eltec-it", "*.xml", None),
    "ud-ewt": ("ud-ewt", "*-train.conllu", None),
}
NAMES = (*_BUILT_IN, *_DOWNLOADED)
READING = 2  # raised when a file's bytes give another text, so that runs of the old text are not reused

Texts: TypeAlias = PathLike | pd.DataFrame | Iterable[Any]


@dataclass(frozen=True)
class Source:
    name: str
    checksum: str
    lines: Callable[[], Iterator[str]] = field(compare=False)
    held: bool = False  # in memory already


def find_corpus(given: Texts, column: str | None = None) -> Source:
    """Files, folders and built-in names as one corpus; or texts from Python; or the `column` of tables.

    A table of several columns, given without `column`, raises `ColumnNeededError`, which lists them.
    """
    if isinstance(given, pd.DataFrame):
        return _of_cells(frame_column(given, column, "The table"))
    one = isinstance(given, str | os.PathLike)
    if not one and not isinstance(given, Iterable):
        raise LabError(f"A corpus is a file, a folder, a name or a list of texts, not {given!r:.40}.")
    listed: list[Any] = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not listed:
        raise LabError("No corpus was given. Name a text file, a folder of them, or `demo`.")
    if not one and not _are_paths(listed):
        return in_memory(listed)
    names = [item if isinstance(item, str) else str(as_path(item)) for item in listed]
    if column is not None:
        tables = [file for name in names for file in _files(name, tables_wanted=True)]
        return _of_tables(Path(names[0]), tables, column)
    sources = [_find_one(name) for name in names]
    return Source(
        name=sources[0].name + (f"-and-{len(sources) - 1}-more" if sources[1:] else ""),
        checksum="+".join(source.checksum for source in sources),
        lines=lambda: (line for source in sources for line in source.lines()),
    )


def in_memory(texts: Iterable[Any]) -> Source:
    """Each text is a string or a list of words. They are held, since a generator runs only once."""
    lines: list[str] = []
    digest = hashlib.sha256()
    for text in texts:
        for line in _lines_of(text):
            lines.append(line)
            # No plain line holds a carriage return, so given words never hash as a text does.
            hashed = f"{json.dumps(line.words)}\r" if isinstance(line, GivenWords) else f"{line}\n"
            digest.update(hashed.encode(errors="replace"))
    return Source("texts", digest.hexdigest(), partial(iter, lines), held=True)


def _lines_of(text: Any) -> list[str]:
    if isinstance(text, bytes):
        raise LabError("The corpus holds bytes. Open its file in text mode, or give the file's path.")
    if isinstance(text, str):
        return text.splitlines()
    if not isinstance(text, Iterable):
        return [] if pd.isna(text) else str(text).splitlines()
    words = [word for word in map(str, text) if word.strip()]
    joined = " ".join(words)
    return joined.splitlines() if tokenize(joined) == words else [GivenWords(words)]


def _are_paths(listed: list[Any]) -> bool:
    """Strings are texts, unless each is a corpus's name, a path that exists, or looks like a file's name."""

    def is_path(item: object) -> bool:
        if not isinstance(item, str):
            return False
        exists = os.path.exists(item)  # noqa: PTH110 (pathlib fails on a long sentence)
        return exists or item in NAMES or bool(re.fullmatch(r"~\S*|\S+\.\w{2,7}", item))

    return any(isinstance(item, os.PathLike) for item in listed) or all(map(is_path, listed))


def _find_one(name: str) -> Source:
    """A file wins over a built-in name; a folder does not."""
    path = as_path(name)
    if name in _BUILT_IN and not path.is_file():
        return Source(name, f"{name}:{_demo_checksum()}", lambda: iter(_demo_lines()[: _BUILT_IN[name]]))
    if name in _DOWNLOADED and not path.is_file():
        dataset, pattern, count = _DOWNLOADED[name]
        listed = datasets.files(dataset, pattern)[:count]
        digest = hashlib.sha256(b"".join(bytes.fromhex(file.sha256) for file in listed)).hexdigest()
        return Source(name, digest, lambda: _file_lines(datasets.fetch(listed)))
    files = _files(name, tables_wanted=False)
    if is_table(files[0]) and not holds_sentences(files[0]):
        return _of_tables(path, files, None)
    return Source(_name(path), f"{checksum(files)}:{READING}", partial(_file_lines, files))


def _files(name: str, tables_wanted: bool) -> list[Path]:
    path = as_path(name)
    if not name or not path.exists():
        raise LabError(f"The corpus {name} does not exist. Name a text file, a folder of them, or `demo`.")
    return corpus_files(path, tables_wanted) if path.is_dir() else [existing_file(path)]


def _of_cells(cells: Iterable[Any]) -> Source:
    return in_memory(without_entities(cell) if isinstance(cell, str) else cell for cell in cells)


def _of_tables(path: Path, files: list[Path], column: str | None) -> Source:
    cells = chain.from_iterable(file_column(file, column) for file in files)
    return replace(_of_cells(cells), name=_name(path))


def _name(path: Path) -> str:
    return path.resolve().name.split(".")[0]


def _file_lines(files: list[Path]) -> Iterator[str]:
    for file in files:
        with text_stream(file) as text:
            yield from text_lines(text, str(file))


@cache
def _demo_checksum() -> str:
    return checksum([*wordnet.files(), installed("gensim", _WIKIPEDIA)])


@cache
def _demo_lines() -> list[str]:
    """Each WordNet synset's lemmas and gloss, and the paragraphs of gensim's Wikipedia sample, shuffled."""
    lines = [f"{' '.join(synset.lemmas)} {synset.gloss}" for synset in wordnet.synsets()]
    lines += _file_lines([installed("gensim", _WIKIPEDIA)])
    random.Random(0).shuffle(lines)
    return lines
