"""Our `similarity` and `correct` options, each against the same matcher without it."""

import pandas as pd

from lab.ctr.evaluation.frequencies import ALL, frequencies
from lab.ctr.evaluation.scoring import Scored
from lab.ctr.figures import score_charts
from lab.plotting.comparisons import differences
from lab.storage.runs import Run
from lab.thesis.chapter5.lineup import BEST, CHARACTERS, NOTES, WORDS
from lab.thesis.declaration import CLICK_SCORING, Experiment
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import CEILING, model_job, periods, predictions


def variants(preset: Preset) -> dict[str, Run]:
    return {
        CHARACTERS: model_job(preset, CHARACTERS).run(),
        f"{CHARACTERS}, similarity": model_job(preset, CHARACTERS, similarity=True).run(),
        WORDS: model_job(preset, WORDS).run(),
        f"{WORDS}, similarity": model_job(preset, WORDS, similarity=True).run(),
        BEST: model_job(preset, WORDS, similarity=True, correct=True).run(),
    }


def find(preset: Preset) -> Findings:
    data = periods(preset)
    scores = {name: predictions(preset, run) for name, run in variants(preset).items()}
    scored = Scored({CEILING: data.true_ctr} | scores, data.later)
    unseen = frequencies(data.earlier, data.later)["query"] == 0
    segments = {ALL: scored.everything, "unseen queries": unseen}
    gains = [
        scored.by("segment", segments, base).query("model.str.startswith(@base)", local_dict={"base": base})
        for base in (CHARACTERS, WORDS)
    ]
    return Findings(
        {
            "scores": scored.summary(),
            "segments": scored.by("segment", segments),
            "gains": pd.concat(gains, ignore_index=True),
        },
        [
            *NOTES,
            "`similarity` and `correct` are our additions. They were chosen on the validation period, after prototypes "
            "had tried `similarity` on a marketplace of this design.",
        ],
    )


def draw(tables: Tables) -> Figures:
    title = "Our options, against the same matcher without them"
    return {
        "auc": score_charts.ranking(tables["scores"], "AUC with our options"),
        "gains": differences(tables["gains"], "segment", title, "difference in AUC"),
    }


EXPERIMENT = Experiment(
    name="ctr-similarity",
    title="Our options, one by one",
    version=1,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
)
