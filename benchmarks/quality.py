"""The demo's results: the vectors' quality, MOE against `subword`, and the click models against the ceiling.

    python benchmarks/quality.py [--wikipedia]

It uses the runs under LAB_HOME, and trains those that are missing. `--wikipedia` repeats the
misspelling test with vectors trained for 3 epochs on the Wikipedia sample.
"""

import argparse

import pandas as pd
from common import print_markdown, wikipedia

import lab
from lab.evaluation.neighborhoods import pairs_behind, summarize
from lab.experiments.clicks import click_results
from lab.experiments.embeddings import trained_vectors
from lab.experiments.misspellings import preset_ranks, ranks_of, seen_in_training
from lab.experiments.presets import find_preset
from lab.figures.tables import click_scores, misspelling_scores, word_scores
from lab.runs import VECTORS, Run, open_run


def show(title: str, table: pd.DataFrame) -> None:
    print(f"{title}\n")
    print_markdown(list(table), table.to_numpy().tolist())


def show_misspellings(corpus: str, ranks: dict[str, pd.DataFrame], moe: Run) -> None:
    pairs = pairs_behind(ranks)
    seen = seen_in_training(moe, pairs["misspelling"])
    title = f"{corpus}: {len(pairs):,} pairs of codespell's test part; MOE generated {seen:.0%} of them for itself"
    show(title, misspelling_scores(summarize(ranks, reference="subword"), 10, "subword"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--wikipedia", action="store_true")
    also_wikipedia, demo = parser.parse_args().wikipedia, find_preset("demo")

    scores = lab.evaluate(trained_vectors(demo), similarity=["ws353", "simlex999"], analogies="google-analogies")
    show("demo: correctly spelled words", word_scores(scores))
    show_misspellings("demo", preset_ranks(demo, "subword", "moe", "fasttext"), open_run("demo-moe", VECTORS))
    if also_wikipedia:
        runs = {name: open_run(lab.train(name, wikipedia(), epochs=3), VECTORS) for name in ("subword", "moe")}
        show_misspellings("Wikipedia", ranks_of(runs), runs["moe"])
    for segment, rows in click_results(demo).summary.groupby("segment", sort=False):
        show(f"simulated clicks, {segment}: {rows['impressions'].iloc[0]:,} impressions", click_scores(rows))


if __name__ == "__main__":
    main()
