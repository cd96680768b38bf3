from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.thesis import registry
from lab.thesis.declaration import Claim, Evidence
from lab.thesis.report import claims, scorecard_html


def judged_by(*verdicts, name="policy", percent=False):
    """A claim that b beats a, with a piece of evidence for each verdict of a table's row."""
    rows = []
    for piece, verdict in enumerate(verdicts):
        rows.append((piece, "a", 0.5, None, None, None, ""))
        rows.append((piece, "b", 0.7, 0.2, 0.1, 0.4, verdict))
        rows.append((piece, "c", 0.9, 0.4, 0.3, 0.5, "higher"))
    columns = ["piece", "model", "value", "difference", "difference_low", "difference_high", "verdict"]
    outcome = replace(
        registry.reference(name), tables={"scores": pd.DataFrame(rows, columns=columns).assign(against="a")}
    )
    evidence = [
        Evidence(data="<i>", measure="ρ", rows=f"piece == {piece}", model="b", against="a", rival="c", percent=percent)
        for piece in range(len(verdicts))
    ]
    claim = Claim(text="b beats a", evidence=evidence, figure="")
    return claims.Judged("key", "section", claim, outcome, claims.judge(claim, outcome))


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["higher", "higher (provisional: one seed)"], "holds"),
        (["no detectable difference", "higher"], "partly"),
        (["higher", "lower"], "partly"),
        (["lower", "no detectable difference"], "doesn't hold"),
        (["no detectable difference", ""], "inconclusive"),
    ],
)
def test_a_verdict_follows_from_all_of_its_evidence(verdicts, expected):
    assert judged_by(*verdicts).label == expected


def test_what_holds_on_simulated_clicks_says_so():
    assert judged_by("higher", name="ctr-models").label == "holds in simulation"
    assert judged_by("higher", "lower", name="ctr-models").label == "partly, in simulation"


def test_a_row_names_its_model_its_baseline_and_its_rival_with_their_scores():
    row = scorecard_html.table([judged_by("higher")])
    for cell in ("0.700<small>b<", "0.500<small>a<", "0.900<small>c<", "✓ +0.200<small>+0.100 to +0.400<", "&lt;i&gt;"):
        assert cell in row
    assert "✓ +0.2%<small>+0.1% to +0.4%<" in scorecard_html.table([judged_by("higher", percent=True)])


def test_a_result_too_old_for_its_claim_is_named_and_not_judged():
    current = registry.reference("policy")
    old = replace(current, tables={"scores": current.tables["scores"][["benchmark", "model"]]}, outdated="Old.")
    find = {"policy": old}.get
    assert claims.scorecard(find) == [] and "where NAME is policy" in claims.footnote(find, "demo")


@pytest.mark.slow
def test_a_users_queries_are_left_out_unless_asked_for_and_stay_text(cli, simulated_log):
    log = simulated_log[:2000].drop(columns="true_ctr")
    run = lab.compare_ctr(log.assign(query="<b>secret " + log["query"]), models="felr").path
    assert (
        cli("report", "--out", "a.html", "--run", run)[0]
        == cli("report", "--out", "b.html", "--run", run, "--queries")[0]
        == 0
    )
    without, with_queries = (Path(name).read_text(encoding="utf-8") for name in ("a.html", "b.html"))
    assert "Click models on log" in without and "secret " not in without
    assert "&lt;b&gt;secret" in with_queries and "<b>secret" not in with_queries


@pytest.mark.slow
def test_the_scorecard_can_be_left_out_of_a_report_on_a_run(cli, simulated_log):
    run = lab.compare_ctr(simulated_log[:2000], models="felr").path
    assert cli("report", "--out", "a.html", "--run", run, "--no-scorecard")[0] == 0
    body = Path("a.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "Click models on log" in body and "thesis" not in body and "Provenance" not in body
    code, _, said = cli("report", "--out", "b.html", "--no-scorecard")
    assert code == 2 and "Give a --run" in said


@pytest.mark.parametrize("wrong", [{"out": None}, {"preset": 3}, {"runs": 3}, {"runs": [3]}])
def test_a_wrong_kind_of_argument_is_refused(wrong):
    with pytest.raises(lab.LabError):
        lab.write_report(**{"out": "report.html"} | wrong)
