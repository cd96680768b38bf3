"""Our contrastive spelling loss against MOE's own: on real misspellings, and on similarity with and without errors."""

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.neighborhoods import validity_scores
from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.benchmarks.similarity import cosines
from lab.embeddings.vectors import from_run
from lab.plotting.comparisons import differences
from lab.thesis.chapter4.compared_models import CONTRASTIVE, REFERENCE
from lab.thesis.chapter4.corrupted import in_vocabulary, misspell_pairs
from lab.thesis.declaration import WORD_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.demo.typo_ranks import named_pairs, ranks_job
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import DEMO_PRESETS, Preset
from lab.thesis.training.word_scores import Runs, leading
from lab.thesis.training.word_vectors import runs_of

MOST_SEEDS = 2
EDITS_PER_LETTER = (0, 0.25)  # r
RANKS = "MRR@10"
CAPTION = (
    "Right of zero is better than `subword`. The first row ranks the words meant by real misspellings. The others "
    "compare cosines with people's ratings, where r is the number of edits for each letter. Bars are 95% intervals."
)
NOTES = [
    f"`{CONTRASTIVE}` is our addition. Its settings were chosen on codespell-dev, SimLex and MTurk-287, after a "
    "prototype of its loss had been scored on TOEFL-Spell, WS353 and MEN.",
    "At r above 0 the errors are generated, by an error model fitted on other pairs of codespell than the training "
    "one. Both come from one list, which favors the two kinds of MOE. Only words in the vocabulary are scored.",
]


def find(preset: Preset) -> Findings:
    runs = {name: runs_of(preset, name, preset.seeds[:MOST_SEEDS]) for name in (REFERENCE, "moe", CONTRASTIVE)}

    real_errors = preset.chapter4.test[-1]
    pairs = named_pairs(real_errors)
    ranks = {name: [ranks_job(run, pairs).run().table("ranks") for run in seeds] for name, seeds in runs.items()}
    tests = {(real_errors, RANKS, np.nan): validity_scores(ranks, "MRR", 10)}

    benchmarks = ("ws353",) if preset.name in DEMO_PRESETS else ("ws353", "men")  # MEN is a download
    for benchmark in benchmarks:
        for r in EDITS_PER_LETTER:
            tests[benchmark, "ρ", r] = similarity(runs, benchmark, r)

    tables = [
        scores.table(against).assign(benchmark=benchmark, measure=measure, r=r)
        for against in (REFERENCE, "moe")
        for (benchmark, measure, r), scores in tests.items()
    ]
    return Findings({"scores": leading(pd.concat(tables), "benchmark", "measure", "r")}, NOTES)


def similarity(runs: Runs, benchmark: str, r: float) -> Scores:
    clean = in_vocabulary(benchmark, runs)
    pairs = misspell_pairs(clean, r)
    found = {name: [np.nan_to_num(cosines(from_run(run), pairs)) for run in seeds] for name, seeds in runs.items()}
    return Scores.of_cosines(found, clean["rating"].to_numpy())


def draw(tables: Tables) -> Figures:
    scores = tables["scores"].query(f"against == '{REFERENCE}'")
    levels = scores["r"].map(lambda r: "" if np.isnan(r) else f", r = {r:g}")
    scores = scores.assign(test=scores["measure"] + " on " + scores["benchmark"] + levels)
    title = "MOE's spelling loss and our contrastive one"
    return {"gains": differences(scores, "test", title, f"difference from {REFERENCE}")}


def _beats(against: str, data: str, measure: str, rows: str) -> Evidence:
    return Evidence(data=data, measure=measure, rows=rows, model=CONTRASTIVE, against=against)


EXPERIMENT = Experiment(
    name="contrastive",
    title="A contrastive spelling loss for MOE",
    version=1,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "Contrastive loss", {"gains": CAPTION}, order=2)],
    claims=[
        Claim(
            text="A contrastive loss puts misspellings nearer their words than MOE's",
            evidence=[_beats("moe", "real misspellings", RANKS, f"measure == '{RANKS}'")],
            figure="gains",
            ours=True,
        ),
        Claim(
            text="A contrastive loss keeps misspelled words' similarity",
            evidence=[
                _beats(REFERENCE, f"{name.upper()}, generated errors", "ρ", f"benchmark == '{name}' and r > 0")
                for name in ("ws353", "men")
            ],
            figure="gains",
            ours=True,
        ),
    ],
)
