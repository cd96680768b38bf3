"""What each click model costs to serve, against its AUC."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.ctr.evaluation.scoring import Scored
from lab.ctr.figures import score_charts
from lab.storage.runs import Run
from lab.thesis.chapter5.lineup import BEST, MODELS, SEED_NOTE, WORDS, ours_available
from lab.thesis.declaration import CLICK_SCORING, Experiment
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import model_job, model_run, periods, predictions

PAGES = 50
PAGE = 4  # ads
BULK = 20_000  # pairs at once


def _seconds(predict: Callable[[pd.DataFrame], np.ndarray], batch: pd.DataFrame) -> float:
    """CPU time, which other programs on the machine disturb far less than they do the clock."""
    started = time.process_time()
    predict(batch)
    return time.process_time() - started


def _costs(run: Run, bulk: pd.DataFrame, pages: list[pd.DataFrame]) -> dict[str, float]:
    from threadpoolctl import threadpool_limits

    from lab.ctr.models.registry import load
    from lab.runtime.devices import torch_threads

    model = load(run)
    with threadpool_limits(1), torch_threads(1):
        model.predict(bulk[:PAGE])  # the first call warms up
        bulk_seconds = max(_seconds(model.predict, bulk), time.get_clock_info("process_time").resolution)
        page_ms = np.array([1000 * _seconds(model.predict, page) for page in pages])
    return {
        "pairs_a_second": round(len(bulk) / bulk_seconds),
        "page_ms": float(page_ms.mean()),
        "page_ms_95th": float(np.quantile(page_ms, 0.95)),
    }


def find(preset: Preset) -> Findings:
    data = periods(preset)
    ours, our_notes = ours_available(preset)
    runs = {name: model_run(preset, name) for name in (*MODELS, *ours)}
    runs[BEST] = model_job(preset, WORDS, similarity=True, correct=True).run()
    scores = Scored({name: predictions(preset, run) for name, run in runs.items()}, data.later).summary()
    bulk = data.later.drop_duplicates(["query", "title", "url"])[:BULK]
    pages = [data.later[i * PAGE : (i + 1) * PAGE] for i in range(PAGES)]
    costs = pd.DataFrame([_costs(run, bulk, pages) for run in runs.values()])
    notes = [
        f"From text to click rate, in Python, in the CPU time of one thread: {len(bulk):,} distinct pairs at once, "
        f"and the mean of {PAGES} pages of {PAGE} ads one by one. A page's time is mostly overhead.",
        SEED_NOTE,
        *our_notes,
    ]
    if "encoder" in ours:
        notes.append("Encoder's times are for texts that it has encoded before. A new text costs it far more.")
    return Findings({"scores": scores[["model", "auc", "low", "high"]].join(costs)}, notes)


def draw(tables: Tables) -> Figures:
    return {"serving": score_charts.serving(tables["scores"])}


EXPERIMENT = Experiment(
    name="ctr-serving",
    title="Serving cost against AUC",
    version=2,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
)
