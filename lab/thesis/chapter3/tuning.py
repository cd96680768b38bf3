"""Choosing chapter 3's settings, one setting at a time, on the development sets only.

The fixed policy chooses its learning rate. The learned policy starts from that rate, and chooses τ, then s,
and then a rate of its own from the same grid. It keeps word2vec's offsets, so that a gain is the policy's alone.
Only a preset that `tunes` keeps these choices.
"""

from typing import Any

from lab.embeddings.benchmarks.scores import Scores
from lab.storage.runs import Run
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import scores_on
from lab.thesis.training.word_vectors import runs_of

Sweep = dict[Any, list[Run]]  # a setting's value -> its runs; the default first


def run_sweep(preset: Preset, model: str, setting: str, values: tuple[Any, ...], **others: Any) -> Sweep:
    return {value: runs_of(preset, model, preset.sweep_seeds, **others | {setting: value}) for value in values}


def _best(preset: Preset, sweep: Sweep) -> Any:
    runs = {str(value): seeds for value, seeds in sweep.items()}
    by_set = [scores_on(benchmark, runs, intervals=False) for benchmark in preset.chapter3.development]
    scores = Scores.mean(by_set, by_items=True)
    means = scores.values.reshape(len(sweep), -1).mean(axis=1)  # [values] over the seeds
    return list(sweep)[int(means.argmax())]


def shared_rate(preset: Preset) -> float:
    rates = preset.chapter3.rates
    return _best(preset, run_sweep(preset, "skipgram", "lr", rates)) if preset.chapter3.tunes else rates[0]


def stages(preset: Preset) -> dict[str, tuple[Any, ...]]:
    chapter = preset.chapter3
    shared_first = tuple(dict.fromkeys([shared_rate(preset), *chapter.rates]))
    return {"temperature": chapter.temperatures, "cap": chapter.caps, "lr": shared_first}


def policy_settings(preset: Preset, before: str | None = None) -> dict[str, Any]:
    """The learned policy's settings once all stages have chosen, or those `before` one."""
    settings = {"lr": shared_rate(preset)}
    for setting, values in stages(preset).items():
        if setting == before or not preset.chapter3.tunes:
            break
        settings[setting] = _best(preset, run_sweep(preset, "word2vec-pi", setting, values, **settings))
    return settings
