"""The demo's results: the vectors' quality, MOE against `subword`, and the click models against the ceiling.

    python benchmarks/quality.py

It uses the runs under LAB_HOME, and trains those that are missing.
"""

import pandas as pd
from common import print_markdown

import lab
from lab.ctr.figures.score_tables import click_scores
from lab.embeddings.benchmarks.neighborhoods import summarize
from lab.embeddings.figures.word_tables import misspelling_scores, word_scores
from lab.thesis.demo.typo_ranks import preset_ranks
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import click_results
from lab.thesis.training.word_vectors import trained_vectors


def show(title: str, table: pd.DataFrame) -> None:
    print(f"{title}\n")
    print_markdown(list(table), table.to_numpy().tolist())


def main() -> None:
    demo = find_preset("demo")
    scores = lab.evaluate(trained_vectors(demo), similarity=["ws353", "simlex999"], analogies="google-analogies")
    show("correctly spelled words", word_scores(scores))
    summary = summarize(preset_ranks(demo, "subword", "moe", "retrofit", "fasttext"), reference="subword")
    show(f"{summary['scored'][0]:,} pairs of codespell's test part", misspelling_scores(summary, 10, "subword"))
    clicks = click_results(demo)
    unseen = clicks.curves.query("by == 'query' and cut == 'unseen'")
    for segment, rows in {"all": clicks.summary, "unseen queries": unseen}.items():
        show(f"simulated clicks, {segment}: {rows['impressions'].iloc[0]:,} impressions", click_scores(rows))


if __name__ == "__main__":
    main()
