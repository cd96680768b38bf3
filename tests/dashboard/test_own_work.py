"""The user's own files, runs and words in the app."""

from pathlib import Path

import pytest
from driving import charts, open_page, press, text_of, traces

import lab
from lab.dashboard import tasks, uploads
from lab.embeddings.api.querying import as_run
from lab.runtime.background import Status
from lab.storage.paths import bundled


@pytest.fixture
def started(monkeypatch):
    """The tasks that the page asks for. None of them runs."""
    orders = []
    monkeypatch.setattr(tasks, "start", lambda label, subject, function, **given: orders.append((subject, given)))
    return orders


def example(kind, name):
    return uploads.keep(kind, name, (bundled("data") / name).read_bytes())


@pytest.mark.parametrize("pairs", ["codespell-test", "mine.csv"])
def test_a_list_without_a_usable_pair_says_why(pairs):
    Path("greek.vec").write_text("άλφα 1 0\nβήτα 0 1\n", encoding="utf-8")
    as_run("greek.vec")
    uploads.keep(uploads.MISSPELLINGS, "mine.csv", b"iphnoe,iphone\n")
    app = open_page("misspellings", pairs=pairs)
    assert "No pair can be scored" in text_of(app.info) and "correction not in the vocabulary" in text_of(app.info)
    assert not charts(app)


def test_a_value_typed_with_the_click_is_the_one_trained_with(started):
    app = open_page("train")
    app.number_input(key="epochs").set_value(11)
    app.checkbox(key="phrases").check()
    press(app, "Train")
    assert started[0][1]["epochs"] == 11 and started[0][1]["phrases"]


def test_a_result_belongs_to_its_file_and_not_to_its_name(started, tmp_path):
    first = example(uploads.CLICKS, "clicks.csv")
    press(open_page("your_data"), "Compare the click models")
    tasks.channel.publish(Status("Comparing", more={"subject": started[0][0], "said": [], "result": str(tmp_path)}))
    assert open_page("your_data").success
    uploads.keep(uploads.CLICKS, "clicks.csv", first.read_bytes() + b"\n")
    assert not open_page("your_data").success


def test_the_review_offers_the_everyday_vectors_whatever_the_preset(started):
    example(uploads.CLICKS, "clicks.csv")
    press(open_page("your_data"), "Get the everyday vectors")
    assert started[0][1] == {"words": 40_000}


def test_an_own_list_is_scored_on_own_vectors_before_and_after_their_retrofit(topic_run):
    lab.export(topic_run, "shop.vec")
    as_run(example(uploads.VECTOR_FILE, "vectors.vec"))  # older, and so not chosen
    retrofit = lab.storage.runs.open_run(lab.retrofit(as_run("shop.vec").path, steps=2, buckets=100, threads=1))
    uploads.keep(uploads.MISSPELLINGS, "mine.csv", b"bananna,banana\ngiutar,guitar\n")
    app = open_page("misspellings", pairs="mine.csv")
    assert traces(app)[:3] == ["shop", retrofit.recipe.name, "edit distance"]


@pytest.mark.parametrize("page", ["train", "your_data"])
def test_a_table_is_trained_on_only_after_its_column_is_chosen(page, started):
    uploads.keep(uploads.CORPUS, "mail.csv", b"sender,body\nsales,red shoes\n")
    app = open_page(page, kind="Corpus", corpus="mail.csv")
    assert "Train" not in [button.label for button in app.button]
    press(app.selectbox(key="column").select("body").run(), "Train")
    assert started[0][1]["column"] == "body"


def test_a_link_holds_the_defaults_and_reports_what_is_missing(topic_run, monkeypatch):
    address = dict(open_page("misspellings").query_params)
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    assert open_page("misspellings", **address).session_state["results"] == "Reference"
    assert "“gone”" in text_of(open_page("neighborhoods", model=["run", "gone"]).warning)
    assert not open_page("neighborhoods", model="run").warning


def test_typed_words_are_cleaned_with_a_note(topic_run, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    axes = charts(open_page("neighborhoods", view="Axes", across="apple to saw", up="from drum to plum"))[0]["layout"]
    assert axes["xaxis"]["title"]["text"] == "cosine to “saw”, less that to “apple”"
    assert axes["yaxis"]["title"]["text"] == "cosine to “plum”, less that to “drum”"
    clean = open_page("neighborhoods", view="Analogy", a="apple", b="saw", c="drum")
    messy = open_page("neighborhoods", view="Analogy", a="apple?", b="(saw)", c="drum")
    assert messy.dataframe[0].value.equals(clean.dataframe[0].value)
    assert "shows “apple”" in text_of(messy.caption) and "shows “saw”" in text_of(messy.caption)
    assert "Type a word" in text_of(open_page("misspellings", view="Try a word", word="").info)


def test_another_word_gets_a_table_with_no_selection(topic_run, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    tables = [open_page("misspellings", view="Try a word", word=word).dataframe[0] for word in ("banana", "guitar")]
    assert tables[0].key != tables[1].key


def test_a_disagreement_lists_the_neighbors_that_its_row_leads_to(saved_runs):
    models = ["skipgram", "subword"]
    first = open_page("neighborhoods", view="Disagreement", model=models).dataframe[0].value.iloc[0]
    near = [
        table.value["word"].tolist() for table in open_page("neighborhoods", word=first["word"], model=models).dataframe
    ]
    assert [first[f"nearest in {name}"] for name in models] == [", ".join(words[:4]) for words in near]
    assert first["shared"] == len(set(near[0]) & set(near[1]))


def test_a_run_of_a_subclass_shows_in_the_picker(topic_file):
    class Hinge(lab.SkipGram):
        def pair_loss(self, scores, labels):
            return (1 - (2 * labels - 1) * scores).relu()

    lab.train(Hinge(), topic_file, dim=8, sample=0, epochs=1, threads=1)
    app = open_page("neighborhoods", word="guitar")
    assert [name.lower() for name in app.session_state["model"]] == ["topics-hinge"]
    assert len(app.dataframe[0].value) == 10


def test_curves_of_another_test_than_the_table_are_explained_at_the_chart(simulated_log):
    results = lab.compare_ctr(simulated_log[:2000][["query", "title", "click"]], models="felr")
    said = text_of(open_page("clicks", results="log-comparison").info)
    assert f"{results.summary['auc'].max():.3f} there" in said and "no dates" in said


def test_each_method_opens_with_its_own_alpha():
    app = open_page("train", corpus="tiny", method="moe")
    assert [field.value for field in app.number_input if field.label == "α"] == [0.05]
    app.selectbox(key="method").set_value("moe-contrastive").run()
    assert [field.value for field in app.number_input if field.label == "α"] == [0.15]
