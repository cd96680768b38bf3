"""The Train page, when the mirror of a corpus refuses or never answers. The mirror is a socket on loopback."""

import socket

import pytest
from driving import finish_task, open_page, press, text_of

import lab
from lab.dashboard import tasks

pytestmark = pytest.mark.slow  # each test starts a child process


@pytest.fixture
def mirror(monkeypatch):
    """It holds its port, and refuses every connection until it is told to listen."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LAB_DATA_MIRROR", f"http://127.0.0.1:{server.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        yield server
        tasks.channel.cancel()


def test_a_refused_download_says_so_and_keeps_nothing(mirror, home):
    press(open_page("train", corpus="ud-ewt"), "Train")
    finish_task()
    assert "could not be fetched" in text_of(open_page("train", corpus="ud-ewt").warning)
    assert lab.list_runs().empty and not list((home / "data").rglob("*.conllu"))


def test_a_hanging_download_leaves_the_app_usable_and_can_be_cancelled(mirror, home):
    mirror.listen()
    mirror.settimeout(300)
    press(open_page("train", corpus="ud-ewt"), "Train")
    connection, _ = mirror.accept()
    with connection:
        assert connection.recv(1000).startswith(b"GET /ud-ewt/")
        app = open_page("train", corpus="ud-ewt")
        assert app.button(key="train").disabled
        press(app, "Cancel")
    assert "cancelled" in text_of(app.warning) and not app.button(key="train").disabled
    assert lab.list_runs().empty and not list((home / "data").rglob("*.conllu"))
