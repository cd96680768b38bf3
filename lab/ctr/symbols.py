"""From text to a matcher's input: characters as one-hot rows, or words as pretrained vectors."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch

from lab.ctr.matchers import Text
from lab.ctr.pairs import Pairs
from lab.data.text import normalize, tokenize
from lab.embeddings.vectors import Vectors, unit

MOST_CHARACTERS, MOST_WORDS = 128, 50_000
MIN_IMPRESSIONS = 20  # for a word to learn a correction; rarer ones teach the model to read pretrained vectors


@dataclass(frozen=True)
class Texts:
    """Some texts, ready to be drawn into batches."""

    ids: torch.Tensor  # [texts, length] rows of the two tables below; 0 is padding
    vectors: torch.Tensor
    rows: torch.Tensor

    def __getitem__(self, texts: np.ndarray) -> Text:
        ids = self.ids[texts]
        return Text(torch.embedding(self.vectors, ids), self.rows[ids])


@dataclass(frozen=True)
class Symbols:
    known: list[str]  # the training log's frequent characters or words
    pretrained: Vectors | None  # None for characters

    @property
    def dim(self) -> int:
        return self.pretrained.matrix.shape[1] if self.pretrained else len(self.known) + 1

    def encode(self, texts: list[str], length: int, device: torch.device) -> Texts:
        met = {"": 0}
        ids = np.zeros((len(texts), length), dtype=np.int64)
        for i, text in enumerate(texts):
            symbols = _split(text, self.pretrained)[:length]
            ids[i, : len(symbols)] = [met.setdefault(symbol, len(met)) for symbol in symbols]
        numbers = {symbol: number for number, symbol in enumerate(self.known, 1)}
        rows = np.array([numbers.get(symbol, 0) for symbol in met])
        if self.pretrained:
            vectors = unit(self.pretrained.lookup(list(met)))
        else:
            vectors = np.eye(self.dim, dtype=np.float32)[rows]  # the first channel means "another character"
        vectors[0] = 0
        return Texts(*(torch.from_numpy(array).to(device) for array in (ids, vectors, rows)))


def _split(text: str, pretrained: Vectors | None) -> list[str]:
    return tokenize(text) if pretrained else list(" ".join(normalize(text).split()))


def choose_symbols(pairs: Pairs, impressions: np.ndarray, pretrained: Vectors | None) -> Symbols:
    """`impressions` is [pairs]."""
    counts: Counter[str] = Counter()
    for texts, rows in ((pairs.queries, pairs.query), (pairs.ad_texts, pairs.ad)):
        for text, shown in zip(texts, np.bincount(rows, impressions).tolist(), strict=True):
            counts.update(dict.fromkeys(_split(text, pretrained), shown))
    if pretrained is None:
        return Symbols([character for character, _ in counts.most_common(MOST_CHARACTERS)], None)
    return Symbols([word for word, shown in counts.most_common(MOST_WORDS) if shown >= MIN_IMPRESSIONS], pretrained)
