"""A corpus as numbers: its vocabulary, and its tokens as rows of that vocabulary."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lab.data.text import MAX_WORD_LENGTH, tokenize
from lab.errors import LabError, report_rows


@dataclass(frozen=True)
class Corpus:
    words: list[str]  # the most frequent first
    counts: np.ndarray  # [words]
    tokens: np.ndarray  # [tokens] rows of `words`; rarer words are already gone
    lines: np.ndarray  # [tokens] the line that each token stands in

    def keep_probabilities(self, sample: float) -> np.ndarray:
        """min(1, √(t/f) + t/f) for a word of frequency f. `sample` is t, and 0 keeps every token."""
        if sample == 0:
            return np.ones(len(self.words))
        ratio = sample * self.counts.sum() / self.counts
        return np.minimum(1, np.sqrt(ratio) + ratio)

    def sentences(self, longest: int = 10_000) -> Iterator[list[str]]:
        """The lines as words again, cut into pieces because gensim drops what follows token 10,000."""
        words = np.array(self.words, dtype=object)
        edges = [0, *(np.flatnonzero(np.diff(self.lines)) + 1).tolist(), len(self.tokens)]
        for start, end in itertools.pairwise(edges):
            for piece in range(start, end, longest):
                yield words[self.tokens[piece : min(piece + longest, end)]].tolist()


def encode(lines: Iterable[str], min_count: int, name: str = "The corpus", contexts: bool = True) -> Corpus:
    """Without `contexts`, a mere list of words will do."""
    first_seen: dict[str, int] = defaultdict(itertools.count().__next__)
    stream, lengths = array("i"), array("q")
    for line in lines:
        words = tokenize(line)
        stream.extend(map(first_seen.__getitem__, words))
        lengths.append(len(words))
    if not stream:
        raise LabError(f"{name} holds no words. Give a text with one sentence or paragraph a line.")

    spellings, raw = list(first_seen), np.frombuffer(stream, dtype=np.int32)
    counts = np.bincount(raw)
    counts[[len(word) > MAX_WORD_LENGTH for word in spellings]] = 0
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    if len(order) < 1 + contexts:
        raise LabError(
            f"{name} has {len(order)} words that occur at least {min_count:,} times, among {len(raw):,} tokens, "
            "which is too few. Lower --min-count, or give more text."
        )
    rows = np.full(len(spellings), -1, dtype=np.int32)
    rows[order] = np.arange(len(order))
    tokens = rows[raw]
    kept = tokens >= 0
    line_numbers = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[kept]
    if contexts and np.diff(line_numbers).all():
        raise LabError(
            f"{name} has no line with two words that reach --min-count, so no word has a context. "
            "Give running text, with one sentence or paragraph a line."
        )
    too_long = len(raw) - int(counts.sum())
    dropped = {
        "below --min-count": int(np.count_nonzero(~kept)) - too_long,
        f"of over {MAX_WORD_LENGTH} characters": too_long,
    }
    report_rows(name, int(kept.sum()), dropped, "tokens")
    return Corpus([spellings[i] for i in order], counts[order], tokens[kept], line_numbers)
