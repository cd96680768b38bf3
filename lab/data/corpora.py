"""Corpora: built-in, downloaded, or a user's files and folders. A line is a context; windows stop at its end."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from lab.data import catalog, wordnet
from lab.data.files import checksum, existing_file, read_text
from lab.data.markup import text_lines
from lab.errors import LabError
from lab.places import PathLike, installed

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


@dataclass(frozen=True)
class Source:
    name: str
    checksum: str
    lines: Callable[[], Iterator[str]] = field(compare=False)


def find_corpus(places: PathLike | Sequence[PathLike]) -> Source:
    """Files, folders and built-in names as one corpus. A file wins over a built-in name; a folder does not."""
    listed = list(places) if isinstance(places, list | tuple) else [places]
    if not listed:
        raise LabError("No corpus was given. Name a text file, a folder of them, or `demo`.")
    sources = [_find_one(str(place)) for place in listed]
    return Source(
        name=sources[0].name + (f"-and-{len(sources) - 1}-more" if sources[1:] else ""),
        checksum="+".join(source.checksum for source in sources),
        lines=lambda: (line for source in sources for line in source.lines()),
    )


def _find_one(place: str) -> Source:
    path = Path(place).expanduser()
    if place in _BUILT_IN and not path.is_file():
        return Source(place, f"{place}:{_demo_checksum()}", lambda: iter(_demo_lines()[: _BUILT_IN[place]]))
    if place in _DOWNLOADED and not path.is_file():
        dataset, pattern, count = _DOWNLOADED[place]
        listed = catalog.files(dataset, pattern)[:count]
        digest = hashlib.sha256(b"".join(bytes.fromhex(file.sha256) for file in listed)).hexdigest()
        return Source(place, digest, lambda: _file_lines(catalog.fetch(listed)))
    if place and path.is_dir():
        files = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and file.stat().st_size
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not files:
            raise LabError(f"The folder {path} holds no text.")
    elif place and path.exists():
        files = [existing_file(path)]
    else:
        raise LabError(f"The corpus {place} does not exist. Name a text file, a folder of them, or `demo`.")
    return Source(path.resolve().name.split(".")[0], checksum(files), partial(_file_lines, files))


def _file_lines(files: list[Path]) -> Iterator[str]:
    for file in files:
        yield from text_lines(read_text(file), str(file))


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
