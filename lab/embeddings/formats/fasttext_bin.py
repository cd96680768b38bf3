"""fastText's `.bin` file: settings, a dictionary, the input table (words, then n-gram buckets) and the output table.

The file holds a word's own row, and its vector is the mean of that and its n-grams' rows.
Every word needs a count, so vectors without counts get a 1 for each word, and a total of 0 tokens counted.
Files from before 2017 lack the magic number and the version, and cannot be pruned or quantized.
"""

import struct
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from lab.embeddings.formats import rows
from lab.embeddings.formats.format import Format
from lab.embeddings.ngrams import ngram_rows
from lab.embeddings.settings import Subwords
from lab.embeddings.vector_checks import first_unusable_row
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.readers.files import opened
from lab.storage.outputs import replacing

_MAGIC = struct.pack("<i", 793712314)
_VERSION = struct.pack("<i", 12)
_SETTINGS_FORM = "<12id"
_LONGEST_WORD = 1 << 16  # bytes


class _Settings(NamedTuple):
    """In the file's order. The defaults are what the lab writes."""

    dim: int
    window: int = 5
    epochs: int = 5
    min_count: int = 1
    negatives: int = 5
    word_ngrams: int = 1
    loss: int = 2  # negative sampling
    model: int = 2  # skip-gram
    buckets: int = 0
    min_n: int = 0
    max_n: int = 0
    rate_updates: int = 100
    sample: float = 1e-4


def recognizes(path: Path, start: bytes) -> bool:
    """An old file starts with its dimensions and its window: two small numbers, whose high bytes are zero."""
    return start.startswith(_MAGIC) or start[2:4] + start[5:8] == bytes(5)


def read(path: Path, most: int | None) -> Vectors:
    recent = rows.first_bytes(path).startswith(_MAGIC)
    with opened(path) as file:
        try:
            settings, size, tokens = _read_header(path, file, recent)
            kept = rows.at_most(size, most)
            rows.check_size(path, kept + settings.buckets, settings.dim)
            words, counts = _read_dictionary(file, size)
            _check_table(file, (size + settings.buckets, settings.dim), recent)
            matrix = _read_rows(file, size, settings.dim, kept)  # [kept, dim] the words' own rows
            table = _read_rows(file, settings.buckets, settings.dim, settings.buckets)  # [buckets, dim]
        except LabError:
            raise
        except (struct.error, ValueError) as error:
            raise LabError(f"{path} is cut off or damaged ({error}). Fetch it again, or use its .vec file.") from error

    words = words[:kept]
    has_counts = tokens > 0 or counts.max() > 1
    kept_counts = counts[:kept] if has_counts else None
    min_n = max(1, settings.min_n)
    if not settings.buckets or settings.max_n < min_n:
        return rows.from_columns(path, words, matrix, kept_counts)
    subwords = Subwords(min_n, settings.max_n, settings.buckets)
    for start in range(0, kept, rows.ROWS_AT_ONCE):  # in place and in pieces, since a published model fills the memory
        piece = slice(start, start + rows.ROWS_AT_ONCE)
        bags = ngram_rows(words[piece], subwords)
        sizes = bags.sizes[:, None]  # [piece, 1]
        matrix[piece] = (matrix[piece] + sizes * bags.means(table)) / (sizes + 1)
    return rows.from_columns(path, words, matrix, kept_counts, (subwords, table))


def _take(file: IO[bytes], form: str) -> tuple[Any, ...]:
    return struct.unpack(form, file.read(struct.calcsize(form)))


def _read_header(path: Path, file: IO[bytes], recent: bool) -> tuple[_Settings, int, int]:
    """The settings, the size of the dictionary, and how many tokens were counted."""
    if recent:
        file.read(len(_MAGIC + _VERSION))
    settings = _Settings(*_take(file, _SETTINGS_FORM))
    size, _words, labels, tokens = _take(file, "<3iq")
    pruned = recent and _take(file, "<q")[0] > 0
    if min(settings.dim, size) < 1 or settings.buckets < 0:
        raise ValueError(f"it claims {size:,} words and {settings.buckets:,} buckets of {settings.dim:,} values")
    if labels or pruned:
        raise LabError(f"{path} is a classifier or a quantized model. Use its .vec file.")
    return settings, size, tokens


def _read_dictionary(file: IO[bytes], size: int) -> tuple[list[str], np.ndarray]:
    """The words and their counts."""
    words = []
    counts = []
    for _ in range(size):
        letters = iter(partial(file.read, 1), b"\0")
        word = b"".join(islice(letters, _LONGEST_WORD))
        count, _is_label = _take(file, "<qb")
        words.append(word.decode(errors="backslashreplace"))
        counts.append(count)
    return words, np.array(counts)


def _check_table(file: IO[bytes], shape: tuple[int, int], recent: bool) -> None:
    quantized = recent and _take(file, "?")[0]
    if quantized or _take(file, "<2q") != shape:
        raise ValueError("its table is not the one that its header describes")


def _read_rows(file: IO[bytes], height: int, dim: int, kept: int) -> np.ndarray:
    """[kept, dim] the first of the next `height` rows. The others are passed over."""
    table = np.empty((kept, dim), np.float32)
    for start in range(0, height, rows.ROWS_AT_ONCE):
        count = min(rows.ROWS_AT_ONCE, height - start)
        piece = np.frombuffer(file.read(4 * count * dim), "<f4").reshape(count, dim)
        if first_unusable_row(piece) is not None:
            raise ValueError("it holds numbers that are not finite")
        wanted = table[start : start + count]  # shorter, or empty, past the kept rows
        wanted[:] = piece[: len(wanted)]
    return table


def can_hold(word: str) -> bool:
    return "\0" not in word


def write(vectors: Vectors, path: Path, outputs: np.ndarray | None) -> list[Path]:
    """`outputs` let fastText go on training."""
    size, dim = vectors.matrix.shape
    settings = _Settings(dim)
    inputs = [vectors.matrix]
    if vectors.ngrams:
        subwords, table = vectors.ngrams
        settings = _Settings(dim, buckets=subwords.buckets, min_n=subwords.min_n, max_n=subwords.max_n)
        # With n n-grams, vector = (own + n · their mean) / (n + 1). So own = vector + n · (vector - their mean).
        bags = ngram_rows(vectors.words, subwords)
        own_rows = vectors.matrix + bags.sizes[:, None] * (vectors.matrix - bags.means(table))  # [words, dim]
        inputs = [own_rows, table]

    counts = vectors.counts.tolist() if vectors.has_counts else [1] * size
    tokens = sum(counts) if vectors.has_counts else 0
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(_MAGIC + _VERSION + struct.pack(_SETTINGS_FORM, *settings))
        file.write(struct.pack("<3i2q", size, size, 0, tokens, -1))  # no labels, and not pruned
        for word, count in zip(vectors.words, counts, strict=True):
            file.write(word.encode() + struct.pack("<xqb", count, 0))
        _write_table(file, inputs)
        _write_table(file, [np.zeros((size, dim)) if outputs is None else outputs])
    return [path]


def _write_table(file: IO[bytes], parts: list[np.ndarray]) -> None:
    height = sum(len(part) for part in parts)
    file.write(struct.pack("<?2q", False, height, parts[0].shape[1]))  # not quantized
    for part in parts:
        file.write(np.ascontiguousarray(part, dtype="<f4").data)


FORMAT = Format(
    name="fasttext",
    title="fastText binary",
    recognizes=recognizes,
    read=read,
    suffixes=(".bin",),
    write=write,
    can_hold=can_hold,
    keeps_ngrams=True,
)
