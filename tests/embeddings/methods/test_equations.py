"""Each class's step against its formula, written here one pair at a time."""

import copy

import numpy as np
import pytest
import torch
from gensim.models.fasttext import ft_ngram_hashes

import lab
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.engine.with_torch import TorchEngine, TorchStep

WINDOW, NEGATIVES, BUCKETS, RATE = 2, 3, 40, 1e-3  # at this rate, no row is at its limit
SHARED = {"dim": 6, "window": WINDOW, "negatives": NEGATIVES, "sample": 0}
MISSPELLINGS = [("aple", 0), ("gitar", 1), ("hamer", 2), ("lemmon", 3)]


def cost(x):
    return torch.log(1 + torch.exp(-x))


def mean_of(rows):
    """Whose whole gradient goes to each row, as in fastText."""
    total = rows.sum(0)
    return total.detach() / len(rows) + (total - total.detach())


@pytest.fixture
def make_engine(topic_file):
    def make(method):
        engine = TorchEngine(method, encode(topic_file.read_text().splitlines(), 1), MISSPELLINGS)
        generator = torch.Generator().manual_seed(0)
        for table in engine.tables.values():
            table.normal_(generator=generator)
        return engine

    return make


def text_loss(method, tables, words, portion, blocks, negatives):
    total = 0
    for block, drawn in zip(blocks, negatives, strict=True):
        for at in range(16 * block + WINDOW, 16 * block + WINDOW + 16):
            word = portion.words[at]
            u = tables["inputs"][word]
            if method.subwords:
                u = mean_of(torch.cat([u[None], tables["ngrams"][ft_ngram_hashes(words[word], 3, 6, BUCKETS)]]))
            offsets = [i for i in range(-WINDOW, WINDOW + 1) if i and portion.lines[at + i] == portion.lines[at]]
            scores = tables["outputs"][[int(portion.words[at + i]) for i in offsets]] @ u
            sampled = torch.tensor([(WINDOW - abs(i) + 1) / WINDOW for i in offsets])
            if isinstance(method, lab.Word2VecPi):
                preference = sampled * torch.exp(scores.detach() / 2.0)
                sampled = sampled * (preference / preference.sum() / (sampled / sampled.sum())).clamp(max=1.5)
            total += (sampled * (cost(scores) + NEGATIVES * cost(-tables["outputs"][drawn] @ u).mean())).sum()
    return total


@pytest.mark.parametrize(
    "method",
    [
        lab.SkipGram(**SHARED),
        lab.FastText(**SHARED, buckets=BUCKETS),
        lab.Word2VecPi(**SHARED, cap=1.5, temperature=2.0),
        lab.Word2VecPi(**SHARED, cap=1.5, temperature=2.0, ngrams="3-6", buckets=BUCKETS),
        lab.MOE(**SHARED, buckets=BUCKETS, alpha=0.25),
    ],
    ids=lambda method: method.name,
)
def test_a_step_descends_the_formula(make_engine, method):
    engine, rng, blocks = make_engine(method), np.random.default_rng(0), np.array([1, 4])
    portion = engine.blocks.portion([slice(0, 1000)], rng)
    tables = {name: table.clone().requires_grad_() for name, table in engine.tables.items()}
    step = TorchStep(engine, portion, blocks, rng)
    assert (step.behavior.sum(-1) < WINDOW + 1).any(), "the step should cross a line's end"

    expected = text_loss(method, tables, engine.corpus.words, portion, blocks, step.negatives)
    if isinstance(method, lab.MOE):
        replay, spelling = copy.deepcopy(rng), 0
        pairs = [MISSPELLINGS[i] for i in replay.integers(len(MISSPELLINGS), size=16)]
        negatives = tables["inputs"][engine.blocks.negatives(1, replay)[0]]
        for misspelling, word in pairs:
            m = mean_of(tables["ngrams"][ft_ngram_hashes(misspelling, 3, 6, BUCKETS)])
            spelling += cost(m @ tables["inputs"][word]) + NEGATIVES * cost(-negatives @ m).mean()
        expected = 0.75 * expected + 0.25 * (32 * (WINDOW + 1) / len(pairs)) * spelling
    expected.backward()

    loss = method.loss(step)
    step.descend(loss, RATE)
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)
    for name, table in tables.items():
        torch.testing.assert_close((table - engine.tables[name]) / RATE, table.grad, atol=5e-3, rtol=1e-3)


