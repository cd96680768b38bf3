"""A log by distinct query-ad pair, so that a model reads each text once however often it was shown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import AD_TEXT

FEW_ROWS = 1_000  # Up to here, as for one page of ads, plain Python is quicker than pandas.
MIX = np.uint64(0x9E3779B97F4A7C15)  # first * MIX + second joins two hashes into one. Stored models rely on it.


@dataclass(frozen=True)
class Pairs:
    queries: list[str]  # distinct
    ads: dict[str, list[str]]  # the distinct ads' title, description and url
    query: np.ndarray  # [pairs] rows of `queries`
    ad: np.ndarray  # [pairs] places in the lists of `ads`
    of_row: np.ndarray  # [rows of the log] each one's pair

    def __len__(self) -> int:
        return len(self.query)

    @property
    def ad_texts(self) -> list[str]:
        return [" ".join(parts) for parts in zip(*self.ads.values(), strict=True)]

    def count(self, log: pd.DataFrame, slots: np.ndarray | int = 0, width: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """[pairs, width] clicks and impressions. `slots` says which column each row of the log adds to."""
        cells = self.of_row * width + slots
        size = len(self) * width
        clicks = np.bincount(cells, log["clicks"], minlength=size)
        impressions = np.bincount(cells, log["impressions"], minlength=size)
        return clicks.reshape(-1, width), impressions.reshape(-1, width)

    def totals(self, log: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """[pairs] clicks and impressions."""
        clicks, impressions = self.count(log)
        return clicks[:, 0], impressions[:, 0]


def _numbered(log: pd.DataFrame, columns: list[str]) -> tuple[np.ndarray, dict[str, list[str]]]:
    """Each row's number among the distinct rows of these columns, and those in alphabetical order."""
    if len(log) > FEW_ROWS:
        groups = log.groupby(columns)
        table = groups.size().index.to_frame(index=False)
        return groups.ngroup().to_numpy(), {name: table[name].tolist() for name in columns}
    rows = list(zip(*(log[name].tolist() for name in columns), strict=True))
    numbers = {row: number for number, row in enumerate(sorted(set(rows)))}
    distinct = {name: [row[place] for row in numbers] for place, name in enumerate(columns)}
    return np.array([numbers[row] for row in rows], dtype=np.int64), distinct


def distinct_pairs(log: pd.DataFrame) -> Pairs:
    query_of_row, queries = _numbered(log, ["query"])
    ad_of_row, fields = _numbered(log, AD_TEXT)
    ads = len(fields["title"])
    codes = query_of_row * ads + ad_of_row  # one number for both
    distinct, of_row = np.unique(codes, return_inverse=True)
    query, ad = np.divmod(distinct, ads)
    return Pairs(queries["query"], fields, query, ad, of_row)


def ad_copy(log: pd.DataFrame) -> list[str]:
    """The distinct titles and descriptions."""
    return sorted({*log["title"].unique(), *log["description"].unique()})
