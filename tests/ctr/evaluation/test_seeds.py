import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

from lab.ctr.evaluation.seeds import OverSeeds

CLICKS = np.random.default_rng(0).random(4000) < 0.3
LOG = pd.DataFrame({"query": np.arange(4000).astype(str), "title": "ad", "clicks": CLICKS * 1, "impressions": 1})


def rates(*skills):
    """One seed's click rates for each skill."""
    rng = np.random.default_rng(len(skills))
    return [1 / (1 + np.exp(-rng.normal(skill * CLICKS))) for skill in skills]


def test_a_score_is_the_mean_of_the_seeds_scores_and_no_ensembles():
    seeds = rates(1, 2, 0.5)
    row = OverSeeds({"baseline": rates(0), "model": seeds}, LOG).summary().iloc[1]
    aucs = [roc_auc_score(CLICKS, seed) for seed in seeds]
    assert row[["auc", "seed_low", "seed_high"]].tolist() == pytest.approx([np.mean(aucs), min(aucs), max(aucs)])
    assert row["log_loss"] == pytest.approx(np.mean([log_loss(CLICKS, seed) for seed in seeds]))
    assert row["calibration"] == pytest.approx(np.mean(seeds) / CLICKS.mean())
    assert (row["seeds"], row["verdict"]) == (3, "higher")


@pytest.mark.parametrize("skills", [(3, 3, 0.5), (0, 0, 1.5)])
def test_one_seed_on_the_other_side_withholds_the_verdict(skills):
    row = OverSeeds({"baseline": rates(1), "model": rates(*skills)}, LOG).summary().iloc[1]
    assert row["difference_low"] * row["difference_high"] > 0
    assert row["verdict"] == "no detectable difference"
