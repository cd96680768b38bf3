"""The learned policy against the fixed one and the harmonic window, on other sets than the sweeps use."""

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
from lab.thesis.chapter3.tuning import shared_rate
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.outcome import Findings
from lab.thesis.presets import DEMO_PRESETS, Preset
from lab.thesis.training.word_scores import MEAN_NOTE, compare_on
from lab.thesis.training.word_vectors import runs_of

TITLE = "The learned policy against the fixed one"


def find(preset: Preset) -> Findings:
    corpus = preset.chapter3.corpus
    runs = learners(preset, corpus, preset.seeds)
    notes = [f"Trained on {corpus}.", policy_note(runs)]
    if preset.name in DEMO_PRESETS:  # the demo has this run anyway, and on a large corpus it takes ten times ours
        runs["word2vec"] = runs_of(preset, "word2vec", preset.seeds[:1], corpus, lr=shared_rate(preset))
        notes.append("word2vec is gensim's: its difference is the engine's doing.")
    scores = compare_on(preset.chapter3.test, runs, FIXED, HARMONIC)
    return Findings({"scores": scores, "weights": weights(runs)}, [*notes, MEAN_NOTE])


EXPERIMENT = Experiment(
    name="policy",
    title=TITLE,
    version=2,
    find=find,
    draw=partial(draw_gains, TITLE),
    uses=[WORD_SCORING],
    panels=[Panel("policy", "Learned or fixed", {"gains": GAINS_CAPTION})],
    claims=[learned_beats_fixed("A learned policy beats the fixed one", "English")],
)
