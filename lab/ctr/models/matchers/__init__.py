"""The thesis's four deep matchers. `networks` holds their layers, and `training` their one trainer."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from lab.ctr.models.base import SEED, ClickModel, Option, Reading, Trained, Training
from lab.ctr.models.matchers.settings import MatcherSettings
from lab.embeddings.vectors import Vectors
from lab.storage.runs import Run

if TYPE_CHECKING:
    from lab.ctr.models.matchers.deep import DeepModel


def _options(query_length: int, ad_length: int) -> tuple[Option, ...]:
    """The default lengths suit the simulator on a laptop."""
    return (
        Option("query_length", query_length, "In characters or words. Longer queries are cut."),
        Option("ad_length", ad_length, "In characters or words. Longer ads are cut."),
        Option("filters", MatcherSettings.filters, "Of each convolution."),
        Option("similarity", False, "Add cosines to the cross-convolution."),
        Option("published", False, "The papers' input lengths, and 64 filters."),
        Option("epochs", MatcherSettings.epochs, "At most: training stops early."),
        Option("batch_size", MatcherSettings.batch_size, "Query-ad pairs a step."),
        Option("lr", MatcherSettings.lr, "Adam's learning rate."),
        SEED,
    )


class MatcherModel(ClickModel):
    version = 1
    takes_shards = True
    published: tuple[int, int]  # the papers' lengths of a query and of an ad

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        from lab.ctr.models.matchers.training import train_matcher

        settings = MatcherSettings(**training.settings)
        return train_matcher(
            training.split, settings, training.vectors, training.resources, training.progress, training.cluster
        )

    def load(self, run: Run) -> Trained:
        from lab.ctr.models.matchers.deep import DeepModel

        return DeepModel.load(run)

    def settings(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("published"):
            query_length, ad_length = self.published
            given = {"query_length": query_length, "ad_length": ad_length, "filters": 64} | given
        values = super().settings(given)
        del values["published"]  # it only stands for other options
        return asdict(MatcherSettings(**values))

    def options_for(self, log: pd.DataFrame) -> dict[str, Any]:
        from lab.ctr.models.matchers.lengths import choose_lengths

        return choose_lengths(log, words=self.unit == "words") | {"similarity": True}

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        from lab.ctr.models.matchers.lengths import reading_shares

        return reading_shares(log, options, vectors if self.takes_vectors else None)

    def reading(self, trained: DeepModel, text: str, is_query: bool) -> Reading:
        settings = trained.settings
        if is_query:
            return trained.symbols.reading(text, settings.query_length, settings.correct)
        return trained.symbols.reading(text, settings.ad_length)


class DeepChar(MatcherModel):
    name = "deep-char"
    title = "DeepCharMatch"
    description = "A convolutional matcher that reads characters."
    color = "#E69F00"
    marker = "diamond-open"
    unit = "characters"
    options = _options(query_length=24, ad_length=48)
    published = (35, 140)


class DeepWord(MatcherModel):
    name = "deep-word"
    title = "DeepWordMatch"
    description = "A convolutional matcher that reads pretrained word vectors."
    color = "#56B4E9"
    marker = "circle-open"
    takes_vectors = True
    options = (
        *_options(query_length=4, ad_length=16),
        Option("correct", False, "Word matchers: correct a query's spelling first."),
    )
    published = (7, 40)

    def options_for(self, log: pd.DataFrame) -> dict[str, Any]:
        return super().options_for(log) | {"correct": True}


class DeepCharPos(DeepChar):
    name = "deep-char-pos"
    title = "DeepCharPosMatch"
    description = "DeepCharMatch that also sees the ad's position."
    color = "#D55E00"
    marker = "diamond"
    needs = ("position",)


class DeepWordPos(DeepWord):
    name = "deep-word-pos"
    title = "DeepWordPosMatch"
    description = "DeepWordMatch that also sees the ad's position."
    color = "#0072B2"
    marker = "circle"
    needs = ("position",)


MATCHER_MODELS = (DeepChar(), DeepWord(), DeepCharPos(), DeepWordPos())
