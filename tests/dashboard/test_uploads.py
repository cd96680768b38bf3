"""What the page Your data keeps, refuses and removes."""

import re

import pytest
from driving import open_page, press, text_of, visit

import lab
from lab.dashboard import uploads
from lab.dashboard.messages import for_page
from lab.embeddings.pretrained import everyday
from lab.storage.listing import size_of

PDF = b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog, /Pages 2 0 R >>\nendobj\n"
WAREN = b"Nummer,Titel,Marke\nA1,Hut,Acme\nB2,Schuh,Zenith\n"
NOTEN = b"Suche,Artikel,Note\nhut,A1,3\nhut,B2,2\n"


def upload(app, name, content, box=0):
    app.file_uploader[box].upload(name, content).run()
    assert not app.exception
    return app


def choose(app, **choices):
    for key, value in choices.items():
        app.selectbox(key=key.replace("_", "-")).select(value).run()
    return app


def test_columns_and_judgments_are_kept_with_their_upload():
    app = upload(open_page("your_data", kind=uploads.CATALOG), "waren.csv", WAREN)
    choose(app, column_id="Nummer", column_title="Titel")
    choose(upload(app, "noten.csv", NOTEN, box=1), judged_query="Suche", judged_id="Artikel", judged_relevance="Note")
    app.text_input(key="irrelevant").set_value("2").run()

    upload(app, "other.csv", b"title,Titel\nhat,Hut\n")
    assert (app.session_state["column-title"], app.session_state["judgments"]) == ("title", "(none)")

    app = open_page("your_data", kind=uploads.CATALOG, file="waren.csv")
    kept = [app.session_state[key] for key in ("column-title", "judgments", "judged-id", "irrelevant")]
    assert kept == ["Titel", "noten.csv", "Artikel", "2"]
    assert "1 queries have a relevant product" in text_of(app.caption)


def test_the_column_of_a_corpus_is_kept_from_one_page_to_another():
    app = upload(open_page("your_data", kind=uploads.CORPUS), "mail.csv", b"sender,body\nsales,red shoes\n")
    choose(app, column="body")
    assert open_page("train", corpus="mail.csv").session_state["column"] == "body"


@pytest.mark.parametrize("kind", uploads.KINDS)
def test_a_pdf_is_refused_by_name_and_not_kept(kind):
    refusal = text_of(upload(open_page("your_data", kind=kind), "report.pdf", PDF).error)
    assert refusal.startswith("report.pdf is a PDF") and not uploads.listed(kind)


def test_the_last_good_upload_stays_the_default():
    app = upload(open_page("your_data", kind=uploads.MISSPELLINGS), "good.csv", b"teh,the\n")
    assert upload(app, "bad.csv", b"\n").error and app.session_state["file"] == "good.csv"

    app = upload(open_page("your_data", kind=uploads.CATALOG), "good.csv", b"title\nhat\n")
    assert upload(app, "waren.csv", WAREN).error and app.session_state["file"] == "waren.csv"  # to map its columns
    assert open_page("your_data", kind=uploads.CATALOG).session_state["file"] == "good.csv"


@pytest.mark.parametrize(
    ("kind", "content", "remedy"),
    [
        (uploads.CLICKS, b"Suche,Klicks\nhut,1\n", "under “Columns”"),
        (uploads.CATALOG, WAREN, "under “Columns”"),
        (uploads.CATALOG, b"id,title\n,hat\n", "choose “(none)” for the id"),
        (uploads.VECTOR_FILE, b"no vectors here\n", "Upload vectors as word2vec"),
    ],
)
def test_a_refusal_says_what_the_page_can_do(kind, content, remedy):
    refusal = text_of(upload(open_page("your_data", kind=kind), "mine.csv", content).error)
    assert refusal.startswith("mine.csv") and remedy in refusal and not re.search("--|`lab|Name a", refusal)


@pytest.mark.parametrize(
    ("text", "settings", "remedy"),
    [("red shoes\n", {}, "Lower “Minimum count”"), ("red shoes\n", {"min_count": 1}, "set “Subsampling” to 0")],
)
def test_a_refused_training_names_the_forms_field(text, settings, remedy):
    with pytest.raises(lab.LabError, match="--") as refused:
        lab.train("skipgram", uploads.keep(uploads.CORPUS, "mine.txt", text.encode()), **settings)
    on_page = for_page(refused.value).replace("\\", "")
    assert remedy in on_page and "--" not in on_page and "uploads" not in on_page
    assert text_of(visit("train", epochs="0").error).startswith("“Epochs” must be")


def test_one_of_two_equal_uploads_goes_after_a_confirmation():
    for name in ("a.csv", "b.csv"):
        uploads.keep(uploads.MISSPELLINGS, name, b"teh,the\n")
    app = press(open_page("your_data", kind="Misspellings", file="a.csv"), "Delete this upload")
    assert len(uploads.listed(uploads.MISSPELLINGS)) == 2
    press(app, "Yes, for good")
    assert list(uploads.listed(uploads.MISSPELLINGS)) == ["b.csv"]


def test_removed_vectors_do_not_come_back():
    press(open_page("your_data", kind=uploads.VECTOR_FILE), "Use a made-up example")
    app = open_page("your_data", kind="Saved runs")
    app.text_input[0].set_value("Our shop")
    press(app, "Rename")
    assert open_page("neighborhoods").session_state["model"] == ["Our shop"]
    press(press(app, "Remove this run"), "Yes, for good")
    open_page("your_data", kind=uploads.VECTOR_FILE)
    assert lab.list_runs().empty and not uploads.listed(uploads.VECTOR_FILE)


@pytest.mark.slow
def test_a_catalog_is_one_entry_whose_removal_frees_all_that_it_took(accessory_shop, tiny_encoder, home, monkeypatch):
    monkeypatch.setattr("lab.embeddings.pretrained.distilling.DEFAULT_ENCODER", tiny_encoder)
    monkeypatch.setattr(everyday, "EVERYDAY_WORDS", 50)
    catalog, judged, _ = accessory_shop
    shared = everyday.everyday_run()
    lab.index_catalog(catalog[:20])
    lab.index_catalog(catalog[:20], judgments=judged[:20])
    lab.evaluate_search(catalog[:20], judged[:20])
    assert len(lab.list_runs()) == 5 and open_page("search").selectbox(key="catalog").options == ["catalog"]

    app = open_page("your_data", kind="Saved runs")
    listed = app.dataframe[0].value.set_index("name")
    assert list(listed.index) == ["catalog", shared.recipe.name]
    assert listed.loc["catalog", "MB"] == round((size_of(home / "runs") - shared.size) / 1e6, 1)
    assert f"takes {size_of(home) / 1e6:.1f} MB" in text_of(app.markdown)
    press(press(app, "Remove this run"), "Yes, for good")
    assert list((home / "runs").iterdir()) == [shared.path]


def test_clearing_the_caches_leaves_the_runs(topic_file, home):
    lab.train("skipgram", topic_file, dim=4, sample=0, epochs=1, threads=1)
    (home / "vectors").mkdir()
    (home / "vectors" / "parsed.npz").write_bytes(bytes(300_000))
    app = open_page("your_data", kind="Saved runs")
    assert "MB for caches" in text_of(app.markdown)
    press(press(app, "Clear the caches"), "Yes, for good")
    assert "caches" not in text_of(app.markdown) and not (home / "vectors").exists() and len(lab.list_runs()) == 1
