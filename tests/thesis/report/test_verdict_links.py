"""Every verdict links to a chart of the very differences that its rows show, with the same sign and unit."""

import base64
import json
import re
from functools import partial
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from driving import open_page

import lab
from lab.thesis import registry
from lab.thesis.presets import find_preset
from lab.thesis.report import claims
from lab.thesis.report.findings import findings

DIFFERENCE = r"[✓✗?] (\S+?)<small>(?:(\S+) to (\S+?)|no interval)</small>"
OWN = ["windows", "policy", "neighborhoods", "misspelled-similarity", "misspelled-analogies", "tagging"]
OWN += ["policy-subwords", "ctr-models", "ctr-blends", "ctr-relevance", "ctr-marketplace"]


@pytest.fixture(params=["Reference", pytest.param("Your runs", marks=pytest.mark.slow)])
def source(request):
    if request.param == "Your runs":
        request.getfixturevalue("trained_home")
        for name in OWN:
            if not registry.saved(name, find_preset()):
                lab.experiment(name)
    return request.param


def find_in(source):
    return registry.shipped if source == "Reference" else partial(registry.saved, preset=find_preset())


def claims_of(source):
    return claims.scorecard(find_in(source))


def links_in(html):
    """Each link of a scorecard, with the differences that stand beside it, as they are printed."""
    bodies = re.findall(r"<tbody>(.*?)</tbody>", html)
    return {unescape(re.search(r'href="(.*?)"', body)[1]): re.findall(DIFFERENCE, body) for body in bodies}


def numbers(values):
    """plotly writes an array as its bytes."""
    return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])


def assert_shows(traces, layout, printed):
    drawn = []
    for trace in traces:
        if trace["name"] == "claimed":
            axis = layout[trace["xaxis"].replace("x", "xaxis")]
            x = numbers(trace["x"])
            lows = x - numbers(trace["error_x"]["arrayminus"])
            highs = x + numbers(trace["error_x"]["array"])
            drawn += [(*point, axis["ticksuffix"]) for point in zip(trace["text"], x, lows, highs, strict=True)]
    assert len(drawn) == len(printed) > 0
    for texts, (mark, *values, unit) in zip(printed, drawn, strict=True):
        assert mark == f"<b>{texts[0]}</b>" and texts[0].endswith("%") == (unit == "%")
        for text, value in zip(texts, values, strict=True):
            if text not in ("", "undefined"):
                read = float(text.replace("−", "-").removesuffix("%"))
                assert read == pytest.approx(value, abs=0.051 if unit else 0.00051)


def test_the_reference_results_judge_every_claim():
    declared = [claim for experiment in registry.experiments().values() for claim in experiment.claims]
    card = claims.scorecard(registry.shipped)
    assert sorted(judged.claim.text for judged in card) == sorted(claim.text for claim in declared)
    assert claims.as_table(card)[["score", "baseline_score", "difference_low"]].notna().all(axis=None)
    assert [judged.claim.ours for judged in card] == sorted(claim.ours for claim in declared)


@pytest.mark.slow
def test_each_verdict_of_the_app_opens_on_its_differences(source):
    overview = open_page("overview", results=source)
    links = links_in("".join(html.proto.body for html in overview.get("html") if "verdict?" in html.proto.body))
    assert len(links) == len(claims_of(source)) >= 15
    for link, printed in links.items():
        address = urlsplit(link)
        page = open_page(address.path, **dict(parse_qsl(address.query)))
        first = json.loads(page.get("plotly_chart")[0].proto.spec)
        assert not page.warning
        assert ("full preset" in first["layout"]["title"]["text"]) == (source == "Reference")
        assert_shows(first["data"], first["layout"], printed)


@pytest.mark.slow
def test_each_verdict_of_the_report_opens_on_its_differences(source):
    preset = None if source == "Reference" else "tiny"
    page = lab.write_report("report.html", preset=preset).read_text(encoding="utf-8")
    links = links_in(page[page.index("<body><h1>") :])
    assert len(links) == len(claims_of(source)) >= 15
    for link, printed in links.items():
        section = re.search(rf'<section id="{link[1:]}"><h3>.*?</section>', page, re.DOTALL)[0]
        arguments = section[section.index("[{", section.index("Plotly.newPlot")) :]
        traces, end = json.JSONDecoder().raw_decode(arguments)
        layout, _ = json.JSONDecoder().raw_decode(arguments[end:].lstrip(", \n"))
        assert_shows(traces, layout, printed)
    headlines = [finding.headline for finding in findings(find_in(source))]
    assert headlines and re.findall(r"<h3>(.*?)</h3>", unescape(page[page.index("<body><h1>") :]))[0] == headlines[0]
    assert "<script src" not in page and "<link " not in page


def test_a_link_to_a_claim_that_is_not_there_says_so():
    assert "no-such-claim" in open_page("verdict", claim="no-such-claim").warning[0].value.replace("\\", "")
    assert "none of the scorecard's experiments" in open_page("verdict", results="Your runs").info[0].value
