from pathlib import Path

import pandas as pd
import pytest
from driving import charts, open_page, press, text_of, visit

import lab
from lab.dashboard import tasks, uploads
from lab.dashboard.sections.hits import ranker_heading
from lab.dashboard.sections.words.explore import VIEWS
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.storage.paths import bundled

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"


def html_of(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_the_page_opens_filled_on_the_demos_shop(saved_runs):
    app = open_page("search")
    assert "<li>" in html_of(app) and "no person judged" in text_of(app.caption)
    assert "analyzed BM25" in [trace["y"][0] for trace in charts(app)[0]["data"]]


def test_a_typed_query_is_corrected_and_marked_and_a_title_stays_text(accessory_shop):
    lab.index_catalog(pd.DataFrame({"title": ["black case 1<2 & co", "new hat"]}), vectors=accessory_shop[2])
    app = open_page("search", q="blakc")
    assert "read as **black**" in text_of(app.markdown) and "No hits." in text_of(app.caption)
    assert ">black</mark> case 1&lt;2 &amp; co" in html_of(app)
    assert "Type a query" in text_of(open_page("search", q="?").info)


def test_the_comparison_drills_down_to_a_query(accessory_shop):
    catalog, judged, vectors = accessory_shop
    query = lab.evaluate_search(catalog, judged, vectors=vectors).changes["query"][3]
    before, after = (table.value["title"][0] for table in open_page("search", judged=query).dataframe[-2:])
    assert (before, after) == (f"{query} case", f"new large black {query}")

    app = open_page("search", metric="no hit")
    assert "Every ranker has the same share of queries with no hit, 0.000" in text_of(app.markdown)
    low, high = charts(app)[0]["layout"]["xaxis"]["range"]
    assert -0.01 < low < 0 < high < 0.1


def test_your_data_reads_a_catalog_with_its_judgments():
    for kind, name in ((uploads.CATALOG, "catalog.csv"), (uploads.JUDGMENTS, "judgments.csv")):
        uploads.keep(kind, name, (bundled("data") / name).read_bytes())
    app = open_page("your_data", kind=uploads.CATALOG, judgments="judgments.csv")
    assert "The first of 32 products" in text_of(app.caption)
    assert "Compare the rankers" in [button.label for button in app.button]


@pytest.mark.parametrize(
    ("query", "read_as", "is_changed"),
    [
        ("KLM-124 4x8", "klm 124 4 x 8", False),
        ("men's 3/4 c++", "men s 3 4 c", False),
        ("blakc 4x8", "black 4x8", True),
    ],
)
def test_splitting_a_size_or_a_code_is_no_change_of_spelling(query, read_as, is_changed):
    assert ("read as" in ranker_heading("BM25", query, read_as)) == is_changed


def test_an_index_shows_its_rankers_its_matching_attributes_and_its_words(accessory_shop):
    catalog = pd.DataFrame({"title": ["black case", "new hat"], "brand": ["Acme", "Zenith"], "color": ["teal", "tan"]})
    lab.index_catalog(catalog, vectors=accessory_shop[2])
    app = open_page("search", q="acme")
    assert all(f"**{name}**" in text_of(app.markdown) for name in ("BM25", "analyzed BM25", "two-tower", "blend"))
    assert ">Acme</mark>" in html_of(app) and "teal" not in html_of(app)
    assert "**BM25 + corrector**" not in text_of(app.markdown)
    assert "**BM25 + corrector**" in text_of(open_page("search", q="acme", all="true").markdown)

    app = open_page("neighborhoods", word="hat")
    assert "Two-tower" in text_of(app.markdown) and "zenith" in app.dataframe[0].value["word"].tolist()
    for view in VIEWS:
        app = open_page("neighborhoods", word="hat", view=view)
        assert charts(app) or app.dataframe or app.info, view


def test_runs_of_the_first_release_still_show(monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(STORED / "reranked-index"))
    app = open_page("search")
    assert "<li>" in html_of(app) and "**reranker**" in text_of(app.markdown)
    assert "pretrained vectors" in text_of(open_page("neighborhoods").markdown)
    monkeypatch.setenv("LAB_APP_RUNS", str(STORED / "rankers"))
    assert len(open_page("search").button_group(key="metric").options) == 4


def test_a_dated_log_shows_mrr_for_seen_and_unseen_queries(accessory_shop):
    catalog, judged, vectors = accessory_shop
    clicked = judged[judged["relevance"] > 0][["query", "id"]]
    log = pd.concat([clicked[:20].assign(time="2026-03-01"), clicked[15:25].assign(time="2026-03-02")])
    lab.evaluate_search(catalog[:50], log, vectors=vectors)
    app = open_page("search")
    scores, by_frequency = charts(app)
    assert [title["text"] for title in scores["layout"]["annotations"]] == ["5 seen queries", "5 unseen queries"]
    assert by_frequency["layout"]["yaxis"]["title"]["text"] == "MRR@10"
    assert any("unjudged hits" in button.label for button in app.get("download_button"))


def judgments_to_compare(app, monkeypatch):
    """As the task would read them."""
    given = {}
    monkeypatch.setattr(tasks, "start", lambda *_, **arguments: given.update(arguments))
    press(app, "Compare the rankers")
    documents = read_catalog(given["catalog"], given["columns"])
    columns = given["columns"] | given["judgment_columns"]
    judged = read_judgments(given["judgments"], documents, given["queries"], columns, given["irrelevant"])
    return documents, judged.table.to_numpy().tolist()


@pytest.mark.parametrize(("ours", "theirs"), [("id", "Artikel"), ("title", "Ware")])
def test_the_columns_of_a_catalog_and_of_its_judgments_are_mapped_apart(ours, theirs, monkeypatch):
    uploads.keep(uploads.CATALOG, "waren.csv", b"Nummer,Titel,Marke\nA1,Hut,Acme\nB2,Schuh,Zenith\n")
    path = uploads.keep(uploads.JUDGMENTS, "noten.csv", b"Suche,Artikel,Ware,Note\nhut,A1,Hut,3\nhut,B2,Schuh,2\n")
    address = {"kind": uploads.CATALOG, "judgments": "noten.csv", "column-id": "Nummer", "column-title": "Titel"}
    refusal = text_of(visit("your_data", **address).error)
    assert "“Columns”" in refusal and "--" not in refusal
    address |= {"judged-query": "Suche", f"judged-{ours}": theirs, "judged-relevance": "Note"}
    app = open_page("your_data", **address)
    app.multiselect(key="column-attributes").select("Marke")
    documents, judged = judgments_to_compare(app.text_input(key="irrelevant").set_value("2").run(), monkeypatch)
    assert documents["attributes"].tolist() == ["Acme", "Zenith"]
    assert judged == [["hut", 0, 1], ["hut", 1, 0]]
    uploads.forget(path)
    assert not path.parent.exists()


def test_qrels_take_their_file_of_queries(monkeypatch):
    uploads.keep(uploads.CATALOG, "docs.csv", b"id,title\nA1,hat\nB2,shoe\n")
    uploads.keep(uploads.JUDGMENTS, "qrels.txt", b"7 0 B2 1\n")
    address = {"kind": uploads.CATALOG, "judgments": "qrels.txt"}
    assert "Upload the file with the queries" in text_of(open_page("your_data", **address).info)
    uploads.keep(uploads.QUERIES, "topics.tsv", b"7\tred shoe\n")
    assert judgments_to_compare(open_page("your_data", **address), monkeypatch)[1] == [["red shoe", 1, 1]]
