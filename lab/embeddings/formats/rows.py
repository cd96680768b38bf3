"""What the formats share: a file's rows become vectors, and vectors become lines of text."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from lab.embeddings.settings import Subwords
from lab.embeddings.vector_checks import first_unusable_row
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.files import opened
from lab.readers.row_counts import log_row_counts

LONGEST_LINE = 1 << 20
EXPECTED = "Name a run, or vectors as word2vec, GloVe or fastText write them."
MAX_NUMBERS = 1_500_000_000  # 6 GB. fastText's published models have up to 1.4 billion.
ROWS_AT_ONCE = 1000
FEWER_WORDS = "Take its first N words with --words N, which `lab export` can save as a smaller file."
Rows = Iterator[tuple[str, np.ndarray]]


def first_bytes(path: Path) -> bytes:
    with opened(path) as file:
        return file.read(4096)


def at_most(rows: int, most: int | None) -> int:
    return rows if most is None else min(rows, most)


def check_size(path: Path, rows: int, dim: int) -> None:
    if rows * dim > MAX_NUMBERS:
        cause = f"{path} has {rows:,} rows of {dim:,} values, past the limit of {MAX_NUMBERS:,}."
        raise LabError(cause, "size", FEWER_WORDS)


def gather(path: Path, rows: Rows, promised: int | None, most: int | None) -> tuple[list[str], np.ndarray]:
    """The first `most` words and their matrix. `promised` is the number of rows in the file's header, if it has one."""
    words = []
    numbers = bytearray()  # it grows in place, so the matrix is never in memory twice
    for word, vector in islice(rows, most):
        words.append(word)
        numbers += vector.tobytes()
        check_size(path, len(words), len(vector))
    if promised is not None and len(words) != at_most(promised, most):
        raise LabError(f"{path}: the header says {promised:,} rows, and the file has {len(words):,}. Fetch it again.")
    if not words:
        raise LabError(f"{path} holds no vectors.", "vector_file", EXPECTED)
    return words, np.frombuffer(numbers, "<f4").reshape(len(words), -1)


def from_columns(
    path: Path,
    words: list[str],
    matrix: np.ndarray,
    counts: np.ndarray | None = None,
    ngrams: tuple[Subwords, np.ndarray] | None = None,
) -> Vectors:
    """The words keep the file's order. Of a repeated word, the first row counts. `matrix` is reused."""
    if not matrix.size:
        raise LabError(f"{path} holds no vectors.", "vector_file", EXPECTED)
    first_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        first_rows.setdefault(word, row)
    repeated = len(words) - len(first_rows)
    log_row_counts(str(path), len(first_rows), {"repeated": repeated})
    if repeated:
        warn(f"{path}: {repeated:,} row(s) repeat an earlier word. The first vector counts.")
    garbled = [word for word in first_rows if "\N{REPLACEMENT CHARACTER}" in word]
    if garbled:
        warn(f"{path}: {len(garbled):,} word(s) such as {garbled[0]!r} are not valid UTF-8, and have lost letters.")

    words = list(first_rows)
    kept = list(first_rows.values())
    if repeated:
        matrix = _moved_up(matrix, kept)
    unusable = first_unusable_row(matrix)
    if unusable is not None:
        raise LabError(f"{path}: the vector of {words[unusable]!r} is not finite, or is huge. Remove that row.")
    return Vectors(words, matrix, None if counts is None else counts[kept].clip(min=1), ngrams)


def _moved_up(matrix: np.ndarray, kept: list[int]) -> np.ndarray:
    """`matrix[kept]` in the same memory. The kept rows ascend, so none is overwritten before it has moved."""
    for start in range(0, len(kept), ROWS_AT_ONCE):
        chosen = kept[start : start + ROWS_AT_ONCE]
        matrix[start : start + len(chosen)] = matrix[chosen]
    return matrix[: len(kept)]


def is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return field == field.strip()


def fits_on_a_line(word: str) -> bool:
    """Whether a word can be read back from a line of text. One space can; other outer spaces, tabs and breaks not."""
    breaks_the_line = any(ord(character) < 32 for character in word)
    return word == " " or (word != "" and word == word.strip(" ") and not breaks_the_line)


def as_text(matrix: np.ndarray, separator: str) -> Iterator[str]:
    """Each row's numbers. Nine digits give every float32 back exactly."""
    form = separator.join(["%.9g"] * matrix.shape[1])
    for row in matrix:
        yield form % tuple(row.tolist())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
