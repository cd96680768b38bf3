"""AUC by how often training saw the query, the ad or the pair."""

import numpy as np
import pandas as pd

from lab.ctr.evaluation.frequencies import ITEMS, Bands, cumulative, frequencies
from lab.ctr.figures import score_charts
from lab.plotting.comparisons import counts
from lab.thesis.chapter5.lineup import notes_over_seeds, scored_over_seeds
from lab.thesis.declaration import CLICK_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import periods

CUMULATIVE = (
    "Each point scores the test impressions whose {} was at most that frequent in training, and the gray bars count "
    "them. AUC is the chance that a click outscores a non-click; whiskers are 95% intervals."
)
CEILING = " The ceiling is the simulator's own click probability."
SEGMENTS = "The tail is what training never or hardly saw, and the head what it saw most. Bars are 95% intervals."


def find(preset: Preset) -> Findings:
    data = periods(preset)
    bands = Bands()
    curves, segments = scored_over_seeds(preset).by_frequency(data.earlier, bands)
    rows = []
    nfs = frequencies(data.earlier, data.later)
    for by in ITEMS:
        below = {cut: data.later["impressions"][inside].sum() for cut, inside in cumulative(nfs[by]).items()}
        added = np.diff(list(below.values()), prepend=0) / data.later["impressions"].sum()
        rows += [(by, "the rest" if cut == "all" else cut, share) for cut, share in zip(below, added, strict=True)]
    return Findings(
        {
            "segments": segments,
            "curves": curves,
            "distribution": pd.DataFrame(rows, columns=["by", "frequency", "share of the impressions"]),
        },
        [
            *notes_over_seeds(preset),
            f"The tail is nf < {bands.tail:g}, which at this size means unseen; the head is nf ≥ {bands.head:g}.",
        ],
    )


def draw(tables: Tables) -> Figures:
    figures = {by: score_charts.cumulative_auc(tables["curves"], by, simulated=False) for by in ITEMS}
    title = "Test impressions by how frequent their item was before"
    return figures | {
        "segments": score_charts.segments(tables["segments"]),
        "distribution": counts(tables["distribution"], "frequency", "share of the impressions", "by", title),
    }


EXPERIMENT = Experiment(
    name="ctr-frequency",
    title="AUC by query, ad and pair frequency",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[
        Panel(
            "clicks",
            "Frequency",
            {by: CUMULATIVE.format(by) + CEILING + " For a bin's queries, choose your own runs." for by in ITEMS},
        ),
        Panel("clicks", "Segments", {"segments": SEGMENTS}),
    ],
)
