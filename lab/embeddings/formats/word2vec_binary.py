"""word2vec's binary file: the text file's first line, then each word, a space, and its float32 numbers.

It is only read. Its usual suffix, `.bin`, is also fastText's, whose format holds more.
"""

from pathlib import Path
from typing import IO

import numpy as np

from lab.embeddings.formats import rows
from lab.embeddings.formats.format import Format
from lab.embeddings.formats.word2vec_text import split_header
from lab.embeddings.vectors import Vectors
from lab.readers.files import opened

_BYTES_AT_ONCE = 1 << 24


def recognizes(path: Path, start: bytes) -> bool:
    header, rest = split_header(start)
    has_control_characters = any(byte < 9 or 13 < byte < 32 for byte in rest)  # which no text holds
    return header is not None and has_control_characters


def read(path: Path, most: int | None) -> Vectors:
    header, _ = split_header(rows.first_bytes(path))
    assert header is not None  # `recognizes` saw it
    rows.check_size(path, rows.at_most(header.rows, most), header.dim)
    with opened(path) as file:
        words, matrix = rows.gather(path, _read_rows(file, header.dim), header.rows, most)
    return rows.from_columns(path, words, matrix)


def _read_rows(file: IO[bytes], dim: int) -> rows.Rows:
    file.readline()
    vector_bytes = 4 * dim
    unread = b""
    for more in iter(lambda: file.read(_BYTES_AT_ONCE), b""):
        data = unread + more
        start = 0
        while True:
            space = data.find(b" ", start, start + rows.LONGEST_LINE)
            end = space + 1 + vector_bytes
            if space < 0 or end > len(data):
                break
            word = data[start:space].lstrip(b"\n").decode(errors="replace")
            yield word, np.frombuffer(data, "<f4", dim, space + 1)
            start = end
        unread = data[start:]
        if len(unread) > rows.LONGEST_LINE + vector_bytes:  # no word is that long, so the file is damaged
            return


FORMAT = Format(name="word2vec-binary", title="word2vec binary", recognizes=recognizes, read=read)
