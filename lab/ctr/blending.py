"""A matcher's click rate p combined with Production's q.

The thesis names a blend by its parts' initials: DCP is DeepCharMatch with Production, DWP is DeepWordMatch with it,
and DCPP and DWPP are the same with the matchers that see the position.

The papers take the plain average (p + q) / 2. Our addition is a stack, σ(a · logit p + b · logit q + c),
fitted on the validation period.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logit

from lab.ctr.logs.splits import counts
from lab.ctr.models.base import Trained
from lab.matching import logistic
from lab.storage.runs import Contents, Run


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
