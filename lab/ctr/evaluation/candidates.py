"""Training the models of a comparison, one after the other, so that each one's result can be shown as it comes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lab.ctr.jobs import fit
from lab.ctr.logs.splits import for_training
from lab.ctr.models.blends import blend
from lab.ctr.models.registry import click_model, configure
from lab.embeddings.vectors import Vectors
from lab.runtime.progress import Progress, passing_bar
from lab.runtime.resources import Resources

Fold = tuple[pd.DataFrame, pd.DataFrame]  # to learn from, and to test on


@dataclass
class Candidates:
    options: dict[str, dict[str, Any]]  # each model's settings, with a blend after its parts
    pretrained: Mapping[str, Callable[[], Vectors]]  # gets a model's vectors, by its name
    resources: Resources
    source: str
    _vectors: dict[str, Vectors] = field(default_factory=dict)

    def vectors(self, name: str) -> Vectors | None:
        """They may take a minute to make, so no model before this one waits for them."""
        if name in self.pretrained and name not in self._vectors:
            self._vectors[name] = self.pretrained[name]()
        return self._vectors.get(name)

    def rates(
        self, folds: Sequence[Fold], purpose: str = "", by_counts: bool = False
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Each model's name, and its click rates for the test rows of all folds, end to end."""
        splits = [for_training(train, self.source, by_counts) for train, _ in folds]
        trainees = [name for name in self.options if not click_model(name).parts]
        found: dict[str, np.ndarray] = {}
        for name, options in self.options.items():
            model = click_model(name)
            if model.parts:
                yield name, blend([found[part.name] for part in model.parts])
                continue
            vectors = self.vectors(name)
            of_folds = []
            label = f"Training {model.title}{purpose} ({trainees.index(name) + 1} of {len(trainees)})"
            with passing_bar(label) as progress:
                for number, (split, (_, test)) in enumerate(zip(splits, folds, strict=True)):
                    of_fold = partial(_fold_progress, progress, number, len(folds))
                    of_fold(0, "")
                    trained, _ = fit(configure(name, **options), split, vectors, self.resources, of_fold)
                    of_folds.append(trained.predict(test))
            found[name] = np.concatenate(of_folds)
            yield name, found[name]


def _fold_progress(progress: Progress, number: int, folds: int, done: float, note: str) -> None:
    progress((number + done) / folds, f"fold {number + 1} of {folds}" if folds > 1 else note)
