"""Our addition: do models that learned from simulated clicks know an everyday query's ad from the others?"""

import numpy as np
import pandas as pd

from lab.ctr.figures import score_charts
from lab.ctr.models.registry import load
from lab.metrics.intervals import compared, resampled_means, verdict
from lab.storage.paths import bundled
from lab.thesis.declaration import Claim, Evidence, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import model_run

TITLE = "Everyday ads: how often the right one comes first"
MODELS = ("felr", "deep-word-pos", "deep-char-pos", "soft-match")
KINDS = {"words": "shared words", "meaning": "shared meaning only", "typo": "a typo"}
ALL = "all"


def right_ad_first(rates: np.ndarray) -> np.ndarray:
    """[queries] From rates [queries, ads] whose diagonal is right. A tie for first place counts as its share."""
    is_top = rates == rates.max(axis=1, keepdims=True)
    return is_top.diagonal() / is_top.sum(axis=1)


def find(preset: Preset) -> Findings:
    pairs = pd.read_csv(bundled("data") / "everyday-ads.csv").query("part == 'test'")
    crossed = pairs[["query"]].merge(pairs[["title", "description"]], how="cross").assign(url="", position=1)
    rates = [load(model_run(preset, name)).predict(crossed).reshape(len(pairs), -1) for name in MODELS]
    first = np.array([right_ad_first(of_model) for of_model in rates])  # [models, queries]

    rows = []
    for kind, label in ({ALL: ALL} | KINDS).items():
        chosen = first if kind == ALL else first[:, pairs["kind"] == kind]
        estimates = resampled_means(chosen, np.arange(chosen.shape[1]))
        for name, row in zip(MODELS, compared(chosen.mean(axis=1), estimates, 0), strict=True):
            judgment = verdict(row["difference_low"], row["difference_high"])
            about = {"kind": label, "queries": chosen.shape[1], "model": name}
            rows.append(about | row | {"against": MODELS[0], "verdict": judgment})
    return Findings(
        {"scores": pd.DataFrame(rows)},
        [
            f"Each of {len(pairs)} everyday queries is shown all {len(pairs)} ads, of which one is right. The queries "
            "and the ads are model-written. SoftMatch was tuned on others, after an earlier design had been scored on "
            "these.",
            "Every model learned from simulated clicks on WordNet's products. SoftMatch, our addition, also has "
            "pretrained everyday vectors. Intervals resample the queries.",
        ],
    )


def draw(tables: Tables) -> Figures:
    scores = tables["scores"]
    figure = score_charts.ranking(scores[scores["kind"] == ALL], TITLE, "value", "share of the queries")
    return {"first": figure.update_xaxes(tickformat=".0%")}


EXPERIMENT = Experiment(
    name="ctr-everyday",
    title=TITLE,
    version=1,
    find=find,
    draw=draw,
    panels=[Panel("clicks", "Everyday ads", {"first": "Further right is better. Bars are 95% intervals."})],
    claims=[
        Claim(
            text="SoftMatch knows an everyday query's ad better than FELR",
            evidence=[
                Evidence(
                    data="model-written pairs, after simulated clicks",
                    measure="right ad first",
                    model="soft-match",
                    against="felr",
                    rows=f"kind == '{ALL}'",
                )
            ],
            figure="first",
            ours=True,
        )
    ],
    simulated=True,
)
