"""The thesis's four blends of a matcher with Production, and ours. `lab.ctr.blending` combines their click rates."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lab.ctr.models.base import ClickModel, Option, Trained, Training
from lab.ctr.models.matchers import DeepChar, DeepCharPos, DeepWord, DeepWordPos
from lab.ctr.models.production import ProductionModel
from lab.ctr.models.soft_match import SoftMatchModel

if TYPE_CHECKING:
    import pandas as pd

    from lab.ctr.blending import Blend
    from lab.ctr.reading import Reading
    from lab.runtime.progress import Progress
    from lab.storage.runs import Run

STACK = Option("stack", False, "Blends: fit the weights, in place of the average.")
MATCHER_SHARE = 0.6  # of the progress bar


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
        from lab.ctr.blending import Blend

        matcher, history = _fit_part(self.matcher, training, _within(training.progress, 0, MATCHER_SHARE))
        production, _ = _fit_part(self.production, training, _within(training.progress, MATCHER_SHARE, 1))
        blended = Blend({self.matcher.name: matcher, self.production.name: production}, stack=None)
        if training.settings[STACK.name]:
            blended = blended.stacked(training.split.validation)
        return blended, history

    def load(self, run: Run) -> Trained:
        from lab.ctr.blending import Blend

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
