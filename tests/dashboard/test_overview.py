"""The top of the overview: one query through the whole lab, and the findings."""

import re

import pandas as pd
import pytest
from driving import open_page, text_of

import lab
from lab.thesis import registry
from lab.thesis.demo import shop
from lab.thesis.presets import find_preset
from lab.thesis.report.findings import findings
from lab.thesis.training.click_models import model_job


def test_a_typo_gets_its_correction_and_its_neighbors_as_the_commands_give_them(saved_runs, demo_run):
    shown = text_of(open_page("overview", query="cold watter").markdown)
    assert re.search(r"cold :gray\[~~watter~~\] :green-background\[\*\*water\*\*\] .*Confidence .*\d+%", shown)
    assert f"**water**: {', '.join(lab.load(demo_run('retrofit')).neighbors('water')['word'][:3])}" in shown


def test_a_query_gets_the_products_and_the_ad_of_one_kind_with_the_click_models_rate(saved_runs):
    app = open_page("overview", query="smartphone")
    shown = text_of(app.markdown)
    assert "Nimbrio Pro Smartphone" in shown and "A new smartphone for less" in shown

    kind = shop.kinds(find_preset()).iloc[0]
    ad = pd.DataFrame([{"query": "smartphone", "title": kind["ad"], "description": kind["description"], "position": 1}])
    (rate,) = lab.predict_ctr(model_job(find_preset(), "soft-match").run().path, ad)["predicted_ctr"]
    assert f"{rate:.0%} would click it" in text_of(app.caption).replace("\\", "")
    assert "simulated clicks" in text_of(app.caption)


def test_where_nothing_fits_there_is_no_product_and_no_ad(saved_runs):
    shown = text_of(open_page("overview", query="zxqvjk").markdown)
    assert "Nothing in the shop fits" in shown and "No ad is shown" in shown and "an unknown word" in shown
    assert "Nothing in the shop fits" in text_of(open_page("search", q="zxqvjk").caption)


@pytest.mark.parametrize("typed", ["", "?!", "日本語", "**water** <b>x</b> $1 :red[x]", "x" * 300])
def test_anything_can_be_typed_into_the_box(saved_runs, typed):
    app = open_page("overview", query=typed)
    assert not any("<b>" in element.value for element in app.markdown)


def test_an_empty_lab_has_the_findings_and_says_what_the_box_waits_for():
    app = open_page("overview")
    assert text_of(app.caption).count("once its model is trained") == 4
    cards = [html.proto.body for html in app.get("html") if 'class="finding"' in html.proto.body]
    drawn = [re.findall("<b>(.*?)</b>", card) for card in cards]
    shipped = findings(registry.shipped)
    assert drawn == [finding.bars["text"].tolist() for finding in shipped]
