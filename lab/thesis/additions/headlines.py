"""Our addition: the click models on real, randomized clicks, those of Upworthy's tests of headlines."""

import time
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lab.ctr.evaluation.within_tests import ALL_PAIRS, CLEAR, GAINED, P_VALUES, SIGNIFICANT, WithinTests, judged
from lab.ctr.figures import trial_charts
from lab.ctr.logs.splits import counts, query_folds
from lab.ctr.logs.trials import contests
from lab.ctr.models.encoder.sentences import Sentences
from lab.metrics.clustered import Groups
from lab.metrics.contests import fit_scale
from lab.plotting.comparisons import curves
from lab.storage.runs import Run
from lab.thesis.declaration import CLICK_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training import headline_models
from lab.thesis.training.headline_models import (
    CHARACTERS,
    ENCODER,
    NGRAMS,
    PARTS,
    SENTENCE,
    WORDS,
    as_read_by,
    model_job,
)

CONTRASTS = [  # a question, a model, and what it is held against
    ("characters against words, as n-grams", CHARACTERS, WORDS),
    ("characters against words, as matchers", "deep-char", "deep-word"),
    ("adding the sentence vector to n-grams", ENCODER, NGRAMS),
]
LEARNERS = (ENCODER, SENTENCE, CHARACTERS, WORDS)  # of the learning curve
SIZES = (1, 2, 4, 8, PARTS)  # in parts of the training pairs
TIMED = 1000  # headlines

Scores = Mapping[str, np.ndarray]


def _predict(runs: Mapping[str, Run], log: pd.DataFrame) -> dict[str, np.ndarray]:
    from lab.ctr.models.registry import load

    return {label: load(run).predict(as_read_by(label, log)) for label, run in runs.items()}


def on_clear_pairs(scores: Scores, pairs: pd.DataFrame, against: str) -> pd.DataFrame:
    """How often the winner has the higher score. The pairs of one `origin` are resampled together."""
    won = pairs["clicks"].to_numpy() == 1  # a pair's two rows stand together
    origin, origins = pd.factorize(pairs["origin"][won], sort=True)
    groups = Groups(origin)
    everything = np.full(len(origin), True)
    estimates = {}
    for label, values in scores.items():
        right = (1 + np.sign(values[won] - values[~won])) / 2
        estimates[label] = groups.ratio(everything, right, np.ones(len(right)))
    return judged(CLEAR, estimates, against).assign(pairs=len(origin), tests=len(origins))


def as_rates(scores: np.ndarray, tests: pd.DataFrame) -> np.ndarray:
    """Scores as click rates, in the same order within each test.

    Pairs with a winner do not say how large a difference is. So one factor is fitted on each half of the tests, and
    used on the other half.
    """
    z = logit(scores)
    z -= z.mean()
    mean_rate = tests["clicks"].sum() / tests["impressions"].sum()
    in_first = query_folds(tests, 2) == 0
    rates = np.zeros(len(tests))
    for fitted_on in (in_first, ~in_first):
        rows = tests[fitted_on]
        scale = fit_scale(z[fitted_on], *counts(rows), contests(rows))
        rates[~fitted_on] = expit(scale * z[~fitted_on] + logit(mean_rate))
    return rates


def _learning_curve(preset: Preset, clear: pd.DataFrame) -> pd.DataFrame:
    learners = [label for label in LEARNERS if label in headline_models.models(preset)]
    tables = []
    for parts in SIZES:
        runs = {label: model_job(preset, label, parts).run() for label in learners}
        table = on_clear_pairs(_predict(runs, clear), clear, WORDS)
        table.insert(0, "training_pairs", runs[WORDS].facts["tests"])
        tables.append(table.drop(columns="metric"))
    return pd.concat(tables)


def _cost(label: str, run: Run, log: pd.DataFrame) -> dict[str, object]:
    """For new headlines: the encoder's store of the texts that it has read does not help."""
    from lab.ctr.models.registry import load

    model = load(run)
    rows = as_read_by(label, log.drop_duplicates("title")[:TIMED])
    encoder = run.recipe.settings.get("encoder")
    if encoder:
        Sentences(encoder).afresh(["loading the encoder does not count"])
    started = time.process_time()
    model.predict(rows)
    if encoder:
        Sentences(encoder).afresh(rows["title"].tolist())
    seconds = max(time.process_time() - started, 1e-3)
    return {"model": label, "learned_parameters": run.facts["parameters"], "per_cpu_second": round(len(rows) / seconds)}


