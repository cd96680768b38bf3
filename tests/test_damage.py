"""Damaged and oversized files give our own error and nothing else."""

import gzip
import shutil
import subprocess
import sys
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lab
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.tables.writing import write_table
from lab.storage.paths import bundled

DAMAGE = st.tuples(st.floats(0, 1), st.binary(max_size=4), st.booleans())
reusing_the_folder = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


def damage(path, where, junk, cut):
    data = path.read_bytes()
    at = int(where * len(data))
    path.write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))


def read_clicks(path):
    return lab.evaluate_ctr(path, "my_score")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("samples"), bundled("data")
    for name in ("vectors.vec", "clicks.csv", "misspellings.csv", "similarity.csv", "analogies.txt"):
        shutil.copy(data / name, folder)
    for name in ("vectors.bin", "vectors.parquet"):
        lab.export(data / "vectors.vec", folder / name)
    for name in ("clicks.xlsx", "clicks.parquet", "clicks.csv.gz"):
        write_table(pd.read_csv(data / "clicks.csv"), folder / name)
    return folder


@pytest.mark.parametrize(
    ("name", "read"),
    [(f"vectors.{suffix}", lab.load) for suffix in ("vec", "bin", "parquet")]
    + [(f"clicks.{suffix}", read_clicks) for suffix in ("csv", "xlsx", "parquet", "csv.gz")]
    + [("misspellings.csv", read_misspellings), ("similarity.csv", read_similarity)]
    + [("analogies.txt", read_analogies)],
)
@reusing_the_folder
@given(DAMAGE)
def test_a_damaged_file_is_read_or_refused_in_our_words(samples, name, read, harm):
    damage(path := Path(shutil.copy(samples / name, name)), *harm)
    with suppress(lab.LabError), warnings.catch_warnings(action="ignore"):
        assert read(path) is not None


def capped(limit, size, *arguments):
    """`lab …` in a process with a cap on one resource."""
    script = (
        f"import resource as r, sys; r.setrlimit(r.{limit}, ({size},) * 2); from lab.cli import main; "
        "main(sys.argv[1:])"
    )
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True, timeout=300
    )


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    "command",
    [
        "neighbors header.vec a",
        "train skipgram bomb.gz",
        "ctr evaluate bomb.xlsx",
        "train skipgram demo --dim 10000000",
    ],
)
@pytest.mark.slow
def test_what_is_past_a_limit_is_refused_in_little_memory(command):
    Path("header.vec").write_text("1000000000000 300\na 1\n")
    Path("bomb.gz").write_bytes(gzip.compress(b"a " * (1 << 23)) * 200)  # 3.4 GB
    if "xlsx" in command:
        with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/sharedStrings.xml", bytes(80 << 20))
    ended = capped("RLIMIT_DATA", 1 << 30, *command.split())
    assert ended.returncode == 2 and ("limit" in ended.stderr or "--dim must be" in ended.stderr), ended.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="caps file sizes as POSIX does")
@pytest.mark.slow
def test_a_full_disk_leaves_the_earlier_run_whole_and_the_next_command_works(topic_file, topic_run, tmp_path):
    shutil.copytree(topic_run, "run")
    ended = capped("RLIMIT_FSIZE", 4096, "train", "skipgram", topic_file, "--sample", 0, "--epochs", 1, "--out", "run")
    assert ended.returncode == 2 and "could not be written" in ended.stderr
    assert np.array_equal(lab.load("run").matrix, lab.load(topic_run).matrix) and not list(tmp_path.glob(".*"))
    assert lab.load(lab.train("skipgram", topic_file, "run", sample=0, epochs=1, dim=5)).matrix.shape == (30, 5)
