import hashlib

import numpy as np
import pytest

from lab.ctr.market.simulator import EXAMINE, Marketplace, simulate
from lab.readers.lists import codespell


def test_the_marketplace_is_the_one_committed_before_any_model(simulated_log):
    rows = simulated_log.assign(true_ctr=simulated_log["true_ctr"].round(6)).to_csv(lineterminator="\n")
    assert hashlib.sha256(rows.encode()).hexdigest()[:16] == "cd27366d559fded0"


def test_another_seed_is_another_log(simulated_log):
    assert len(other := simulate(3000, seed=2)) == len(simulated_log) == 12_000
    assert (other["query"] == simulated_log["query"]).mean() < 0.05


def test_clicks_follow_the_true_rate(simulated_log):
    for position, rows in simulated_log.groupby("position"):
        p = rows["true_ctr"]
        assert p.between(0, EXAMINE[position - 1]).all()
        assert abs(rows["click"].sum() - p.sum()) < 4 * np.sqrt((p * (1 - p)).sum())
    assert ((simulated_log["dwell"] > 0) == simulated_log["click"]).all()


@pytest.mark.slow
def test_time_runs_forward_and_new_ads_arrive(simulated_log):
    assert simulated_log["time"].is_monotonic_increasing
    market = Marketplace(1)
    before = {ad.id for ads in market.ads for ad in ads}
    for _ in range(30):
        market.next_day()
    after = {ad.id for ads in market.ads for ad in ads}
    assert len(after - before) / len(after) == pytest.approx(1 - (59 / 60) ** 30, abs=0.04)


def test_products_come_in_families_and_real_typos_from_the_test_part_only():
    market = Marketplace(1)
    assert 1000 <= len(market.products) < 1016
    assert min(map(len, market.families.values())) >= 4
    assert not market.real_misspellings.keys() & {right for _, right in codespell.part("codespell-fit")}
