"""Vector files from other tools: word2vec text and binary, GloVe, and fastText's `.bin`."""

import io
import struct
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from lab.data.files import existing_file, opened
from lab.embeddings.settings import MAX_TABLE, Subwords
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.places import PathLike

_FASTTEXT = struct.pack("<i", 793712314)
_LONGEST_LINE = 1 << 20
_EXPECTED = "a run, or vectors as word2vec, GloVe or fastText write them"
Rows = Iterator[tuple[str, np.ndarray]]


def read_vectors(place: PathLike) -> Vectors:
    """The words keep the file's order. It is taken as that of frequency, with counts by Zipf's law."""
    path = existing_file(place)
    with opened(path) as file:
        start = file.read(4096)
    if start.startswith(_FASTTEXT):
        return _fasttext(path, start[8:])
    if start[2:4] + start[5:8] == bytes(5):  # fastText before 2017 starts with its dimensions and window
        return _fasttext(path, start)
    if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise LabError(f"{path} is a web page, not vectors. If it was downloaded, fetch the raw file instead.")
    if start.startswith(b"\x80"):
        raise LabError(f"{path} is a pickle, which is never opened here. Save it with gensim's save_word2vec_format.")

    first, _, rest = start.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")
    header = [int(field) for field in first.split() if field.isdigit() and len(field) < 30]
    has_header = len(header) == len(first.split()) == 2
    if has_header:
        _check_size(path, *header)
    with opened(path) as file:
        binary = has_header and any(byte < 9 or 13 < byte < 32 for byte in rest)  # no text holds control characters
        rows = list(_binary_rows(file, header[1]) if binary else _text_rows(path, file, header[1] if has_header else 0))
    if has_header and len(rows) != header[0]:
        raise LabError(f"{path}: the header says {header[0]:,} rows, and the file has {len(rows):,}. Fetch it again.")
    if not rows:
        raise LabError(f"{path} holds no vectors. Name {_EXPECTED}.")
    distinct: dict[str, np.ndarray] = {}
    for word, vector in rows:
        distinct.setdefault(word, vector)
    if len(distinct) < len(rows):
        warn(f"{path}: {len(rows) - len(distinct):,} row(s) repeat an earlier word. The first vector counts.")
    words, matrix = list(distinct), np.stack(list(distinct.values()))
    if (bad := ~np.isfinite(matrix).all(axis=1)).any():
        raise LabError(f"{path}: the vector of {words[int(bad.argmax())]!r} is not finite. Remove that row.")
    return Vectors(words, 5 * len(words) // np.arange(1, len(words) + 1), matrix)


def _check_size(path: Path, rows: int, dim: int) -> None:
    if rows * dim > MAX_TABLE:
        raise LabError(f"{path} has {rows:,} rows of {dim:,} values, past the limit of {MAX_TABLE:,}. Use fewer words.")


def _text_rows(path: Path, file: IO[bytes], dim: int) -> Rows:
    """A word may hold spaces and digits: the last `dim` fields are the vector. `dim` is 0 without a header."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    lines = ((n, line.strip(" \t\n")) for n, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1))
    filled: Iterator[tuple[int, str]] = ((number, line) for number, line in lines if line)
    first = next(filled, None)
    if first and not dim:
        dim, filled = _count_values(first[1]), chain([first], filled)
    if not dim:
        raise LabError(f"{path} does not start with a word and its numbers. Name {_EXPECTED}.")
    for row, (number, line) in enumerate(filled, 1):
        _check_size(path, row, dim)
        word, *values = line.rsplit(None, dim)
        try:
            yield word, np.array(values, dtype=np.float32).reshape(dim)
        except ValueError:
            count = min(_count_values(line), dim - 1)
            raise LabError(f"{path}, line {number} has {count} of {dim} values. Correct or remove it.") from None
        if row < 3 and " " in word and _count_values(word) > 1:
            raise LabError(f"{path}, line {number} has {_count_values(line)} values, and {dim} were expected.")


def _count_values(line: str) -> int:
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _binary_rows(file: IO[bytes], dim: int) -> Rows:
    file.readline()
    data, at = b"", 0
    while more := file.read(1 << 24):
        data, at = data[at:] + more, 0
        while 0 <= (end := data.find(b" ", at, at + _LONGEST_LINE)) < len(data) - 4 * dim:
            yield data[at:end].lstrip(b"\n").decode(errors="replace"), np.frombuffer(data, "<f4", dim, end + 1)
            at = end + 1 + 4 * dim
        if len(data) - at > _LONGEST_LINE + 4 * dim:
            return


def _fasttext(path: Path, start: bytes) -> Vectors:
    from gensim.models.fasttext import load_facebook_vectors

    try:
        settings = struct.unpack_from("<12idi", start)
        _check_size(path, abs(settings[8]) + abs(settings[13]), abs(settings[0]))  # buckets and words, dimensions
        learned = load_facebook_vectors(str(path.resolve()))
    except LabError:
        raise
    except (struct.error, AssertionError, NotImplementedError, ValueError, EOFError) as error:
        raise LabError(f"{path} is cut off, quantized or a classifier ({error}). Use the model's .vec file.") from error
    counts = np.array([learned.get_vecattr(word, "count") for word in learned.index_to_key])
    has_ngrams = learned.bucket and learned.max_n >= max(1, learned.min_n)
    ngrams = Subwords(max(1, learned.min_n), learned.max_n, learned.bucket) if has_ngrams else None
    return Vectors(learned.index_to_key, counts, learned.vectors, (ngrams, learned.vectors_ngrams) if ngrams else None)
