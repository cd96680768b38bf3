"""The arms of an A/B test compared. Intervals resample whole queries, in both arms at once."""

import numpy as np
import pandas as pd

from lab.ctr.evaluation.scoring import spread, verdict
from lab.metrics.clustered import Groups, quotient

METRICS = {  # name -> numerator and denominator
    "impressions a search": ("impressions", "searches"),
    "clicks a search": ("clicks", "searches"),
    "click rate": ("clicks", "impressions"),
    "cost per click": ("revenue", "clicks"),
    "revenue a search": ("revenue", "searches"),
}


def compare_arms(searches: pd.DataFrame) -> pd.DataFrame:
    """From `ctr.auction.Trial.run`: one row a scope and metric, with the treatment's `change` in percent."""
    table = []
    for scope, rows in searches.assign(searches=1).groupby("scope", sort=False):
        groups, treated = Groups(pd.factorize(rows["query"], sort=True)[0]), rows["treatment"].to_numpy()
        for metric, columns in METRICS.items():
            above, below = (rows[column].to_numpy(dtype=np.float64) for column in columns)
            control, treatment = (groups.ratio(arm, above, below) for arm in (~treated, treated))
            change = spread("change", 100 * (quotient(treatment, control) - 1))
            row = {"scope": scope, "metric": metric, "control": control[0], "treatment": treatment[0]} | change
            table.append(row | {"verdict": verdict(change["change_low"], change["change_high"]), "searches": len(rows)})
    return pd.DataFrame(table)
