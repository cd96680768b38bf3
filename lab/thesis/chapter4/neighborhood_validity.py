"""Neighborhood validity on real misspellings, by α and k."""

import pandas as pd

from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.plotting.comparisons import curves
from lab.thesis.chapter4.compared_models import all_models, beats_subword, by_alpha, rival_notes, slow_rivals
from lab.thesis.chapter4.validity import draw_validity, left_out_note, ranks_by_seed, validity_by_k
from lab.thesis.declaration import WORD_SCORING, Claim, Evidence, Experiment, Panel
from lab.thesis.demo.typo_ranks import named_pairs
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading

BY_K = (
    "Higher is better. Coverage@k is how often the correction is among the k nearest words; MRR@k is the mean of "
    f"1/rank, and 0 past k. The {EDIT_DISTANCE} line is a corrector with no vectors. Bars are 95% intervals."
)
BY_ALPHA = "α is the spelling loss's share. Higher MRR means that the correction is nearer."


def find(preset: Preset) -> Findings:
    runs = all_models(preset) | slow_rivals(preset)
    tables = []
    notes = rival_notes(preset)
    for name in preset.chapter4.test:
        ranks = ranks_by_seed(runs, named_pairs(name))
        tables.append(validity_by_k(ranks).assign(pairs=name))
        notes.append(left_out_note(name, ranks))
    table = pd.concat(tables)
    alphas = {name: alpha for alpha, (name, _) in by_alpha(preset).items()}
    return Findings(
        {"scores": leading(table.assign(alpha=table["model"].map(alphas)), "pairs", "alpha")},
        [f"Trained on {preset.corpus}, with the error model fitted on {preset.chapter4.fit}.", *notes],
    )


def draw(tables: Tables) -> Figures:
    moe = tables["scores"].query("metric == 'MRR' and k == 10").dropna(subset="alpha").assign(model="moe")
    return draw_validity(tables) | {"alpha": curves(moe, "alpha", "pairs", "MOE by α; 0 is subword", "α", "MRR@10")}


def on_real_misspellings(model: str) -> list[Evidence]:
    lists = {"codespell-test": "programmers' typos (codespell)", "toefl-spell": "learners' errors (TOEFL-Spell)"}
    return [
        beats_subword(data, "MRR@10", f"pairs == '{pairs}' and metric == 'MRR' and k == 10", model)
        for pairs, data in lists.items()
    ]


EXPERIMENT = Experiment(
    name="neighborhoods",
    title="Neighborhood validity by α and k",
    version=2,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[
        Panel("misspellings", "Scores", {"toefl-spell": BY_K, "codespell-test": BY_K}),
        Panel("misspellings", "By α and edits", {"alpha": BY_ALPHA}),
    ],
    claims=[
        Claim(text="MOE puts a misspelling nearer its word", evidence=on_real_misspellings("moe"), figure="alpha"),
        Claim(
            text="The retrofit puts a misspelling nearer its word",
            evidence=on_real_misspellings("retrofit"),
            figure="codespell-test",
            ours=True,
        ),
    ],
)
