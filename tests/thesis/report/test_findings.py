"""A finding's numbers are those of its result, and its words follow the interval."""

from dataclasses import replace

import pandas as pd
import pytest

from lab.thesis import registry
from lab.thesis.report import claims, glossary
from lab.thesis.report.findings import QUESTIONS, answer

SEARCH, TYPOS, *_ = QUESTIONS


@pytest.mark.parametrize(
    ("low", "high", "verdict", "words", "difference"),
    [
        (0.05, 0.15, "higher", "can learn", "+10.0 points (+5.0 to +15.0)"),
        (-0.02, 0.22, "no detectable difference", "no clear gain", "+10.0 points (−2.0 to +22.0)"),
        (-0.3, -0.1, "lower", "harms", "−20.0 points (−30.0 to −10.0)"),
    ],
)
def test_the_interval_picks_the_headline(low, high, verdict, words, difference):
    gap = (low + high) / 2
    table = pd.DataFrame({"model": ["edit distance", "subword", "moe"], "value": [0.9, 0.5, 0.5 + gap]})
    table = table.assign(pairs="toefl-spell", metric="coverage", k=10, against="subword", verdict=verdict)
    table = table.assign(difference=gap, difference_low=low, difference_high=high)
    finding = answer(TYPOS, replace(registry.reference(TYPOS.experiment), tables={"scores": table}))
    assert words in finding.headline and finding.leads == {TYPOS.lead: difference}
    assert finding.bars["model"].tolist() == ["moe", "subword", "edit distance"]
    assert finding.bars["text"].tolist()[1:] == ["50%", "90%"]


def test_the_first_finding_stands_beside_the_strongest_rival_of_its_result():
    outcome = registry.reference(SEARCH.experiment)
    scores = outcome.tables["scores"].query("segment == 'all' and metric == 'nDCG@10'").set_index("model")
    rivals = scores[~scores.index.str.contains("reranker|blend|two-tower")]
    finding = answer(SEARCH, outcome)
    assert finding.bars["model"].tolist()[:2] == [scores["value"].idxmax(), rivals["value"].idxmax()]
    assert finding.leads[SEARCH.rival_lead].startswith(f"{rivals['difference'].max():+.3f} (")


def test_the_scorecards_symbols_are_explained():
    terms = glossary.terms_in(claims.scorecard(registry.shipped))
    assert {"nDCG@10", "BM25", "τ, s and lr", "reranker", "blend"} <= set(terms)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.experiment)
def test_the_reference_results_answer_every_question(question):
    if question.experiment not in registry.experiments() or not registry.has_reference(question.experiment):
        pytest.skip("no reference result comes with the lab")
    outcome = registry.reference(question.experiment)
    assert answer(question, outcome).bars["label"].tolist() == list(question.names.values())
    assert question.figure in registry.named(question.experiment).panel_of(question.figure).captions
