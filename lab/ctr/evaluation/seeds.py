"""Click models that were trained with several seeds.

A model's score is its mean over the seeds, and an interval resamples that mean. A verdict needs the interval clear
of zero, and every seed's difference on the same side. It is the score of a typical training, and of no ensemble.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lab.ctr.evaluation.frequencies import Segments
from lab.ctr.evaluation.scoring import Scored
from lab.metrics.intervals import HIGHER, LOWER, NEITHER

BySeed = Mapping[str, Sequence[np.ndarray]]
"""For each model and each of its seeds, a click rate for every row. A model without randomness has one."""


class OverSeeds(Scored):
    """The tables of `Scored`, with the range over seeds. Only `reliability` and `examples` show the first seed."""

    def __init__(self, scores: BySeed, log: pd.DataFrame) -> None:
        super().__init__({name: seeds[0] for name, seeds in scores.items()}, log)
        self.seeds = {name: len(seeds) for name, seeds in scores.items()}
        self.turns: list[Scored] = []  # one for each seed
        for turn in range(max(self.seeds.values())):
            self.turns.append(Scored({name: seeds[turn % len(seeds)] for name, seeds in scores.items()}, log))

    def _turns_of(self, name: str) -> list[Scored]:
        return self.turns[: self.seeds[name]]

    def auc(self, name: str, rows: np.ndarray) -> np.ndarray:
        return np.mean([turn.auc(name, rows) for turn in self._turns_of(name)], axis=0)

    def calibration(self, name: str) -> np.ndarray:
        return np.mean([turn.calibration(name) for turn in self._turns_of(name)], axis=0)

    def log_loss(self, name: str) -> np.ndarray:
        return np.mean([turn.log_loss(name) for turn in self._turns_of(name)], axis=0)

    def by(self, column: str, segments: Segments, against: str | None = None) -> pd.DataFrame:
        table = super().by(column, segments, against)
        by_seed = {
            (label, name): np.array([turn.auc(name, rows)[0] for turn in self.turns])
            for label, rows in segments.items()
            for name in self.scores
        }
        own = np.array([by_seed[key] for key in zip(table[column], table["model"], strict=True)])  # [rows, turns]
        baseline = np.array([by_seed[key] for key in zip(table[column], table["against"], strict=True)])
        not_all_higher = (table["verdict"] == HIGHER) & (own <= baseline).any(axis=1)
        not_all_lower = (table["verdict"] == LOWER) & (own >= baseline).any(axis=1)
        table.loc[not_all_higher | not_all_lower, "verdict"] = NEITHER
        return table.assign(seeds=table["model"].map(self.seeds), seed_low=own.min(axis=1), seed_high=own.max(axis=1))
