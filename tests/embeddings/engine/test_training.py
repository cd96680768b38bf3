import random
import signal
import threading

import numpy as np
import pytest

import lab
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.engine import with_gensim
from lab.embeddings.engine.choice import MIRRORED
from lab.embeddings.engine.compiled.engine import CompiledEngine
from lab.embeddings.engine.with_torch import TorchEngine
from lab.embeddings.methods import METHODS, configure
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.runtime.progress import listening, silent

SMALL = {"dim": 16, "sample": 0, "epochs": 2, "threads": 1}
FEW_MISSPELLINGS = read_misspellings("codespell-fit")[::50]  # Fitting the error model to all takes seconds.
ENGINES = {"compiled": CompiledEngine, "torch": TorchEngine}
EVERY_WAY = [(method, {}) for method in METHODS] + [
    pytest.param(method, {"engine": "torch"}, marks=pytest.mark.slow) for method in MIRRORED
]
each_engine = pytest.mark.parametrize("engine", ENGINES)
each_engine_with_torch_as_slow = pytest.mark.parametrize(
    "engine", ["compiled", pytest.param("torch", marks=pytest.mark.slow)]
)


def train(method, corpus, **options):
    buckets = {"buckets": 5000} if method in ("subword", "moe", "moe-contrastive", "fasttext") else {}
    misspellings = {"misspellings": FEW_MISSPELLINGS} if method.startswith("moe") else {}
    return lab.load(lab.train(method, corpus, "run", **SMALL | buckets | misspellings | options))


@pytest.mark.parametrize(("method", "options"), [*EVERY_WAY, ("word2vec", {"cbow": True})], ids=str)
def test_thirty_words_train_without_diverging_and_find_their_topics(topic_file, topics, method, options):
    # The default of five epochs: two are so few turns that the threads' order would decide the result.
    vectors = train(method, topic_file, dim=100, epochs=5, threads=2, **options)
    assert np.abs(vectors.matrix).max() < 10
    for words in topics.values():
        for word in words:
            assert set(vectors.neighbors(word, 5)["word"]) < set(words)


@each_engine
@pytest.mark.parametrize("options", [{}, {"lr": 0.25}, {"window": 15, "negatives": 25}])
@pytest.mark.parametrize(
    ("method", "size"), [("skipgram", 2), ("skipgram", 300), ("subword", 30), ("moe", 300), ("moe-contrastive", 300)]
)
@pytest.mark.slow
def test_skewed_small_vocabularies_of_similar_words_stay_bounded(tmp_path, method, size, options, engine):
    words = [f"word{i}" for i in range(size)]
    tokens = random.Random(0).choices(words, [1 / rank for rank in range(1, size + 1)], k=3000)
    (tmp_path / "zipf.txt").write_text(" ".join(tokens))
    assert np.abs(train(method, "zipf.txt", epochs=1, min_count=1, engine=engine, **options).matrix).max() < 10


@each_engine_with_torch_as_slow
def test_a_flat_policy_gives_skipgram(topic_file, engine):
    fixed = train("skipgram", topic_file, engine=engine).matrix
    flat, peaked = (train("word2vec-pi", topic_file, engine=engine, temperature=t).matrix for t in (np.inf, 1))
    np.testing.assert_allclose(flat, fixed, atol=1e-4)
    assert np.abs(peaked - fixed).max() > 0.01


@each_engine_with_torch_as_slow
def test_alpha_zero_gives_subword(topic_file, engine):
    subword = train("subword", topic_file, engine=engine)
    without, moe = (train("moe", topic_file, engine=engine, alpha=alpha) for alpha in (0, 0.1))
    assert np.array_equal(without.matrix, subword.matrix)
    assert np.array_equal(without.vector("gitar"), subword.vector("gitar"))
    assert not np.allclose(moe.matrix, subword.matrix, atol=0.01)


@pytest.mark.parametrize(("method", "options"), EVERY_WAY, ids=str)
def test_one_thread_repeats_exactly(topic_file, method, options):
    first, again, other = (train(method, topic_file, epochs=1, seed=seed, **options).matrix for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@each_engine
@pytest.mark.slow
def test_lock_free_threads_learn_as_one_thread_does(engine):
    corpus, model = encode(find_corpus("tiny").lines(), 5), configure("skipgram", dim=24, epochs=4)
    assert ENGINES[engine](model, corpus).most_threads != 1
    one, two = (ENGINES[engine](model, corpus).train(threads).history["loss"] for threads in (1, 2))
    assert two.iloc[-1] < 0.9 * two.iloc[0]
    assert two.iloc[-1] == pytest.approx(one.iloc[-1], rel=0.05)


@pytest.mark.parametrize("method", ["word2vec", "skipgram"])
def test_the_end_of_one_very_long_line_is_trained(tmp_path, topics, method):
    rng = random.Random(0)
    tokens = [word for words in topics.values() for word in rng.choices(words, k=10_000)]
    (tmp_path / "text8").write_text(" ".join(tokens))
    assert set(train(method, "text8", epochs=1).neighbors("guitar", 9)["word"]) < set(topics["music"])


def test_our_lookup_of_gensims_fasttext_equals_gensims_own():
    corpus = encode(["café naïve слово कमरा tea"] * 50, 1)
    model = configure("fasttext", dim=8, sample=0, buckets=1000)
    theirs = with_gensim.untrained(corpus, model, 1)
    theirs.train(list(corpus.sentences()), total_examples=50, epochs=2)
    ours = with_gensim.extract(theirs, corpus, model).vectors
    for word in ("café", "tea", "cafés", "словом", "कमर"):
        np.testing.assert_allclose(ours.vector(word), theirs.wv[word], atol=1e-6)


@each_engine
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e6])
@pytest.mark.parametrize("method", ["skipgram", "word2vec-pi"])
def test_divergence_stops_with_advice(topic_file, method, value, engine):
    trainer = ENGINES[engine](configure(method, sample=0, epochs=1), encode(topic_file.read_text().splitlines(), 1))
    trainer.array("outputs")[:] = value
    with pytest.raises(lab.LabError, match="Lower --lr"):
        trainer.train()


@each_engine
def test_the_loss_curve_falls_over_the_whole_training(topic_file, engine):
    curve = []
    with listening(silent, lambda done, loss: curve.append((done, loss))):
        train("skipgram", topic_file, engine=engine)
    done, loss = np.array(curve).T
    assert done[0] == 0 and (np.diff(done) > 0).all() and 0.9 < done[-1] < 1
    assert loss[-10:].mean() < 0.7 * loss[0]


@each_engine
def test_ctrl_c_ends_the_threads_and_saves_nothing(cli, topic_file, tmp_path, engine):
    threads = set(threading.enumerate())
    command = ("train", "skipgram", topic_file, "--out", "run", "--sample", 0, "--threads", 2, "--engine", engine)
    with listening(silent, lambda done, loss: signal.raise_signal(signal.SIGINT)):
        code, _, errors = cli(*command)
    assert code == 130 and "Traceback" not in errors
    assert not list(tmp_path.glob("*run*"))
    assert not [thread for thread in set(threading.enumerate()) - threads if not thread.daemon]


def test_heavy_subsampling_of_a_small_vocabulary_is_pointed_out(topic_file):
    with pytest.warns(lab.LabWarning, match="--sample 0"):
        train("skipgram", topic_file, sample=1e-4)
