import json
import re

import pytest
from driving import open_page
from streamlit.testing.v1 import AppTest

from lab.dashboard import uploads
from lab.embeddings.api.querying import as_run
from lab.embeddings.maps import layout
from lab.storage.paths import bundled


def shown_map(app):
    (frame,) = app.get("iframe")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', frame.proto.srcdoc)[1])


def test_the_page_opens_filled_with_what_the_demo_laid_out(saved_runs, monkeypatch):
    monkeypatch.delattr(layout, "lay_out")
    assert "words, as subword sees them" in shown_map(open_page("map"))["title"]
    typos = shown_map(open_page("map", view="Typos"))["typos"]
    assert [model["name"] for model in typos["models"]] == ["subword", "moe"]


def test_the_shop_can_be_colored_by_its_departments(saved_runs):
    data = shown_map(open_page("map", view="Texts", texts="shop"))
    assert "department" in [coloring["name"] for coloring in data["colorings"]]


def offered(kind, path):
    """The address of the link that Your data shows for an upload."""

    def script():
        from pathlib import Path
        from unittest.mock import patch

        import streamlit as st

        from lab.dashboard.sections.own_data.map_upload import offer

        with patch.object(st, "page_link", lambda *_, query_params, **__: st.json(query_params)):
            offer(st.query_params["kind"], Path(st.query_params["path"]))

    app = AppTest.from_function(script, default_timeout=300)
    app.query_params.update(kind=kind, path=str(path))
    return json.loads(app.run().json[0].value)


@pytest.mark.parametrize(
    ("kind", "example", "label"),
    [
        (uploads.CATALOG, "catalog.csv", "Cordless drill 18 V"),
        (uploads.CLICKS, "search-terms.csv", "running shoes"),
        (uploads.ANALOGIES, "analogies.txt", "king"),
    ],
)
def test_an_upload_links_to_its_map(demo_run, tmp_path, monkeypatch, kind, example, label):
    monkeypatch.setenv("LAB_APP_RUNS", str(demo_run("subword")))
    monkeypatch.setenv("LAB_HOME", str(tmp_path / "own"))
    path = uploads.keep(kind, example, (bundled("data") / example).read_bytes())
    assert label in shown_map(open_page("map", **offered(kind, path)))["labels"]


def test_a_click_log_has_a_point_for_each_query_with_its_click_rate(demo_run, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(demo_run("subword")))
    monkeypatch.setenv("LAB_HOME", str(tmp_path / "own"))
    uploads.keep(uploads.CLICKS, "log.csv", b"query,title,clicks,impressions\nwater,a,1,10\nfire,a,0,5\nwater,b,9,30\n")
    data = shown_map(open_page("map", view="Texts", texts="log.csv (click log)"))
    assert data["labels"] == ["water", "fire"] and dict(data["columns"])["click rate"] == ["0.25", "0.0"]


def test_uploaded_vectors_and_misspellings_link_to_their_maps(demo_run, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(demo_run("subword")))
    monkeypatch.setenv("LAB_HOME", str(tmp_path / "own"))
    vectors = uploads.keep(uploads.VECTOR_FILE, "pets.vec", b"water 1 0\nfire 0 1\nearth 1 1\n")
    as_run(vectors)
    assert shown_map(open_page("map", **offered(uploads.VECTOR_FILE, vectors)))["labels"] == ["water", "fire", "earth"]
    pairs = uploads.keep(uploads.MISSPELLINGS, "typos.csv", b"watter,water\n")
    assert shown_map(open_page("map", **offered(uploads.MISSPELLINGS, pairs)))["typos"]["spellings"] == ["watter"]
