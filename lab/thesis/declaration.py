"""What an experiment declares about itself. The command, the app's pages, the scorecard and the report read this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from lab.thesis.outcome import Figures, Findings, Tables

# The scoring steps that an experiment can name in `uses`.
WORD_SCORING = "word scoring"
CLICK_SCORING = "click scoring"
CLICK_COMPARISON = "click comparison"


@dataclass(frozen=True)
class Panel:
    """Some of an experiment's figures, on one view of one page of the app."""

    page: str  # policy, misspellings, clicks or search
    view: str  # a new name makes a new view
    captions: dict[str, str]  # a figure's key -> how to read it
    order: int = 0  # a page's panels, and so its views, follow this, and then the order of the experiments


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One comparison that bears on a claim: that `model` scores higher than `against`. One row of a table holds it."""

    data: str  # what it is measured on, in a few words; may name a field of the preset, as in "{corpus}"
    measure: str  # the name of the score, such as "AUC"
    model: str
    against: str  # the baseline
    rival: str | None = None  # the simple model that a skeptic would try first, if that is not the baseline
    table: str = "scores"
    rows: str = ""  # a condition on the table; if it leaves several benchmarks, the last one counts
    reshape: Callable[[pd.DataFrame], pd.DataFrame] | None = None  # for a table without `model` and `difference`
    percent: bool = False  # whether the difference is a change in percent


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement, and all the comparisons that decide it."""

    text: str
    evidence: Sequence[Evidence]
    figure: str  # the key of the experiment's figure that gives its context
    ours: bool = False  # whether it is our addition, and none of the thesis's claims


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str
    title: str
    version: int  # raised when a change to the experiment alters its tables
    find: Callable[..., Findings]  # takes a preset, and its `option` if it has one
    draw: Callable[[Tables], Figures]
    uses: Sequence[str] = ()  # the scoring steps, and any model fitted without a Job; Jobs record themselves
    panels: Sequence[Panel] = ()
    claims: Sequence[Claim] = ()
    option: str | None = None
    lacks: Callable[[], str] = str  # says what the user must bring first, if anything
    simulated: bool = False

    def panel_of(self, figure: str) -> Panel | None:
        """The panel that shows this figure, or else the first one."""
        showing = [panel for panel in self.panels if figure in panel.captions]
        return next(iter(showing or self.panels), None)
