"""From a log to the head's features.

    each side of text     its sentence vector, its n-grams of characters and of words, and its length
    with both sides       the two sentence vectors' product, element by element, and the sides' cosines
    with positions        the position, one-hot

A feature's scale sets how much the penalty holds it back. The scales were chosen on validation data.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.logs.splits import sides_of
from lab.ctr.models.encoder.head import Block
from lab.ctr.models.encoder.ngrams import Ngrams
from lab.ctr.models.encoder.sentences import Sentences
from lab.matching.logistic import Matrix
from lab.runtime.progress import Progress, silent
from lab.storage.runs import Contents, Run

SCALES = {"sentence": 1.0, "characters": 1.0, "words": 1.0, "length": 1.0}
ONE_SIDE_SCALES = SCALES | {"words": 1.4, "length": 0.3}  # for texts that stand alone, such as headlines
PRODUCT_SCALE = 5.0
COSINE_SCALE = 5.0
POSITION_SCALE = 3.0
PAIRS_AT_ONCE = 20_000  # which bounds the memory


def _texts(pairs: Pairs, side: str) -> tuple[list[str], np.ndarray]:
    """A side's distinct texts, and [pairs] each pair's text."""
    if side == "query":
        return pairs.queries, pairs.query
    return [" ".join(text.split()) for text in pairs.ad_texts], pairs.ad


def _lengths(texts: Sequence[str]) -> np.ndarray:
    """[texts, 2] in characters and in words, as logarithms."""
    return np.log1p([(len(text), len(text.split())) for text in texts])


def _cosines(queries: Matrix, ads: Matrix, pairs: Pairs) -> np.ndarray:
    """[pairs] of rows whose length is 1, less what the model does not know of them."""
    cosines = []
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        some = slice(start, start + PAIRS_AT_ONCE)
        products = queries[pairs.query[some]] * ads[pairs.ad[some]]
        cosines.append(products.sum(axis=1))
    return np.concatenate(cosines)


@dataclass(frozen=True)
class Reader:
    """What the features know of the training log."""

    sides: list[str]
    sentences: Sentences | None
    ngrams: list[Ngrams]
    mean_lengths: np.ndarray | None  # [sides, 2]
    positions: list[int]  # rising; empty if the log had none

    @classmethod
    def fit(cls, log: pd.DataFrame, encoder: str, features: Sequence[str]) -> "Reader":
        pairs = distinct_pairs(log)
        sides = sides_of(log) or ["title"]
        by_side = [_texts(pairs, side)[0] for side in sides]
        all_texts = [text for texts in by_side for text in texts]
        return cls(
            sides,
            Sentences(encoder) if "sentence" in features else None,
            [Ngrams.fit(all_texts, unit) for unit in ("characters", "words") if unit in features],
            np.array([_lengths(texts).mean(axis=0) for texts in by_side]) if "length" in features else None,
            np.unique(log["position"]).tolist() if "position" in log else [],
        )

    def _directions(self, texts: list[str], progress: Progress) -> dict[str, Matrix]:
        """Each kind of feature whose rows have length 1 at most."""
        found: dict[str, Matrix] = {ngrams.unit: ngrams.weights(texts) for ngrams in self.ngrams}
        if self.sentences:
            found["sentence"] = self.sentences.vectors(texts, progress)
        return found

    def blocks(self, log: pd.DataFrame, progress: Progress = silent) -> list[Block]:
        pairs = distinct_pairs(log)
        scales = ONE_SIDE_SCALES if len(self.sides) == 1 else SCALES
        blocks = []
        directions = []
        for number, side in enumerate(self.sides):
            texts, of_pair = _texts(pairs, side)
            of_row = of_pair[pairs.of_row]
            directions.append(self._directions(texts, progress))
            for kind, features in directions[-1].items():
                blocks.append(Block(scales[kind] * features, of_row))
            if self.mean_lengths is not None:
                centered = _lengths(texts) - self.mean_lengths[number]
                blocks.append(Block(scales["length"] * centered, of_row))

        if len(directions) == 2:
            queries, ads = directions
            for kind in queries:
                cosines = _cosines(queries[kind], ads[kind], pairs)  # [pairs]
                blocks.append(Block(COSINE_SCALE * cosines[:, None], pairs.of_row))
            if self.sentences:
                product = (PRODUCT_SCALE * queries["sentence"])[pairs.query]  # [pairs, dim]
                product *= ads["sentence"][pairs.ad]
                blocks.append(Block(product, pairs.of_row))

        if self.positions:
            seen = np.array(self.positions)
            nearest = np.searchsorted((seen[1:] + seen[:-1]) / 2, log["position"].to_numpy())
            blocks.append(Block(POSITION_SCALE * sparse.eye_array(len(seen), format="csr"), nearest))
        return blocks

    def contents(self) -> Contents:
        """The encoder is named, and not copied."""
        facts = {
            "sides": self.sides,
            "encoder": self.sentences and self.sentences.name,
            "encoder_identity": self.sentences and self.sentences.identity,
            "prefix": self.sentences and self.sentences.prefix,
            "units": [ngrams.unit for ngrams in self.ngrams],
            "training_texts": self.ngrams[0].texts if self.ngrams else 0,
            "mean_lengths": None if self.mean_lengths is None else self.mean_lengths.tolist(),
            "positions": self.positions,
        }
        arrays = {f"{ngrams.unit}.buckets": ngrams.buckets for ngrams in self.ngrams}
        arrays |= {f"{ngrams.unit}.holding": ngrams.holding for ngrams in self.ngrams}
        return Contents(arrays, facts=facts)

    @classmethod
    def load(cls, run: Run) -> "Reader":
        facts = run.facts
        ngrams = [
            Ngrams(unit, run.array(f"{unit}.buckets"), run.array(f"{unit}.holding"), facts["training_texts"])
            for unit in facts["units"]
        ]
        return cls(
            facts["sides"],
            facts["encoder"] and Sentences.again(facts["encoder"], facts["encoder_identity"], facts.get("prefix", "")),
            ngrams,
            facts["mean_lengths"] and np.array(facts["mean_lengths"]),
            facts["positions"],
        )


def encoding_cost(log: pd.DataFrame, encoder: str) -> tuple[int, float]:
    """How many distinct texts the log has, and how many of them the encoder reads in a second."""
    pairs = distinct_pairs(log)
    texts = [text for side in sides_of(log) or ["title"] for text in _texts(pairs, side)[0]]
    return len(texts), Sentences(encoder).speed(texts)
