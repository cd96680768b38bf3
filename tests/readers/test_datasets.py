"""Downloads, from a loopback server that the tests start."""

import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import lab
from lab.readers import datasets
from lab.readers.lists import named
from lab.readers.text.corpora import _DOWNLOADED

CONTENTS = {"sample/a b.txt": b"first file\n", "sample/c.txt": b"second file\n"}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Only one small dataset is listed. Yields the served folder, its address, and the paths that were asked for."""
    folder, asked = tmp_path / "served", []
    (folder / "sample").mkdir(parents=True)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        url, files = f"http://127.0.0.1:{server.server_port}", []
        for path, content in CONTENTS.items():
            (folder / path).write_bytes(content)
            files.append(datasets.File(path, len(content), hashlib.sha256(content).hexdigest(), f"{url}/{path}"))
        private = datasets.Dataset("yours", "", "", [datasets.File("private/x", 1, "0" * 64, "")])
        listed = {"sample": datasets.Dataset("two files", "The lab", "MIT", files), "private": private}
        monkeypatch.setattr(datasets, "datasets", lambda: listed)
        monkeypatch.delenv("LAB_DATA_MIRROR", raising=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, url, asked
        server.shutdown()


def test_files_are_fetched_once_and_again_when_damaged(served, cli, home):
    assert cli("data", "fetch", "all")[:2] == (0, f"{home / 'data' / 'sample'}\n")
    assert {path: (home / "data" / path).read_bytes() for path in CONTENTS} == CONTENTS
    (home / "data/sample/c.txt").write_text("cut o")
    lab.fetch_data("sample")
    assert (home / "data/sample/c.txt").read_bytes() == CONTENTS["sample/c.txt"]
    assert served[2] == ["/sample/a%20b.txt", "/sample/c.txt", "/sample/c.txt"]
    assert [row["fetched"] for row in json.loads(cli("data", "--json")[1])] == [2, 0]
    assert cli("data", "credit", "sample")[1] == "sample: The lab. License: MIT.\n"


@pytest.mark.parametrize("kind", ["folder", "address"])
def test_a_mirror_replaces_the_pinned_addresses(served, monkeypatch, home, kind):
    folder, url, asked = served
    (folder / "mirror").mkdir()
    (folder / "sample").rename(folder / "mirror/sample")
    monkeypatch.setenv("LAB_DATA_MIRROR", str(folder / "mirror") if kind == "folder" else f"{url}/mirror/")
    lab.fetch_data("sample")
    assert {path: (home / "data" / path).read_bytes() for path in CONTENTS} == CONTENTS
    assert len(asked) == (0 if kind == "folder" else 2)


@pytest.mark.parametrize(("content", "cause"), [(None, "answered 404"), (b"<html>Sign in</html>", "checksum")])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(served, cli, home, content, cause):
    file = served[0] / "sample/a b.txt"
    file.write_bytes(content) if content else file.unlink()
    code, _, err = cli("data", "fetch", "sample")
    assert code == 2 and cause in err and "LAB_DATA_MIRROR" in err
    assert not list(home.glob("data/*"))


def test_what_may_not_be_downloaded_is_asked_of_the_user(served):
    with pytest.raises(lab.LabError, match="Get it from its owner"):
        lab.fetch_data("private")
    assert not served[2]


def test_every_name_stands_for_files_of_the_catalog():
    sets = named.SIMILARITY | named.ANALOGIES | named.MISSPELLINGS | _DOWNLOADED
    assert all(datasets.files(dataset, pattern) for dataset, pattern, *_ in sets.values() if dataset)
    assert all(d.credit and d.license and d.files for d in datasets.datasets().values())
