"""AUC by the number of training points, in the preset's log and in a larger one, and by a model's age."""

from dataclasses import replace

import pandas as pd

from lab.ctr.evaluation.scoring import Scored
from lab.ctr.models.registry import MATCHERS, load
from lab.plotting.comparisons import curves, differences
from lab.thesis.chapter5.lineup import NOTES
from lab.thesis.declaration import CLICK_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import CEILING, SEED, kept_rates, log_job, model_job, periods, predictions
from lab.thesis.training.word_scores import leading

MODELS = ("felr", "production", *MATCHERS)
SHARES = (1 / 16, 1 / 4, 1)
GROWTH = 10  # The larger log has this many times the preset's searches.
EPOCHS = {1: 5, 3: 4, GROWTH: 3}  # of a matcher at most, by the multiple of the preset's log that it learns from
TEST_EVERY = 5  # sessions of the larger log's test period
EARLY = 1 / 4  # the share of the earlier period that the ageing models learn from
WINDOW = 4  # days a point
DAY = 86_400


def find_training_size(preset: Preset) -> Findings:
    data = periods(preset)
    tables = []
    for share in SHARES:
        runs = {name: model_job(preset, name, part=(1 - share, 1)).run() for name in MODELS}
        scores = {CEILING: data.true_ctr} | {name: predictions(preset, run) for name, run in runs.items()}
        points = runs[MODELS[0]].facts["training_impressions"]
        tables.append(Scored(scores, data.later).summary().assign(training_impressions=points))
    note = "Each model learns from the latest rows of the earlier period, so a smaller log is no older."
    return Findings({"scores": leading(pd.concat(tables), "training_impressions")}, [*NOTES, note])


def draw_training_size(tables: Tables) -> Figures:
    rows = tables["scores"].assign(size=tables["scores"]["training_impressions"].map("{:,}".format))
    return {
        "size": curves(rows, "size", None, "AUC by the number of training points", "training impressions", "AUC", "auc")
    }


TRAINING_SIZE = Experiment(
    name="ctr-training-size",
    title="AUC by training points",
    version=2,
    find=find_training_size,
    draw=draw_training_size,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Learning", {"size": "A line that still rises would gain from more data."})],
)


def find_more_data(preset: Preset) -> Findings:
    """Each model and its predictions are kept as runs, so an interrupted experiment goes on from the last one."""
    larger = replace(preset, chapter5=replace(preset.chapter5, searches=GROWTH * preset.chapter5.searches))
    data = periods(larger)
    sessions, _ = pd.factorize(data.later["session"])
    is_tested = sessions % TEST_EVERY == 0
    test = data.later[is_tested]
    tables = []
    for multiple, epochs in EPOCHS.items():
        part = (1 - multiple / GROWTH, 1)
        # Naming the seed marks a run as a variant, so that it never takes the name of the demo's model.
        runs = {"felr": model_job(larger, "felr", part=part, seed=SEED).run()}
        runs |= {name: model_job(larger, name, part=part, seed=SEED, epochs=epochs).run() for name in MATCHERS}
        scores = {name: kept_rates(run, "sampled", lambda: test, every=TEST_EVERY) for name, run in runs.items()}
        scores[CEILING] = data.true_ctr[is_tested]
        points = runs["felr"].facts["training_impressions"]
        tables.append(Scored(scores, test).summary().assign(training_impressions=points))
    note = (
        f"The month is simulated with {GROWTH} times the searches. Each model learns from the latest rows of its "
        f"earlier period, and is tested on one in {TEST_EVERY} of the later sessions. From the smallest size to the "
        f"largest, a matcher trains for at most {', '.join(map(str, EPOCHS.values()))} epochs."
    )
    return Findings({"scores": leading(pd.concat(tables), "training_impressions")}, [*NOTES, note])


def draw_more_data(tables: Tables) -> Figures:
    size = "training impressions"
    rows = tables["scores"].assign(**{size: tables["scores"]["training_impressions"].map("{:,}".format)})
    return {"lead": differences(rows, size, "The matchers against FELR, on a larger log", "AUC less FELR's")}


MORE_DATA = Experiment(
    name="ctr-more-data",
    title="The matchers against FELR, on a larger log",
    version=1,
    find=find_more_data,
    draw=draw_more_data,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Learning", {"lead": "Right of zero, a matcher has overtaken FELR."})],
)


def find_age(preset: Preset) -> Findings:
    data = periods(preset)
    first = int(EARLY * len(data.earlier))
    rest = pd.concat([data.earlier[first:], data.later])
    scores = {CEILING: log_job(preset).run().table("log")["true_ctr"].to_numpy()[first:]}
    scores |= {name: load(model_job(preset, name, part=(0, EARLY)).run()).predict(rest) for name in MODELS}
    window = ((rest["time"] - rest["time"].min()) // (WINDOW * DAY)).to_numpy(dtype=int)
    windows = {f"{WINDOW * w + 1}–{WINDOW * (w + 1)}": window == w for w in range(window.max() + 1)}
    whole = {label: rows for label, rows in windows.items() if rows.sum() > (window == 0).sum() / 2}
    note = "The models learn from the log's first fifth only, while ads retire and popularity drifts."
    return Findings({"scores": Scored(scores, rest).by("days", whole)}, [*NOTES, note])


def draw_age(tables: Tables) -> Figures:
    rows = tables["scores"].query("model != against")
    title = "The gap to the ceiling as a model ages"
    return {"age": curves(rows, "days", None, title, "days since training", "AUC less the ceiling's", "difference")}


AGE = Experiment(
    name="ctr-age",
    title="AUC by the model's age",
    version=2,
    find=find_age,
    draw=draw_age,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Learning", {"age": "A falling line is a model that goes stale."})],
)
