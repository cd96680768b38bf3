import os
import random
import signal
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import lab
from lab.cli import main
from lab.embeddings.pretrained import everyday
from lab.embeddings.retrofit import correctors
from lab.spelling.channel import count_outcomes
from lab.thesis.presets import PRESETS, Shop
from lab.thesis.training.word_vectors import embedding_jobs

settings.register_profile("lab", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("lab")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts a background job deaf to Ctrl-C

TOPICS = {
    "fruit": ["apple", "banana", "cherry", "grape", "lemon", "mango", "melon", "orange", "peach", "plum"],
    "tools": ["axe", "chisel", "drill", "file", "hammer", "mallet", "pliers", "saw", "spanner", "wrench"],
    "music": ["banjo", "cello", "drum", "flute", "guitar", "harp", "oboe", "piano", "trumpet", "violin"],
}
TINY = PRESETS["tiny"]
SMALL = replace(TINY, chapter5=replace(TINY.chapter5, searches=500), shop=Shop(every=16, queries=40))


@lru_cache(maxsize=4)
def _outcomes(pairs):
    """Each empty lab would fit the same error model again."""
    return count_outcomes(pairs)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty lab and working folder of its own."""
    monkeypatch.setenv("LAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LAB_PRESET", "tiny")
    monkeypatch.setenv("LAB_ENCODER", str(tmp_path / "no-encoder"))  # so a comparison asks no hub
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # the hub's client has downloaded nothing, here or in a child process
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(everyday, "SUBWORD_CORPUS", "tiny")
    monkeypatch.setattr(everyday, "SUBWORD_SETTINGS", TINY.training | {"buckets": TINY.buckets})
    monkeypatch.setattr(correctors, "count_outcomes", lambda pairs: _outcomes(tuple(map(tuple, pairs))).copy())
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """Parallel workers share it, so each run is made once. LAB_TEST_HOME keeps it from one pytest to the next."""
    base = tmp_path_factory.getbasetemp()
    return Path(os.environ.get("LAB_TEST_HOME", base.parent if "PYTEST_XDIST_WORKER" in os.environ else base))


@pytest.fixture
def small_home(shared_folder, monkeypatch):
    """A lab that tests share, with a preset even smaller than `tiny`. It trains only what a test asks for."""
    monkeypatch.setenv("LAB_HOME", str(shared_folder / "small"))
    monkeypatch.setitem(PRESETS, "tiny", SMALL)
    monkeypatch.setattr(everyday, "STAND_IN_WORDS", 2000)
    return shared_folder / "small"


@pytest.fixture
def saved_runs(small_home):
    """The small lab, with a run for everything that the pages show."""
    lab.train_demo()
    return small_home


@pytest.fixture
def demo_run(small_home):
    """Word vectors of the small lab. A name alone would not do, since other tests may train a newer run of it."""
    return lambda name: embedding_jobs(SMALL)[name].run().path


@pytest.fixture
def trained_home(shared_folder, monkeypatch):
    """A lab in which the whole tiny demo has run, as a child process would find it. It is for slow tests."""
    monkeypatch.setenv("LAB_HOME", str(shared_folder / "trained"))
    lab.train_demo()
    return shared_folder / "trained"


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def topic_file(tmp_path_factory):
    """30 distinct words. A line draws its words from one of three topics."""
    rng = random.Random(0)
    lines = [" ".join(rng.choices(rng.choice(list(TOPICS.values())), k=12)) for _ in range(600)]
    path = tmp_path_factory.mktemp("corpus") / "topics.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def topic_run(topic_file):
    return lab.train(
        "subword", topic_file, topic_file.parent / "run", dim=16, sample=0, epochs=2, buckets=5000, threads=1
    )


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT of one layer, which reads a word letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder") / "tiny-encoder"
    characters = "abcdefghijklmnopqrstuvwxyz0123456789"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{each}" for each in characters)]
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens), hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def simulated_log():
    return lab.simulate_ctr(searches=3000)


@pytest.fixture
def cli(capsys):
    """Run `lab …` in this process: its exit code, stdout and stderr."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([os.fspath(a) if isinstance(a, os.PathLike) else str(a) for a in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def accessory_shop():
    """A catalog, judgments and vectors. BM25 prefers a thing's case, whose title is shorter; people want the thing."""
    rng = random.Random(0)
    things = ["".join(rng.choices("abcdefghiklmnoprstu", k=8)) for _ in range(120)]
    titles = [title for thing in things for title in (f"{thing} case", f"new large black {thing}")]
    catalog = pd.DataFrame({"id": range(len(titles)), "title": titles})
    judged = pd.DataFrame({"query": np.repeat(things, 2), "id": catalog["id"], "relevance": [0, 1] * len(things)})
    words = ["case", "new", "large", "black", *things]
    return catalog, judged, lab.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 128)))
