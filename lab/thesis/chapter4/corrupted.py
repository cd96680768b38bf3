"""Benchmarks whose words are misspelled to edit distance ⌊r · length⌋: what such experiments share."""

import pandas as pd

from lab.spelling.corruption import variants
from lab.thesis.chapter4.compared_models import REFERENCE, held_out_errors
from lab.thesis.training.word_scores import Runs, items_of

SEED = 1
BY_R = "r is the number of edits for each letter, so r = 0 is clean text. Bars are 95% intervals."


def in_vocabulary(benchmark: str, runs: Runs) -> pd.DataFrame:
    """The items whose correctly spelled words are all known, so that a corrector can find them too."""
    run = runs[REFERENCE][0]
    items = items_of(benchmark, run)
    words = items.drop(columns=["rating", "section"], errors="ignore")
    return items[words.isin(set(run.table("vocabulary")["word"])).all(axis=1)].reset_index(drop=True)


def misspell_pairs(clean: pd.DataFrame, r: float) -> pd.DataFrame:
    """A similarity benchmark with both words of each pair misspelled."""
    typed = variants(held_out_errors(), [*clean["first"], *clean["second"]], r, SEED)
    return clean.assign(first=typed[: len(clean)], second=typed[len(clean) :])
