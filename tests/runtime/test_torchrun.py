"""Two processes under torchrun, on loopback: one is killed, the job resumes, and it learns what one process does."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import torch

import lab
from lab.ctr.logs import sharding
from lab.embeddings.engine.merging import merge

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")


def torchrun(*arguments, program=("-m", "lab")):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    with Path("output").open("w") as output:
        command = [sys.executable, *launcher, *program, *map(str, arguments), "--threads=1", "--out=together"]
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
        return psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, env=environment)


def killed_and_resumed(home, *arguments):
    job = torchrun(*arguments)
    while not list(home.glob("checkpoints/[!.]*")):
        assert job.poll() is None, Path("output").read_text()
        time.sleep(0.01)
    next(child for child in job.children() if child.environ().get("RANK") == "1").send_signal(signal.SIGKILL)
    assert job.wait(300) != 0 and not Path("together").exists()
    assert "Error: This job was stopped, or one of its processes was" in Path("output").read_text()

    assert torchrun(*arguments).wait(300) == 0, Path("output").read_text()
    assert "Resuming from" in Path("output").read_text() and not list(home.glob("checkpoints/[!.]*"))
    return Path("together")


@pytest.mark.slow
@on_linux
def test_vectors(home):
    settings = {"dim": 24, "epochs": 8, "sample": 1e-3}
    run = killed_and_resumed(home, "train", "skipgram", "tiny", *(f"--{n}={value}" for n, value in settings.items()))
    alone = lab.train("skipgram", "tiny", threads=1, **settings)
    one, two = (pd.read_parquet(path / "history.parquet")["loss"] for path in (alone, run))
    assert len(two) == 8 and two.iloc[-1] == pytest.approx(one.iloc[-1], rel=0.05)

    other_seed = lab.train("skipgram", "tiny", threads=1, seed=2, **settings)
    similarities = [np.corrcoef(lab.load(p).matrix[:500])[np.triu_indices(500, 1)] for p in (alone, other_seed, run)]
    _, seeds_agree, processes_agree = np.corrcoef(similarities)[0]
    assert processes_agree > seeds_agree - 0.05 > 0.6


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("name", ["deep-char-pos", "deep-word-pos"])
def test_a_matcher_over_shards(name, home, simulated_log, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD", 2000)
    simulated_log.to_parquet("log.parquet")
    assert lab.shard_ctr("log.parquet", "shards")["shards"][0] == 4
    run = killed_and_resumed(home, "ctr", "train", name, "shards", "--filters=8", "--epochs=4")
    alone = lab.train_ctr(name, "shards", filters=8, epochs=4, threads=1)
    one, two = lab.score_ctr("shards", [alone, run]).summary.itertuples()
    assert one.auc > 0.68 and two.auc == pytest.approx(one.auc, abs=0.02)
    assert two.log_loss == pytest.approx(one.log_loss, rel=0.02)


def test_merging_sums_separate_moves_and_shortens_equal_ones():
    start = torch.tensor([[0.0, 0, 1]] * 5)  # so the common direction is the last
    ours = torch.tensor([[2.0, 0, 0], [2, 0, 0], [2, 0, 0], [0, 0, 2], [2, 0, 4]])
    theirs = torch.tensor([[0.0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 2], [0, 3, 4]])
    sent = []
    merge(start + theirs, start.clone(), lambda part: sent.append(part.clone()) or part)

    table, before = start + ours, start.clone()
    merge(table, before, lambda part: part.add_(sent.pop(0)))
    torch.testing.assert_close(table - start, torch.tensor([[2.0, 0, 0], [3, 0, 0], [2, 3, 0], [0, 0, 2], [2, 3, 4]]))
    assert torch.equal(table, before)


def test_a_model_that_cannot_be_shared_out_says_so(monkeypatch, simulated_log):
    for name in ("RANK", "WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"):
        monkeypatch.setenv(name, "0")
    with pytest.raises(lab.LabError, match="in one process"):
        lab.train_ctr("felr", simulated_log)
    with pytest.raises(lab.LabError, match="in one process"):
        lab.train("word2vec", "tiny")


@pytest.mark.slow
@on_linux
def test_a_class_of_ones_own_gives_all_processes_one_run(topic_file):
    Path("mine.py").write_text(
        "import lab, os, pathlib, sys\n"
        "class Mine(lab.SkipGram): ...\n"
        "run = lab.train(Mine, sys.argv[1], dim=8, sample=0, epochs=1)\n"
        "pathlib.Path(os.environ['RANK']).write_text(str(run))\n"
    )
    assert torchrun(topic_file, program=["mine.py"]).wait(300) == 0, Path("output").read_text()
    assert [Path("0").read_text()] == [Path("1").read_text()] == lab.list_runs()["path"].tolist()
