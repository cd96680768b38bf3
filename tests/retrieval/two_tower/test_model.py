"""The model against its equations, worked out with numpy and on paper."""

import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from lab.embeddings.ngrams import Bags
from lab.retrieval.document_vectors import DocumentVectors
from lab.retrieval.two_tower.examples import as_typed, made_up_query
from lab.retrieval.two_tower.model import TwoTower
from lab.retrieval.two_tower.rows import Rows
from lab.retrieval.two_tower.vocabulary import Vocabulary


def test_the_loss_is_a_softmax_over_the_batchs_documents_without_the_false_negatives():
    words = np.random.default_rng(0).normal(size=(5, 4))
    queries, documents = [[0], [1, 2], [3]], [[0, 1], [2], [3, 4]]

    def padded(texts):
        rows = torch.tensor([text + [0] * (2 - len(text)) for text in texts])
        return rows, torch.tensor([[True, len(text) > 1] for text in texts])

    def by_hand(texts):
        sums = np.array([words[text].sum(axis=0) for text in texts])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    logits = by_hand(queries) @ by_hand(documents).T / 0.05
    logits[0, 2] = -np.inf
    is_false_negative = torch.from_numpy(np.isinf(logits))
    model = TwoTower(2, 5)
    q, d = (model.texts(torch.from_numpy(words), *padded(texts)) for texts in (queries, documents))
    expected = (logsumexp(logits, axis=1) - logits.diagonal()).sum()
    assert model.loss(q, d, is_false_negative).item() == pytest.approx(expected)


def test_a_word_gates_itself_its_neighbors_and_what_follows():
    model = TwoTower(4, 2)
    with torch.no_grad():
        model.by_word[1] = torch.tensor([0.1, 0.2, 0.4, 1.0])
    gates = model.gates(torch.tensor([[0, 1, 0, 0]]), torch.ones(1, 4, dtype=torch.bool))
    assert gates.log()[0].tolist() == pytest.approx([0.2, 0.1, 0.4 + 0.3, 0.3])


def test_rows_move_along_autograds_gradient_by_the_learning_rate():
    start = torch.randn(4, 3, generator=torch.Generator().manual_seed(0))
    table = start.clone().requires_grad_()
    torch.stack([table[[0, 1]].mean(dim=0), table[1]]).square().sum().backward()

    rows, bags = Rows(start.clone()), Bags(np.array([0, 1, 1]), np.array([0, 2, 3]))
    rows.descend(bags, 2 * rows.means(bags), 0.1)
    assert torch.allclose(rows.values, start - 0.1 * torch.nn.functional.normalize(table.grad), atol=1e-6)


@given(st.lists(st.text("abs1", min_size=1, max_size=6), min_size=1, max_size=8), st.integers(0, 999))
def test_a_made_up_query_is_of_its_documents_words_and_survives_its_typo(document, seed):
    rng = random.Random(seed)
    query = made_up_query(document, rng)
    assert 1 <= len(query) <= 6 and set(query) <= set(document)
    typed = as_typed(query, rng)
    assert typed and all(typed)


def test_frequent_query_words_and_clicked_documents_get_rows():
    vocabulary = Vocabulary.of(["red cups", "", "blue cup"], lambda word: word.removesuffix("s"))
    assert vocabulary.own_rows[vocabulary.words.index("cups")] == vocabulary.own_rows[vocabulary.words.index("cup")]
    grown = vocabulary.extended({"mug": 3, "mugg": 2, "red": 9}, np.array([5, 0, 2]))
    assert grown.words[4:] == ["mug", ""] and grown.documents.sizes.tolist() == [3, 0, 2]
    assert [grown.words_of(row) for row in range(3)] == [["red", "cups"], [], ["blue", "cup"]]


def test_vectors_of_one_byte_a_number_give_numpys_cosines():
    rng = np.random.default_rng(0)
    matrix, query = rng.normal(size=(50, 256)), rng.normal(size=256)
    query /= np.linalg.norm(query)
    expected = matrix @ query / np.linalg.norm(matrix, axis=1)
    assert DocumentVectors.of([matrix]).products(query) == pytest.approx(expected, abs=3e-3)
