"""The Upworthy Research Archive: randomized tests of headlines, as click tables with a column `test`.

Readers saw a headline and an image. So one of our tests is the headlines of one of theirs that share an image.
"""

from pathlib import Path

import pandas as pd

UNRELIABLE_WEEKS = (201325, 201402)  # the archive's authors doubt the randomization from the first to the last


def _test(rows: pd.DataFrame) -> pd.Series:
    return rows["clickability_test_id"] + " " + rows["eyecatcher_id"].fillna("")


def _as_log(test: pd.Series, headline: pd.Series, clicks: pd.Series, impressions: pd.Series | int) -> pd.DataFrame:
    title = headline.str.split().str.join(" ")
    texts = {"query": "", "title": title, "description": "", "url": ""}
    return pd.DataFrame(texts | {"test": test, "clicks": clicks, "impressions": impressions})


def read_counts(path: Path) -> pd.DataFrame:
    """One row a headline, for the tests that have two or more."""
    rows = pd.read_parquet(path)
    rows = rows[~rows["test_week"].between(*UNRELIABLE_WEEKS)]
    log = _as_log(_test(rows), rows["headline"], rows["clicks"], rows["impressions"])
    log = log.groupby(["test", "query", "title", "description", "url"], as_index=False).sum()
    return log[log["test"].duplicated(keep=False)].reset_index(drop=True)


def read_winners(path: Path) -> pd.DataFrame:
    """Pairs with a clear winner, published without counts. Each is a test whose one click went to the winner.

    `origin` names the test that the pair comes from.
    """
    pairs = pd.read_csv(path)
    number = pairs.index.to_series().astype(str)
    sides = []
    for side in (1, 2):
        won = (pairs["higher_CTR"] == side).astype(int)
        sides.append(_as_log(number, pairs[f"headline_{side}"], won, 1).assign(origin=_test(pairs)))
    return pd.concat(sides).sort_index(kind="stable").reset_index(drop=True)
