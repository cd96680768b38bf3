"""Soft match, our addition: a click model that compares words by their frozen everyday vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from lab.checks import check_range
from lab.ctr.models.base import SEED, ClickModel, Option, Reading, Trained, Training
from lab.matching.pooling import MOST_QUERY_WORDS, MOST_TEXT_WORDS
from lab.readers.text.tokens import tokenize
from lab.storage.runs import Run

if TYPE_CHECKING:
    from lab.ctr.models.soft_match.model import SoftMatch


class SoftMatchModel(ClickModel):
    name = "soft-match"
    title = "SoftMatch (ours)"
    description = "Our addition: corrects the query, and compares its words with the ad's by everyday vectors."
    version = 3
    color = "#CC79A7"
    marker = "star"
    reads = ("position",)
    takes_vectors = True
    everyday = True
    takes_shards = True
    options = (
        Option("epochs", 6, "At most: training stops early."),
        Option("lr", 0.005, "Adam's learning rate."),
        SEED,
    )

    def settings(self, given: dict[str, Any]) -> dict[str, Any]:
        values = super().settings(given)
        check_range("epochs", values["epochs"], 1, 1_000, whole=True)
        check_range("lr", values["lr"], 1e-6, 1)
        return values

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        from lab.ctr.models.soft_match.training import train_soft_match

        return train_soft_match(training)

    def load(self, run: Run) -> Trained:
        from lab.ctr.models.soft_match.model import SoftMatch

        return SoftMatch.load(run)

    def reading(self, trained: SoftMatch, text: str, is_query: bool) -> Reading:

        read = trained.read_as(text) if is_query else text
        words = tokenize(read)
        kept = words[: MOST_QUERY_WORDS if is_query else MOST_TEXT_WORDS]
        return Reading(
            unknown=trained.unknown_words(" ".join(kept)),
            cut=" ".join(words[len(kept) :]),
            corrected=read if words != tokenize(text) else "",
        )
