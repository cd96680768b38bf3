"""Scoring predicted click rates against counts: a row is `clicks` out of `impressions`."""

import numpy as np


class Ranking:
    """Scores sorted once, so that many subsets or resamples of the rows cost no further sort."""

    def __init__(self, scores: np.ndarray) -> None:
        self.levels = np.unique(scores, return_inverse=True)[1]

    def auc(self, clicks: np.ndarray, impressions: np.ndarray) -> float:
        """The chance that a click outscores a non-click, ties counting half. NaN without both."""
        positives = np.bincount(self.levels, clicks)
        negatives = np.bincount(self.levels, impressions - clicks)
        pairs = positives.sum() * negatives.sum()
        beaten = np.cumsum(negatives) - negatives / 2
        return float((positives * beaten).sum() / pairs) if pairs else np.nan


def auc(scores: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> float:
    return Ranking(scores).auc(clicks, impressions)


def log_loss(scores: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> float:
    """Cross-entropy per impression, in nats. NaN unless the scores are probabilities."""
    if not _are_probabilities(scores) or not impressions.any():
        return np.nan
    p = np.clip(scores.astype(float), np.finfo(float).eps, 1 - np.finfo(float).eps)
    return float(-(clicks * np.log(p) + (impressions - clicks) * np.log1p(-p)).sum() / impressions.sum())


def calibration(scores: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> float:
    """Predicted clicks over observed clicks. NaN unless the scores are probabilities and there are clicks."""
    if not _are_probabilities(scores) or not clicks.any():
        return np.nan
    return float((scores * impressions).sum() / clicks.sum())


def _are_probabilities(scores: np.ndarray) -> bool:
    return bool(((scores >= 0) & (scores <= 1)).all())
