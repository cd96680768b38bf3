"""The time and memory of `lab search` on Home Depot's titles, and on ten times as many: python benchmarks/search.py

It needs Home Depot's file (see data/README.md), and the demo's everyday vectors under LAB_HOME. Each command works in
a copy of only those, so it distills the catalog's own words. The larger catalog repeats the titles, each with a model
number of its own. A query's time is that of the best ranker, the reranker, on 300 of the real queries.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import LAB, Measured, measure, print_machine, print_markdown

import lab
from lab.thesis.demo.everyday_model import everyday_jobs
from lab.thesis.presets import find_preset

COPIES = 10
QUERIES = 300


def in_new_lab(*arguments: object) -> Measured:
    with tempfile.TemporaryDirectory() as home:
        for job in everyday_jobs(find_preset()).values():
            shutil.copytree(job.run().path, Path(home, "runs", job.recipe.path.name))
        return measure("env", f"LAB_HOME={home}", *LAB, "search", *arguments)


def milliseconds(run: Path, queries: pd.Series) -> str:
    lab.search(run, "warming upp")
    times = []
    for query in queries:
        started = time.perf_counter()
        lab.search(run, query)
        times.append(1000 * (time.perf_counter() - started))
    return f"{np.median(times):.0f} ms, and {np.quantile(times, 0.95):.0f} ms for the slowest twentieth"


def enlarged(products: pd.DataFrame) -> pd.DataFrame:
    copies = pd.concat([products] * COPIES, ignore_index=True)
    numbers = copies.index.to_series()
    is_copy = numbers >= len(products)
    copies.loc[is_copy, "product_uid"] = -numbers
    copies.loc[is_copy, "product_title"] += " " + (numbers % 5000).map("m{}".format)
    return copies


def main(scratch: Path) -> None:
    file = lab.fetch_data("home-depot")[0] / "train.csv.zip"
    judged = pd.read_csv(file, encoding="latin-1")
    products = judged[["product_uid", "product_title"]].drop_duplicates("product_uid")
    large = scratch / "large.csv"
    enlarged(products).to_csv(large, index=False)

    commands = {
        "index": ("index", file),
        "index, with judgments": ("index", file, "--judgments", file, "--out", scratch / "small"),
        "evaluate": ("evaluate", file),
        f"index {COPIES} times as many, with judgments": (
            "index",
            large,
            "--judgments",
            file,
            "--out",
            scratch / "large",
        ),
    }
    measured = {name: in_new_lab(*arguments) for name, arguments in commands.items()}
    rows = [(name, f"{cost.seconds:.0f} s", f"{cost.gigabytes:.2f} GB") for name, cost in measured.items()]
    queries = judged["search_term"].drop_duplicates().sample(QUERIES, random_state=1)
    rows += [(f"a query, {size} catalog", milliseconds(scratch / size, queries), "") for size in ("small", "large")]
    print_markdown([f"{len(products):,} titles", "time", "memory"], rows)


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
