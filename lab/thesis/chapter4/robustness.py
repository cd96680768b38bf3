"""What robustness to misspellings costs on correctly spelled words, for every model."""

from pathlib import Path

import pandas as pd

from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.plotting import comparisons
from lab.thesis.chapter4.compared_models import (
    CONTRASTIVE,
    EDIT_DISTANCE_NOTE,
    REFERENCE,
    all_models,
    rival_notes,
    slow_rivals,
)
from lab.thesis.chapter4.validity import ranks_by_seed, validity
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.demo.typo_ranks import named_pairs
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import DEMO_PRESETS, Preset
from lab.thesis.training.word_scores import Runs, leading, scores_on
from lab.thesis.training.word_vectors import MODELS, runs_of

CLEAN = "ws353"
CAPTION = (
    "Across is how well cosines agree with people's ratings of correctly spelled words. The retrofit and the "
    "edit-distance corrector leave those as they are."
)


def trade_off(runs: Runs, pairs: str) -> pd.DataFrame:
    """Two rows a model: MRR@10 on the named pairs, and ρ on the clean set. `runs` must hold the reference."""
    robust = validity(ranks_by_seed(runs, named_pairs(pairs))).drop(columns=["metric", "k"])
    clean = scores_on(CLEAN, {**runs, EDIT_DISTANCE: runs[REFERENCE]}).table(REFERENCE)
    return leading(
        pd.concat([robust.assign(measure=f"MRR@10 on {Path(pairs).name}"), clean.assign(measure=f"ρ on {CLEAN}")]),
        "measure",
    )


def find(preset: Preset) -> Findings:
    runs = all_models(preset) | slow_rivals(preset)
    in_the_demo = [name for name in MODELS if name not in (*runs, CONTRASTIVE)]
    others = in_the_demo if preset.name in DEMO_PRESETS else ["skipgram"]
    runs |= {name: runs_of(preset, name, preset.sweep_seeds) for name in others}
    return Findings(
        {"scores": trade_off(runs, preset.chapter4.test[-1])},
        [EDIT_DISTANCE_NOTE, *rival_notes(preset), "A model without n-grams misses every misspelling."],
    )


def draw(tables: Tables) -> Figures:
    return {"trade-off": comparisons.trade_off(tables["scores"])}


EXPERIMENT = Experiment(
    name="robustness",
    title="Robustness against clean quality",
    version=2,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "Trade-off", {"trade-off": CAPTION})],
)
