import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lab
from lab.embeddings.engine.choice import MIRRORED, choose_engine
from lab.embeddings.methods import METHODS, configure, edits
from lab.embeddings.methods.edits import code_checksum


class Mine(lab.SkipGram):
    def context_weights(self, scores, behavior):
        return behavior.square()


def test_the_checksums_are_those_of_todays_classes():
    current = {name: code_checksum(method()) for name, method in METHODS.items() if "compiled" in method.engines}
    assert current == MIRRORED, f"Once test_compiled.py passes, set MIRRORED in engine/choice.py to {current}"


@pytest.mark.parametrize(
    ("method", "device", "wanted", "engine"),
    [
        *[(name, "cpu", None, "compiled") for name in MIRRORED],
        (lab.SkipGram(offsets="harmonic", dim=7), "cpu", None, "compiled"),
        (lab.Word2VecPi(ngrams="3-6", cap=3), "cpu", "compiled", "compiled"),
        ("moe", "cpu", "torch", "torch"),
        ("moe", "cuda", None, "torch"),
        (Mine, "cpu", None, "torch"),
        ("fasttext", "cpu", None, "gensim"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_fastest_engine_that_fits_is_the_default(method, device, wanted, engine):
    assert choose_engine(configure(method), device, wanted) == engine


@pytest.mark.parametrize(
    ("method", "device", "wanted", "message"),
    [
        (Mine, "cpu", "compiled", "Use --engine torch for Mine"),
        ("skipgram", "cuda", "compiled", "on the CPU only"),
        ("word2vec", "cpu", "torch", "Leave out --engine"),
        ("skipgram", "cpu", "numba", "compiled, torch"),
    ],
)
def test_an_engine_that_does_not_fit_is_refused(method, device, wanted, message):
    with pytest.raises(lab.LabError, match=message):
        choose_engine(configure(method), device, wanted)


@pytest.mark.parametrize("name", MIRRORED)
def test_an_edit_to_a_class_sends_it_and_its_heirs_to_torch(monkeypatch, name):
    monkeypatch.setattr(lab.SkipGram, "context_weights", Mine.context_weights)
    with pytest.warns(lab.LabWarning, match=f"{name} was edited"):
        assert choose_engine(configure(name), "cpu") == "torch"
    with pytest.raises(lab.LabError, match="unedited"):
        choose_engine(configure(name), "cpu", "compiled")


def test_an_edit_to_an_instance_sends_it_to_torch():
    method = lab.SkipGram()
    method.context_weights = lambda scores, behavior: behavior.square()
    with pytest.warns(lab.LabWarning, match="was edited"):
        assert choose_engine(configure(method, dim=8), "cpu") == "torch"


def test_each_engine_has_a_run_of_its_own(cli, topic_file, home):
    command = ("train", "skipgram", topic_file, "--dim", 8, "--sample", 0, "--epochs", 1)
    for flags in ((), ("--engine", "compiled"), ("--engine", "torch")):
        assert cli(*command, *flags)[0] == 0
    engines = [json.loads(record.read_text())["facts"]["engine"] for record in home.rglob("run.json")]
    assert sorted(engines) == ["compiled", "torch"]


@pytest.mark.parametrize("name", ["skipgram", "fasttext", "word2vec_pi", "moe"])
def test_comments_and_docstrings_are_no_part_of_a_checksum(name):
    source = (Path(edits.__file__).parent / f"{name}.py").read_text(encoding="utf-8")
    annotated = source.replace(":\n    name =", ':  # mine\n    """My notes."""\n\n    name =') + "# The end.\n"
    assert edits.syntax_of(annotated) == edits.syntax_of(source) != edits.syntax_of(source + "mine = 1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "engine"),
    [
        ("\nclass ", "\n# A comment.\nclass ", "compiled"),
        ('"uniform", "harmonic")', '"uniform", "harmonic", "mine")', "torch"),
    ],
)
def test_an_edit_to_a_files_code_counts_and_one_to_its_comments_does_not(old, new, engine):
    shutil.copytree(Path(lab.__file__).parent, "lab", ignore=shutil.ignore_patterns("__pycache__"))
    file = Path("lab/embeddings/methods/skipgram.py")
    source = file.read_text(encoding="utf-8")
    file.write_text(source.replace(old, new, 1), encoding="utf-8")
    script = (
        "from lab.embeddings.engine.choice import *; from lab.embeddings.methods import MOE;"
        "print(choose_engine(MOE(), 'cpu'), code_checksum(MOE()))"
    )
    chosen, checksum = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert chosen == engine and (checksum == MIRRORED["moe"]) == (engine == "compiled")


@pytest.mark.parametrize("name", ["skipgram", "word2vec"])
def test_one_thread_gets_no_run_of_several_and_the_default_gets_any(name, topic_file, monkeypatch):
    small = {"dim": 8, "sample": 0, "epochs": 2}
    on_two = lab.train(name, topic_file, threads=2, **small)
    on_one = lab.train(name, topic_file, threads=1, **small)
    afresh = lab.train(name, topic_file, "afresh", threads=1, **small)
    assert on_one != on_two and (lab.load(on_one).matrix == lab.load(afresh).matrix).all()
    for cores in (1, 8):
        monkeypatch.setattr("lab.runtime.resources._own_cores", lambda cores=cores: cores)
        assert lab.train(name, topic_file, **small) == on_two
