"""The corpora's sizes, and how much of each benchmark their vocabularies cover."""

import pandas as pd

from lab.experiments.chapter3.sweeps import shared_rate
from lab.experiments.embeddings import runs_of
from lab.experiments.outcome import Findings
from lab.experiments.presets import Language, Preset
from lab.experiments.scoring import items_of


def datasets(preset: Preset) -> Findings:
    chapter, corpora, benchmarks = preset.chapter3, [], []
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
