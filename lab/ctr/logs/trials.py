"""Randomized tests in a click log: the rows that share a value of the column `test`.

Within a test, chance alone decided who saw which version, so a difference in clicks is the text's doing. Between
tests, the audience, the day and the image differ too, so only differences within a test count.
"""

import re
import zlib

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

LARGEST_FAMILY = 0.2  # This is a share of all tests.


def has_tests(log: pd.DataFrame) -> bool:
    return "test" in log


def begin_apart(log: pd.DataFrame) -> bool:
    """Whether the log has times, and its tests did not all begin together."""
    return "time" in log and log[log["impressions"] > 0].groupby("test")["time"].min().nunique() > 1


def contests(log: pd.DataFrame) -> np.ndarray:
    """[rows] numbers from 0, equal for rows that compete: those of one test, and of one query if ads answer it."""
    two_sided = all(side in log and (log[side] != "").any() for side in ("query", "title"))
    return log.groupby(["test", "query"] if two_sided else ["test"]).ngroup().to_numpy()


def wording(texts: pd.Series) -> pd.Series:
    """Texts that differ only in case, spaces and punctuation are one."""
    return texts.map(lambda text: re.sub(r"\W+", "", text.casefold()))


def family_order(log: pd.DataFrame, side: str) -> np.ndarray:
    """[rows] a number that keeps a test together, and with it all tests that share a text of that `side`.

    Where shared texts tie too many tests together, as one control in every test does, each test stands alone.
    """
    test, names = pd.factorize(log["test"], sort=True)
    text, texts = pd.factorize(wording(log[side]))
    holds = sparse.coo_array((np.ones(len(log)), (test, len(names) + text)), shape=(len(names) + len(texts),) * 2)
    _, family = connected_components(holds, directed=False)
    family = family[: len(names)]  # [tests]
    if np.bincount(family).max() > LARGEST_FAMILY * len(names):
        family = np.arange(len(names))
    checksums = pd.Series([zlib.crc32(str(name).encode(errors="replace")) for name in names])
    return checksums.groupby(family).transform("min").to_numpy()[test]


def informative(log: pd.DataFrame) -> np.ndarray:
    """[rows] whether a row's contest has two or more versions, and both a click and an impression without one."""
    contest = contests(log)
    version = log.groupby(["query", "title", "description", "url"]).ngroup()
    versions = version.groupby(contest).transform("nunique").to_numpy()
    clicks = np.bincount(contest, log["clicks"])[contest]
    impressions = np.bincount(contest, log["impressions"])[contest]
    return (versions > 1) & (clicks > 0) & (clicks < impressions)


def levelled(log: pd.DataFrame) -> pd.DataFrame:
    """The log as if every test had the same overall click rate, for a model that knows nothing of tests.

    A test's impressions without a click are all weighted alike, which keeps the odds ratios of its versions.
    """
    log = log[informative(log)]
    contest = contests(log)
    clicks = log["clicks"].to_numpy(dtype=float)
    others = log["impressions"].to_numpy() - clicks
    own_odds = np.bincount(contest, clicks) / np.bincount(contest, others)  # [contests]
    overall_odds = clicks.sum() / others.sum()
    impressions = clicks + others * own_odds[contest] / overall_odds
    return log.assign(impressions=impressions).drop(columns="test")
