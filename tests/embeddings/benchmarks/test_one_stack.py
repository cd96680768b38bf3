"""A command and an experiment give the same numbers for the same runs."""

import json

import numpy as np
import pandas as pd
import pytest

import lab
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.similarity_lists import read_similarity
from lab.storage.runs import open_run
from lab.thesis.chapter4.compared_models import REFERENCE
from lab.thesis.chapter4.validity import ranks_by_seed, validity
from lab.thesis.training.word_scores import compare_on

ESTIMATES = ["value", "low", "high", "difference", "difference_low", "difference_high"]


@pytest.fixture(scope="module")
def words():
    pairs = read_similarity("ws353")[:80]
    questions = read_analogies("google-analogies")[:506]  # its first section, on 23 capitals
    found = [*pairs["first"], *pairs["second"], *questions[list("abcd")].to_numpy().ravel()]
    return sorted({word.lower() for word in found})


@pytest.fixture(scope="module")
def runs(words, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    rng = np.random.default_rng(0)
    (folder / "text.txt").write_text("\n".join(" ".join(rng.permutation(words)) for _ in range(6)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAB_HOME", str(folder / "home"))
        options = {"dim": 8, "epochs": 1, "sample": 0, "buckets": 2000, "threads": 1}
        return [lab.train("fasttext", folder / "text.txt", folder / str(seed), seed=seed, **options) for seed in (1, 2)]


def by_seed(runs):
    return {REFERENCE: [open_run(runs[0])], "other": [open_run(runs[1])]}


def assert_same(printed, metric, experiment):
    command = pd.DataFrame(json.loads(printed)).query("metric == @metric")
    assert command["scored"].tolist() == experiment["items"].tolist()
    assert (experiment["low"] < experiment["high"]).any()
    np.testing.assert_allclose(command[ESTIMATES].astype(float), experiment[ESTIMATES], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("option", "name", "metric"),
    [("--similarity", "ws353", "spearman"), ("--analogies", "google-analogies", "accuracy")],
)
@pytest.mark.slow
def test_on_a_benchmark(cli, runs, option, name, metric):
    _, printed, _ = cli("evaluate", *runs, option, name, "--json")
    assert_same(printed, metric, compare_on([name], by_seed(runs), REFERENCE))


def test_on_misspellings(cli, runs, words):
    pairs = pd.DataFrame({"misspelling": [word[:2] + "q" + word[3:] for word in words], "correction": words})
    pairs.to_csv("pairs.csv", index=False)
    _, printed, _ = cli("evaluate", *runs, "--misspellings", "pairs.csv", "--json")
    assert_same(printed, "MRR@10", validity(ranks_by_seed(by_seed(runs), pairs)))
