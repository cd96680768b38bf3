"""Benchmarks whose words are misspelled to edit distance ⌊r · length⌋: what the two such experiments share."""

import pandas as pd

from lab.thesis.chapter4.compared_models import REFERENCE
from lab.thesis.training.word_scores import Runs, items_of

SEED = 1
BY_R = "r is the number of edits for each letter, so r = 0 is clean text. Bars are 95% intervals."


def in_vocabulary(benchmark: str, runs: Runs) -> pd.DataFrame:
    """The items whose correctly spelled words are all known, so that a corrector can find them too."""
    run = runs[REFERENCE][0]
    items = items_of(benchmark, run)
    words = items.drop(columns=["rating", "section"], errors="ignore")
    return items[words.isin(set(run.table("vocabulary")["word"])).all(axis=1)].reset_index(drop=True)
