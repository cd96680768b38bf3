"""What a click model declares about itself, what it trains on, and what it gives back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import CONTEXT
from lab.ctr.logs.column_names import CATEGORIES, SIDES
from lab.ctr.logs.splits import Split, sides_of
from lab.ctr.logs.trials import has_tests, levelled
from lab.embeddings.vectors import Vectors
from lab.plotting.styles import Style
from lab.readers.text.tokens import tokenize
from lab.runtime.progress import Progress
from lab.runtime.resources import Resources
from lab.storage.runs import Contents, Run

if TYPE_CHECKING:
    from lab.runtime.torchrun import Cluster


@dataclass(frozen=True)
class Option:
    """A keyword of `lab.train_ctr`, and a flag of `lab ctr train`. It has its default's type."""

    name: str
    default: bool | int | float | str
    help: str


SEED = Option("seed", 1, "Random seed.")


@dataclass(frozen=True)
class Training:
    """Everything that a model is given to learn from."""

    split: Split
    settings: dict[str, Any]  # what the model's own `settings` returned
    vectors: Vectors | None  # for a model that `takes_vectors`
    resources: Resources
    progress: Progress
    cluster: Cluster | None  # under torchrun, for a model that `takes_shards`

    def seen_by(self, model: ClickModel) -> Training:
        """Without the columns and the vectors that the model does not declare.

        A model that does not read `test` gets the tests levelled, so that it too learns from differences within them.
        """

        split = self.split
        if has_tests(split.train) and "test" not in model.reads:
            split = replace(split, train=levelled(split.train), validation=levelled(split.validation))
        hidden = [column for column in CONTEXT if column not in model.log_columns]
        train = split.train.drop(columns=hidden, errors="ignore")
        vectors = self.vectors if model.takes_vectors else None
        return replace(self, split=replace(split, train=train), vectors=vectors)


@dataclass(frozen=True)
class Reading:
    """What a trained model makes of one typed text: the words that it corrects, does not know, or cuts."""

    unknown: Sequence[str] = ()  # words that it never learned
    borrowed: Sequence[str] = ()  # words that it knows from its word vectors, but hardly from clicks
    cut: str = ""  # the end of the text, past what it reads
    corrected: str = ""  # what it reads in the text's place, if that differs


def vocabulary(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word for text in set(texts) for word in tokenize(text))


def by_vocabulary(text: str, known: Container[str]) -> Reading:
    """For a model that reads a whole text as it is typed."""
    return Reading(unknown=[word for word in tokenize(text) if word not in known])


class Trained(Protocol):
    """A click model that has learned."""

    @property
    def columns(self) -> Sequence[str]:
        """What a row to predict must have besides its texts."""

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        """[rows] click rates."""

    def contents(self) -> Contents:
        """What to save in its run. The fact `parameters` says how many it has."""


class ClickModel(ABC):
    """The command line, the comparison, the app and the recipes know a model by this alone."""

    name: str  # on the command line and in a run
    title: str  # in tables and figures
    description: str  # one line
    version: int  # raise it when the model's results change, so that no old run is reused

    color: str
    marker: str  # one of plotly's symbols
    dash: str | None = None  # a model that is only a reference has a broken line of this kind

    unit = "words"  # it reads text as "words" or as "characters"
    sides: tuple[str, ...] = tuple(SIDES)  # the texts that it cannot do without; with none, either side will do
    reads_text = True
    needs: tuple[str, ...] = ()  # columns that it cannot do without
    reads: tuple[str, ...] = ()  # columns that it uses if the log has them
    takes_vectors = False  # whether it starts from pretrained word vectors
    everyday = False  # whether those are by default everyday vectors with the log's words, and not the demo's `subword`
    takes_shards = False  # whether it trains on shards, and under torchrun

    options: tuple[Option, ...] = (SEED,)
    parts: tuple[ClickModel, ...] = ()  # of a blend

    @abstractmethod
    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        """The trained model, and the history of validation losses that it was chosen by."""

    @abstractmethod
    def load(self, run: Run) -> Trained:
        """The trained model again, from the `contents` that it saved."""

    def settings(self, given: dict[str, Any]) -> dict[str, Any]:
        """A value for each option, from the `given` ones. Override it to refuse a bad value."""
        return {option.name: given.get(option.name, option.default) for option in self.options}

    def obstacle(self, log: pd.DataFrame) -> str | None:
        """Why a comparison on this log must skip the model, if it must."""

        for side in self.sides:
            if side not in sides_of(log):
                return f"the log has no {SIDES[side]} to read"
        for column in self.needs:
            if column not in log or log[column].nunique() < 2:
                return f"the log has no {column}s to tell apart"
        return None

    def surroundings(self) -> dict[str, str]:
        """For a comparison's recipe: what its result depends on besides the log, the options and the version."""
        return {}

    def options_for(self, log: pd.DataFrame) -> dict[str, Any]:
        """The options that a comparison gives it on this log."""
        return {}

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        """A sentence for a comparison's notes, on what the model misses of this log."""
        return None

    def reading(self, trained: Any, text: str, is_query: bool) -> Reading:
        """What its `trained` model makes of a typed query or ad. By default it reads all of it, as it is."""
        return Reading()

    @property
    def style(self) -> Style:
        return Style(self.color, self.marker, self.title, self.dash)

    @property
    def log_columns(self) -> tuple[str, ...]:
        """What it learns from besides texts and counts. The time and the tests split every log."""
        return tuple(dict.fromkeys(("time", "test", *self.needs, *self.reads)))

    @property
    def sees(self) -> list[str]:
        """What it predicts from, in a reader's words, where a log has it all."""
        columns = [column for column in self.log_columns if column not in ("time", "test")]
        names = ["categories" if column in CATEGORIES else column for column in columns]
        return ["text"] * self.reads_text + list(dict.fromkeys(names))

    @property
    def keywords(self) -> list[str]:
        """Those of `lab.train_ctr` that apply to it."""
        names = [SEED.name, *(option.name for option in self.options)]
        return [*names, "vectors"] if self.takes_vectors else names
