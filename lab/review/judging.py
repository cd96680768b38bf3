"""Whether a group of queries does better or worse than its baseline, and how sure that is.

Among thousands of groups some stand out by luck. So the evidence is *clear* only at a false discovery rate of 5%
(Benjamini and Hochberg). A group that passes a one-sided test at 5% on its own is *worth a look*.
"""

import numpy as np
import pandas as pd
from scipy import stats

from lab.metrics.ratios import ratio_intervals, ratio_p_values
from lab.review.account import Account
from lab.review.baselines import Baseline
from lab.review.words.groups import Groups

FALSE_DISCOVERIES = 0.05
CLEAR, LOOK = "clear", "worth a look"
COSTS_MORE, COSTS_LESS = "costs more", "costs less"
FEWER_CLICKS, MORE_CLICKS = "fewer clicks", "more clicks"
WORSE = (COSTS_MORE, FEWER_CLICKS)
MATERIAL = 1.5  # times the benchmark, or its inverse: a smaller difference calls for no action
ENOUGH = 3  # expected conversions. With fewer, having none is no surprise: e⁻³ is 5%.


def judge(
    groups: Groups, baseline: Baseline, prior: np.ndarray | None = None, least: float = ENOUGH, others: int = 0
) -> pd.DataFrame:
    """A row for each group: its `ratio` from `low` to `high`, the `shrunk` ratio, and the `evidence`.

    Only groups that expect at least `least` are tested, which spares the rest of the table their false discoveries.
    `others` counts the tests that were made to choose these groups.
    """
    observed = groups.members @ baseline.observed
    expected = groups.members @ baseline.expected
    excess = baseline.excess(groups.members)
    counts = observed / baseline.dispersion
    means = expected.clip(min=1e-9) / baseline.dispersion
    low, high = ratio_intervals(counts, means, excess)

    is_tested = means >= least
    is_telling = (is_tested | (counts >= ENOUGH)) & (expected > 0)
    p = np.ones(len(groups))
    p[is_telling] = ratio_p_values(counts[is_telling], means[is_telling], excess[is_telling])
    is_clear = np.zeros(len(groups), dtype=bool)
    is_clear[is_tested] = discoveries(p[is_tested], others)
    return pd.DataFrame(
        {
            "observed": observed,
            "expected": expected,
            "ratio": counts / means,
            "low": low,
            "high": high,
            "shrunk": baseline.shrunk(observed, expected, prior),
            "tested": is_tested,
            "evidence": np.select([is_clear, p < 0.1], [CLEAR, LOOK], ""),
        }
    )


def discoveries(p: np.ndarray, others: int = 0) -> np.ndarray:
    """Which tests are clear. The `others` count as tests that found nothing."""
    adjusted = stats.false_discovery_control(np.append(p, np.ones(others)))
    return np.atleast_1d(adjusted)[: len(p)] < FALSE_DISCOVERIES


def is_wasteful(judged: pd.DataFrame) -> np.ndarray:
    return ((judged["evidence"] != "") & (judged["ratio"] < 1) & (judged["shrunk"] <= 1 / MATERIAL)).to_numpy()


def is_clearly_better(judged: pd.DataFrame) -> np.ndarray:
    return ((judged["evidence"] == CLEAR) & (judged["shrunk"] >= MATERIAL)).to_numpy()


def prior_from_themes(groups: Groups, themes: Groups, baseline: Baseline) -> np.ndarray:
    """[groups] The ratio that a group's themes reach without it, each weighted by the group's spend in it."""
    # One complex product carries both sums, so that they have the same [groups, themes] cells.
    both = baseline.expected + 1j * baseline.observed
    shared = (groups.members @ themes.members.multiply(both).T).tocoo()
    rest = (themes.members @ both)[shared.col] - shared.data
    of_rest = baseline.shrunk(rest.imag, rest.real)
    weights = np.bincount(shared.row, shared.data.real, len(groups))
    weighted = np.bincount(shared.row, shared.data.real * of_rest, len(groups))
    return np.where(weights > 0, weighted / weights.clip(min=1e-300), baseline.usual)


def sums_of(groups: Groups, account: Account) -> pd.DataFrame:
    sums = pd.DataFrame(groups.members @ account.queries.to_numpy(dtype=float), columns=account.sums)
    sums.insert(0, "queries", groups.counts.to_numpy())
    return sums.astype({"queries": int, "impressions": int, "clicks": int})


def results_of(judged: pd.DataFrame, baseline: Baseline) -> pd.DataFrame:
    """`judge`'s ratios as an analyst reads them: in money, or else in clicks."""
    lacking = judged["expected"] * (1 - judged["shrunk"])
    if baseline.benchmark:
        benchmark = np.where(judged["expected"] > 0, baseline.benchmark, np.nan)  # what cost nothing has no interval
        columns = {
            "cost_per_conversion": (benchmark / judged["ratio"]).where(judged["observed"] > 0),
            "cost_per_conversion_low": benchmark / judged["high"],
            "cost_per_conversion_high": benchmark / judged["low"],
            "estimated_cost_per_conversion": baseline.benchmark / judged["shrunk"],
            "excess_cost": baseline.benchmark * lacking,
        }
        result = np.where(judged["ratio"] < 1, COSTS_MORE, COSTS_LESS)
    else:
        columns = {name: judged[name] for name in ("ratio", "low", "high")}
        columns |= {"estimated_ratio": judged["shrunk"], "missed_clicks": lacking}
        result = np.where(judged["ratio"] < 1, FEWER_CLICKS, MORE_CLICKS)
    columns |= {"result": np.where(judged["evidence"] != "", result, ""), "evidence": judged["evidence"]}
    return pd.DataFrame(columns)


def table_of(groups: Groups, judged: pd.DataFrame, account: Account, baseline: Baseline) -> pd.DataFrame:
    """The sums and the results side by side."""
    sums = sums_of(groups, account)
    if baseline.benchmark:
        sums = sums[["queries", "impressions", "clicks", "cost", "conversions"]]
    return sums.join(results_of(judged.reset_index(drop=True), baseline))


def stake_column(baseline: Baseline) -> str:
    return "excess_cost" if baseline.benchmark else "missed_clicks"
