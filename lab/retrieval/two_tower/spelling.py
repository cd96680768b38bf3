"""The last step of training: n-grams that put a misspelling on its word's vector. This is MOE's idea.

    loss = Σ ‖ mean of the n-gram rows of a misspelling − x_word ‖²

The words' vectors are finished by then, so a new table of n-grams can serve the out-of-vocabulary words alone. Where
a spelling could stand for several words, the squared error gives it a short vector, which counts for little.
"""

import math
import random
from functools import cache

import numpy as np
import torch
from torch import Tensor

from lab.embeddings.ngrams import ngram_rows
from lab.embeddings.settings import Subwords
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.retrieval.two_tower.rows import Rows
from lab.retrieval.two_tower.vocabulary import Vocabulary
from lab.spelling.error_model import ErrorModel
from lab.spelling.keyboard import slip

SPELLINGS_A_WORD = 15  # on average. Frequent words get more.
MOST_SPELLINGS = 300_000
STEPS = 120
LEARNING_RATE = 0.6
NO_SECOND_WORD = -1


def fit_ngrams(vocabulary: Vocabulary, words: Tensor, subwords: Subwords) -> Tensor:
    """[buckets, D] for the vectors `words` [words, D] of the vocabulary."""
    generator = np.random.default_rng(0)
    spellings, meant = _spellings(vocabulary, generator)
    bags = ngram_rows(spellings, subwords)
    targets = torch.cat([words, torch.zeros_like(words[:1])])  # [words + 1, D] The last row is NO_SECOND_WORD's.
    table = Rows(words.new_zeros(subwords.buckets, words.shape[1]))
    batches = np.array_split(generator.permutation(len(spellings)), max(1, min(STEPS, len(spellings) // 8)))
    for step, batch in enumerate(batches if spellings else []):
        own = bags.take(batch)
        errors = table.means(own) - targets[torch.from_numpy(meant[batch])].sum(dim=1)  # [B, D]
        table.descend(own, errors, LEARNING_RATE * min(1, 2 * (1 - step / len(batches))))
    return table.values


@cache
def _error_model() -> ErrorModel:
    return ErrorModel(read_misspellings("codespell-fit")[::4].itertuples(index=False))


def _spellings(vocabulary: Vocabulary, generator: np.random.Generator) -> tuple[list[str], np.ndarray]:
    """Typos, other plurals and joined neighbors; and [spellings, 2] the one or two words that each stands for."""
    words = vocabulary.words
    known = set(words)
    rng = random.Random(0)
    total = min(MOST_SPELLINGS, SPELLINGS_A_WORD * len(words))
    weights = vocabulary.counts**0.6 * [word.isalpha() and len(word) >= 3 for word in words]  # [words]
    shares = weights / max(weights.sum(), 1e-9)

    found = []
    for number in np.flatnonzero(weights).tolist():
        word = words[number]
        count = total * shares[number]
        found.append((word, number, NO_SECOND_WORD))
        other_plural = word[:-1] if word.endswith("s") else word + "s"
        typed = _error_model().misspell(word, math.ceil(count / 2), rng)
        typed += [slip(word, rng) for _ in range(round(count / 3))]
        typed += [other_plural] * math.ceil(count / 12)
        found += [(spelling, number, NO_SECOND_WORD) for spelling in typed if spelling not in known]

    tokens = vocabulary.documents.rows
    for at in generator.integers(max(1, len(tokens) - 1), size=total // 6 if len(tokens) > 1 else 0):
        first, second = tokens[at : at + 2]
        joined = words[first] + words[second]
        if joined.isalpha() and joined not in known:
            found.append((joined, first, second))
    return [spelling for spelling, _, _ in found], np.array([pair for _, *pair in found], dtype=np.int64)
