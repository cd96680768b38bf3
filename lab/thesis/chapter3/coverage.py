"""The corpora's sizes, and how much of each benchmark their vocabularies cover."""

import pandas as pd

from lab.plotting.comparisons import counts
from lab.thesis.chapter3.tuning import shared_rate
from lab.thesis.declaration import WORD_SCORING, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Language, Preset
from lab.thesis.training.word_scores import items_of
from lab.thesis.training.word_vectors import runs_of


def find(preset: Preset) -> Findings:
    chapter = preset.chapter3
    corpora = []
    benchmarks = []
    english = Language(chapter.corpus, chapter.development + chapter.test)
    for name, language in ({"English": english} | chapter.languages).items():
        (run,) = runs_of(preset, "skipgram", preset.seeds[:1], language.corpus, lr=shared_rate(preset))
        corpora.append((name, language.corpus, run.facts["tokens"], run.facts["words"]))
        vocabulary = set(run.table("vocabulary")["word"])
        for benchmark in language.benchmarks:
            words = items_of(benchmark, run).drop(columns=["rating", "section"], errors="ignore")
            covered = int(words.isin(vocabulary).all(axis=1).sum())
            benchmarks.append((name, benchmark, len(words), covered, covered / len(words)))
    return Findings(
        {
            "corpora": pd.DataFrame(corpora, columns=["language", "corpus", "tokens", "words"]),
            "benchmarks": pd.DataFrame(benchmarks, columns=["language", "benchmark", "asked", "covered", "share"]),
        },
        ["Words below the minimum count are dropped first. An item is covered if all its words stay."],
    )


def draw(tables: Tables) -> Figures:
    covered = tables["benchmarks"].rename(columns={"share": "share of the items covered"})
    title = "How much of each benchmark is in the vocabulary"
    return {"coverage": counts(covered, "benchmark", "share of the items covered", "language", title)}


EXPERIMENT = Experiment(
    name="datasets",
    title="The corpora, and the benchmarks' coverage",
    version=1,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[
        Panel(
            "policy", "Languages", {"coverage": "Only the items whose words are all in the vocabulary can be scored."}
        )
    ],
)
