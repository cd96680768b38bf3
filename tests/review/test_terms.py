"""The review's promise of few false discoveries, and its power, on made-up logs whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import lab
from lab.metrics.ratios import ratios


def made_up_log(seed, planted=0.0, queries=2000, spread=1.0):
    """Ads' logits differ by sd 0.7, and queries' by sd 0.4. No word has an effect, except perhaps `free`."""
    rng = np.random.default_rng(seed)
    ads = rng.integers(100, size=queries)
    shares = 1 / np.arange(1, 376)
    modifiers = rng.choice(375, size=(queries, 2), p=shares / shares.sum())
    free = rng.random(queries) < 0.025
    texts = [
        f"m{a} m{b} p{ad}" + " free" * int(is_free) for (a, b), ad, is_free in zip(modifiers, ads, free, strict=True)
    ]
    logits = -3 + rng.normal(0, 0.7, 100)[ads] + rng.normal(0, 0.4, queries) + planted * free
    shown = np.ceil(rng.lognormal(5.5, spread, queries)).astype(int)
    log = {"query": texts, "title": [f"ad {ad}" for ad in ads], "impressions": shown}
    return pd.DataFrame(log | {"clicks": rng.binomial(shown, expit(logits))})


def flagged(log):
    words = lab.review_ctr_terms(log, vectors=False).words
    return words.loc[words["review"] != ""].set_index("term")["review"].to_dict()


@pytest.mark.slow
def test_logs_without_effects_rarely_have_any_finding():
    findings = [len(flagged(made_up_log(seed, spread=spread))) for seed in range(4) for spread in (0.2, 1.5)]
    assert np.count_nonzero(findings) <= 1


@pytest.mark.parametrize(
    ("effect", "review"), [(-0.8, "fewer clicks than expected"), (0.8, "more clicks than expected")]
)
def test_a_planted_effect_is_found(effect, review):
    assert flagged(made_up_log(10, planted=effect))["free"] == review


def test_a_log_without_a_misspelling_has_words_and_no_variants(cli):
    log = made_up_log(0, queries=200)
    terms = lab.review_ctr_terms(log, vectors=False)
    assert len(terms.words) > 100 and terms.variants.empty
    log.to_csv("log.csv", index=False)
    assert "variants: none" in cli("ctr", "terms", "log.csv", "--out", "terms.csv", "--no-vectors")[1]


def test_a_certain_expectation_gives_poissons_exact_test_and_interval():
    found = ratios(np.array([0.0, 3, 30]), np.full(3, 10.0), np.zeros(3))
    assert found.p == pytest.approx(2 * np.array([*stats.poisson.cdf([0, 3], 10), stats.poisson.sf(29, 10)]))
    assert 10 * found.low == pytest.approx([0, 0.6187, 20.241], abs=1e-3)  # from a table
    assert 10 * found.high == pytest.approx([3.6889, 8.7673, 42.827], abs=1e-3)
