"""Part-of-speech tagging with a BiLSTM-CRF over frozen word vectors.

A BiLSTM gives each word i a score E[i, t] for each tag t. With transition scores T, a sentence's tags cost

    log Σ_y exp(score(y)) - score(tags)          score(y) = Σ_i E[i, y_i] + T[y_(i-1), y_i]

Our reconstruction: the vectors are lower-case and have none for punctuation, so a word's input also
holds a small learned vector for its shape (capitals, digits, or which mark it is).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from lab.embeddings.vectors import Vectors, unit
from lab.readers.text.conllu import Sentence
from lab.runtime.devices import torch_threads
from lab.runtime.progress import Progress, silent

HIDDEN = 64
SHAPE_DIM = 16
BATCH = 64
RATE = 0.01
_LOWER, _CAPITALIZED, _UPPER, _WITH_MARKS, _WITH_DIGITS, _FIRST_MARK = range(6)
_SHAPES = _FIRST_MARK + 128  # a shape for each mark of ASCII


class Crf(nn.Module):
    """For a batch of sentences of one length."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))  # [from, to]

    def loss(self, scores: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        """Summed over the sentences. `scores` is [B, length, tags], and `tags` is [B, length]."""
        paths, *rest = scores.unbind(1)  # [B, tags] log Σ exp over the paths that end in each tag
        for word in rest:
            paths = (paths[:, :, None] + self.transitions).logsumexp(1) + word
        right = scores.gather(2, tags[..., None]).sum() + self.transitions[tags[:, :-1], tags[:, 1:]].sum()
        return paths.logsumexp(1).sum() - right

    def decode(self, scores: torch.Tensor) -> torch.Tensor:
        """[B, length] the best tags (Viterbi)."""
        best = scores[:, 0]  # [B, tags] the score of the best path that ends in each tag
        sources = []
        for word in scores.unbind(1)[1:]:
            best, source = (best[:, :, None] + self.transitions).max(1)
            best = best + word
            sources.append(source)
        path = [best.argmax(1, keepdim=True)]
        for source in reversed(sources):
            path.append(source.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1)


class Network(nn.Module):
    def __init__(self, dim: int, tags: int) -> None:
        super().__init__()
        self.shapes = nn.Embedding(_SHAPES, SHAPE_DIM)
        self.lstm = nn.LSTM(dim + SHAPE_DIM, HIDDEN, batch_first=True, bidirectional=True)
        self.scores = nn.Linear(2 * HIDDEN, tags)
        self.crf = Crf(tags)

    def forward(self, words: torch.Tensor, shapes: torch.Tensor) -> torch.Tensor:
        inputs = torch.cat([words, self.shapes(shapes)], dim=-1)  # [B, length, dim + SHAPE_DIM]
        states, _ = self.lstm(inputs)  # [B, length, 2 · HIDDEN]
        return self.scores(states)  # [B, length, tags]


@dataclass(frozen=True)
class Tagger:
    vectors: Vectors
    tags: list[str]
    network: Network

    @torch.no_grad()
    def tag(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in sentences]
        for members, words, shapes in _batches(self.vectors, sentences):
            best = self.network.crf.decode(self.network(words, shapes))  # [B, length]
            for i, tags in zip(members, best.tolist(), strict=True):
                found[i] = [self.tags[tag] for tag in tags]
        return found


def train_tagger(vectors: Vectors, sentences: Sequence[Sentence], epochs: int, progress: Progress = silent) -> Tagger:
    tags = sorted({tag for sentence in sentences for tag in sentence.tags})
    rng = np.random.default_rng(1)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(1)
        network = Network(vectors.matrix.shape[1], len(tags))
    batches = [
        (words, shapes, torch.tensor([[tags.index(tag) for tag in sentences[i].tags] for i in members]))
        for members, words, shapes in _batches(vectors, sentences)
    ]
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    with torch_threads(1):
        for step, number in enumerate(order):
            words, shapes, right = batches[number]
            optimizer.param_groups[0]["lr"] = RATE * (1 - step / len(order))
            optimizer.zero_grad()
            network.crf.loss(network(words, shapes), right).backward()
            optimizer.step()
            progress(step / len(order), "")
    return Tagger(vectors, tags, network)


def _shape(word: str) -> int:
    if not any(map(str.isalnum, word)):
        return _FIRST_MARK + min(ord(word[:1] or " "), 127)
    if any(map(str.isdigit, word)):
        return _WITH_DIGITS
    if not word.isalpha():
        return _WITH_MARKS
    return _LOWER + word[0].isupper() + word.isupper()  # or _CAPITALIZED, or _UPPER


def _batches(vectors: Vectors, sentences: Sequence[Sentence]) -> list[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Sentences of equal length, so that nothing is padded: their numbers, word vectors and shapes."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(w for s in sentences for w in s.words))}
    found = vectors.lookup(list(rows), from_parts=False)
    table = torch.from_numpy(unit(found) * np.float32(vectors.matrix.shape[1] ** 0.5))
    shapes = torch.tensor([_shape(word) for word in rows])
    lengths = np.array([len(sentence.words) for sentence in sentences])
    batches = []
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for members in np.array_split(alike, math.ceil(len(alike) / BATCH)):
            ids = torch.tensor([[rows[word] for word in sentences[i].words] for i in members])
            batches.append((members.tolist(), table[ids], shapes[ids]))
    return batches
