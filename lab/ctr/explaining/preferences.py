"""Which of two headlines a click model prefers, by how much, and for which of their words."""

from dataclasses import dataclass

import pandas as pd

from lab.ctr.explaining.explanations import as_rows, explain, has_words
from lab.ctr.models.base import Trained
from lab.errors import LabError


@dataclass(frozen=True)
class Preference:
    rows: pd.DataFrame  # the two headlines, as the model reads them
    winner: int  # 0 or 1
    lead: float  # the winner's predicted click rate over the other's, less 1
    words: list[pd.DataFrame]  # of each headline, as `explain` gives them, with each one's relative `lift`


def prefer(model: Trained, first: str, second: str) -> Preference:
    """For a model that learned from ads without queries."""
    if not (has_words(first) and has_words(second)):
        raise LabError("Each of the two headlines needs a word.")
    rows = as_rows(model, pd.DataFrame({"title": [first, second]}), position=1)
    rates = model.predict(rows)
    words = []
    for number in range(2):
        effects = explain(model, rows.iloc[[number]], "words")
        words.append(effects.assign(lift=effects["predicted"] / effects["without"] - 1))
    return Preference(rows, int(rates.argmax()), float(rates.max() / rates.min() - 1), words)
