"""A student's own method: it trains, changes the vectors, opens without its class, and is never an old run."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

import lab
from lab.thesis.presets import find_preset
from lab.thesis.training.word_vectors import embedding_jobs

SMALL = {"dim": 16, "sample": 0, "epochs": 1, "threads": 1}
BY_CLASS = SMALL | {"engine": "torch"}  # for the lab's own methods, so that only the override can make a difference


class Hinge(lab.SkipGram):
    """A hinge in place of the logistic loss"""

    margin = 1.0

    def pair_loss(self, scores, labels):
        return (self.margin - (2 * labels - 1) * scores).relu()


class Near(lab.SkipGram):
    def context_weights(self, scores, behavior):
        return behavior * (behavior > 0.5)


class Short(lab.SkipGram):
    def extra_loss(self, step):
        return 0.5 * step.u.square().sum()


class Bounded(lab.SkipGram):
    def compose(self, rows):
        return rows.own.tanh()


class Sum(lab.FastText):
    buckets = 5000

    def compose(self, rows):
        return rows.own + rows.ngram_sum


class HingeMoe(Hinge, lab.MOE):
    buckets = 5000


def in_a_cell(text, **names):
    """As a notebook defines things: in `__main__`, with no file."""
    cell = {"__name__": "__main__", "lab": lab, "torch": torch, **names}
    exec(text, cell)
    return cell


@pytest.mark.parametrize("method", [Hinge, Near, Short, Bounded, Sum, HingeMoe])
@pytest.mark.slow
def test_each_override_changes_the_vectors_and_still_finds_the_topics(topic_file, topics, method):
    parent = method.__bases__[-1](**{"buckets": 5000} if method().subwords else {})
    own, usual = (lab.load(lab.train(given, topic_file, **BY_CLASS)) for given in (method(), parent))
    assert np.abs(own.matrix - usual.matrix).max() > 0.01
    assert set(own.neighbors("guitar", 5)["word"]) < set(topics["music"])
    assert own.status("guittar") == usual.status("guittar")


def test_the_saved_vectors_are_composed_by_the_class(topic_file):
    class Unit(lab.SkipGram):
        def compose(self, rows):
            return rows.own / rows.own.norm(dim=-1, keepdim=True)

    assert np.linalg.norm(lab.load(lab.train(Unit, topic_file, **SMALL)).matrix, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_composition_that_a_run_cannot_repeat_gives_unknown_words_no_vector(topic_file):
    class Rectified(lab.FastText):
        def compose(self, rows):
            return rows.own + (rows.ngram_sum / rows.ngram_count).relu()

    with pytest.warns(lab.LabWarning, match="known words only"):
        assert lab.load(lab.train(Rectified(buckets=5000), topic_file, **SMALL)).status("guittar") == "unknown"


@pytest.mark.slow
def test_its_run_opens_without_the_class_and_without_torch(topic_file):
    run = lab.train(Hinge(), topic_file, **SMALL)
    script = "import lab, sys; print(len(lab.load('topics-Hinge').words), 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["30", "False"]
    assert json.loads((run / "run.json").read_text())["facts"]["title"] == "A hinge in place of the logistic loss"


def test_a_class_of_ones_own_always_trains_and_leaves_its_earlier_run(topic_file, monkeypatch):
    class Dialed(lab.SkipGram):
        def extra_loss(self, step):
            return float(os.environ["DIAL"]) * step.u.square().sum()

    runs = []
    for dial in ("0", "0.5", "0"):
        monkeypatch.setenv("DIAL", dial)
        runs.append(lab.train(Dialed, topic_file, **SMALL))
    first, turned, back = (lab.load(run).matrix for run in runs)
    assert len(set(runs)) == 3 and np.array_equal(first, back) and not np.array_equal(first, turned)


def test_patching_one_of_the_labs_own_classes_is_an_edit_too(topic_file, monkeypatch):
    usual, planned = lab.train("skipgram", topic_file, **BY_CLASS), embedding_jobs(find_preset())["moe"].recipe
    original = lab.SkipGram.context_weights
    monkeypatch.setattr(lab.SkipGram, "context_weights", Near.context_weights)
    with pytest.warns(lab.LabWarning, match="was edited"):
        patched, near = (lab.load(lab.train(given, topic_file, **SMALL)).matrix for given in ("skipgram", Near()))
    assert np.array_equal(patched, near) and not np.array_equal(patched, lab.load(usual).matrix)
    assert embedding_jobs(find_preset())["moe"].recipe.key != planned.key
    monkeypatch.setattr(lab.SkipGram, "context_weights", original)
    assert embedding_jobs(find_preset("tiny"))["moe"].recipe.key == planned.key


def test_settings_come_from_the_class_the_instance_or_the_call():
    class Wide(lab.MOE):
        window = 9
        alpha = 0.2

    first = Wide(dim=7)
    second = first.with_settings(alpha=0.3, window=None)
    assert [(m.training.window, m.training.dim, m.alpha) for m in (first, second)] == [(9, 7, 0.2), (9, 7, 0.3)]
    assert Hinge(margin=2.0).margin == 2


def test_mistakes_are_named(topic_file):
    class Counting(lab.SkipGram):
        def pair_loss(self, scores, labels):
            return ((scores > 0) != labels).float()

    with pytest.raises(lab.LabError, match="has no gradient"):
        lab.train(Counting(), topic_file, **SMALL)
    with pytest.warns(lab.LabWarning, match="Did you mean pair_loss"):
        in_a_cell("class Mine(lab.SkipGram):\n    def pairloss(self, scores, labels): ...")
    with pytest.raises(lab.LabError, match="--alpha is a setting of moe, moe-contrastive, not of Hinge"):
        lab.train(Hinge(), topic_file, alpha=0.1)
    with pytest.raises(lab.LabError, match="no setting 'margn'"):
        Hinge(margn=2)
    with pytest.raises(lab.LabError, match=r"subclass of lab\.SkipGram"):
        lab.train(torch.nn.Linear(1, 1), topic_file)
