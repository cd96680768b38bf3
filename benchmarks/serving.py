"""Each click model's time for one page of four ads, from text to click rates, against a budget of 10 ms.

    python benchmarks/serving.py [--pages N] [--cpu] [MODEL...]

The pages are searches of the demo's simulated test period, typos included, and are predicted one by one in one thread.
The models are the demo's under LAB_HOME. Those that the demo lacks are trained once, on a sixteenth of its log.
Encoder has met the pages' texts before, since encoding a new one costs more than all the rest.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from common import print_machine, print_markdown

from lab.ctr.models.registry import CLICK_MODELS, TITLES, load
from lab.runtime.devices import torch_threads
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import MODELS, model_job, model_run, periods

PAGE = 4  # ads
BUDGET_MS = 10
WARM_UP = 50  # pages, which are not timed


def page_times(name: str, rows: pd.DataFrame, clock: Callable[[], float]) -> np.ndarray:
    """[pages] in milliseconds."""
    demo = find_preset("demo")
    model = load(model_run(demo, name) if name in MODELS else model_job(demo, name, part=(15 / 16, 1)).run())
    pages = [rows[start : start + PAGE].copy() for start in range(0, len(rows), PAGE)]
    if name == "encoder":
        model.predict(rows)
    seconds = []
    with torch_threads(1):
        for page in pages:
            started = clock()
            model.predict(page)
            seconds.append(clock() - started)
    return 1000 * np.array(seconds[WARM_UP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=[name for name, model in CLICK_MODELS.items() if not model.parts])
    parser.add_argument("--pages", type=int, default=1_000)
    parser.add_argument("--cpu", action="store_true", help="count CPU time and not the clock's, on a busy machine")
    options = parser.parse_args()
    print_machine()
    rows = periods(find_preset("demo")).later[: PAGE * (WARM_UP + options.pages)]
    table = []
    for name in options.models:
        times = page_times(name, rows, time.process_time if options.cpu else time.perf_counter)
        median, slow = np.quantile(times, [0.5, 0.99])
        table.append((TITLES[name], f"{median:.1f} ms", f"{slow:.1f} ms", f"{np.mean(times <= BUDGET_MS):.1%}"))
    print_markdown(["model", "median", "99th percentile", f"pages within {BUDGET_MS} ms"], table)


if __name__ == "__main__":
    main()
