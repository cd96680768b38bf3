"""The click models on real relevance judgments, which the user brings: Home Depot's."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from lab.ctr.evaluation.scoring import Scored
from lab.ctr.figures import score_charts
from lab.ctr.jobs import click_recipe, train_click_model
from lab.ctr.logs.pairs import ad_copy
from lab.ctr.logs.splits import Split, counts, for_training, query_folds
from lab.ctr.logs.studies import read_judgments
from lab.ctr.models.registry import configure
from lab.readers import datasets
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.thesis.chapter5.lineup import PRODUCTION, RANKED, SEED_NOTE, ours_available_for
from lab.thesis.declaration import CLICK_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.demo.everyday_model import settle
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import start_source

HOME_DEPOT = "home-depot"
TITLE = "Real judgments: Home Depot"
RELEVANT = 2  # a mean grade, of 1 to 3
SOFT_MATCH = "soft-match"
BASELINES = ("felr", PRODUCTION)
CORRECTED = "corrected queries"
MATCHERS: dict[str, dict[str, Any]] = {
    "deep-char": {"query_length": 35, "ad_length": 96, "similarity": True},
    "deep-word": {"query_length": 7, "ad_length": 20, "similarity": True, "correct": True},
}


def judgments() -> tuple[Split, pd.DataFrame]:
    """The queries to learn from, and the fifth of them to test on."""
    judged = read_judgments(datasets.fetch(datasets.files(HOME_DEPOT))[0])
    held_out = query_folds(judged, 5) == 0
    return for_training(judged[~held_out], HOME_DEPOT), judged[held_out]


def _model_job(preset: Preset, name: str, split: Split, **inputs: str) -> Job:
    """`inputs` name what the split depends on besides the file."""
    (file,) = datasets.files(HOME_DEPOT)
    settings = configure(name, **MATCHERS.get(name, {}))
    inputs["log"] = file.sha256
    start = start_source(preset, name)
    if start:
        inputs["vectors"] = start.identity
    pretrained = partial(start.for_texts, ad_copy(split.train), f"{HOME_DEPOT}-ads") if start else None
    build = partial(train_click_model, settings, split, pretrained, Resources.choose(), simulated=False)
    return Job(click_recipe(HOME_DEPOT, settings, inputs), build, needs=start.needs if start else [])


def _corrected(log: pd.DataFrame, soft_match: Any) -> pd.DataFrame:
    """With the queries as SoftMatch reads them."""
    rows, queries = pd.factorize(log["query"])
    return log.assign(query=pd.Index(soft_match.lexicon.corrected(queries.tolist()))[rows])


def find(preset: Preset) -> Findings:
    from lab.ctr.models.blends import blend, fit_stack
    from lab.ctr.models.registry import load

    split, test = judgments()
    settle(preset)
    ours, our_notes = ours_available_for(split.train)
    jobs = {name: _model_job(preset, name, split) for name in (*BASELINES, *ours, *MATCHERS)}
    models = {name: load(job.run()) for name, job in jobs.items()}
    scores = {name: model.predict(test) for name, model in models.items()}

    correct = partial(_corrected, soft_match=models[SOFT_MATCH])
    corrected_split = replace(split, train=correct(split.train), validation=correct(split.validation))
    corrected_test = correct(test)
    for name in BASELINES:
        job = _model_job(preset, name, corrected_split, corrector=jobs[SOFT_MATCH].recipe.key)
        scores[f"{name}, {CORRECTED}"] = load(job.run()).predict(corrected_test)

    for name in MATCHERS:
        validation = [models[part].predict(split.validation) for part in (name, "felr")]
        stack = fit_stack(validation, *counts(split.validation))
        scores[f"{name}, stacked with FELR"] = blend([scores[name], scores["felr"]], stack)

    scored = Scored(scores, test.assign(clicks=test["relevance"] >= RELEVANT, impressions=1))

    def against(rival: str) -> pd.DataFrame:
        table = scored.by("segment", {"": scored.everything}, rival).drop(columns="segment")
        return table.rename(columns={"impressions": "pairs", "clicks": "relevant"})

    grades = pd.Series(test["relevance"].to_numpy())
    spearman = [grades.corr(pd.Series(rates), "spearman") for rates in scores.values()]
    rivals = pd.concat(against(name) for name in scores if name != SOFT_MATCH)
    return Findings(
        {"scores": against("felr").assign(spearman=spearman), "rivals": rivals[rivals["model"] == SOFT_MATCH]},
        [
            f"Relevance judged by people: the models learn the mean grade. AUC is for a grade of {RELEVANT} or more, "
            "on a fifth of the queries, which no model saw.",
            "The same validation queries choose FELR's and Encoder's penalty, Production's number of trees, and the "
            f"others' epochs. With {CORRECTED}, a baseline reads them through SoftMatch's corrector.",
            "The matchers have `similarity`, and the word matcher also `correct`.",
            SEED_NOTE,
            *our_notes,
        ],
    )


def draw(tables: Tables) -> Figures:
    return {"auc": score_charts.ranking(tables["scores"], TITLE)}


EXPERIMENT = Experiment(
    name="ctr-home-depot",
    title=TITLE,
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    panels=[Panel("clicks", "Real data", {"auc": RANKED})],
    claims=[
        Claim(
            text="A matcher beats FELR on real data",
            evidence=[Evidence(data="Home Depot's judgments", measure="AUC", model="deep-word", against="felr")],
            figure="auc",
            ours=True,
        ),
        Claim(
            text="SoftMatch beats FELR on real data",
            evidence=[Evidence(data="Home Depot's judgments", measure="AUC", model=SOFT_MATCH, against="felr")],
            figure="auc",
            ours=True,
        ),
    ],
    lacks=partial(datasets.lacks, HOME_DEPOT),
)
