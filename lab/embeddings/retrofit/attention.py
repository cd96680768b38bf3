"""The default retrofit, which is our addition. An unknown spelling m attends to the words w that it may stand for:

    v(m) = Σ P(w | m)^SOFTNESS · u_w / |u_w|

P comes from the corrector. A softness below 1 lets the runners-up be found among the neighbors too. Where the
corrector is sure that m is no typo, and the model has n-grams, m keeps the vector that they give it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lab.embeddings.ngrams import ngram_rows
from lab.embeddings.settings import Subwords
from lab.storage.runs import Contents, Run

if TYPE_CHECKING:
    from lab.spelling.corrector import Corrector

SOFTNESS = 0.8
ATTENDED = 5  # candidates
TYPO_THRESHOLD = 0.05  # If P(a typo | m) is lower, m is taken for a rare word and keeps its n-grams' vector.


@dataclass(frozen=True, eq=False)
class Attention:
    words: list[str]
    matrix: np.ndarray  # [words, dim]
    counts: np.ndarray
    outcomes: pd.DataFrame  # the error model's counts
    language: str
    weights: Mapping[
        str, Mapping[str, float]
    ]  # the corrector's, kept so that a saved run answers alike after they are fitted again
    ngrams: tuple[Subwords, np.ndarray] | None = None
    softness: float = SOFTNESS

    @cached_property
    def corrector(self) -> "Corrector":
        from lab.spelling.corrector import Corrector  # The import is slow, and known words do not need it.

        return Corrector(self.words, self.counts, self.outcomes, self.language, self.weights)

    def __call__(self, spellings: Sequence[str]) -> np.ndarray:
        guesses = self.corrector.guess(spellings)
        attention = guesses.chances[:, :ATTENDED] ** self.softness  # [T, K]
        u = self.matrix[guesses.rows[:, :ATTENDED]]  # [T, K, dim]
        lengths = np.linalg.norm(u, axis=2)  # [T, K]
        v = np.einsum("tk,tkd->td", attention / lengths.clip(min=1e-12), u)  # [T, dim]
        v *= (lengths[:, 0] / np.linalg.norm(v, axis=1).clip(min=1e-12))[:, None]  # as long as the likeliest word's

        if self.ngrams:
            subwords, table = self.ngrams
            is_own_word = guesses.typo < TYPO_THRESHOLD
            own = [i for i in np.flatnonzero(is_own_word).tolist() if len(spellings[i]) + 2 >= subwords.min_n]
            if own:
                v[own] = ngram_rows([spellings[i] for i in own], subwords).means(table)
        return v

    def add_to(self, contents: Contents) -> None:
        """The vocabulary and the matrix are those of the vectors themselves."""
        facts: dict[str, Any] = {"language": self.language, "weights": self.weights, "softness": self.softness}
        contents.tables["outcomes"] = self.outcomes
        if self.ngrams:
            facts["subwords"] = asdict(self.ngrams[0])
            contents.arrays["attention.ngrams"] = self.ngrams[1]
        contents.facts["attention"] = facts

    @classmethod
    def saved_in(cls, run: Run | Contents, words: list[str], matrix: np.ndarray, counts: np.ndarray) -> "Attention":
        facts = run.facts["attention"]
        ngrams = (Subwords(**facts["subwords"]), run.array("attention.ngrams")) if "subwords" in facts else None
        outcomes = run.table("outcomes")
        return cls(words, matrix, counts, outcomes, facts["language"], facts["weights"], ngrams, facts["softness"])
