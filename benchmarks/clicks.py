"""The click models' training at the demo's size, and the time for cumulative curves over 10 million rows.

    python benchmarks/clicks.py

It uses the demo's log and vectors under LAB_HOME, and makes them if they are missing.
"""

import time

import numpy as np
import pandas as pd
from common import print_machine, print_markdown

from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import Scored
from lab.ctr.jobs import fit
from lab.ctr.logs.pairs import ad_copy, distinct_pairs
from lab.ctr.models.registry import TITLES, configure, load
from lab.embeddings.vectors import from_run
from lab.runtime.resources import Resources
from lab.thesis.demo.everyday_model import everyday_source
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import model_run, periods, vectors_job

ROWS = 10_000_000


def training_rate(name: str) -> float:
    """Distinct pairs a second, over the steps of one epoch."""
    demo, steps = find_preset("demo"), []
    split = periods(demo).split
    vectors = from_run(vectors_job(demo).run())
    fit(configure(name, epochs=1), split, vectors, Resources.choose(2), lambda *_: steps.append(time.perf_counter()))
    return len(distinct_pairs(split.train)) / (steps[-2] - steps[0])  # the last report follows the validation


def soft_match_costs() -> str:
    """The whole training, and the prediction of the test period's distinct pairs. Its vectors are ready before."""
    demo = find_preset("demo")
    data = periods(demo)
    vectors = everyday_source(demo).for_texts(ad_copy(data.earlier), "simulated-ads")
    started = time.perf_counter()
    fit(configure("soft-match"), data.split, vectors, Resources.choose(2), lambda *_: None)
    training = time.perf_counter() - started

    model = load(model_run(demo, "soft-match"))
    pairs = data.later.drop_duplicates(["query", "title", "url"])
    started = time.perf_counter()
    model.predict(pairs)
    rate = len(pairs) / (time.perf_counter() - started)
    return f"trains in {training:.0f} s, and predicts {rate:,.0f} distinct pairs a second"


def curves_seconds() -> float:
    """One model with a score of its own for every row, by query, ad and pair, with intervals and segments."""
    rng, data = np.random.default_rng(0), periods(find_preset("demo"))
    later = pd.concat([data.later] * (ROWS // len(data.later) + 1), ignore_index=True)[:ROWS]
    scores = np.resize(data.true_ctr, ROWS) * rng.uniform(0.9, 1, ROWS)
    started = time.perf_counter()
    Scored({"model": scores}, later).by_frequency(data.earlier, Bands())
    return time.perf_counter() - started


if __name__ == "__main__":
    print_machine()
    rates = [
        (TITLES[name], f"{training_rate(name):,.0f} pairs a second") for name in ("deep-word-pos", "deep-char-pos")
    ]
    rates.append((TITLES["soft-match"], soft_match_costs()))
    print_markdown(["", "measured"], [*rates, (f"curves over {ROWS:,} rows", f"{curves_seconds():.0f} s")])
