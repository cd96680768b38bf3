"""From text to a matcher's input: characters as one-hot rows, or words as pretrained vectors."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from lab.ctr.logs.pairs import Pairs
from lab.ctr.models.base import Reading
from lab.ctr.models.matchers.networks import Text
from lab.embeddings.chance import random_vectors
from lab.embeddings.vectors import Vectors, unit
from lab.readers.text.tokens import normalize, tokenize
from lab.spelling.edit_distance import closest_word

MOST_CHARACTERS = 128
MOST_WORDS = 50_000
# A word needs this many impressions to learn an offset to its vector. Rarer words use their vectors alone.
MIN_IMPRESSIONS = 20


@dataclass(frozen=True)
class Texts:
    """Some texts, ready to be drawn into batches."""

    ids: torch.Tensor  # [texts, length] rows of the two tables below; 0 is padding
    vectors: torch.Tensor
    rows: torch.Tensor

    def __getitem__(self, texts: np.ndarray) -> Text:
        distinct, of_pair = np.unique(texts, return_inverse=True)
        ids = self.ids[distinct]
        vectors = torch.embedding(self.vectors, ids)  # [distinct, length, D]
        return Text(vectors, self.rows[ids], torch.as_tensor(of_pair, device=ids.device))


@dataclass(frozen=True)
class Symbols:
    known: list[str]  # the training log's frequent characters or words
    pretrained: Vectors | None  # None for characters

    @property
    def dim(self) -> int:
        return self.pretrained.matrix.shape[1] if self.pretrained else len(self.known) + 1

    def encode(self, texts: list[str], length: int, device: torch.device, correct: bool = False) -> Texts:
        met = {"": 0}
        ids = np.zeros((len(texts), length), dtype=np.int64)
        for i, text in enumerate(texts):
            symbols = split_text(text, self.pretrained)[:length]
            ids[i, : len(symbols)] = [met.setdefault(symbol, len(met)) for symbol in symbols]
        read = self._corrected(list(met)) if correct else list(met)
        rows = np.array([self._numbers.get(symbol, 0) for symbol in read])
        if self.pretrained:
            vectors = unit(self.pretrained.lookup(read))
            unknown = np.flatnonzero(~vectors.any(axis=1))
            vectors[unknown] = random_vectors([read[i] for i in unknown], self.dim, drawn_as=np.float64)
        else:
            vectors = np.eye(self.dim, dtype=np.float32)[rows]  # the first channel means "another character"
        vectors[0] = 0
        return Texts(*(torch.from_numpy(array).to(device) for array in (ids, vectors, rows)))

    def reading(self, text: str, length: int, correct: bool = False) -> Reading:
        """What `encode` makes of one text. To a character model, a word with a new character is unknown."""
        symbols = split_text(text, self.pretrained)
        kept = symbols[:length]
        if not self.pretrained:
            words = "".join(kept).split()
            unknown = [word for word in words if any(character not in self._numbers for character in word)]
            return Reading(unknown=unknown, cut="".join(symbols[length:]).strip())
        read = self._corrected(kept) if correct else kept
        unseen = [word for word in read if word not in self._numbers]
        return Reading(
            unknown=[word for word in unseen if self.pretrained.status(word) != "known"],
            borrowed=[word for word in unseen if self.pretrained.status(word) == "known"],
            cut=" ".join(symbols[length:]),
            corrected=" ".join(read) if read != kept else "",
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {symbol: number for number, symbol in enumerate(self.known, 1)}

    def _corrected(self, words: list[str]) -> list[str]:
        """A word that neither the log nor the vectors know becomes the log's most frequent one of the fewest edits."""

        def closest(word: str) -> str:
            pretrained = self.pretrained and self.pretrained.status(word) == "known"
            if word in self._numbers or pretrained or not word.isalpha():
                return word
            most_edits = min(2, (len(word) + 1) // 4)
            return closest_word(word, self.known, most_edits)

        return [closest(word) for word in words]


def split_text(text: str, pretrained: Vectors | None) -> list[str]:
    return tokenize(text) if pretrained else list(" ".join(normalize(text).split()))


def choose_symbols(pairs: Pairs, impressions: np.ndarray, pretrained: Vectors | None) -> Symbols:
    """`impressions` is [pairs]."""
    counts: Counter[str] = Counter()
    for texts, rows in ((pairs.queries, pairs.query), (pairs.ad_texts, pairs.ad)):
        for text, shown in zip(texts, np.bincount(rows, impressions).tolist(), strict=True):
            counts.update(dict.fromkeys(split_text(text, pretrained), shown))
    if pretrained is None:
        return Symbols([character for character, _ in counts.most_common(MOST_CHARACTERS)], None)
    known = []
    for word, shown in counts.most_common(MOST_WORDS):
        if shown >= MIN_IMPRESSIONS or pretrained.status(word) == "unknown":
            known.append(word)
    return Symbols(known, pretrained)