@pytest.mark.parametrize("scale", [0.01, 10], ids=["short", "long"])
def test_the_contrastive_loss_is_its_formula_and_moves_only_ngrams(make_engine, scale):
    method = lab.ContrastiveMOE(**SHARED, buckets=BUCKETS, spelling_temperature=0.5)
    engine, rng = make_engine(method), np.random.default_rng(0)
    tables, words = engine.tables, engine.corpus.words
    tables["ngrams"] *= scale
    step = TorchStep(engine, engine.blocks.portion([slice(0, 1000)], rng), np.array([1, 4]), rng)
    pairs = [MISSPELLINGS[i] for i in copy.deepcopy(rng).integers(len(MISSPELLINGS), size=128)]

    def ngram_rows(word):
        return tables["ngrams"][ft_ngram_hashes(word, 3, 6, BUCKETS)]

    rivals = torch.stack([tables["inputs"][row] + ngram_rows(words[row]).sum(0) for _, row in pairs])
    costs = []
    for place, (misspelling, _) in enumerate(pairs):
        m = ngram_rows(misspelling).mean(0)
        preferences = (rivals @ m / rivals.norm(dim=1) / max(m.norm(), 0.5) / 0.5).exp()
        costs.append(-(preferences[place] / preferences.sum()).log().item())

    before = {name: table.clone() for name, table in tables.items()}
    loss = method.spelling_loss(step)
    step.descend(loss, RATE)
    assert loss.item() == pytest.approx(32 * (WINDOW + 1) * np.mean(costs), rel=1e-4)
    assert [name for name in tables if not tables[name].equal(before[name])] == ["ngrams"]


def test_a_frequent_rows_rate_is_capped(make_engine):
    table = make_engine(lab.SkipGram(**SHARED)).outputs
    table.highest_rates[:2] = torch.tensor([0.1, 0.9])
    before, descend = table.rows(torch.tensor([0, 1]))
    descend(torch.eye(2, 6), 0.5)
    assert (before - table.values[:2]).sum(1).tolist() == pytest.approx([0.1, 0.5])


def test_a_long_move_is_shortened_and_keeps_its_direction(make_engine):
    table = make_engine(lab.SkipGram(**SHARED)).outputs
    table.highest_rates[0] = 1
    before, descend = table.rows(torch.tensor([0]))
    descend(torch.tensor([[30.0, 40, 0, 0, 0, 0]]), 0.5)
    assert (before - table.values[:1])[0, :2].tolist() == pytest.approx([0.6, 0.8])


def test_offset_weights_are_those_of_sampling_a_radius():
    radii = np.arange(1, 6)
    sampled = [np.mean(radii >= abs(i)) if i else 0 for i in range(-5, 6)]
    assert lab.SkipGram().offset_weights() == pytest.approx(sampled)
    assert lab.SkipGram(offsets="uniform", window=2).offset_weights() == pytest.approx([0.75, 0.75, 0, 0.75, 0.75])
    assert lab.SkipGram(offsets="harmonic", window=2).offset_weights() == pytest.approx([0.5, 1, 0, 1, 0.5])


def test_a_cold_policy_picks_the_best_context_that_is_there():
    scores = torch.tensor([[90.0, 5.0, 6.0], [1.0, 2.0, 3.0]])
    behavior = torch.tensor([[0.0, 1.0, 1.0], [0.0, 0.0, 0.0]])
    weights = lab.Word2VecPi(cap=5, temperature=0.01).context_weights(scores, behavior)
    assert weights.ravel().tolist() == pytest.approx([0, 0, 2, 0, 0, 0], abs=1e-6)
