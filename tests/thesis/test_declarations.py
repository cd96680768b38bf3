"""One declaration is enough for the command, a page and the scorecard, and a result knows what made it."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from driving import visit

import lab
from lab.ctr.evaluation import scoring
from lab.ctr.models.registry import CLICK_MODELS
from lab.embeddings.methods import METHODS
from lab.thesis import registry, versions
from lab.thesis.presets import find_preset
from lab.thesis.report import claims, scorecard_html

GUIDE = Path(__file__).parents[2] / "docs" / "development.md"


def saved(name):
    return registry.saved(name, find_preset())


def test_the_guides_example_reaches_the_command_a_page_and_the_report(monkeypatch, cli):
    source = re.search(r"## Adding an experiment.*?```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    module = {}
    exec(source[1], module)
    monkeypatch.setitem(registry.CHAPTERS, "chapter3", [module["EXPERIMENT"]])

    assert "No reference result" in visit("policy", view="Dimensions").info[0].value
    assert cli("experiment", "dimensions")[0] == 0
    assert set(saved("dimensions").versions) == {"experiment", "word scoring", "skipgram"}
    page = visit("policy", view="Dimensions", results="Your runs")
    assert "Longer vectors" in page.get("plotly_chart")[0].proto.spec
    assert "Longer vectors are better" in lab.write_report("report.html", preset="tiny").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", registry.experiments())
def test_panels_and_claims_name_figures_that_are_drawn(name):
    experiment = registry.named(name)
    reference = registry.reference(name)
    named = {key for panel in experiment.panels for key in panel.captions} | {c.figure for c in experiment.claims}
    assert named <= set(reference.figures)
    assert "experiment" in reference.versions and set(reference.versions) <= set(versions.current(experiment))


@pytest.mark.parametrize("name", registry.experiments())
def test_no_reference_result_is_older_than_anything_that_it_used(name):
    assert registry.reference(name).outdated == ""


@pytest.mark.slow
def test_a_result_records_the_models_behind_its_models_even_when_all_are_ready(trained_home):
    for _ in range(2):
        used = lab.experiment("ctr-position").versions
        assert {"simulator", "click scoring", "felr", "production", "deep-word", "subword"} <= set(used)
        assert "moe" not in used


@pytest.mark.slow
def test_only_a_change_to_what_a_result_used_makes_it_out_of_date(trained_home, monkeypatch):
    lab.experiment("ctr-position")
    lab.experiment("sentence")
    assert not saved("ctr-position").outdated

    monkeypatch.setattr(scoring, "VERSION", 99)
    monkeypatch.setattr(METHODS["subword"], "version", 99)
    monkeypatch.setattr(CLICK_MODELS["felr"], "version", 99)
    stale = saved("ctr-position")
    assert "click scoring, felr and subword have changed" in stale.notes[0]
    assert "lab experiment ctr-position --preset tiny" in stale.notes[0]
    assert "older code" in stale.figures["position"].layout.title.text
    assert not saved("sentence").outdated


@pytest.mark.slow
def test_a_stale_reference_result_is_marked_wherever_it_shows(monkeypatch, cli):
    changed = replace(registry.named("ctr-blends"), version=99)
    monkeypatch.setitem(registry.CHAPTERS, "chapter5", [changed])
    _, out, err = cli("experiment", "ctr-blends", "--reference")
    assert "the experiment itself" in " ".join((out + err).split())
    card = [judged for judged in claims.scorecard(registry.shipped) if judged.outcome.name == "ctr-blends"]
    assert scorecard_html.table(card).count("†") == len(changed.claims)
    assert "ctr-blends" in claims.footnote(registry.shipped, "full")
    assert "the experiment itself" in lab.write_report("report.html").read_text(encoding="utf-8")


def test_a_result_of_the_first_release_opens_with_a_notice(home):
    tables = lab.experiment("offsets").tables
    path = home / "experiments" / "tiny" / "offsets" / "about.json"
    about = json.loads(path.read_text(encoding="utf-8"))
    del about["versions"]
    path.write_text(json.dumps(about), encoding="utf-8")
    assert saved("offsets").tables["offsets"].shape == tables["offsets"].shape
    page = visit("policy", view="Offsets", results="Your runs")
    assert any("does not record the versions" in caption.value for caption in page.caption)
