"""A log by distinct query-ad pair, so that a model reads each text once however often it was shown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import AD_TEXT


@dataclass(frozen=True)
class Pairs:
    queries: list[str]  # distinct
    ads: pd.DataFrame  # distinct: title, description, url
    query: np.ndarray  # [pairs] rows of `queries`
    ad: np.ndarray  # [pairs] rows of `ads`
    of_row: np.ndarray  # [rows of the log] each one's pair

    def __len__(self) -> int:
        return len(self.query)

    @property
    def ad_texts(self) -> list[str]:
        return [" ".join(parts) for parts in self.ads.itertuples(index=False)]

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


def distinct_pairs(log: pd.DataFrame) -> Pairs:
    query_of_row, queries = pd.factorize(log["query"], sort=True)
    by_ad = log.groupby(AD_TEXT)
    ads = by_ad.size().index.to_frame(index=False)
    ad_of_row = by_ad.ngroup().to_numpy()
    codes = query_of_row * len(ads) + ad_of_row  # one number for both
    distinct, of_row = np.unique(codes, return_inverse=True)
    query, ad = np.divmod(distinct, len(ads))
    return Pairs(queries.tolist(), ads, query, ad, of_row)


def ad_copy(log: pd.DataFrame) -> list[str]:
    """The distinct titles and descriptions."""
    return sorted({*log["title"].unique(), *log["description"].unique()})
