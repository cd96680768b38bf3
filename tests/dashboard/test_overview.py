"""The top of the overview: one query through the whole lab, and the findings."""

import re

import pandas as pd
import pytest
from driving import open_page, text_of

import lab
from lab.retrieval import search_index
from lab.storage.paths import bundled
from lab.thesis import registry
from lab.thesis.demo import shop
from lab.thesis.presets import find_preset
from lab.thesis.report.findings import findings
from lab.thesis.training.click_models import model_job


def test_the_box_gives_what_the_commands_give(saved_runs, demo_run):
    app = open_page("overview", query="cold watter")
    shown = text_of(app.markdown)
    preset = find_preset()
    assert "cold :gray[~~watter~~] :green-background[**water**]" in shown
    assert f"**water**: {', '.join(lab.load(demo_run('retrofit')).neighbors('water')['word'][:3])}" in shown

    found = search_index.SearchIndex.load(shop.shop_index(preset).run())
    first = found.index.documents["title"].iloc[found.rank("cold watter", 1).rows[0]]
    assert first in shown

    ads = pd.read_csv(bundled("data") / "everyday-ads.csv").assign(query="cold watter", position=1)
    rates = lab.predict_ctr(model_job(preset, "soft-match").run().path, ads)["predicted_ctr"]
    stands_out = rates.max() >= 2 * rates.median()
    assert (f"“{ads['title'][rates.idxmax()]}”" if stands_out else "No ad stands out") in shown
    assert "simulated clicks" in text_of(app.caption)


@pytest.mark.parametrize("typed", ["", "?!", "日本語", "**water** <b>x</b> $1 :red[x]", "x" * 300])
def test_anything_can_be_typed_into_the_box(saved_runs, typed):
    app = open_page("overview", query=typed)
    assert not any("<b>" in element.value for element in app.markdown)


def test_an_empty_lab_has_the_findings_and_says_what_the_box_waits_for():
    app = open_page("overview")
    assert text_of(app.caption).count("once its model is trained") == 4
    cards = [html.proto.body for html in app.get("html") if 'class="finding"' in html.proto.body]
    drawn = [re.findall("<b>(.*?)</b>", card) for card in cards]
    shipped = findings(lambda name: registry.shipped(name) if name in registry.experiments() else None)
    assert drawn == [finding.bars["text"].tolist() for finding in shipped]
