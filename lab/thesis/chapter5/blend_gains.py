"""What Production gains from being blended with a matcher."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import spread
from lab.ctr.evaluation.seeds import OverSeeds
from lab.ctr.figures import score_charts
from lab.ctr.logs.splits import counts
from lab.ctr.models.registry import BLENDS, MATCHERS
from lab.metrics.clustered import quotient
from lab.plotting.comparisons import curves
from lab.thesis.chapter5.lineup import PRODUCTION, notes_over_seeds, rates_by_seed
from lab.thesis.declaration import CLICK_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import periods

GAIN = "gain over Production (%)"
CAPTIONS = {
    "cumulative": "Above zero, averaging a matcher with Production beats Production alone. Left is rare, right is all.",
    "overall": "The same over all impressions. A stack fits the two weights in place of averaging.",
}


def find(preset: Preset) -> Findings:
    from lab.ctr.models.blends import blend, fit_stack

    data = periods(preset)
    test = {name: rates_by_seed(preset, name) for name in (PRODUCTION, *MATCHERS)}
    validation = {name: rates_by_seed(preset, name, "validation") for name in test}
    scores = {PRODUCTION: test[PRODUCTION]}
    for name, part in BLENDS.items():  # each seed's matcher goes with that seed's Production
        scores[name] = [blend(list(rates)) for rates in zip(test[part], test[PRODUCTION], strict=True)]
    cumulative, segments = OverSeeds(scores, data.later).by_frequency(data.earlier, Bands())
    for name, part in BLENDS.items():
        scores[f"{name}, stacked"] = []
        for seed in range(len(test[part])):
            stack = fit_stack([validation[part][seed], validation[PRODUCTION][seed]], *counts(data.split.validation))
            scores[f"{name}, stacked"].append(blend([test[part][seed], test[PRODUCTION][seed]], stack))
    scored = OverSeeds(scores, data.later)
    errors = {name: np.abs(scored.calibration(name) - 1) for name in scores}
    calibration = [
        {"model": name}
        | spread("calibration", scored.calibration(name))
        | spread("error_reduction", errors[PRODUCTION] - error)
        | spread("gain", 100 * (1 - quotient(error, errors[PRODUCTION])))
        for name, error in errors.items()
    ]
    return Findings(
        {
            "scores": scored.summary(),
            "segments": segments,
            "curves": cumulative,
            "calibration": pd.DataFrame(calibration),
        },
        [
            *notes_over_seeds(preset),
            "A blend is the plain average of a matcher and Production; a stack is fitted on the validation period.",
            "Gains are in percent of Production's AUC, or of its calibration error |calibration − 1|. Where that error "
            "is near 0, read the plain reduction.",
        ],
    )


def draw(tables: Tables) -> Figures:
    overall = tables["scores"].query("model != against")
    segments = tables["segments"].query("model != against")
    cumulative = tables["curves"].query("model != against")
    calibration = tables["calibration"].rename(columns={"calibration_low": "low", "calibration_high": "high"})
    return {
        "overall": score_charts.ranking(overall, "The blends' gain in AUC", "gain", GAIN, mark=0),
        "cumulative": curves(cumulative, "cut", "by", "The blends' cumulative gain in AUC", "frequency", GAIN, "gain"),
        "segments": curves(segments, "segment", "by", "The blends' gain in AUC by segment", "frequency", GAIN, "gain"),
        "calibration": score_charts.ranking(
            calibration, "Calibration", "calibration", "predicted over observed clicks", mark=1
        ),
    }


def _gains(models: Iterable[str], data: str = "simulated clicks", **where: Any) -> list[Evidence]:
    return [Evidence(data=data, measure="AUC", model=model, against=PRODUCTION, **where) for model in models]


EXPERIMENT = Experiment(
    name="ctr-blends",
    title="The blends' gain over Production",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING, *BLENDS],
    simulated=True,
    panels=[Panel("clicks", "Blends", CAPTIONS)],
    claims=[
        Claim(text="Averaging with a matcher improves Production", evidence=_gains(BLENDS), figure="overall"),
        Claim(
            text="Averaging improves Production on rare queries",
            evidence=_gains(
                BLENDS,
                "simulated clicks, never-seen queries",
                table="segments",
                rows="by == 'query' and segment == 'tail'",
            ),
            figure="segments",
        ),
        Claim(
            text="Fitted weights let a matcher improve Production",
            evidence=_gains(["dcpp, stacked", "dwpp, stacked"]),
            figure="overall",
            ours=True,
        ),
    ],
)
