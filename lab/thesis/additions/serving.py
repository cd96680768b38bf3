"""What each click model costs to serve, against its AUC."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.ctr.evaluation.scoring import Scored
from lab.ctr.figures import score_charts
from lab.storage.runs import Run
from lab.thesis.chapter5.lineup import BEST, MODELS, SEED_NOTE, WORDS, ours_available
from lab.thesis.declaration import CLICK_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import model_job, model_run, periods, predictions

PAGES = 1_000
WARM_UP = 50  # pages, which are not timed
BUDGET_MS = 10  # for one page
PAGE = 4  # ads
BULK = 20_000  # pairs at once
CAPTION = (
    "A higher point predicts better. On the right, a point is the median time for a page of four ads, and its line "
    f"reaches the time that 99 pages in 100 stay within. The dotted line is a budget of {BUDGET_MS} ms."
)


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
        page_ms = np.array([1000 * _seconds(model.predict, page) for page in pages])[WARM_UP:]
    return {
        "pairs_a_second": round(len(bulk) / bulk_seconds),
        "page_ms": float(page_ms.mean()),
        "page_ms_median": float(np.median(page_ms)),
        "page_ms_95th": float(np.quantile(page_ms, 0.95)),
        "page_ms_99th": float(np.quantile(page_ms, 0.99)),
    }


def find(preset: Preset) -> Findings:
    data = periods(preset)
    ours, our_notes = ours_available(preset)
    runs = {name: model_run(preset, name) for name in (*MODELS, *ours)}
    runs[BEST] = model_job(preset, WORDS, similarity=True, correct=True).run()
    scores = Scored({name: predictions(preset, run) for name, run in runs.items()}, data.later).summary()
    bulk = data.later.drop_duplicates(["query", "title", "url"])[:BULK]
    rows = data.later[: PAGE * (WARM_UP + PAGES)]
    pages = [rows[start : start + PAGE].copy() for start in range(0, len(rows), PAGE)]
    costs = pd.DataFrame([_costs(run, bulk, pages) for run in runs.values()])
    notes = [
        f"From text to click rate, in Python, in the CPU time of one thread: {len(bulk):,} distinct pairs at once, "
        f"and {len(pages) - WARM_UP:,} pages of {PAGE} ads one by one. A page's time is mostly overhead.",
        SEED_NOTE,
        *our_notes,
    ]
    if "encoder" in ours:
        notes.append("Encoder's times are for texts that it has encoded before. A new text costs it far more.")
    return Findings({"scores": scores[["model", "auc", "low", "high"]].join(costs)}, notes)


def draw(tables: Tables) -> Figures:
    return {"serving": score_charts.serving(tables["scores"], BUDGET_MS)}


EXPERIMENT = Experiment(
    name="ctr-serving",
    title="Serving cost against AUC",
    version=3,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
    panels=[Panel("clicks", "Serving", {"serving": CAPTION}, order=2)],
)
