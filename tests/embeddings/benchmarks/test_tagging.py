from itertools import pairwise, product

import numpy as np
import torch

from lab.embeddings.benchmarks.tagging import Crf, train_tagger
from lab.embeddings.vectors import Vectors
from lab.readers.text import conllu
from lab.storage.paths import bundled


def test_the_crf_equals_a_sum_and_a_search_over_every_path():
    torch.manual_seed(0)
    crf, scores, paths = Crf(3), torch.randn(4, 3), list(product(range(3), repeat=4))
    torch.nn.init.normal_(crf.transitions)
    totals = torch.stack([scores[range(4), p].sum() + sum(crf.transitions[t] for t in pairwise(p)) for p in paths])
    torch.testing.assert_close(crf.loss(scores[None], torch.tensor([paths[17]])), -totals.log_softmax(0)[17])
    assert tuple(crf.decode(scores[None])[0].tolist()) == paths[totals.argmax()]


def test_the_tagger_learns_a_small_file_and_leaves_the_vectors_frozen():
    sentences = conllu.sentences((bundled("data") / "tagged.conllu").read_text(encoding="utf-8"), "example")
    words = sorted({word.lower() for sentence in sentences for word in sentence.words})
    matrix = np.random.default_rng(0).standard_normal((len(words), 16), dtype=np.float32)
    tagger = train_tagger(Vectors(words, frozen := matrix.copy(), np.ones(len(words))), sentences, epochs=25)
    assert tagger.tag(sentences) == [sentence.tags for sentence in sentences]
    assert np.array_equal(frozen, matrix)
