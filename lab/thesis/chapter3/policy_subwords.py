"""The learned policy against the fixed one and the harmonic window, all with character n-grams."""

from functools import partial

from lab.thesis.chapter3.policies import (
    FIXED,
    GAINS_CAPTION,
    HARMONIC,
    draw_gains,
    learned_beats_fixed,
    learners,
    policy_note,
    weights,
)
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.outcome import Findings
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import compare_on

TITLE = "The learned policy with subwords"


def find(preset: Preset) -> Findings:
    runs = learners(preset, preset.corpus, preset.sweep_seeds, ngrams="3-6")
    return Findings(
        {"scores": compare_on(preset.chapter3.test, runs, FIXED, HARMONIC), "weights": weights(runs)},
        [f"All three have character n-grams, and are trained on {preset.corpus}.", policy_note(runs)],
    )


EXPERIMENT = Experiment(
    name="policy-subwords",
    title=TITLE,
    version=2,
    find=find,
    draw=partial(draw_gains, TITLE),
    uses=[WORD_SCORING],
    panels=[Panel("policy", "Learned or fixed", {"gains": GAINS_CAPTION})],
    claims=[learned_beats_fixed("A learned policy wins with subwords too", "English", ours=True)],
)
