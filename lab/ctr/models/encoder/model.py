"""The trained model, and its training: the head at weaker and weaker penalties, until the validation loss rises.

On randomized tests it learns from differences within a test alone (`metrics.contests`). The validation tests then
say how large those differences are, and the rates are those of a test with the log's mean click rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from lab.ctr.logs.splits import Split, counts
from lab.ctr.logs.trials import contests, has_tests
from lab.ctr.models.encoder import head
from lab.ctr.models.encoder.inputs import Reader
from lab.matching.logistic import calibrating_shift
from lab.metrics.contests import contest_loss, fit_scale
from lab.runtime.progress import Progress, silent
from lab.storage.runs import Contents, Run

PENALTIES = (1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.03)
PATIENCE = 2  # penalties without a better validation loss
READING_SHARE = 0.7  # of the progress bar


@dataclass(frozen=True)
class EncoderHead:
    reader: Reader
    weights: np.ndarray
    bias: float

    @property
    def columns(self) -> list[str]:
        return ["position"] if self.reader.positions else []

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        return expit(head.logits(self.reader.blocks(log), self.weights) + self.bias)

    def contents(self) -> Contents:
        facts = {"bias": self.bias, "parameters": len(self.weights) + 1}
        contents = Contents({"weights": self.weights.astype(np.float32)}, facts=facts)
        contents.include("reader", self.reader.contents())
        return contents

    @classmethod
    def load(cls, run: Run) -> "EncoderHead":
        return cls(Reader.load(run.part("reader")), run.array("weights"), run.facts["bias"])


def _loss_of(log: pd.DataFrame) -> head.Loss:
    clicks, impressions = counts(log)
    if has_tests(log):
        return partial(contest_loss, clicks=clicks, impressions=impressions, contest=contests(log))
    mean = logit(clicks.sum() / impressions.sum())
    return lambda z: head.count_loss(z + mean, clicks, impressions)


def _calibrated(z: np.ndarray, split: Split) -> tuple[float, float, float]:
    """The factor on z and the bias that suit the validation rows, and the loss there: of a click, or an impression."""
    clicks, impressions = counts(split.validation)
    if has_tests(split.train):
        contest = contests(split.validation)
        scale = fit_scale(z, clicks, impressions, contest)
        loss, _ = contest_loss(scale * z, clicks, impressions, contest)
        bias = logit(clicks.sum() / impressions.sum()) - scale * np.average(z, weights=impressions)
        bias += calibrating_shift(scale * z + bias, clicks, impressions)
        return scale, float(bias), loss / clicks.sum()
    bias = logit(split.train["clicks"].sum() / split.train["impressions"].sum())
    bias += calibrating_shift(z + bias, clicks, impressions)
    loss, _ = head.count_loss(z + bias, clicks, impressions)
    return 1.0, float(bias), loss / impressions.sum()


def train_encoder(
    split: Split, encoder: str, features: Sequence[str], progress: Progress = silent
) -> tuple[EncoderHead, pd.DataFrame]:
    """The model at its best penalty, and the validation loss of each penalty tried."""
    reader = Reader.fit(split.train, encoder, features)
    blocks = reader.blocks(split.train, lambda done, note: progress(READING_SHARE * done, note))
    held_out = reader.blocks(split.validation, lambda _, note: progress(READING_SHARE, note))
    loss = _loss_of(split.train)

    weights = None
    losses: list[float] = []
    for number, penalty in enumerate(PENALTIES):
        progress(READING_SHARE + (1 - READING_SHARE) * number / len(PENALTIES), f"penalty {penalty}")
        weights = head.fit(blocks, loss, penalty, start=weights)
        scale, bias, validation_loss = _calibrated(head.logits(held_out, weights), split)
        losses.append(validation_loss)
        best = int(np.argmin(losses))
        if best == number:
            model = EncoderHead(reader, scale * weights, bias)
        if number - best >= PATIENCE:
            break
    history = pd.DataFrame({"penalty": PENALTIES[: len(losses)], "validation_loss": losses})
    history["kept"] = history.index == best
    return model, history
