import numpy as np
import pytest

import lab


@pytest.fixture(scope="session")
def model(topics):
    """30 words. Each topic's words lie around an axis of their own."""
    words = [word for members in topics.values() for word in members]
    matrix = np.random.default_rng(0).normal(0, 0.1, (30, 8))
    matrix[np.arange(30), np.arange(30) // 10] += 1
    return lab.Vectors(words, matrix, counts=np.arange(300, 0, -10))


@pytest.fixture(scope="session")
def spelling_as(model):
    """The model, with a speller that gives each typo the vector of the word that it is told."""

    def make(landings):
        return lab.Vectors(model.words, model.matrix, speller=lambda typos: model[[landings[typo] for typo in typos]])

    return make
