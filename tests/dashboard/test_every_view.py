"""Every view opens without an exception, whatever is in the lab."""

from pathlib import Path

import pytest
from driving import visit

import lab
from lab.dashboard import uploads
from lab.embeddings.api.querying import as_run
from lab.storage.paths import bundled

PAGES = sorted(file.stem for file in (Path(lab.__file__).parent / "dashboard" / "views").glob("[!_]*.py"))
EXAMPLES = [
    "search-terms.csv",
    "catalog.csv",
    "corpus.txt",
    "vectors.vec",
    "misspellings.csv",
    "similarity.csv",
    "analogies.txt",
]
ONE_ROW = [
    "query,title,impressions,clicks\nred shoes,Red shoes,30,2\n",
    "query,title,relevance\nshoes,Red shoes,1\n",
    "id,text\n1,red shoes\n",
    "word 1 0\n",
    "iphnoe,iphone\n",
    "cat,tiger,7.35\n",
    "man woman king queen\n",
]


def upload(contents):
    kept = {}
    for kind, name, content in zip(uploads.KINDS, EXAMPLES, contents, strict=True):
        kept[kind] = uploads.keep(kind, name, content)
    as_run(kept[uploads.VECTOR_FILE])


def no_runs():
    return {}


def example_files():
    upload([(bundled("data") / name).read_bytes() for name in EXAMPLES])
    return {"pairs": "misspellings.csv", "corpus": "corpus.txt"}


def one_row_tables():
    upload([text.encode() for text in ONE_ROW])
    return {"pairs": "misspellings.csv", "corpus": "corpus.txt", "word": "word"}


def models_that_know_no_word():
    """`subword` is the name that some views compare with."""
    example_files()
    Path("greek.txt").write_text("άλφα βήτα γάμμα δέλτα\n" * 20, encoding="utf-8")
    lab.train("subword", "greek.txt", "subword", dim=4, sample=0, epochs=1, buckets=100, threads=1)
    Path("greek.vec").write_text("άλφα 1 0\nβήτα 0 1\n", encoding="utf-8")
    as_run("greek.vec")
    return {"model": ["subword", "greek"], "word": "guitar"}


@pytest.mark.parametrize("fill", [no_runs, example_files, one_row_tables, models_that_know_no_word])
@pytest.mark.slow
def test_no_view_crashes(fill, monkeypatch):
    address = fill() | {"results": "Your runs"}
    if Path("subword").exists():
        monkeypatch.setenv("LAB_APP_RUNS", "subword")
    opened = 0
    for page in PAGES:
        app = visit(page, **address)
        for picker in app.get("button_group"):  # a page's own picker lists its views, so a new one is found too
            if picker.key in ("view", "kind"):
                for option in picker.options:
                    name = option.replace("\\", "")
                    assert visit(page, **address, **{picker.key: name}).session_state[picker.key] == name
                    opened += 1
    assert opened >= 25
