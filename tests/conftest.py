import os
import random
import signal
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

import lab
from lab.cli import main
from lab.embeddings.pretrained import everyday
from lab.readers.lists import codespell
from lab.thesis.presets import PRESETS
from lab.thesis.training.word_vectors import embedding_jobs

settings.register_profile("lab", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("lab")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts a background job deaf to Ctrl-C

TOPICS = {
    "fruit": ["apple", "banana", "cherry", "grape", "lemon", "mango", "melon", "orange", "peach", "plum"],
    "tools": ["axe", "chisel", "drill", "file", "hammer", "mallet", "pliers", "saw", "spanner", "wrench"],
    "music": ["banjo", "cello", "drum", "flute", "guitar", "harp", "oboe", "piano", "trumpet", "violin"],
}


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
    monkeypatch.setattr(everyday, "SUBWORD_SETTINGS", PRESETS["tiny"].training | {"buckets": PRESETS["tiny"].buckets})
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def _trained_home(tmp_path_factory):
    """Parallel workers share it: the second waits for the first. LAB_TEST_HOME keeps it from one pytest to the next."""
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "trained"
    path = Path(os.environ.get("LAB_TEST_HOME", path))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAB_HOME", str(path))
        lab.train_demo("tiny")
    return path


@pytest.fixture
def trained_home(_trained_home, monkeypatch):
    """A lab in which the tiny demo has run."""
    monkeypatch.setenv("LAB_HOME", str(_trained_home))
    return _trained_home


@pytest.fixture
def demo_run(trained_home):
    """A run of the demo. Its name alone would not do, since other tests may train a newer run of that name."""
    return lambda name: embedding_jobs(PRESETS["tiny"])[name].run().path


@pytest.fixture(scope="session")
def _error_model(tmp_path_factory):
    from lab.embeddings.retrofit.correctors import outcomes_of

    pairs = codespell.part("codespell-fit")[::10]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAB_HOME", str(tmp_path_factory.mktemp("error-model")))
        return outcomes_of(pd.DataFrame(pairs))


@pytest.fixture
def one_error_model(_error_model, monkeypatch):
    """The account review would fit its error model again in each test's empty lab. This one is fitted on a tenth."""
    monkeypatch.setattr("lab.review.words.typos.outcomes_for", lambda _: _error_model)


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


@pytest.fixture
def no_hub(tmp_path, monkeypatch):
    """The hub's client is offline, and has downloaded nothing."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))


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
    import numpy as np
    import pandas as pd

    rng = random.Random(0)
    things = ["".join(rng.choices("abcdefghiklmnoprstu", k=8)) for _ in range(120)]
    titles = [title for thing in things for title in (f"{thing} case", f"new large black {thing}")]
    catalog = pd.DataFrame({"id": range(len(titles)), "title": titles})
    judged = pd.DataFrame({"query": np.repeat(things, 2), "id": catalog["id"], "relevance": [0, 1] * len(things)})
    words = ["case", "new", "large", "black", *things]
    return catalog, judged, lab.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 128)))
