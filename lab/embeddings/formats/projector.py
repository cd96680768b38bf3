"""The Embedding Projector's two files: `NAME.tsv` has the numbers, and `NAME-metadata.tsv` the words and any counts.

Other tools name the pair otherwise: `vecs.tsv` and `meta.tsv`, or `news_tensor.tsv` and `news_metadata.tsv`.
"""

import codecs
import io
import re
from pathlib import Path

import numpy as np

from lab.embeddings.formats import rows
from lab.embeddings.formats.format import Format
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.readers.files import read_text
from lab.readers.tables.formulas import escaped, unescaped
from lab.readers.tables.opening import column_key
from lab.storage.outputs import replacing_all

_NUMBERS = {"vectors", "vector", "vecs", "tensors", "tensor", "embeddings", "embedding", "features"}
_WORDS = {"metadata", "meta", "labels", "label", "words", "word", "vocab", "vocabulary", "tokens", "token"}


def _words_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}-metadata.tsv")


def _name_parts(path: Path) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.stem.lower()))


def _partners(path: Path) -> list[Path]:
    """The files beside it whose names differ from its own only in saying "words" for "numbers"."""
    if _words_file(path).is_file():
        return [_words_file(path)]
    subject = _name_parts(path) - _NUMBERS - _WORDS
    beside = [other for other in sorted(path.parent.iterdir()) if other.suffix.lower() in (".tsv", ".txt")]
    of_words = [other for other in beside if other != path and _name_parts(other) & _WORDS]
    return [other for other in of_words if _name_parts(other) - _NUMBERS - _WORDS == subject]


def recognizes(path: Path, start: bytes) -> bool:
    first_fields = start.removeprefix(codecs.BOM_UTF8).decode(errors="replace").split()[:1]
    starts_with_a_number = any(map(rows.is_number, first_fields))
    return path.suffix.lower() in FORMAT.suffixes and starts_with_a_number and bool(_partners(path))


def read(path: Path, most: int | None) -> Vectors:
    words_file, *others = _partners(path)
    if others:
        raise LabError(
            f"The words of {path} may be in {words_file.name} or {others[0].name}. "
            f"Rename the right one to {_words_file(path).name}."
        )
    lines = read_text(words_file).split("\n")
    cells = [line.split("\t") for line in lines if line]
    try:
        matrix = np.loadtxt(io.StringIO(read_text(path)), np.float32, delimiter="\t", ndmin=2)
        header = _take_header(cells)
        word_column = next((i for i, name in enumerate(header) if name in _WORDS), 0)
        words = [unescaped(row[word_column]) for row in cells]
        counts = np.array([int(row[header.index("count")]) for row in cells[:most]]) if "count" in header else None
    except (ValueError, IndexError) as error:
        raise LabError(f"{path} and {words_file.name} are not the Embedding Projector's: {error}") from error
    if len(words) != len(matrix):
        raise LabError(f"{path} has {len(matrix):,} vectors, and {words_file.name} {len(words):,} words.")
    return rows.from_columns(path, words[:most], matrix[:most], counts)


def _take_header(cells: list[list[str]]) -> list[str]:
    """By the Projector's rule, a file of several columns has a header, and a file of one has none."""
    if cells and len(cells[0]) > 1:
        return [column_key(name) for name in cells.pop(0)]
    return []


def write(vectors: Vectors, path: Path, outputs: np.ndarray | None) -> list[Path]:
    words = [escaped(word) for word in vectors.words]
    if vectors.has_counts:
        entries = zip(words, vectors.counts.tolist(), strict=True)
        lines = ["word\tcount", *(f"{word}\t{count}" for word, count in entries)]
    else:
        lines = words  # one column has no header
    with replacing_all([path, _words_file(path)]) as (numbers_draft, words_draft):
        rows.write_lines(numbers_draft, rows.as_text(vectors.matrix, "\t"))
        rows.write_lines(words_draft, lines)
    return [path, _words_file(path)]


FORMAT = Format(
    name="projector",
    title="Embedding Projector",
    recognizes=recognizes,
    read=read,
    suffixes=(".tsv",),
    write=write,
    can_hold=rows.fits_on_a_line,
    several_files=True,
)
