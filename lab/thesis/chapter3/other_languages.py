"""The learned policy against the fixed one, in each of the preset's languages."""

import pandas as pd

from lab.plotting.comparisons import differences
from lab.readers.lists.named import WITHOUT_ACCENTS
from lab.thesis.chapter3.policies import (
    FIXED,
    GAIN,
    GAINS_CAPTION,
    HARMONIC,
    learned_beats_fixed,
    learners,
    policy_note,
)
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Language, Preset
from lab.thesis.training.word_scores import MEAN_NOTE, compare_on, leading

OTHER_SEEDS = 2  # for each language besides English


def find(preset: Preset) -> Findings:
    chapter = preset.chapter3
    english = Language(chapter.corpus, chapter.test)
    tables = []
    for name, language in ({"English": english} | chapter.languages).items():
        seeds = preset.seeds if name == "English" else preset.seeds[:OTHER_SEEDS]
        runs = learners(preset, language.corpus, seeds)
        tables.append(compare_on(language.benchmarks, runs, FIXED, HARMONIC).assign(language=name))
    caveat = (
        "Corpora and coverage differ, so do not compare scores across languages. "
        f"{' and '.join(WITHOUT_ACCENTS)} lack accents, and are matched with accents folded."
        if chapter.languages
        else "This preset reads only what pip installs, which is English. `full` adds German, Spanish and Italian."
    )
    notes = [policy_note(runs), MEAN_NOTE, caveat]
    return Findings({"scores": leading(pd.concat(tables), "language")}, notes)


def draw(tables: Tables) -> Figures:
    scores = tables["scores"].assign(panel="against " + tables["scores"]["against"])
    scores["benchmark"] = scores["language"] + ": " + scores["benchmark"]
    return {"gains": differences(scores, "benchmark", "The learned policy, language by language", GAIN, "panel")}


EXPERIMENT = Experiment(
    name="languages",
    title="The learned policy in several languages",
    version=2,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("policy", "Languages", {"gains": GAINS_CAPTION})],
    claims=[
        learned_beats_fixed(f"A learned policy wins in {language} too", language, f"language == '{language}'")
        for language in ("German", "Spanish", "Italian")
    ],
)