def find(preset: Preset) -> Findings:
    data = headline_models.headlines()
    runs = {label: model_job(preset, label).run() for label in headline_models.models(preset)}
    of_pairs = _predict(runs, data.clear)
    rates = {label: as_rates(scores, data.counts) for label, scores in _predict(runs, data.counts).items()}
    within = WithinTests(rates, data.counts)

    def scores_against(rival: str) -> pd.DataFrame:
        on_counts = within.summary(rival).query("metric != @CLEAR")  # the published pairs take their place
        return pd.concat([on_clear_pairs(of_pairs, data.clear, rival), on_counts], ignore_index=True)

    contrasts = []
    for question, model, rival in CONTRASTS:
        rows = scores_against(rival)
        rows.insert(0, "question", question)
        contrasts.append(rows[(rows["model"] == model) & rows["metric"].isin([CLEAR, ALL_PAIRS, GAINED])])
    tables = {
        "scores": scores_against(NGRAMS),
        "contrasts": pd.concat(contrasts),
        "lifts": within.lifts(),
        "learning": _learning_curve(preset, data.clear),
        "cost": pd.DataFrame([_cost(label, run, data.counts) for label, run in runs.items() if label != "no-text"]),
    }
    return Findings(tables, _notes(data))


def _notes(data: headline_models.Headlines) -> list[str]:
    clicks, impressions = (int(column.sum()) for column in counts(data.counts))
    return [
        "Our addition, on real clicks from the Upworthy Research Archive. The models learn from "
        f"{data.training['test'].nunique():,} pairs with a clear winner, of which an eighth is for validation. They "
        "are scored on other tests, none of whose headlines they saw.",
        f"The {data.clear['test'].nunique():,} clear pairs are those that the authors of LOLA published. The other "
        f"scores are on {data.counts['test'].nunique():,} whole tests, with {clicks:,} clicks in {impressions:,} "
        "impressions. These compare headlines that shared an image, and leave out the weeks whose randomization the "
        f"archive doubts. The {SIGNIFICANT} differ at p < {P_VALUES[SIGNIFICANT]}.",
        "Clicks gained are by showing each test's predicted winner in place of a random headline. Lift realized is "
        "the observed over the predicted difference, after one factor that is fitted on the other half of the tests.",
        f"FELR and the matchers need a query, so each headline has the query “{headline_models.STAND_IN}”. Unlike the "
        "encoder, they and Production learn which headlines win, and not from each pair's difference.",
        "The cost is that of new headlines, from text to click rate. The frozen sentence encoder's own weights do not "
        "count as learned. Intervals resample whole tests, and each model has one training seed.",
    ]


def draw(tables: Tables) -> Figures:
    scores = tables["scores"]
    best = ENCODER if ENCODER in set(scores["model"]) else NGRAMS
    learning = tables["learning"].assign(size=tables["learning"]["training_pairs"].map("{:,}".format))
    return {
        "accuracy": trial_charts.scores(scores, "Real clicks: which headline wins at Upworthy"),
        "cost": trial_charts.cost(scores[scores["metric"] == CLEAR].merge(tables["cost"], on="model")),
        "calibration": trial_charts.lifts(
            tables["lifts"][tables["lifts"]["model"].isin([best, "deep-char", "deep-word"])]
        ),
        "learning": curves(
            learning, "size", None, "Headlines: the learning curve", "training pairs", "clear pairs right"
        ),
    }


EXPERIMENT = Experiment(
    name="ctr-headlines",
    title="Real clicks: Upworthy's headlines",
    version=1,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    panels=[
        Panel(
            "clicks",
            "Real data",
            {
                "accuracy": "Our addition, on headlines that no model saw. A coin gets half of the pairs right. Most "
                "pairs differ by less than chance does, so no model can get nearly all. Bars are 95% intervals.",
                "cost": "Up and right is better. Each step on the axis is ten times the speed.",
                "calibration": trial_charts.LIFTS,
                "learning": "A line that still rises would gain from more tests.",
            },
        )
    ],
    lacks=headline_models.lacks,
)
