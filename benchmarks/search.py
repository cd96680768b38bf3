"""The time and memory of search on Home Depot's titles, and on ten times as many: python benchmarks/search.py

It needs Home Depot's file (see data/README.md). The everyday vectors with the catalog's words are made first, and do
not count. The larger catalog repeats the titles, each with a model number of its own. The queries are real ones.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import LAB, measure, print_machine, print_markdown

import lab

COPIES = 10
QUERIES = 300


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
    judged = pd.read_csv(lab.fetch_data("home-depot")[0] / "train.csv.zip", encoding="latin-1")
    products = judged[["product_uid", "product_title"]].drop_duplicates("product_uid")
    for name, table in {"judged": judged, "small": products, "large": enlarged(products)}.items():
        table.to_csv(scratch / f"{name}.csv", index=False)
    vectors = lab.distill(corpus=products["product_title"].tolist())
    queries = judged["search_term"].drop_duplicates()

    rows = []
    cases = [("small", []), ("small", ["--judgments", scratch / "judged.csv"]), ("large", [])]
    for number, (size, options) in enumerate(cases):
        run = scratch / f"index-{number}"
        cost = measure(*LAB, "search", "index", scratch / f"{size}.csv", "--vectors", vectors, "--out", run, *options)
        index = lab.load(run)
        name = f"{len(index.index.documents):,} titles" + ", with judgments" * bool(options)
        training = f"{index.run.facts['training_seconds']:.0f} s"
        a_query = milliseconds(run, queries.sample(QUERIES, random_state=1))
        started = time.perf_counter()
        index.encode(queries)
        encoded = f"{len(queries) / (time.perf_counter() - started):,.0f}"
        rows.append((name, f"{cost.seconds:.0f} s, {cost.gigabytes:.2f} GB", training, a_query, encoded))
        print(rows[-1], file=sys.stderr)
    print_markdown(["", "the command", "training on the catalog", "a query", "queries encoded a second"], rows)


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
