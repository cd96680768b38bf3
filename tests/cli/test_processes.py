"""`lab demo` and `lab notebooks` as real processes, on loopback ports that the tests pick."""

import http.client
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import lab
from lab.thesis.demo import baselines
from lab.thesis.demo.steps import Step, steps
from lab.thesis.presets import find_preset

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")]


def eventually(condition):
    deadline = time.monotonic() + 180  # against a hang; no measure of speed
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def get(port, path):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path)
        return connection.getresponse().read().decode()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start(tmp_path):
    started = []

    def run(*arguments):
        with (tmp_path / "output").open("w") as output:
            command = [sys.executable, "-m", "lab", *map(str, arguments)]
            started.append(psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT))
        return started[-1]

    yield run
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for member in (*process.children(recursive=True), process):
                member.kill()
        process.wait()


def printed(pattern):
    return eventually(lambda: re.search(pattern, Path("output").read_text(encoding="utf-8")))


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_demo_serves_beside_a_busy_port_and_leaves_no_trainer(start, monkeypatch, stop):
    monkeypatch.setenv("BROWSER", "no-such-browser")
    monkeypatch.setenv("PATH", "")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        demo = start("demo", "--preset", "demo", "--port", busy.getsockname()[1])
        port = int(printed(r"http://127.0.0.1:(\d+)")[1])
        assert port != busy.getsockname()[1]
    assert get(port, "/_stcore/health") == "ok"
    (trainer,) = [child for child in demo.children() if "lab.thesis.demo.trainer" in child.cmdline()]
    demo.send_signal(getattr(signal, stop))
    demo.wait(120)
    eventually(lambda: gone(trainer))
    assert len(lab.list_runs()) < 3, "the trainer should be stopped, not left to finish"
    assert "Traceback" not in Path("output").read_text(encoding="utf-8")


def test_a_killed_demo_resumes_and_a_further_one_trains_nothing(start, home):
    demo = start("demo", "--train-only")
    eventually(lambda: len(lab.list_runs()) >= 2)
    demo.kill()
    demo.wait()
    before = lab.list_runs()

    resumed = lab.train_demo()
    assert resumed and not {"skipgram", "subword"} & set(resumed)
    assert all(step.done() for step in steps(find_preset()))
    assert lab.list_runs()[: len(before)].equals(before)
    assert len(lab.list_runs()) == 17 and not list(home.glob("*/.*"))
    assert lab.train_demo() == []


def test_a_second_process_trains_the_baselines_meanwhile_and_ends_with_the_trainer(home, monkeypatch):
    tiny = find_preset()
    last = [step for step in steps(tiny) if step.name in baselines.NAMES]
    waiting = Step("waiting", lambda: False, lambda: eventually(lambda: all(step.done() for step in last)))
    monkeypatch.setattr(baselines, "PRESETS", ("tiny",))
    monkeypatch.setattr("lab.thesis.demo.trainer.steps", lambda _: [waiting, *last])

    assert lab.train_demo() == ["waiting", *baselines.NAMES]
    assert not [child for child in psutil.Process().children() if baselines.__name__ in child.cmdline()]


def test_notebooks_open_in_jupyterlab_and_edits_stay(start, tmp_path, monkeypatch):
    for name in ("CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR"):
        monkeypatch.setenv(f"JUPYTER_{name}", str(tmp_path / "jupyter"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("JUPYTER_PORT", str(free.getsockname()[1]))
    for edit in ("", "my edit"):
        if edit:
            Path("course/01_tour.ipynb").write_text(edit)
        server = start("notebooks", "course", "--no-open")
        port, token = printed(r"http://127.0.0.1:(\d+)/\S*token=(\w+)").groups()
        eventually(lambda port=port: listens(int(port)))  # JupyterLab prints its address first
        assert (edit or "A tour of Embedding Lab") in get(int(port), f"/files/01_tour.ipynb?token={token}")
        children = server.children()
        server.terminate()
        server.wait(120)
        eventually(lambda children=children: all(map(gone, children)))
