"""No command loses or damages what a user has, and a failed one leaves nothing behind."""

import errno
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import lab
from lab.readers.tables.writing import write_table
from lab.storage.outputs import replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes, links and signals")
TABLE = pd.DataFrame({"query": ["a", "b"]})


@pytest.fixture
def log(simulated_log):
    simulated_log[:2000].to_csv("log.csv", index=False)
    return "log.csv"


def hidden():
    return sorted(path.name for path in Path().glob(".*"))


def fail_with(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_run_of_another_kind_is_not_replaced(log):
    vectors = lab.train("word2vec", ["a b c"] * 9, "vectors", sample=0)
    with pytest.raises(lab.LabError, match="is a vectors run"):
        lab.train_ctr("deep-word", log, vectors, vectors=vectors)
    assert sorted(lab.load(vectors).words) == ["a", "b", "c"]


def test_nothing_is_written_into_a_run(log):
    run = lab.train_ctr("no-text", log, "model")
    Path("link.parquet").symlink_to(run / "history.parquet")
    for out in (run / "history.parquet", run / "new" / "scores.csv", "link.parquet"):
        with pytest.raises(lab.LabError, match="is a run"):
            lab.predict_ctr(run, log, out)
    with pytest.raises(lab.LabError, match="is a run"):
        lab.train_ctr("no-text", log, run / "inner")


@pytest.mark.parametrize("failing", ["to_parquet", "replace"])
def test_a_split_writes_both_files_or_neither(log, monkeypatch, failing):
    Path("earlier.csv").write_text("old earlier")
    Path("later.parquet").write_text("old later")
    replace = Path.replace
    if failing == "to_parquet":
        monkeypatch.setattr(pd.DataFrame, "to_parquet", fail_with(errno.ENOSPC))
    else:
        refuse = fail_with(errno.EACCES)
        monkeypatch.setattr(Path, "replace", lambda a, b: (refuse if a.name == "later.parquet" else replace)(a, b))
    with pytest.raises(lab.LabError, match=r"later\.parquet could not be written"):
        lab.split_ctr(log, "earlier.csv", "later.parquet")
    assert [Path(name).read_text() for name in ("earlier.csv", "later.parquet")] == ["old earlier", "old later"]
    assert not hidden()


def test_a_read_only_folder_is_found_before_training(monkeypatch, topic_file):
    monkeypatch.setattr(tempfile, "TemporaryFile", fail_with(errno.EROFS))
    monkeypatch.setattr("lab.embeddings.jobs._build", lambda *_: pytest.fail("it trained"))
    with pytest.raises(lab.LabError, match=r"cannot be written in .*Read-only"):
        lab.train("skipgram", topic_file, "new/run")


@posix
def test_a_runs_files_have_the_umasks_mode_and_a_permission_error_is_called_one(topic_run, monkeypatch):
    Path("plain").touch()
    assert {file.stat().st_mode for file in topic_run.iterdir()} == {Path("plain").stat().st_mode}
    opening = Path.open
    refuse = fail_with(errno.EACCES)
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: (refuse if p.suffix == ".safetensors" else opening)(p, *a, **k)
    )
    with pytest.raises(lab.LabError, match="no permission to read"):
        lab.load(topic_run)


@posix
def test_an_output_keeps_its_mode_and_its_link():
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    write_table(TABLE, "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("private.csv").read_text() == "query\na\nb\n"
    assert stat.S_IMODE(Path("private.csv").stat().st_mode) == 0o600


def test_a_later_command_clears_a_killed_ones_draft_and_spares_a_living_ones(cli):
    killed = "import os, pathlib, lab.storage.outputs as o\nwith o.replacing(pathlib.Path('dead.csv')): os._exit(1)"
    with replacing(Path("alive.csv")) as draft:
        draft.write_text("kept")
        subprocess.run([sys.executable, "-c", killed], check=False)
        assert len(hidden()) == 2
        cli("runs")
        assert [name.split(".")[1] for name in hidden()] == ["alive"]
    assert not hidden() and Path("alive.csv").read_text() == "kept"


@posix
@pytest.mark.slow
def test_ctrl_c_inside_the_database_ends_quietly(log):
    script = """
import os, signal, threading, lab.cli, lab.ctr.logs.sharding as sharding
def divide(database, *_):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGTERM]).start()
    database.execute("SELECT sum(hash(i)) FROM range(1000000000000) t(i)").fetchall()
sharding._divide = divide
lab.cli.main(["ctr", "shard", "log.csv", "--out", "shards"])
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, timeout=300)
    assert ended.returncode == 130 and "Traceback" not in ended.stderr, ended.stderr
    assert not hidden()


def test_a_full_disk_names_the_workbook(monkeypatch):
    monkeypatch.setattr(Path, "write_bytes", fail_with(errno.ENOSPC))
    with pytest.raises(lab.LabError, match=r"big\.xlsx could not be written: No space"):
        write_table(TABLE, "big.xlsx")


@pytest.mark.parametrize("text", ["a\x07b", "x" * 40_000], ids=["control", "long"])
def test_the_row_that_a_workbook_cannot_hold_is_named(text):
    with pytest.raises(lab.LabError, match="Row 2 of the column 'query'"):
        write_table(pd.DataFrame({"query": ["fine", text]}), "out.xlsx")


def test_formulas_stay_text_in_a_workbook():
    texts = ["=1+1", "{=1+1}", "http://example.com"]
    write_table(pd.DataFrame({"query": texts}), "out.xlsx")
    assert pd.read_excel("out.xlsx")["query"].tolist() == texts


def test_a_terminal_table_spells_out_control_characters(cli):
    lab.export(lab.Vectors(["cat", "\x1b[2Jdog"], [[1, 0], [1, 1]]), "odd.parquet")
    printed = cli("neighbors", "odd.parquet", "cat")[1]
    assert "\x1b" not in printed and "\\x1b[2" in printed


@posix
@pytest.mark.parametrize(("platform", "is_private"), [("linux", True), ("win32", False)])
def test_a_draft_is_private_except_where_the_output_would_stay_so(platform, is_private, monkeypatch):
    monkeypatch.setattr("lab.storage.drafts.sys", SimpleNamespace(platform=platform))
    Path("ordinary").mkdir()
    with replacing(Path("out.csv")) as draft:
        draft.touch()
        mode = stat.S_IMODE(draft.parent.stat().st_mode)
    assert mode == (0o700 if is_private else stat.S_IMODE(Path("ordinary").stat().st_mode))
