"""Whether a group of queries does better or worse than its baseline, and how sure that is.

Among thousands of groups some stand out by luck. So the evidence is *clear* only at a false discovery rate of 5%
(Benjamini and Hochberg). A group that passes a one-sided test at 5% on its own is *worth a look*.
"""

import numpy as np
import pandas as pd
from scipy import sparse, stats

from lab.metrics.ratios import ratio_intervals, ratio_p_values
from lab.review.account import AMOUNTS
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
    table = _ratios(groups, baseline, prior)
    if baseline.counting:
        table = table.join(_ratios(groups, baseline.counting).add_prefix("counted_"))
    expected, excess = table["expected"].to_numpy(), table["excess"].to_numpy()
    counts = table["observed"].to_numpy() / baseline.dispersion
    means = expected.clip(min=1e-9) / baseline.dispersion

    is_tested = means >= least
    is_telling = (is_tested | (counts >= ENOUGH)) & (expected > 0)
    p = np.ones(len(groups))
    p[is_telling] = ratio_p_values(counts[is_telling], means[is_telling], excess[is_telling])
    is_clear = np.zeros(len(groups), dtype=bool)
    is_clear[is_tested] = discoveries(p[is_tested], others)
    return table.assign(tested=is_tested, evidence=np.select([is_clear, p < 0.1], [CLEAR, LOOK], ""))


def _ratios(groups: Groups, baseline: Baseline, prior: np.ndarray | None = None) -> pd.DataFrame:
    observed = groups.members @ baseline.observed
    expected = groups.members @ baseline.expected
    excess = baseline.excess(groups.members)
    counts = observed / baseline.dispersion
    means = expected.clip(min=1e-9) / baseline.dispersion
    low, high = ratio_intervals(counts, means, excess)
    return pd.DataFrame(
        {
            "observed": observed,
            "expected": expected,
            "excess": excess,
            "ratio": counts / means,
            "low": low,
            "high": high,
            "shrunk": baseline.shrunk(observed, expected, prior),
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


def sums_of(groups: Groups, queries: pd.DataFrame) -> pd.DataFrame:
    """`queries` holds the numbers of each, as `Account.queries` does."""
    sums = pd.DataFrame(groups.members @ queries.to_numpy(dtype=float), columns=queries.columns)
    sums.insert(0, "queries", groups.counts.to_numpy())
    return sums.astype({"queries": int, "impressions": int, "clicks": int})


def results_of(judged: pd.DataFrame, baseline: Baseline) -> pd.DataFrame:
    """`judge`'s ratios as an analyst reads them: in money, or else in clicks."""
    if baseline.benchmark:
        counted = judged.filter(like="counted_").rename(columns=lambda name: name.removeprefix("counted_"))
        columns = _costs(counted, baseline.counting) if baseline.counting else _costs(judged, baseline)
        justified = judged["shrunk"] * (baseline.missed_target or baseline.benchmark)  # for each expected conversion
        columns["excess_cost"] = judged["expected"] * (baseline.benchmark - justified)
        if baseline.worth:
            usual = np.where(judged["expected"] > 0, baseline.worth / baseline.benchmark, np.nan)
            names = {"roas": "ratio", "roas_low": "low", "roas_high": "high", "estimated_roas": "shrunk"}
            columns |= {name: usual * judged[ratio] for name, ratio in names.items()}
        result = np.where(judged["ratio"] < 1, COSTS_MORE, COSTS_LESS)
    else:
        columns = {name: judged[name] for name in ("ratio", "low", "high")}
        columns |= {"estimated_ratio": judged["shrunk"], "missed_clicks": judged["expected"] * (1 - judged["shrunk"])}
        result = np.where(judged["ratio"] < 1, FEWER_CLICKS, MORE_CLICKS)
    columns |= {"result": np.where(judged["evidence"] != "", result, ""), "evidence": judged["evidence"]}
    return pd.DataFrame(columns)


def _costs(judged: pd.DataFrame, baseline: Baseline) -> dict[str, pd.Series]:
    benchmark = np.where(judged["expected"] > 0, baseline.benchmark or 0, np.nan)  # what cost nothing has no interval
    return {
        "cost_per_conversion": (benchmark / judged["ratio"]).where(judged["observed"] > 0),
        "cost_per_conversion_low": benchmark / judged["high"],
        "cost_per_conversion_high": benchmark / judged["low"],
        "estimated_cost_per_conversion": baseline.benchmark / judged["shrunk"],
    }


def table_of(groups: Groups, judged: pd.DataFrame, queries: pd.DataFrame, baseline: Baseline) -> pd.DataFrame:
    """The sums and the results side by side."""
    sums = sums_of(groups, queries)
    if baseline.benchmark:
        sums = sums.filter(["queries", "impressions", "clicks", *AMOUNTS])
    return sums.join(results_of(judged.reset_index(drop=True), baseline))


def breakdown(rows: pd.DataFrame, key: str, sums: list[str], baseline: Baseline) -> pd.DataFrame:
    """A row of results for each value in the column `key` of an account's rows, such as each campaign."""
    cells = rows.groupby([key, "query"])[sums].sum()
    numbers, names = pd.factorize(cells.index.get_level_values(key))
    places = (numbers, np.arange(len(cells)))
    groups = Groups(names, sparse.csr_array((np.ones(len(cells)), places), shape=(len(names), len(cells))))
    of_cells = baseline.over(cells)
    table = table_of(groups, judge(groups, of_cells), cells, of_cells)
    table.insert(0, key, names)
    return table


def stake_column(baseline: Baseline) -> str:
    return "excess_cost" if baseline.benchmark else "missed_clicks"
