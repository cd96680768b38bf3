import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lab
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.engine.compiled.engine import CompiledEngine
from lab.embeddings.engine.with_torch import TorchEngine, TorchStep
from lab.embeddings.methods import configure

METHODS = [
    ("skipgram", {"offsets": "word2vec"}),
    ("skipgram", {"offsets": "uniform", "negatives": 2}),
    ("skipgram", {"offsets": "harmonic"}),
    ("subword", {"buckets": 1000}),
    ("word2vec-pi", {"temperature": 0.5, "cap": 1.5}),
    ("word2vec-pi", {"temperature": 0.05, "ngrams": "3-6", "buckets": 1000}),
    ("moe", {"buckets": 1000, "alpha": 0.05}),
    ("moe", {"buckets": 1000, "alpha": 0.6}),
    ("moe", {"buckets": 1000, "alpha": 0.6, "ngrams": "5-6"}),  # short words have no such n-grams
    ("moe-contrastive", {"buckets": 1000}),
    ("moe-contrastive", {"buckets": 1000, "alpha": 0.6, "spelling_temperature": 0.5, "ngrams": "5-6"}),
]
SIZES = [{"dim": 16}, {"dim": 1}, {"dim": 37}, {"dim": 20, "window": 1}, {"dim": 20, "window": 15}]
TEXTS = {
    "some blocks": [
        "a quick brown fox jumps over the lazy dog and a slow green turtle crawls under the busy bridge at noon",
        "alone",
        "the dog sleeps",
        "brown turtles never jump over quick foxes in the green water",
    ],
    "less than a block": ["the quick brown fox", "a dog"],
}
MISSPELLINGS = [("teh", 0), ("quikc", 1), ("borwn", 2), ("fx", 3), ("z", 4)]


def python(program, **variables):
    """What a program prints in a process of its own."""
    environment = os.environ | {"PYTHONPATH": str(Path(lab.__file__).parents[1])} | variables
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize(("name", "options"), METHODS, ids=str)
def test_a_step_moves_the_tables_as_autograd_does(name, options, size, text):
    method, corpus = configure(name, sample=0, **options, **size), encode(TEXTS[text], 1)
    compiled, reference = CompiledEngine(method, corpus, MISSPELLINGS), TorchEngine(method, corpus, MISSPELLINGS)
    rng = np.random.default_rng(0)
    spread = size["dim"] ** -0.25  # so that scores are about ±1
    starts = {table: rng.normal(0, spread, rows.shape).astype(np.float32) for table, rows in compiled.tables.items()}
    portion = compiled.blocks.portion([slice(0, len(corpus.tokens))], rng)

    # No limit on a move holds at this rate. MOE's spelling step follows its text step, where autograd takes both at
    # once, so they agree only to the first order.
    rate, tolerance = {"moe": (1e-4, 1e-2), "moe-contrastive": (1e-4, 2e-2)}.get(name, (1e-3, 1e-3))
    for block in range(portion.blocks):
        for table, start in starts.items():
            compiled.array(table)[:] = reference.array(table)[:] = start
        seen = compiled.take_turn(portion, np.array([block]), rate, np.random.default_rng(block))
        step = TorchStep(reference, portion, np.array([block]), np.random.default_rng(block))
        loss = method.loss(step)
        step.descend(loss, rate)

        assert seen.loss == pytest.approx(loss.item(), rel=tolerance)
        assert seen.weight == pytest.approx(step.weights.sum().item(), rel=1e-3)
        assert seen.pairs == pytest.approx(step.behavior.sum().item(), rel=1e-5)
        for table, start in starts.items():
            move, expected = compiled.array(table) - start, reference.array(table) - start
            assert np.abs(expected).max() > 0.1 * rate
            np.testing.assert_allclose(move, expected, rtol=0, atol=tolerance * np.abs(expected).max(), err_msg=table)
    np.testing.assert_allclose(compiled.vectors().matrix, reference.vectors().matrix, atol=1e-3)
    assert not compiled.text.inputs[:, size["dim"] :].any()
    assert not compiled.text.outputs[:, size["dim"] :].any()


@pytest.fixture
def installation(tmp_path):
    """A copy of the package, without anything compiled."""
    ignored = shutil.ignore_patterns("*.nbi", "*.nbc", "bundled")
    shutil.copytree(Path(lab.__file__).parent, tmp_path / "site" / "lab", ignore=ignored)
    return tmp_path / "site"


@pytest.mark.slow
def test_no_index_leaves_its_array_and_no_cache_folder_is_needed(installation, tmp_path):
    """One test for both, since each needs a compilation. A file in a folder's place stops even root from writing."""
    blocked = installation / "lab/embeddings/engine/compiled/__pycache__"
    shutil.rmtree(blocked, ignore_errors=True)
    blocked.touch()
    program = f"""
import itertools
import numpy as np
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.engine.compiled import kernel
from lab.embeddings.engine.compiled.engine import CompiledEngine
from lab.embeddings.methods import configure

assert kernel.train.stats.cache_path is None
long_text = {TEXTS["some blocks"]} * 60  # its turns have several blocks
for (name, options), size, lines in itertools.product({METHODS}, {SIZES}, [*{TEXTS}.values(), long_text]):
    engine = CompiledEngine(configure(name, sample=0, epochs=1, **options, **size), encode(lines, 1), {MISSPELLINGS})
    engine.train()
    assert engine.array("outputs").any()

whole = engine.text
for broken in (whole._replace(outputs=whole.outputs[:1]), whole._replace(inputs=whole.inputs[:1])):
    engine.text = broken
    try:
        engine.train()
    except IndexError:
        print("caught")
"""
    from_nowhere = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(blocked / "cache"))
    printed = python(program, PYTHONPATH=str(installation), NUMBA_BOUNDSCHECK="1", **from_nowhere)
    assert printed.split() == ["caught", "caught"]
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("compiled/lanes.py", "builder.fsub", "builder.fadd"), ("blocks.py", "NEGATIVES = 8", "NEGATIVES = 12")],
)
@pytest.mark.slow
def test_the_cached_kernel_is_renamed_when_what_it_is_built_from_changes(installation, file, old, new):
    program = "from lab.embeddings.engine.compiled.kernel import train; print(train.py_func.__qualname__)"
    before = python(program, PYTHONPATH=str(installation))
    path = installation / "lab/embeddings/engine" / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert python(program, PYTHONPATH=str(installation)) != before


@pytest.mark.slow
def test_another_process_trains_from_the_cache_and_without_torch(topic_file):
    CompiledEngine(configure("skipgram"), encode(TEXTS["some blocks"], 1))
    program = f"""
import sys
import lab
from lab.embeddings.engine.compiled.kernel import train

for method in ("skipgram", "word2vec-pi", "subword", "moe"):
    buckets = 1000 if method in ("subword", "moe") else None
    lab.train(method, {str(topic_file)!r}, method, dim=8, sample=0, epochs=1, buckets=buckets)
print("torch" in sys.modules, len(train.stats.cache_hits), len(train.stats.cache_misses))
"""
    assert python(program).splitlines()[-1] == "False 1 0"
