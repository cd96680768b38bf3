"""A matcher's click rate p combined with Production's q.

The thesis names a blend by its parts' initials: DCP is DeepCharMatch with Production, DWP is DeepWordMatch with it,
and DCPP and DWPP are the same with the matchers that see the position.

The papers take the plain average (p + q) / 2. Our addition is a stack, σ(a · logit p + b · logit q + c),
fitted on the validation period.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from lab.ctr.logs.splits import counts
from lab.ctr.models.base import ClickModel, Option, Reading, Trained, Training
from lab.ctr.models.matchers import DeepChar, DeepCharPos, DeepWord, DeepWordPos
from lab.ctr.models.production import ProductionModel
from lab.ctr.models.soft_match import SoftMatchModel
from lab.matching import logistic
from lab.runtime.progress import Progress
from lab.storage.runs import Contents, Run

STACK = Option("stack", False, "Blends: fit the weights, in place of the average.")
MATCHER_SHARE = 0.6  # of the progress bar


def _logits(rates: list[np.ndarray]) -> np.ndarray:
    return logit(np.column_stack(rates).clip(1e-9, 1 - 1e-9))


def fit_stack(rates: list[np.ndarray], clicks: np.ndarray, impressions: np.ndarray) -> np.ndarray:
    return logistic.fit((_logits(rates), clicks, impressions))


def blend(rates: list[np.ndarray], stack: np.ndarray | None = None) -> np.ndarray:
    if stack is None:
        return np.mean(rates, axis=0)
    return logistic.probability(_logits(rates), stack)


@dataclass(frozen=True)
class Blend:
    parts: dict[str, Trained]
    stack: np.ndarray | None  # a, b and c

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for part in self.parts.values() for column in part.columns))

    def rates(self, log: pd.DataFrame) -> list[np.ndarray]:
        return [part.predict(log) for part in self.parts.values()]

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        return blend(self.rates(log), self.stack)

    def stacked(self, validation: pd.DataFrame) -> "Blend":
        return replace(self, stack=fit_stack(self.rates(validation), *counts(validation)))

    def contents(self) -> Contents:
        contents = Contents(facts={"stack": None if self.stack is None else self.stack.tolist()})
        for name, part in self.parts.items():
            contents.include(name, part.contents())
        contents.facts["parameters"] = sum(contents.facts[name]["parameters"] for name in self.parts)
        return contents

    @classmethod
    def load(cls, run: Run, parts: dict[str, Trained]) -> "Blend":
        stack = run.facts["stack"]
        return cls(parts, None if stack is None else np.array(stack))


class BlendModel(ClickModel):
    """It reads what its parts read, and takes its matcher's options."""

    version = 1  # of the blending alone: a recipe holds the parts' versions too

    def __init__(self, name: str, initials: str, matcher: ClickModel, color: str, marker: str) -> None:
        self.matcher = matcher
        self.production = ProductionModel()
        self.parts = (matcher, self.production)
        self.name = name
        self.title = f"{initials} ({matcher.title} + {self.production.title})"
        self.description = f"The average of {matcher.title} and {self.production.title}."
        self.color = color
        self.marker = marker
        self.unit = matcher.unit
        self.sides = matcher.sides
        self.needs = matcher.needs + self.production.needs
        self.reads = matcher.reads + self.production.reads
        self.takes_vectors = matcher.takes_vectors
        self.everyday = matcher.everyday
        self.options = (*matcher.options, STACK)

    def settings(self, given: dict[str, Any]) -> dict[str, Any]:
        return self.matcher.settings(given) | {STACK.name: bool(given.get(STACK.name))}

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        matcher, history = _fit_part(self.matcher, training, _within(training.progress, 0, MATCHER_SHARE))
        production, _ = _fit_part(self.production, training, _within(training.progress, MATCHER_SHARE, 1))
        blended = Blend({self.matcher.name: matcher, self.production.name: production}, stack=None)
        if training.settings[STACK.name]:
            blended = blended.stacked(training.split.validation)
        return blended, history

    def load(self, run: Run) -> Trained:
        return Blend.load(run, {part.name: part.load(run.part(part.name)) for part in self.parts})

    def reading(self, trained: Blend, text: str, is_query: bool) -> Reading:
        return self.matcher.reading(trained.parts[self.matcher.name], text, is_query)


def _fit_part(part: ClickModel, training: Training, progress: Progress) -> tuple[Trained, pd.DataFrame]:
    own = replace(training, settings=part.settings(training.settings), progress=progress)
    return part.fit(own.seen_by(part))


def _within(progress: Progress, start: float, end: float) -> Progress:
    return lambda done, note: progress(start + (end - start) * done, note)


BLEND_MODELS = (
    BlendModel("dcp", "DCP", DeepChar(), color="#E69F00", marker="x-open"),
    BlendModel("dwp", "DWP", DeepWord(), color="#56B4E9", marker="cross-open"),
    BlendModel("dcpp", "DCPP", DeepCharPos(), color="#D55E00", marker="x"),
    BlendModel("dwpp", "DWPP", DeepWordPos(), color="#0072B2", marker="cross"),
)
SOFT_BLEND = BlendModel("smp", "SMP", SoftMatchModel(), color="#CC79A7", marker="star-open")  # our addition
