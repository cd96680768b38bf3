"""What every way of looking at word vectors gives: a table, a figure and some notes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import plotly.graph_objects as go

from lab.embeddings.exploring.readings import Reading


@dataclass(frozen=True, eq=False, repr=False)
class View:
    table: pd.DataFrame
    draw: Callable[[], go.Figure]
    notes: Sequence[str] = ()
    readings: Mapping[str, Reading] = field(default_factory=dict)  # of the word that was asked about, by model

    @cached_property
    def figure(self) -> go.Figure:
        return self.draw()

    def __repr__(self) -> str:
        return "\n".join([repr(self.table.round(3)), *self.notes])

    def _ipython_display_(self) -> None:
        """A notebook shows the figure, and the notes under it."""
        self.figure.show()
        for note in self.notes:
            print(note)
