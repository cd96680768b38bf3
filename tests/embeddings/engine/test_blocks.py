import numpy as np
import pytest

from lab.embeddings.corpus.encoding import encode
from lab.embeddings.engine.blocks import BLOCK_CENTERS, Blocks


def centers(portion, window):
    places = slice(window, window + portion.blocks * BLOCK_CENTERS)
    return portion.words[places][portion.lines[places] >= 0]


def test_an_epochs_portions_hold_every_token_once():
    corpus = encode([" ".join(f"w{i}" for i in range(start, start + 9)) for start in range(0, 9000, 9)], 1)
    blocks, rng = Blocks(corpus, window=5, sample=0), np.random.default_rng(0)
    portions = [blocks.portion(stretches, rng) for stretches in blocks.plan(rng, processes=4)]
    assert len(portions) == 4
    assert sorted(np.concatenate([centers(portion, 5) for portion in portions])) == list(range(9000))


def test_subsampling_and_negatives_follow_their_formulas():
    corpus = encode(["a a a a a a a a a b"] * 2000, 1)
    assert corpus.keep_probabilities(0.1).tolist() == pytest.approx([1 / 3 + 1 / 9, 1])
    blocks, rng = Blocks(corpus, window=1, sample=0.1), np.random.default_rng(0)
    portion = blocks.portion(blocks.plan(rng)[0], rng)
    assert np.bincount(centers(portion, 1)).tolist() == pytest.approx([8000, 2000], rel=0.03)
    assert np.mean(blocks.negative_table == 0) == pytest.approx(9**0.75 / (9**0.75 + 1), abs=1e-5)
