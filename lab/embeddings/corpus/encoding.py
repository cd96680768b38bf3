"""A corpus as numbers: its vocabulary, and its tokens as rows of that vocabulary.

The text is read in batches, and the numbers can go to files, so memory grows with the vocabulary alone.
"""

import io
import itertools
import mmap
import string
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote

import numpy as np
import pyarrow
import pyarrow.compute

from lab.embeddings.ngrams import Bags
from lab.errors import LabError
from lab.readers.row_counts import log_row_counts
from lab.readers.text.tokens import MAX_WORD_LENGTH, GivenWords, normalize, tokenize

BATCH = 1 << 23  # characters
_KEPT = {*(string.ascii_lowercase + string.digits).encode(), *range(128, 256)}
_SPACES = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))  # no word holds any other ASCII
_GIVEN = "="  # marks a word that must stay whole; it is quoted as in a URL, so that it holds no space


@dataclass(frozen=True)
class Corpus:
    words: list[str]  # the most frequent first
    counts: np.ndarray  # [words]
    stream: np.ndarray  # [tokens, 2] each token's row of `words` and its line; rarer words are already gone
    dropped: dict[str, int]  # tokens, by reason

    @property
    def tokens(self) -> np.ndarray:
        return self.stream[:, 0]

    @property
    def lines(self) -> np.ndarray:
        return self.stream[:, 1]

    def keep_probabilities(self, sample: float) -> np.ndarray:
        """min(1, √(t/f) + t/f) for a word of frequency f. `sample` is t, and 0 keeps every token."""
        if sample == 0:
            return np.ones(len(self.words))
        ratio = sample * self.counts.sum() / self.counts
        return np.minimum(1, np.sqrt(ratio) + ratio)

    def read(self, chunks: list[slice]) -> np.ndarray:
        """[2, tokens] the tokens and lines of these chunks."""
        tokens = np.concatenate([self.stream[:0], *(self.stream[chunk] for chunk in chunks)]).T
        mapping: object = self.stream.base
        if isinstance(mapping, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            mapping.madvise(mmap.MADV_DONTNEED)  # Otherwise every page that was read would stay in memory.
        return tokens

    def sentences(self, longest: int = 10_000) -> Iterator[list[str]]:
        """The lines as words again, cut into pieces because gensim drops what follows token 10,000."""
        words = np.array(self.words, dtype=object)
        for first in range(0, len(self.stream), 100 * longest):
            tokens, lines = self.read([slice(first, first + 100 * longest)])
            edges = [0, *(np.flatnonzero(np.diff(lines)) + 1).tolist(), len(tokens)]
            for start, end in itertools.pairwise(edges):
                for piece in range(start, end, longest):
                    yield words[tokens[piece : min(piece + longest, end)]].tolist()


def mapped(file: Path) -> np.ndarray:
    """[tokens, 2] A stream that stays in its file. Its `base` is the memory map."""
    with file.open("rb") as opened:
        mapping = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    return np.ndarray((len(mapping) // 8, 2), np.int32, mapping)


def encode(
    lines: Iterable[str], min_count: int, name: str = "The corpus", contexts: bool = True, file: Path | None = None
) -> Corpus:
    """Without `contexts`, a mere list of words will do. With a `file`, the stream is written there and mapped."""
    with tempfile.TemporaryFile(dir=file.parent) if file else io.BytesIO() as scratch:
        spellings, counts = _number(lines, scratch)
        total = int(counts.sum())
        if not total:
            raise LabError(f"{name} holds no words. Give a text with one sentence or paragraph a line.")
        lengths = np.fromiter(map(len, spellings), int)
        counts[lengths > MAX_WORD_LENGTH] = 0
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
        fewest = 2 if contexts else 1
        if len(order) < fewest:
            raise LabError(
                f"{name} has {len(order)} words that occur at least {min_count:,} times, among {total:,} tokens, "
                "which is too few.",
                "min_count",
                "Lower --min-count, or give more text.",
            )
        rows = np.full(len(spellings), -1, dtype=np.int32)
        rows[order] = np.arange(len(order))
        with file.open("wb") if file else io.BytesIO() as out:
            if not _renumber(scratch, rows, out) and contexts:
                raise LabError(
                    f"{name} has no line with two words that reach the minimum count, so no word has a context. "
                    "Give running text, with one sentence or paragraph a line."
                )
            out.flush()
            if isinstance(out, io.BytesIO):
                stream = np.frombuffer(out.getvalue(), np.int32).reshape(-1, 2)
            elif file:
                stream = mapped(file)
    dropped = {
        "below the minimum count": int(counts.sum()) - len(stream),
        f"of over {MAX_WORD_LENGTH} characters": total - int(counts.sum()),
    }
    log_row_counts(name, len(stream), dropped, "tokens")
    return Corpus([spellings[i] for i in order], counts[order], stream, dropped)


def _batches(lines: Iterable[str]) -> Iterator[list[bytes]]:
    batch = []
    size = 0
    for line in lines:
        if isinstance(line, GivenWords):
            batch.append(" ".join(_GIVEN + quote(word, errors="replace") for word in line.words).encode())
        else:
            batch.append(normalize(line).encode(errors="replace").translate(_SPACES))
        size += len(line) + 8  # an empty line takes room too
        if size > BATCH:
            yield batch
            batch = []
            size = 0
    yield batch


def _number(lines: Iterable[str], out: IO[bytes]) -> tuple[list[str], np.ndarray]:
    """Write each token's number, by first appearance, and its line. Returns the words and their counts.

    This gives what `tokenize` would, three times as fast: Arrow cuts the text at ASCII's spaces and signs,
    and only the distinct cuts that hold other characters go through the regular expression.
    """
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    counts = np.zeros(0, dtype=np.int64)
    first_line = 0
    for batch in _batches(lines):
        split = pyarrow.compute.ascii_split_whitespace(pyarrow.array(batch, pyarrow.large_string()))
        cuts = split.flatten().dictionary_encode()
        found = []
        edges = [0]
        for cut in cuts.dictionary.to_pylist():
            if cut.startswith(_GIVEN):
                found.append(numbers[unquote(cut.removeprefix(_GIVEN))])
            elif cut.isascii() and cut:
                found.append(numbers[cut])
            else:
                found += map(numbers.__getitem__, tokenize(cut))
            edges.append(len(found))
        tokens = Bags(np.array(found, dtype=np.int32), np.array(edges)).take(cuts.indices.to_numpy())
        line = (first_line + np.arange(len(batch))).astype(np.int32) & 0x7FFFFFFF  # only neighbors need differ
        tokens_per_line = np.diff(tokens.edges[split.offsets.to_numpy()])
        stream = np.column_stack([tokens.rows, line.repeat(tokens_per_line)])  # [tokens, 2]
        out.write(stream.tobytes())
        counts = np.pad(counts, (0, len(numbers) - len(counts)))
        counts += np.bincount(tokens.rows, minlength=len(numbers))
        first_line += len(batch)
    return list(numbers), counts


def _renumber(numbered: IO[bytes], rows: np.ndarray, out: IO[bytes]) -> bool:
    """Copy the tokens that have a row. Returns whether any has a neighbor on its line."""
    numbered.seek(0)
    has_context = False
    last_line = -1  # of the previous batch, since a line may go on in the next
    while data := numbered.read(BATCH):
        stream = np.frombuffer(data, np.int32).reshape(-1, 2).copy()
        stream[:, 0] = rows.take(stream[:, 0])
        stream = stream.compress(stream[:, 0] >= 0, axis=0)
        if not has_context and len(stream):
            steps = np.diff(stream[:, 1], prepend=last_line)
            has_context = bool((steps == 0).any())
            last_line = stream[-1, 1]
        out.write(stream.tobytes())
    return has_context
