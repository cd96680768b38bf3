"""word2vec's text file: a line with the numbers of rows and dimensions, then a word and its numbers on each line.

GloVe's is the same without the first line. Only ASCII spaces and tabs separate fields, so a word may be, or hold, a
no-break space.
"""

import codecs
import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pyarrow
import pyarrow.compute

from lab.embeddings.formats import parsed_cache, rows
from lab.embeddings.formats.format import Format
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.files import opened
from lab.storage.outputs import replacing

_SAMPLE = 100  # the first lines, which show how many values a row has
Lines = list[tuple[int, str]]  # each with its number


class Header(NamedTuple):
    rows: int
    dim: int


def split_header(start: bytes) -> tuple[Header | None, bytes]:
    """From a file's first bytes: its header if it has one, and what follows the first line."""
    text = start.removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r", b"\n")
    first_line, _, rest = text.partition(b"\n")
    fields = first_line.split()
    if len(fields) == 2 and all(field.isdigit() and len(field) < 30 for field in fields):
        return Header(int(fields[0]), int(fields[1])), rest
    return None, rest


def recognizes(path: Path, start: bytes) -> bool:
    """It has no mark of its own, so it takes any file, and `read` says what is wrong with one."""
    return True


def read(path: Path, most: int | None) -> Vectors:
    words, matrix = parsed_cache.parsed_once(path, most, _parse)
    ending_in_numbers = sum(_count_values(word) > 0 for word in words[:_SAMPLE])
    if ending_in_numbers > len(words[:_SAMPLE]) / 2:
        warn(f"{path}: most words end in a number. Check that the first line gives the right number of dimensions.")
    return rows.from_columns(path, words, matrix)


def _parse(path: Path, most: int | None) -> tuple[list[str], np.ndarray]:
    header, _ = split_header(rows.first_bytes(path))
    with opened(path) as file:
        lines = _filled_lines(file)
        if header:
            rows.check_size(path, rows.at_most(header.rows, most), header.dim)
            next(lines, None)
        sample = list(islice(lines, _SAMPLE))
        dim = header.dim if header else _usual_count(path, sample)
        if not dim:
            raise LabError(f"{path} does not start with a word and its numbers.", "vector_file", rows.EXPECTED)
        found = _read_rows(path, islice(chain(sample, lines), most), dim, header is not None)
        return rows.gather(path, found, header.rows if header else None, most)


def _usual_count(path: Path, sample: Lines) -> int:
    """The number of values on most lines, so that one short line cannot decide it. Of two as common, the larger."""
    firsts = [_fields(line)[0] for _, line in sample]
    if all(map(rows.is_number, firsts)) and not all(map(str.isdigit, firsts)):  # whole numbers may be ids
        raise LabError(
            f"{path} holds numbers and no words. If it is the Embedding Projector's, name it vectors.tsv and keep its "
            "words beside it in metadata.tsv."
        )
    counts = Counter(_count_values(line) for _, line in sample)
    return max(counts, key=lambda count: (counts[count], count), default=0)


def _read_rows(path: Path, lines: Iterator[tuple[int, str]], dim: int, has_header: bool) -> rows.Rows:
    for batch in iter(lambda: list(islice(lines, rows.ROWS_AT_ONCE)), []):
        matrix = _plain_matrix(batch, dim)
        if matrix is None:
            yield from (_read_row(path, number, line, dim, has_header) for number, line in batch)
        else:
            words = [line.partition(" ")[0] for _, line in batch]
            yield from zip(words, matrix, strict=True)


def _plain_matrix(batch: Lines, dim: int) -> np.ndarray | None:
    """[lines, dim] read in one quick call, if every line is one word and `dim` numbers with single spaces between."""
    if any(line.startswith(" ") for _, line in batch):
        return None
    numbers = pyarrow.array([line.partition(" ")[2] for _, line in batch])
    fields = pyarrow.compute.split_pattern(numbers, " ")  # [lines] lists of texts
    if (fields.value_lengths().to_numpy() != dim).any():
        return None
    try:
        values = fields.flatten().cast(pyarrow.float32())  # [lines · dim]
    except pyarrow.ArrowInvalid:
        return None
    return values.to_numpy().reshape(len(batch), dim)


def _read_row(path: Path, number: int, line: str, dim: int, has_header: bool) -> tuple[str, np.ndarray]:
    """The last `dim` fields are the vector. The word before them may hold spaces, or be one."""
    fields = _fields(line)
    word = line
    for field in reversed(fields[-dim:]):
        word = word.removesuffix(field).rstrip(" ")
    word = word.lstrip(" ")
    try:
        vector = np.array(fields[-dim:], dtype="<f4").reshape(dim)
    except ValueError:
        vector = None
    if vector is None or not (word or line.startswith(" ")):
        count = min(_count_values(line), dim - 1)
        raise LabError(f"{path}, line {number} has {count} of {dim} values. Correct or remove it.")

    surplus = _count_values(word)  # `iphone 7` is a word only if a header gives the dimensions
    if surplus and not has_header:
        raise LabError(
            f"{path}, line {number} has {dim + surplus} values, and most lines have {dim}. Correct it. If its word "
            "ends in a number, start the file with a line that gives the numbers of rows and dimensions."
        )
    if surplus > 1 and number <= 3:  # so near the top, it is the header that is wrong
        raise LabError(f"{path}, line {number} has {dim + surplus} values, and {dim} were expected.")
    return word or " ", vector


def _filled_lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number. Tabs become spaces."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(iter(lambda: text.readline(rows.LONGEST_LINE), ""), 1):
        stripped = line.replace("\t", " ").rstrip(" \n")
        if stripped:
            yield number, stripped


def _fields(line: str) -> list[str]:
    return [field for field in line.split(" ") if field]


def _count_values(line: str) -> int:
    """How many numbers end the line. Its first field is a word, whatever it looks like."""
    fields = _fields(line)[1:]
    for count, field in enumerate(reversed(fields)):
        if not rows.is_number(field):
            return count
    return len(fields)


def can_hold(word: str) -> bool:
    return rows.fits_on_a_line(word) and _count_values(word) <= 1


def write(vectors: Vectors, path: Path, outputs: np.ndarray | None) -> list[Path]:
    spaced = [word for word in vectors.words if " " in word]
    if spaced:
        warn(f"{len(spaced):,} word(s) such as {spaced[0]!r} hold a space. The lab reads them back; gensim does not.")
    size, dim = vectors.matrix.shape
    numbers = rows.as_text(vectors.matrix, " ")
    lines = (f"{word} {vector}" for word, vector in zip(vectors.words, numbers, strict=True))
    with replacing(path) as draft:
        rows.write_lines(draft, chain([f"{size} {dim}"], lines))
    return [path]


FORMAT = Format(
    name="word2vec-text",
    title="word2vec or GloVe text",
    recognizes=recognizes,
    read=read,
    suffixes=(".vec",),
    write=write,
    can_hold=can_hold,
)
