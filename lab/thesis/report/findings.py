"""What the lab found, in plain words. Each number comes from a result, and the interval picks the words."""

from dataclasses import dataclass

import pandas as pd

from lab.plotting.numbers import signed
from lab.thesis.declaration import Evidence
from lab.thesis.outcome import Outcome
from lab.thesis.report import claims
from lab.thesis.report.claims import FAILS, HOLDS, INCONCLUSIVE


@dataclass(frozen=True, kw_only=True)
class Question:
    experiment: str
    figure: str  # that shows the whole result
    evidence: Evidence
    names: dict[str, str]  # a model of the evidence -> its name for a newcomer, in the order of the bars
    headlines: dict[str, str]  # for each thing that the evidence may say
    is_share: bool = True  # a share is shown in percent, and its difference in points


QUESTIONS = (
    Question(
        experiment="neighborhoods",
        figure="toefl-spell",
        evidence=Evidence(
            data="real typos",
            measure="How often a real typo has its word among the 10 nearest",
            model="moe",
            against="subword",
            rival="edit distance",
            rows="pairs == 'toefl-spell' and metric == 'coverage' and k == 10",
        ),
        names={"moe": "MOE, trained on typos", "subword": "FastText", "edit distance": "A plain spell checker"},
        headlines={
            HOLDS: "Word vectors can learn to forgive typos",
            FAILS: "Training on typos harms word vectors",
            INCONCLUSIVE: "Training on typos shows no clear gain",
        },
    ),
    Question(
        experiment="ctr-headlines",
        figure="accuracy",
        evidence=Evidence(
            data="real clicks",
            measure="How often a model picks a real A/B test's clear winner",
            model="encoder",
            against="encoder, all n-grams",
            rival="no-text",
            rows="metric == 'clear pairs'",
        ),
        names={"encoder": "Meaning and words (ours)", "encoder, all n-grams": "Words alone", "no-text": "A coin"},
        headlines={
            HOLDS: "Meaning helps to tell which headline wins",
            FAILS: "Words alone tell best which headline wins",
            INCONCLUSIVE: "Meaning adds little to a headline's words",
        },
    ),
    Question(
        experiment="search",
        figure="ndcg",
        evidence=Evidence(
            data="Home Depot",
            measure="Quality of the first 10 hits at Home Depot (nDCG)",
            model="reranker",
            against="analyzed BM25",
            rival="BM25",
            rows="segment == 'misspelled' and metric == 'nDCG@10'",
        ),
        names={
            "reranker": "A learned ranker (ours)",
            "analyzed BM25": "Keywords, stemmed and spell-checked",
            "BM25": "Keywords alone",
        },
        headlines={
            HOLDS: "Misspelled queries can find better products",
            FAILS: "A spell checker beats a learned ranker",
            INCONCLUSIVE: "A learned ranker ties with a spell checker",
        },
        is_share=False,
    ),
    Question(
        experiment="policy",
        figure="gains",
        evidence=Evidence(
            data="English",
            measure="Mean score on English tests of word meaning",
            model="learned policy",
            against="fixed policy",
            rival="harmonic window",
            rows="benchmark == 'mean'",
        ),
        names={
            "learned policy": "Learned (our reconstruction)",
            "fixed policy": "word2vec's fixed rule",
            "harmonic window": "Another fixed rule",
        },
        headlines={
            HOLDS: "Learning which nearby words matter helps",
            FAILS: "Learning which nearby words matter does harm",
            INCONCLUSIVE: "Learning which words matter: no clear gain",
        },
        is_share=False,
    ),
)


@dataclass(frozen=True)
class Finding:
    question: Question
    headline: str
    bars: pd.DataFrame  # `model`, `label`, `value` and `text`
    difference: str  # of the first bar from the second, with its interval
    outdated: str


def answer(question: Question, outcome: Outcome) -> Finding | None:
    """None if the outcome lacks the comparison."""
    found = claims.compare(question.evidence, outcome)
    if found is None:
        return None
    scores = {
        found["model"]: found["score"],
        found["baseline"]: found["baseline_score"],
        found["rival"]: found["rival_score"],
    }
    bars = pd.DataFrame({"label": question.names, "value": scores}).dropna().rename_axis("model").reset_index()
    bars["text"] = bars["value"].map(("{:.0%}" if question.is_share else "{:.3f}").format)

    gaps = [found["difference"], found["difference_low"], found["difference_high"]]
    if question.is_share:
        gap, low, high = (signed(100 * value, "%").removesuffix("%") for value in gaps)
        difference = f"{gap} points ({low} to {high})"
    else:
        gap, low, high = map(signed, gaps)
        difference = f"{gap} ({low} to {high})"
    return Finding(question, question.headlines[found["finding"]], bars, difference, outcome.outdated)


def findings(find: claims.Find) -> list[Finding]:
    """The answers to those questions whose experiments have a result."""
    outcomes = [(question, find(question.experiment)) for question in QUESTIONS]
    answers = [answer(question, outcome) for question, outcome in outcomes if outcome]
    return [finding for finding in answers if finding]
