"""Neighborhood validity by edit distance, and for misspellings seen and unseen in training."""

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from lab.plotting.comparisons import differences
from lab.thesis.chapter4.compared_models import main_models
from lab.thesis.chapter4.validity import ranks_by_seed, validity
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.demo.typo_ranks import named_pairs, seen_in_training
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading

CAPTION = "Right of zero is better than subword. Seen means generated in MOE's training, by chance."


def find(preset: Preset) -> Findings:
    runs = main_models(preset)
    tables = []
    for name in preset.chapter4.test:
        pairs = named_pairs(name)
        ranks = ranks_by_seed(runs, pairs)
        edits = np.array([OSA.distance(*p) for p in pairs.itertuples(index=False)])
        segments = {"1 edit": edits == 1, "2 edits": edits == 2, "3 or more edits": edits > 2}
        seen = np.any([seen_in_training(run, pairs["misspelling"]) for run in runs["moe"]], axis=0)
        segments |= {"seen by moe": seen, "unseen by moe": ~seen}
        tables += [validity(ranks, chosen=rows).assign(pairs=name, segment=label) for label, rows in segments.items()]
    return Findings(
        {"scores": leading(pd.concat(tables), "pairs", "segment")},
        [
            "No test pair was fitted on. A misspelling is seen if the error model happened to generate it in MOE's "
            "training, with any seed. The unseen ones are also the stranger ones, which is why every model finds them "
            "harder. The retrofit generates no misspellings."
        ],
    )


def draw(tables: Tables) -> Figures:
    title = "Gain over subword, by kind of misspelling"
    return {"segments": differences(tables["scores"], "segment", title, "difference in MRR@10", "pairs")}


EXPERIMENT = Experiment(
    name="neighborhood-segments",
    title="Neighborhood validity by edit distance, seen and unseen",
    version=2,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "By α and edits", {"segments": CAPTION})],
)
