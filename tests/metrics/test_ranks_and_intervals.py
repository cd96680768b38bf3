import numpy as np
import pytest

from lab.metrics.intervals import compared, interval, resampled_means
from lab.metrics.ranks import above_and_tied, reciprocal_rank, within


@pytest.mark.parametrize("answer", range(4))
def test_four_tied_candidates_give_25_48_whatever_their_order(answer):
    place = above_and_tied(np.array([[0.5, 0.5, 0.5, 0.5, 0.1]]), np.array([answer]))
    assert reciprocal_rank(*place, k=10) == pytest.approx(25 / 48)
    assert reciprocal_rank(*place, k=2) == pytest.approx((1 + 1 / 2) / 4)
    assert within(*place, k=3) == pytest.approx(3 / 4)


def test_ranks_past_k_and_missing_answers_count_zero():
    place = above_and_tied(np.array([[0.9, 0.8, 0.7], [0.9, 0.8, 0.7], [-np.inf] * 3]), np.array([1, 2, 0]))
    assert reciprocal_rank(*place, k=2).tolist() == [0.5, 0, 0]
    assert within(*place, k=2).tolist() == [1, 0, 0]


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(0).normal(size=400)
    low, high = interval(resampled_means(values, np.arange(400)))
    assert (high - low) / 2 == pytest.approx(1.96 * values.std() / 20, rel=0.1)


def test_copies_within_a_group_do_not_narrow_the_interval():
    values, groups = np.random.default_rng(0).normal(size=50), np.arange(50)
    assert interval(resampled_means(values.repeat(9), groups.repeat(9))) == pytest.approx(
        interval(resampled_means(values, groups))
    )


def test_differences_are_paired():
    noise = np.random.default_rng(0).normal(size=100)
    values = np.array([noise, noise + 0.01])
    first, second = compared(values.mean(axis=1), resampled_means(values, np.arange(100)), reference=0)
    assert np.isnan(first["difference"]) and first["high"] - first["low"] > 0.2
    assert [second["difference_low"], second["difference_high"]] == pytest.approx([0.01, 0.01])
