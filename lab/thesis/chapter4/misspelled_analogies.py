"""Analogies whose first word is misspelled to edit distance ⌊r · length⌋."""

from functools import partial

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.analogies import answers, word_pairs
from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE, with_spellcheck
from lab.embeddings.vectors import Vectors
from lab.plotting.comparisons import curves
from lab.spelling.corruption import variants
from lab.thesis.chapter4.compared_models import (
    EDIT_DISTANCE_NOTE,
    GENERATED_NOTE,
    REFERENCE,
    beats_subword,
    held_out_errors,
    main_models,
)
from lab.thesis.chapter4.corrupted import BY_R, SEED, in_vocabulary
from lab.thesis.declaration import WORD_SCORING, Claim, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading, saved

EDITS_PER_LETTER = (0, 0.25)  # r


def find(preset: Preset) -> Findings:
    runs = main_models(preset)
    scores = []
    clean = in_vocabulary("google-analogies", runs)
    syntactic = clean["section"].str.startswith("gram").to_numpy()
    for r in EDITS_PER_LETTER:
        asked = clean.assign(typed=variants(held_out_errors(), clean["a"].tolist(), r, SEED))

        def corrected(vectors: Vectors, asked: pd.DataFrame = asked) -> np.ndarray:
            return answers(with_spellcheck(vectors), asked)

        answer = partial(answers, questions=asked)
        right = {name: [saved("analogies", run, asked, answer) for run in seeds] for name, seeds in runs.items()}
        right[EDIT_DISTANCE] = [saved("corrected-analogies", run, asked, corrected) for run in runs[REFERENCE]]
        for kind, rows in {"semantic": ~syntactic, "syntactic": syntactic}.items():
            scores.append(Scores.of_means(right, word_pairs(clean), rows).table(REFERENCE).assign(questions=kind, r=r))
    return Findings(
        {"scores": leading(pd.concat(scores), "questions", "r")},
        ["The first word of each question is misspelled.", GENERATED_NOTE, EDIT_DISTANCE_NOTE],
    )


def draw(tables: Tables) -> Figures:
    title = "Analogies with a generated misspelling as the first word"
    return {"analogies": curves(tables["scores"], "r", "questions", title, "r (edits per letter)", "accuracy")}


EXPERIMENT = Experiment(
    name="misspelled-analogies",
    title="Analogies with a misspelled word",
    version=1,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "Meaning", {"analogies": BY_R}, order=1)],
    claims=[
        Claim(
            text="MOE solves more misspelled analogies",
            evidence=[
                beats_subword(f"{kind} questions, generated errors", "accuracy", f"questions == '{kind}' and r > 0")
                for kind in ("semantic", "syntactic")
            ],
            figure="analogies",
        )
    ],
)
