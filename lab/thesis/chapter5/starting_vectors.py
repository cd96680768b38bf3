"""One word matcher over different word vectors, on correctly spelled and on misspelled queries."""

import numpy as np

from lab.ctr.evaluation.frequencies import frequencies
from lab.ctr.evaluation.scoring import Scored
from lab.ctr.market.simulator import INTENTS
from lab.plotting.comparisons import differences
from lab.thesis.chapter5.lineup import NOTES, WORDS
from lab.thesis.declaration import CLICK_SCORING, Experiment
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import STARTING_VECTORS, market_after, model_job, periods, predictions


def find(preset: Preset) -> Findings:
    data = periods(preset)
    names = (STARTING_VECTORS, "skipgram", "moe", "retrofit")
    runs = {name: model_job(preset, WORDS, name, similarity=True).run() for name in names}
    runs["edit distance"] = model_job(preset, WORDS, similarity=True, correct=True).run()
    lemmas = {lemma for product in market_after(preset).products for lemma in product.lemmas}
    correct_queries = {pattern.format(lemma) for pattern in ("{}", *INTENTS) for lemma in lemmas}
    misspelled = ~data.later["query"].isin(correct_queries)
    unseen = frequencies(data.earlier, data.later)["query"] == 0
    segments = {
        "correctly spelled": ~misspelled,
        "misspelled": misspelled,
        "misspelled and unseen": misspelled & unseen,
    }
    scored = Scored({name: predictions(preset, run) for name, run in runs.items()}, data.later)
    return Findings(
        {"scores": scored.by("queries", {label: np.asarray(rows) for label, rows in segments.items()})},
        [
            *NOTES,
            "Each row is DeepWordPosMatch with `similarity`, over the named vectors. `edit distance` is `subword` with "
            "`correct`. The simulator's typos never come from the error model that trains MOE and the retrofit.",
        ],
    )


def draw(tables: Tables) -> Figures:
    return {
        "vectors": differences(tables["scores"], "queries", "Other vectors in place of subword", "difference in AUC")
    }


EXPERIMENT = Experiment(
    name="ctr-vectors",
    title="Word vectors on misspelled queries",
    version=1,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING],
    simulated=True,
)
