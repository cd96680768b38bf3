"""What the lab found, in plain words. Each number comes from a result, and the interval picks the words."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from lab.plotting.numbers import signed
from lab.plotting.styles import title_of
from lab.thesis import registry
from lab.thesis.declaration import Evidence
from lab.thesis.outcome import Outcome
from lab.thesis.report import claims
from lab.thesis.report.claims import FAILS, HOLDS, INCONCLUSIVE


@dataclass(frozen=True, kw_only=True)
class Question:
    experiment: str
    figure: str  # that shows the whole result
    evidence: Evidence
    names: dict[str, str]  # a model of the evidence -> what it is, for a newcomer; in the order of the bars
    headlines: dict[str, str]  # for each thing that the evidence may say
    lead: str  # names the model's difference from the baseline
    rival_lead: str = ""  # names the rival's difference from the baseline, if that is shown too
    about: str  # how it was measured, and what limits the result
    is_share: bool = True  # a share is shown in percent, and its difference in points


QUESTIONS = (
    Question(
        experiment="search",
        figure="ndcg",
        evidence=Evidence(
            data="Home Depot",
            measure="How good the first 10 hits are at Home Depot, from 0 to 1",
            model="reranker",
            against="analyzed BM25",
            rival="cross-encoder",
            rows="segment == 'all' and metric == 'nDCG@10'",
        ),
        names={"reranker": "Our search", "cross-encoder": "A transformer", "analyzed BM25": "Keywords"},
        headlines={
            HOLDS: "Search that learns from a shop finds better products",
            FAILS: "Keywords beat search that learns from a shop",
            INCONCLUSIVE: "Search that learns from a shop ties with keywords",
        },
        lead="Lead over keywords",
        rival_lead="The transformer's",
        about="People graded the products for real queries. Our search learns from the catalog and from the grades of "
        "other queries, and also uses pretrained word vectors. The transformer is a pretrained language model that "
        "saw none of those grades. The keyword search corrects spelling and ignores word endings, as most shops' does.",
        is_share=False,
    ),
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
        names={"moe": "Trained on typos", "subword": "Not trained on them", "edit distance": "A spell checker"},
        headlines={
            HOLDS: "Word vectors can learn to forgive typos",
            FAILS: "Training on typos harms word vectors",
            INCONCLUSIVE: "Training on typos shows no clear gain",
        },
        lead="Gain from the typos",
        about="A word vector is a list of numbers that places a word near others of like meaning. Training on typos is "
        "the idea of the thesis's chapter 4. The test's typos are those of learners of English. The spell checker has "
        "no vectors, and lists the words that are the fewest letters away.",
    ),
    Question(
        experiment="ctr-headlines",
        figure="accuracy",
        evidence=Evidence(
            data="real clicks",
            measure="How often a model picks the headline that got more clicks",
            model="encoder",
            against="encoder, all n-grams",
            rival="no-text",
            rows="metric == 'clear pairs'",
        ),
        names={"encoder": "Meaning and words", "encoder, all n-grams": "Words", "no-text": "A coin"},
        headlines={
            HOLDS: "Meaning helps to tell which headline wins",
            FAILS: "Words alone tell best which headline wins",
            INCONCLUSIVE: "Meaning adds little to a headline's words",
        },
        lead="Gain from meaning",
        about="The news site Upworthy showed its readers several headlines for one story. Only the pairs with a clear "
        "winner count here. The meaning comes from a pretrained language model, which is our addition to the thesis.",
    ),
    Question(
        experiment="policy",
        figure="gains",
        evidence=Evidence(
            data="English",
            measure="Mean score on English tests of word meaning, up to 1",
            model="learned policy",
            against="fixed policy",
            rival="harmonic window",
            rows="benchmark == 'mean'",
        ),
        names={"learned policy": "A learned rule", "fixed policy": "The usual rule", "harmonic window": "Another rule"},
        headlines={
            HOLDS: "Learning which nearby words matter helps",
            FAILS: "Learning which nearby words matter does harm",
            INCONCLUSIVE: "Learning which nearby words matter: no clear gain",
        },
        lead="Gain from learning",
        about="A word's vector learns from the words around it, and usually a fixed rule weighs those by their "
        "distance. The thesis's chapter 3 learns the weights instead. This is our reconstruction of its method.",
        is_share=False,
    ),
)


@dataclass(frozen=True)
class Finding:
    question: Question
    headline: str
    bars: pd.DataFrame  # `model`, its plain `label`, its `title` in every other chart, `value` and `text`
    leads: dict[str, str]  # the name of a difference -> its size, with its interval
    outdated: str


def _with_interval(found: dict[str, Any], column: str, is_share: bool) -> str:
    gaps = [found[column], found[f"{column}_low"], found[f"{column}_high"]]
    if is_share:
        gap, low, high = (signed(100 * value, "%").removesuffix("%") for value in gaps)
        return f"{gap} points ({low} to {high})"
    gap, low, high = map(signed, gaps)
    return f"{gap} ({low} to {high})"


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
    bars = pd.DataFrame({"label": question.names}).rename_axis("model").reset_index()
    bars = bars.assign(title=bars["model"].map(title_of), value=bars["model"].map(scores)).dropna()
    bars["text"] = bars["value"].map(("{:.0%}" if question.is_share else "{:.3f}").format)

    leads = {question.lead: _with_interval(found, "difference", question.is_share)}
    if question.rival_lead and pd.notna(found["rival_difference"]):
        leads[question.rival_lead] = _with_interval(found, "rival_difference", question.is_share)
    return Finding(question, question.headlines[found["finding"]], bars, leads, outcome.outdated)


def findings(find: claims.Find) -> list[Finding]:
    """The answers to those questions whose experiments have a result."""
    asked = [question for question in QUESTIONS if question.experiment in registry.experiments()]
    outcomes = [(question, find(question.experiment)) for question in asked]
    answers = [answer(question, outcome) for question, outcome in outcomes if outcome]
    return [finding for finding in answers if finding]
