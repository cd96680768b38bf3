import numpy as np
import pytest
from scipy.stats import bootstrap, spearmanr

from lab.embeddings.benchmarks.scores import Scores

RNG = np.random.default_rng(0)
SHARED, NOISE = RNG.normal(size=400), RNG.normal(scale=0.1, size=400)


def row(seeds, base_seeds):
    scores = Scores.of_means({"base": [SHARED] * base_seeds, "new": seeds}, np.arange(400))
    return scores.table("base").iloc[1]


def test_a_difference_is_paired_and_its_interval_is_scipys():
    new = row([SHARED + NOISE + 0.05], 1)
    expected = bootstrap([NOISE + 0.05], np.mean, method="percentile", rng=0).confidence_interval
    assert (new.difference_low, new.difference_high) == pytest.approx(expected, abs=0.002)
    assert new.high - new.low > 0.15 and new.verdict == "higher (provisional: one seed)"


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [([0.2, 0.1], "higher"), ([-0.2, -0.1], "lower"), ([0.5, -0.1], "no detectable difference")],
)
def test_a_verdict_needs_every_seed_on_its_side(gains, verdict):
    new = row([SHARED + gain for gain in gains], 2)
    assert (new.verdict, new.seeds) == (verdict, 2)
    assert (new.difference, new.seed_high - new.seed_low) == pytest.approx((np.mean(gains), np.ptp(gains)))


def test_models_are_scored_on_the_pairs_that_all_can_answer():
    partial = np.where(np.arange(400) < 100, np.nan, NOISE)
    table = Scores.of_cosines({"a": [SHARED + NOISE], "b": [partial]}, SHARED).table("a")
    expected = [spearmanr(found[100:], SHARED[100:])[0] for found in (SHARED + NOISE, partial)]
    assert table["value"].tolist() == pytest.approx(expected) and table["items"].tolist() == [300, 300]
