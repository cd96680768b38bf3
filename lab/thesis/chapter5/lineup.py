"""The click models that chapter 5 compares, and the notes and captions that its experiments share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lab.ctr.evaluation.seeds import OverSeeds
from lab.ctr.models.registry import MATCHERS, click_model
from lab.plotting.styles import title_of
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import model_job, model_run, periods, predictions, scores_of

PRODUCTION = "production"
MODELS = ("felr", "search2vec", PRODUCTION, *MATCHERS)
OURS = ("soft-match", "encoder")  # our additions, which no claim of the thesis rests on
UNSEEDED = ("felr", "encoder")  # every training gives the same model
SEED_NOTE = "Intervals resample whole queries. Each model has one training seed, so the verdicts are provisional."
MARKET_NOTE = (
    "The marketplace and Production are our reconstructions. The word vectors were trained on the glosses that the "
    "ads quote, which flatters the word matchers."
)
NOTES = [MARKET_NOTE, SEED_NOTE]
WORDS = "deep-word-pos"
CHARACTERS = "deep-char-pos"
BEST = f"{WORDS}, similarity, correct"
RANKED = "Further right is better. Bars are 95% intervals."


def rates_by_seed(preset: Preset, name: str, period: str = "test") -> list[np.ndarray]:
    """The first seed's model is the demo's own."""
    seeds = preset.chapter5.seeds[:1] if name in UNSEEDED else preset.chapter5.seeds
    runs = [model_run(preset, name), *(model_job(preset, name, seed=seed).run() for seed in seeds[1:])]
    return [predictions(preset, run, period) for run in runs]


def ours_available(preset: Preset) -> tuple[list[str], list[str]]:
    return ours_available_for(periods(preset).earlier)


def ours_available_for(log: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Those of our additions that can be trained here, and notes on them all. The encoder needs the hub once."""
    available = []
    notes = [f"{' and '.join(map(title_of, OURS))} are our additions, and none of the thesis's models."]
    for name in OURS:
        obstacle = click_model(name).obstacle(log)
        if obstacle:
            notes.append(f"Skipped {title_of(name)}: {obstacle}.")
        else:
            available.append(name)
    return available, notes


def scored_over_seeds(preset: Preset, names: Sequence[str] = MODELS) -> OverSeeds:
    """The ceiling, position alone and the named models, on the test period."""
    references = {name: [rates] for name, rates in scores_of(preset, ()).items()}
    return OverSeeds(references | {name: rates_by_seed(preset, name) for name in names}, periods(preset).later)


def notes_over_seeds(preset: Preset) -> list[str]:
    seeds = len(preset.chapter5.seeds)
    if seeds == 1:
        return NOTES
    over_seeds = f"A score is the mean over {seeds} training seeds, and a verdict needs them all on its side."
    return [MARKET_NOTE, f"Intervals resample whole queries. {over_seeds}"]
