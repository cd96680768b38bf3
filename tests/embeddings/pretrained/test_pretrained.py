"""Without the hub a stand-in serves, every result says so, and it lasts no longer than the hub is away."""

import warnings
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.embeddings.pretrained import everyday
from lab.storage.paths import bundled

CATALOG = pd.DataFrame({"id": ["seat", "sofa", "lamp"], "title": ["Toilet seat", "Leather sofa", "Desk lamp"]})


@pytest.fixture(autouse=True)
def few_words(monkeypatch):
    monkeypatch.setattr(everyday, "EVERYDAY_WORDS", 200)
    monkeypatch.setattr(everyday, "STAND_IN_WORDS", 200)


def said_by(function, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = function(*arguments)
    return result, " ".join(str(warning.message) for warning in caught)


def test_an_index_says_that_it_has_the_stand_in_until_the_hub_is_back(monkeypatch):
    offline, said = said_by(lab.index_catalog, CATALOG)
    assert "hub cannot be reached" in said and "stand-in" in said
    hits, said = said_by(lab.search, "catalog-search", ["couch", "lether sofa"])
    assert hits["id"].tolist() == ["sofa"] and "stand-in" in said
    assert lab.list_runs()["path"].tolist() == [str(offline)]  # nothing of the demo was trained

    encoder = Path(__file__).parents[2] / "fixtures" / "letter-encoder"
    monkeypatch.setattr("lab.embeddings.pretrained.distilling.DEFAULT_ENCODER", encoder)
    online, said = said_by(lab.index_catalog, CATALOG)
    assert online != offline and "stand-in" not in said
    assert "stand-in" not in said_by(lab.search, "catalog-search", "sofa")[1]


@pytest.mark.filterwarnings("ignore::lab.LabWarning")
def test_comparisons_and_the_review_carry_the_note():
    judgments = pd.DataFrame({"query": ["sofa", "lamp"], "id": ["sofa", "lamp"], "relevance": 1})
    assert everyday.STAND_IN_NOTE in lab.evaluate_search(CATALOG, judgments).notes
    lab.review_ctr_terms(bundled("data") / "search-terms.csv", "review.html")
    assert "without the everyday vectors" in Path("review.html").read_text(encoding="utf-8")


def test_a_click_model_says_so_whenever_it_answers(simulated_log):
    run, said = said_by(lab.train_ctr, "soft-match", simulated_log[:1200])
    assert "stand-in" in said
    assert "stand-in" in said_by(lab.predict_ctr, run, simulated_log[-5:])[1]
    assert everyday.STAND_IN_NOTE in lab.explain_ctr(run, "sofa", "Leather sofa").attrs["notes"]
