"""The three learners that chapter 3 compares, and how their differences are drawn and judged."""

from typing import Any

import pandas as pd

from lab.plotting.comparisons import differences
from lab.storage.runs import Run
from lab.thesis.chapter3.tuning import policy_settings, shared_rate
from lab.thesis.declaration import Claim, Evidence
from lab.thesis.outcome import Figures, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import ANALOGIES, SIMILARITY
from lab.thesis.training.word_vectors import runs_of

FIXED = "fixed policy"
HARMONIC = "harmonic window"
LEARNED = "learned policy"
GAIN = "difference in ρ or accuracy"
GAINS_CAPTION = (
    "Each point is a difference from the model named above it, with its 95% interval. One that crosses zero is no "
    "detectable difference."
)


def learners(preset: Preset, corpus: str, seeds: tuple[int, ...], **subwords: Any) -> dict[str, list[Run]]:
    lr = shared_rate(preset)
    fixed = "subword" if subwords else "skipgram"
    return {
        FIXED: runs_of(preset, fixed, seeds, corpus, lr=lr),
        HARMONIC: runs_of(preset, fixed, seeds, corpus, lr=lr, offsets="harmonic"),
        LEARNED: runs_of(preset, "word2vec-pi", seeds, corpus, **policy_settings(preset), **subwords),
    }


def policy_note(runs: dict[str, list[Run]]) -> str:
    learned = runs[LEARNED][0].recipe.settings
    fixed = runs[FIXED][0].recipe.settings
    return (
        f"The learned policy is our reconstruction, with τ = {learned['temperature']:g}, s = {learned['cap']:g} and "
        f"lr {learned['lr']:g} over {learned['offsets']} offsets. The two others have lr {fixed['lr']:g}."
    )


def weights(runs: dict[str, list[Run]]) -> pd.DataFrame:
    """The mean of min(s, π/b) in training, for the models that have a learned policy."""
    rows = [
        (name, run.facts["mean_weight"]) for name, seeds in runs.items() for run in seeds if "mean_weight" in run.facts
    ]
    return pd.DataFrame(rows, columns=["model", "mean weight"]).groupby("model", sort=False, as_index=False).mean()


def draw_gains(title: str, tables: Tables) -> Figures:
    scores = tables["scores"].assign(panel="against " + tables["scores"]["against"])
    return {"gains": differences(scores, "benchmark", title, GAIN, "panel")}


def on_both_tasks(data: str, model: str, against: str, rival: str, rows: str = "") -> list[Evidence]:
    """The thesis judges word vectors on similarity and on analogies. `rows` narrows a table of `compare_on`."""
    return [
        Evidence(
            data=f"{task}, {data}",
            measure=measure,
            rows=f"task == '{task}'" + (f" and {rows}" if rows else ""),
            model=model,
            against=against,
            rival=rival,
        )
        for task, measure in {SIMILARITY: "ρ", ANALOGIES: "accuracy"}.items()
    ]


def learned_beats_fixed(text: str, data: str, rows: str = "", ours: bool = False) -> Claim:
    evidence = on_both_tasks(data, LEARNED, FIXED, HARMONIC, rows)
    return Claim(text=text, evidence=evidence, figure="gains", ours=ours)
