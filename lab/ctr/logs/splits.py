"""Holding out part of a click log: its latest rows, whole queries, or a random share of each row's counts.

No choice of rows looks at an outcome. In a log without queries, the ads take their place.
A log of randomized tests holds out whole tests.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lab.ctr.logs.column_names import SIDES
from lab.ctr.logs.trials import begin_apart, family_order, has_tests, informative
from lab.errors import LabError

BY_TIME, BY_QUERY, BY_COUNTS, BY_TEST = "time", "query", "counts", "test"
VALIDATION_SHARE = 1 / 8  # of the log that a model is trained on
WITHOUT_TESTS = "If the column `test` does not name randomized tests, switch it off: --column test="


@dataclass(frozen=True)
class Split:
    train: pd.DataFrame
    validation: pd.DataFrame
    how: str
    shards: tuple[Path, ...] = ()  # of a large log: its training period, of which `train` is a sample


def counts(log: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return log["clicks"].to_numpy(dtype=float), log["impressions"].to_numpy(dtype=float)


def has_times(log: pd.DataFrame) -> bool:
    return "time" in log and log.loc[log["impressions"] > 0, "time"].nunique() > 1


def sides_of(log: pd.DataFrame) -> list[str]:
    """Those of `query` and `title` that hold any text."""
    return [side for side in SIDES if side in log and (log[side] != "").any()]


def leading_side(log: pd.DataFrame) -> str:
    """The column whose texts are held out and resampled whole: `query`, or `title` in a log of ads alone."""
    return "title" if sides_of(log) == ["title"] else "query"


def query_order(log: pd.DataFrame) -> np.ndarray:
    """[rows] equal numbers for rows that stay together: those of one query, or of one test if there are tests."""
    if has_tests(log):
        return family_order(log, "title" if "title" in sides_of(log) else "query")
    rows, queries = pd.factorize(log[leading_side(log)].str.lower())
    return np.array([zlib.crc32(query.encode(errors="replace")) for query in queries])[rows]


def _test_order(log: pd.DataFrame, source: str) -> np.ndarray:
    if log.loc[log["impressions"] > 0, "test"].nunique() < 2:
        raise LabError(f"{source} has too few tests to hold one out.", "test_column", WITHOUT_TESTS)
    if begin_apart(log):
        return log.groupby("test")["time"].transform("min").to_numpy()
    return query_order(log)


def latest(log: pd.DataFrame, share: float, source: str = "The log") -> tuple[np.ndarray, str]:
    """Which rows to hold out, about `share` of the impressions, and how they were chosen.

    These are the latest rows. A log with no times, or only one, gives whole queries instead. A log of tests
    gives whole tests: those that began last, if they did not all begin together.
    """
    if has_tests(log):
        order, how = _test_order(log, source), BY_TEST
    elif has_times(log):
        order, how = log["time"].to_numpy(), BY_TIME
    else:
        order, how = query_order(log), BY_QUERY
    impressions = pd.Series(log["impressions"].to_numpy()).groupby(order).sum()
    before = impressions[impressions > 0].cumsum()
    if len(before) < 2:
        text = "query" if leading_side(log) == "query" else "ad"
        raise LabError(f"{source} has one {text} and one time, so nothing can be held out. Give more rows.")
    return order > (before.iloc[:-1] - (1 - share) * before.iloc[-1]).abs().idxmin(), how


def query_folds(log: pd.DataFrame, folds: int) -> np.ndarray:
    """Each row's fold. Queries are dealt out in order of their impressions, so that the folds are alike."""
    order = query_order(log)
    sizes = pd.Series(log["impressions"].to_numpy()).groupby(order).sum().sort_values(kind="stable")
    return pd.Series(np.arange(len(sizes)) % folds, sizes.index).loc[order].to_numpy()


def thin(log: pd.DataFrame, share: float, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The log without, and with only, a random `share` of each row's impressions. Clicks go with their impressions."""
    rng, (clicks, impressions) = np.random.default_rng(seed), (c.astype(np.int64) for c in counts(log))
    if impressions.max() >= 10**9:
        raise LabError("A row with a billion impressions or more cannot be split. Give the log a `time` column.")
    n = rng.binomial(impressions, share)
    k = rng.hypergeometric(clicks, impressions - clicks, n)
    kept, taken = log.assign(clicks=clicks - k, impressions=impressions - n), log.assign(clicks=k, impressions=n)
    return kept[n < impressions], taken[n > 0]


def for_training(log: pd.DataFrame, source: str = "The log", by_counts: bool = False) -> Split:
    """A part to train on, and one to stop early and choose settings on."""
    log = log[log["impressions"] > 0]
    if has_tests(log):
        log = log[informative(log)]
        if log.empty:
            raise LabError(f"{source} has no test with two different texts and a click.", "test_column", WITHOUT_TESTS)
    if by_counts:
        split = Split(*thin(log, VALIDATION_SHARE, seed=2), BY_COUNTS)
    else:
        later, how = latest(log, VALIDATION_SHARE, source)
        split = Split(log[~later], log[later], how)
    return checked(split, source)


def checked(split: Split, source: str) -> Split:
    clicks, impressions = (column.sum() for column in counts(split.train))
    if clicks in (0, impressions):
        lacking = "impressions without a click" if clicks else "clicks"
        raise LabError(f"{source} has no {lacking} in its training part, and a model needs both outcomes.")
    if split.validation.empty:
        raise LabError(f"{source} has too few impressions to hold some out. Give more rows.")
    return split
