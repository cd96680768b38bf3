"""The Neighborhoods page shows what the lab's functions give."""

import pytest
from driving import charts, open_page, text_of

import lab
from lab.dashboard.sections.words import explore


@pytest.fixture(autouse=True)
def two_models(topic_run, topic_file, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    lab.train("skipgram", topic_file, dim=8, sample=0, epochs=1, threads=1)


@pytest.mark.parametrize("view", ["Neighbors", *explore.VIEWS])
def test_every_view_takes_a_word_with_a_hyphen(view):
    address = {"across": "oboe-drum to saw", "up": "plum", "a": "oboe drum", "b": "saw", "c": "plum"}
    app = open_page("neighborhoods", view=view, word="Oboe-drum", model=["run", "topics-skipgram"], **address)
    assert (charts(app) or app.dataframe) and not app.info


def test_a_composed_word_has_the_functions_neighbors_and_says_its_parts(topic_run):
    app = open_page("neighborhoods", word="oboe drum")
    assert (
        app.dataframe[0].value["word"].tolist() == lab.compare_neighbors(topic_run, "oboe drum").table["word"].tolist()
    )
    assert "composed from oboe + drum" in text_of(app.caption)


def test_many_models_are_offered_in_a_list_that_keeps_the_links_choice(monkeypatch):
    assert not open_page("neighborhoods").multiselect
    monkeypatch.setattr("lab.dashboard.address._MOST_PILLS", 1)
    app = open_page("neighborhoods", word="oboe", model=["topics-skipgram"])
    assert app.multiselect(key="model").value == ["topics-skipgram"]
    assert len(app.multiselect(key="model").select("run").run().dataframe) == 2
