"""The demo's pretrained model, with the hub and without, from the terminal to the Neighborhoods page."""

from dataclasses import replace

import pytest
from driving import open_page, text_of

import lab
from lab.thesis.demo import everyday_model, trainer
from lab.thesis.demo.steps import steps
from lab.thesis.presets import PRESETS


@pytest.fixture
def preset(monkeypatch):
    """The tiny preset with an `everyday` model, and a demo of two steps."""
    chosen = replace(PRESETS["tiny"], everyday_words=6000)
    monkeypatch.setitem(PRESETS, "tiny", chosen)
    monkeypatch.setattr(trainer, "steps", lambda _: [s for s in steps(chosen) if s.name in ("subword", "everyday")])
    everyday_model.everyday_jobs.cache_clear()
    yield chosen
    everyday_model.everyday_jobs.cache_clear()


def connect(monkeypatch, folder):
    monkeypatch.setattr("lab.embeddings.pretrained.distilling.DEFAULT_ENCODER", folder)
    everyday_model.everyday_jobs.cache_clear()


def test_the_tiny_preset_has_a_stand_in():
    assert "everyday" not in [step.name for step in steps(PRESETS["tiny"])]
    assert everyday_model.everyday_or_stand_in(PRESETS["tiny"]).recipe.name == "tiny-retrofit"


@pytest.mark.slow
def test_without_the_hub_the_demo_says_so_and_tries_again(preset, cli, monkeypatch, tiny_encoder):
    code, out, err = cli("demo", "--train-only")
    assert code == 0 and out == "Trained subword.\n" and "skipped `everyday`" in err and "lab demo" in err
    assert all(step.done() for step in trainer.steps(preset))
    assert everyday_model.everyday_or_stand_in(preset).recipe.name == "tiny-retrofit"
    page = open_page("neighborhoods", word="water")
    assert "hub cannot be reached" in text_of(page.caption) and len(page.dataframe) == 1
    assert "every other model" in cli("demo", "--train-only")[1]

    connect(monkeypatch, tiny_encoder)
    assert lab.train_demo() == ["everyday"] and not everyday_model.why_skipped(preset)
    assert everyday_model.everyday_or_stand_in(preset).recipe.name == "everyday"
    assert lab.neighbors("everyday", "resturant", 1)["word"].tolist() == ["restaurant"]


@pytest.mark.slow
def test_neighborhoods_opens_on_it_marks_corrections_and_abstains(preset, monkeypatch, tiny_encoder):
    connect(monkeypatch, tiny_encoder)
    lab.train_demo()
    page = open_page("neighborhoods", word="resturant")
    assert page.session_state["model"] == ["everyday", "subword"] and "Pretrained: everyday" in text_of(page.caption)
    marked = page.dataframe[0].value.filter(like="✓", axis=0)
    assert marked["word"].tolist() == ["restaurant"] and not page.expander

    assert "likely correction" not in text_of(open_page("neighborhoods", word="restaurant").caption)
    assert "likely correction" not in text_of(open_page("neighborhoods", word="fukcing").caption)
    page = open_page("neighborhoods", word="kombucha")
    assert "no typo" in text_of(page.caption) and "likely correction" not in text_of(page.caption)
    assert len(page.expander[0].dataframe) == 1
