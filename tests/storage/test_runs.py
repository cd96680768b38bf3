import json
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.tables.opening import read_table
from lab.readers.tables.writing import check_writable
from lab.readers.text.corpora import find_corpus
from lab.storage.building import Job
from lab.storage.runs import VECTORS, Contents, Recipe, open_run


def job(value=1.0, name="toy", build=None):
    recipe = Recipe(name, VECTORS, "toy", 1, {"value": value}, {})
    return Job(recipe, build or (lambda: Contents({"x": np.array([value])})))


def never():
    raise AssertionError("this should not be built")


def test_an_equal_recipe_is_not_built_twice():
    first = job().run()
    assert job(build=never).run().id == first.id
    assert job(2.0).run().path != first.path
    assert open_run("toy", VECTORS).array("x") == 2


def test_out_replaces_a_run_and_fills_an_empty_folder(tmp_path):
    Path("out").mkdir()
    job(1.0).run("out")
    assert job(2.0).run("out").array("x") == 2
    assert {path.name for path in tmp_path.iterdir()} == {"out", "home"}


@pytest.mark.parametrize("file", ["out", "out/notes.txt", "out/run.json"])
def test_out_never_replaces_anything_else(file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text('{"format": 1}')
    with pytest.raises(lab.LabError, match="is not a run"):
        job(build=never).run("out")
    assert Path(file).read_text() == '{"format": 1}'


def test_a_users_file_inside_a_run_is_not_lost():
    (job().run("out").path / "notes.txt").write_text("mine")
    with pytest.raises(lab.LabError, match=r"notes\.txt"):
        job(build=never).run("out")


def test_a_failed_write_leaves_the_earlier_run_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(arrays, path):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    job(1.0).run("out")
    monkeypatch.setattr("lab.storage.building.save_file", disk_full)
    with pytest.raises(lab.LabError, match="No space left"):
        job(2.0).run("out")
    assert {path.name for path in tmp_path.iterdir()} == {"out", "home"}
    assert open_run("out", VECTORS).array("x") == 1


def kill_while_replacing(path):
    """A process that replaces the folder `path` dies just before it puts the new one in its place."""
    script = f"""
import os, sys, pathlib
from lab.storage.drafts import draft_folder, put_in_place
sys.addaudithook(lambda event, args: event == "os.rename" and args[0].endswith("new") and os._exit(9))
path = pathlib.Path({str(path)!r})
with draft_folder(path) as folder:
    (folder / "new").mkdir()
    put_in_place([folder / "new"], [path])
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9


def test_what_a_killed_process_left_is_ignored_and_then_removed(home):
    kill_while_replacing(job().recipe.path)
    (leftover,) = (home / "runs").iterdir()
    assert lab.list_runs().empty
    job().run()
    assert not leftover.exists()


def test_a_name_cannot_leave_the_runs_folder(home):
    assert job(name="../../x").run().path.parent == home / "runs"


def test_damaged_and_newer_runs_get_a_message_and_hide_no_other():
    damaged, newer, cut, whole = (job(value).run() for value in (1.0, 2.0, 3.0, 4.0))
    (damaged.path / "run.json").write_text("{")
    record = json.loads((newer.path / "run.json").read_text())
    (newer.path / "run.json").write_text(json.dumps(record | {"format": 99}))
    (cut.path / "arrays.safetensors").write_bytes(b"\x10")
    with pytest.warns(lab.LabWarning) as caught:
        assert lab.list_runs()["path"].tolist() == [str(whole.path)]
    assert sorted(("is damaged" in str(w.message), "format 99" in str(w.message)) for w in caught) == [
        (False, True),
        (True, False),
        (True, False),
    ]
    with pytest.raises(lab.LabError, match="damaged"):
        cut.array("x")


def test_runs_are_removed_by_name_and_nothing_else_is(cli, home):
    first, second, other = job(1.0).run(), job(2.0).run(), job(name="other").run()
    (other.path / "run.json").write_text("damaged")
    (home / "keep").mkdir()
    for name in (first.recipe.name, "../keep", "..", "", "*"):
        assert cli("runs", "--remove", "other", "--remove", name)[0] == 2
    assert cli("runs", "--remove", "other", "--remove", first.path.name)[0] == 0
    assert list((home / "runs").iterdir()) == [second.path] and (home / "keep").is_dir()


@pytest.mark.parametrize("other_work_first", [False, True])
def test_a_kill_between_the_two_renames_loses_no_run(other_work_first):
    path = job(1.0).run("out").path
    kill_while_replacing(path)
    assert not path.exists()
    if other_work_first:
        job(2.0).run()
        assert not list(Path().glob(".*"))
    assert open_run("out", VECTORS).array("x") == 1


@pytest.mark.parametrize("wrong", [3, None, ["toy"]])
@pytest.mark.parametrize("function", [open_run, lambda wrong: read_table(wrong, []), read_similarity, check_writable])
def test_a_wrong_kind_of_argument_is_named(function, wrong):
    with pytest.raises(lab.LabError, match="A name or a path is needed"):
        function(wrong)


def test_any_object_with_fspath_is_a_path():
    class Opened:
        def __init__(self, path):
            self.path = path

        def __fspath__(self):
            return str(self.path)

    run = job().run()
    Path("words.csv").write_text("text\nred shoe\n")
    assert open_run(Opened(run.path)).id == open_run(Opened("toy")).id == run.id
    assert list(find_corpus(Opened("words.csv"), "text").lines()) == ["red shoe"]
    assert lab.remove_runs(Opened(run.path)) == [run.path]


def test_the_same_run_started_twice_is_built_once():
    built = []

    def build():
        built.append(time.sleep(0.2))
        return job().build()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: Job(job().recipe, build).run(), range(2))
    assert first.id == second.id and len(built) == 1


def test_a_name_means_the_run_last_asked_for_and_no_folder_changes():
    first = job(1.0).run()
    before = {file: file.stat().st_mtime_ns for file in [first.path, *first.path.iterdir()]}
    for value in (2.0, 1.0, 2.0, 1.0):
        job(value).run()
        assert open_run("toy").array("x") == value
    replace(job(2.0), takes_name=False).run()
    assert open_run("toy").array("x") == 1
    assert before == {file: file.stat().st_mtime_ns for file in before}


def test_a_home_that_cannot_be_written_gives_its_runs_and_says_what_a_name_means(monkeypatch):
    def read_only(*_, **__):
        raise OSError("Read-only file system")

    first, second = job(1.0).run(), job(2.0).run()
    monkeypatch.setattr(Path, "write_text", read_only)
    with warnings.catch_warnings(action="error"):
        assert job(2.0, build=never).run().id == second.id
    with pytest.warns(lab.LabWarning, match=f"Use {first.path.name}"):
        assert job(1.0, build=never).run().id == first.id


@pytest.mark.parametrize("name", ["arrays.safetensors", "part.words.parquet"])
def test_a_flipped_bit_anywhere_is_damage(name):
    arrays = {"x": np.arange(4, dtype=np.int32), "one": np.array(True), "none": np.zeros((0, 3))}
    contents = Contents()
    contents.include("part", Contents(arrays, {"words": pd.DataFrame({"word": ["a", "b"]})}))
    path = job(build=lambda: contents).run().path

    def read_all():
        part = open_run(path).part("part")
        return [part.array(each).tolist() for each in arrays], part.table("words")["word"].tolist()

    assert read_all() == ([[0, 1, 2, 3], True, []], ["a", "b"])
    whole = (path / name).read_bytes()
    for at in range(0, len(whole), 1 + len(whole) // 300):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << (at % 8)
        (path / name).write_bytes(flipped)
        with pytest.raises(lab.LabError, match="is damaged"):
            read_all()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["click model", "comparison", "speller"])
def test_one_thread_never_gets_the_run_of_two(kind, topic_run, simulated_log):
    log = simulated_log[:3000]
    make = {
        "click model": lambda threads: lab.train_ctr("felr", log, threads=threads),
        "comparison": lambda threads: lab.compare_ctr(log, models="felr", folds=1, threads=threads),
        "speller": lambda threads: lab.retrofit(topic_run, steps=2, buckets=500, threads=threads),
    }[kind]
    for threads, count in [(2, 1), (None, 1), (1, 2), (1, 2)]:
        make(threads)
        assert len(lab.list_runs()) == count
