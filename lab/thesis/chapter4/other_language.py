"""MOE and the retrofit in another language, with the English error model: on generated errors, and on real ones."""

import random

import numpy as np
import pandas as pd

from lab.spelling.keyboard import slip
from lab.thesis.chapter4.compared_models import REFERENCE
from lab.thesis.chapter4.validity import draw_validity, left_out_note, ranks_by_seed, validity_by_k
from lab.thesis.declaration import WORD_SCORING, Experiment
from lab.thesis.demo.typo_ranks import named_pairs
from lab.thesis.outcome import Findings
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading
from lab.thesis.training.word_vectors import runs_of

PAIRS = 3_000
SHORTEST = 4  # letters
SEED = 1
REAL_NOTE = (
    "falko-merlin's misspellings are real, by learners of German. The retrofit's few weights were fitted partly on "
    "that corpus's development part, and MOE saw none of it."
)


def find(preset: Preset) -> Findings:
    language = preset.chapter4.other_language
    corpus = preset.chapter3.languages[language].corpus if language else preset.corpus
    runs = {name: runs_of(preset, name, preset.sweep_seeds, corpus) for name in (REFERENCE, "moe", "retrofit")}
    vocabulary = runs[REFERENCE][0].table("vocabulary")
    rng = random.Random(SEED)
    words = vocabulary[vocabulary["word"].str.isalpha() & (vocabulary["word"].str.len() >= SHORTEST)]
    drawn = rng.choices(words["word"].tolist(), np.sqrt(words["count"]).tolist(), k=PAIRS)
    pairs = pd.DataFrame({"misspelling": [slip(word, rng) for word in drawn], "correction": drawn})
    generated = f"{language or 'English'}, generated errors"
    tests = {generated: pairs.drop_duplicates(ignore_index=True)}
    tests |= {name: named_pairs(name) for name in preset.chapter4.other_test}
    tables = []
    notes = [
        f"Trained on {corpus}. MOE and the retrofit use the English error model. The generated errors are single "
        "keyboard slips, which no person made, and which are edit distance's best case."
    ]
    for label, tested in tests.items():
        ranks = ranks_by_seed(runs, tested)
        tables.append(validity_by_k(ranks).assign(pairs=label))
        notes.append(left_out_note(label, ranks))
    if preset.chapter4.other_test:
        notes.append(REAL_NOTE)
    if not language:
        notes.append("This preset reads only what pip installs, which is English. `full` uses German.")
    return Findings({"scores": leading(pd.concat(tables), "pairs")}, notes)


EXPERIMENT = Experiment(
    name="other-language",
    title="MOE in another language",
    version=2,
    find=find,
    draw=draw_validity,
    uses=[WORD_SCORING],
)
