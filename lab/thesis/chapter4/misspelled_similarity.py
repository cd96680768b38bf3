"""Similarity when both words of a pair are misspelled to edit distance ⌊r · length⌋."""

from dataclasses import replace

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.benchmarks.similarity import cosines
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE, with_spellcheck
from lab.embeddings.vectors import from_run
from lab.plotting.comparisons import counts, curves
from lab.thesis.chapter4.compared_models import (
    EDIT_DISTANCE_NOTE,
    GENERATED_NOTE,
    REFERENCE,
    beats_subword,
    main_models,
)
from lab.thesis.chapter4.corrupted import BY_R, in_vocabulary, misspell_pairs
from lab.thesis.declaration import WORD_SCORING, Claim, Experiment, Panel
from lab.thesis.demo.typo_ranks import seen_in_training
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import Runs, leading

EDITS_PER_LETTER = (0, 0.125, 0.25, 0.375)  # r
BENCHMARKS = {"ws353": "common words (WS353)", "rw": "rare words (RW)", "simlex999": "common words (SimLex)"}
CAPTION = f"Do cosines still agree with people when both words are misspelled? {BY_R}"


def find(preset: Preset) -> Findings:
    runs = main_models(preset)
    scores = []
    misspelled = []
    made = []
    models = {name: [from_run(run) for run in seeds] for name, seeds in runs.items()}
    models[EDIT_DISTANCE] = [with_spellcheck(vectors) for vectors in models[REFERENCE]]
    for benchmark in preset.chapter4.similarity:
        clean = in_vocabulary(benchmark, runs)
        words = [*clean["first"], *clean["second"]]
        by_r = {}
        for r in EDITS_PER_LETTER:
            pairs = misspell_pairs(clean, r)
            typed = [*pairs["first"], *pairs["second"]]
            found = {name: [np.nan_to_num(cosines(v, pairs)) for v in seeds] for name, seeds in models.items()}
            by_r[r] = Scores.of_cosines(found, clean["rating"].to_numpy())
            scores.append(by_r[r].table(REFERENCE).assign(benchmark=benchmark, r=r))
            made.append(pd.DataFrame({"benchmark": benchmark, "r": r, "word": words, "typed": typed}))
        overall = _mean_over_r([of_r for r, of_r in by_r.items() if r > 0])
        misspelled.append(overall.table(REFERENCE).assign(benchmark=benchmark))
    tables = {
        "scores": leading(pd.concat(scores), "benchmark", "r"),
        "misspelled": leading(pd.concat(misspelled), "benchmark"),
    }
    note = "Only pairs of words in the vocabulary are scored. The table `misspelled` is the mean over every r above 0."
    return Findings(tables | _distributions(pd.concat(made), runs), [GENERATED_NOTE, EDIT_DISTANCE_NOTE, note])


def _mean_over_r(parts: list[Scores]) -> Scores:
    """Every r has the same pairs and the same resamples of them, so the mean is taken resample by resample."""
    values = np.mean([part.values for part in parts], axis=0)  # [columns]
    estimates = np.mean([part.estimates for part in parts], axis=0)  # [resamples, columns]
    return replace(parts[0], values=values, estimates=estimates)


def _distributions(made: pd.DataFrame, runs: Runs) -> dict[str, pd.DataFrame]:
    made["edits"] = [OSA.distance(*pair) for pair in zip(made["word"], made["typed"], strict=True)]
    made["letters"] = made["word"].str.len()
    changed = made[made["edits"] > 0]
    unseen = {f"unseen by {name}": ~seen_in_training(runs[name][0], changed["typed"]) for name in ("moe", "retrofit")}
    return {
        "edits": made[made["r"] > 0].groupby(["benchmark", "r", "edits"]).size().reset_index(name="words"),
        "lengths": made[made["r"] == 0].groupby(["benchmark", "letters"]).size().reset_index(name="words"),
        "unseen": changed.assign(**unseen).groupby(["benchmark", "r"], as_index=False)[list(unseen)].mean(),
    }


def draw(tables: Tables) -> Figures:
    title = "Similarity with generated misspellings"
    return {
        "similarity": curves(tables["scores"], "r", "benchmark", title, "r (edits per letter)", "Spearman's ρ"),
        "edits": counts(tables["edits"], "edits", "words", "benchmark", "The variants' edit distances", "r"),
        "lengths": counts(tables["lengths"], "letters", "words", "benchmark", "The words' lengths"),
    }


EXPERIMENT = Experiment(
    name="misspelled-similarity",
    title="Similarity of misspelled words",
    version=2,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "Meaning", {"similarity": CAPTION}, order=1)],
    claims=[
        Claim(
            text="MOE keeps misspelled words' similarity",
            evidence=[
                beats_subword(f"{words}, generated errors", "ρ", f"benchmark == '{benchmark}'", table="misspelled")
                for benchmark, words in BENCHMARKS.items()
            ],
            figure="similarity",
        )
    ],
)
