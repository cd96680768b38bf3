"""Four small experiments that each vary one setting: the learning rate, the offsets, τ and the cap s."""

from functools import partial

import pandas as pd

from lab.embeddings.methods.skipgram import OFFSETS
from lab.plotting.comparisons import curves
from lab.storage.runs import Run
from lab.thesis.chapter3.policies import FIXED, GAIN, GAINS_CAPTION, draw_gains, on_both_tasks, weights
from lab.thesis.chapter3.tuning import policy_settings, run_sweep, shared_rate, stages
from lab.thesis.declaration import WORD_SCORING, Claim, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import compare_on, leading
from lab.thesis.training.word_vectors import runs_of

SWEEP_CAPTION = "Above zero, the learned policy beats the fixed one. Bars are 95% intervals."


def _compare(preset: Preset, runs: dict[str, list[Run]], *also_against: str) -> pd.DataFrame:
    """Against the first model."""
    references = (next(iter(runs)), *also_against)
    parts = (compare_on(sets, runs, *references) for sets in (preset.chapter3.development, ["google-analogies"]))
    return pd.concat(parts, ignore_index=True)


def _note(preset: Preset) -> str:
    sets = ", ".join(preset.chapter3.development)
    return (
        f"Trained on {preset.corpus}. The development sets are {sets}; analogies stand beside them and choose nothing."
    )


def find_rate(preset: Preset) -> Findings:
    sweep = run_sweep(preset, "skipgram", "lr", preset.chapter3.rates)
    runs = {f"lr {lr:g}": seeds for lr, seeds in sweep.items()}
    table = _compare(preset, runs)
    return Findings({"scores": table}, [_note(preset), f"The fixed policy goes on with lr {shared_rate(preset):g}."])


RATE_TITLE = "The fixed policy by learning rate"
RATE = Experiment(
    name="rate",
    title=RATE_TITLE,
    version=2,
    find=find_rate,
    draw=partial(draw_gains, RATE_TITLE),
    uses=[WORD_SCORING],
)


def find_windows(preset: Preset) -> Findings:
    lr = shared_rate(preset)
    runs = {f"{name} offsets": runs_of(preset, "skipgram", preset.seeds, lr=lr, offsets=name) for name in OFFSETS}
    table = _compare(preset, runs, "uniform offsets")
    return Findings({"scores": table}, [_note(preset), "All three schemes have the same total weight."])


WINDOWS_TITLE = "Uniform, word2vec's and harmonic offsets"
WINDOWS = Experiment(
    name="windows",
    title=WINDOWS_TITLE,
    version=2,
    find=find_windows,
    draw=partial(draw_gains, WINDOWS_TITLE),
    uses=[WORD_SCORING],
    panels=[Panel("policy", "Offsets", {"gains": GAINS_CAPTION})],
    claims=[
        Claim(
            text="word2vec's offsets beat uniform ones",
            evidence=on_both_tasks("English", "word2vec offsets", "uniform offsets", rival="harmonic offsets"),
            figure="gains",
        )
    ],
)


def find_policy_sweep(setting: str, preset: Preset) -> Findings:
    others = policy_settings(preset, before=setting)
    sweep = run_sweep(preset, "word2vec-pi", setting, stages(preset)[setting], **others)
    runs = {f"{setting} {value:g}": sweep[value] for value in sorted(sweep)}
    fixed = runs_of(preset, "skipgram", preset.sweep_seeds, lr=others["lr"])
    table = _compare(preset, {FIXED: fixed} | runs)
    values = dict(zip(runs, sorted(sweep), strict=True))
    table[setting] = table["model"].map(values)
    return Findings(
        {"scores": leading(table, setting), "weights": weights(runs)},
        [_note(preset), "The policy is our reconstruction. A mean weight below 1 also lowers the learning rate."],
    )


def draw_policy_sweep(setting: str, label: str, tables: Tables) -> Figures:
    learned = tables["scores"].query("model != against").assign(model="learned policy")
    title = f"The learned policy against the fixed one, by {label}"
    return {"gains": curves(learned, setting, "benchmark", title, label, GAIN, "difference")}


TEMPERATURE = Experiment(
    name="temperature",
    title="The learned policy by temperature τ",
    version=2,
    find=partial(find_policy_sweep, "temperature"),
    draw=partial(draw_policy_sweep, "temperature", "temperature τ"),
    uses=[WORD_SCORING],
    panels=[Panel("policy", "τ and s", {"gains": SWEEP_CAPTION})],
)


CAP = Experiment(
    name="cap",
    title="The learned policy by cap s",
    version=2,
    find=partial(find_policy_sweep, "cap"),
    draw=partial(draw_policy_sweep, "cap", "cap s"),
    uses=[WORD_SCORING],
    panels=[Panel("policy", "τ and s", {"gains": SWEEP_CAPTION})],
)
