"""The click models on the simulated marketplace: trained on the earlier period, scored on the later."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from lab.ctr import simulator
from lab.ctr.jobs import click_recipe, predict, train_click_model
from lab.ctr.settings import configure, reads_words
from lab.data.benchmarks import read_misspellings
from lab.data.clicks import ClickTable, open_table
from lab.data.corpora import find_corpus
from lab.data.files import table_checksum
from lab.embeddings.settings import Resources
from lab.embeddings.vectors import from_run
from lab.evaluation.clicks import ITEMS, UNSEEN, ClickResults, cumulative_auc, frequencies, summarize
from lab.experiments.embeddings import embedding_jobs
from lab.experiments.presets import Preset
from lab.progress import bar
from lab.runs import RESULT, Contents, Job, Recipe

VERSION = 1
SEED, TEST_SHARE = 1, 0.2
MODELS = ("deep-word-pos", "felr", "deep-word", "deep-char-pos", "deep-char")  # in the order of training
STARTING_VECTORS = "subword"  # no worse than moe on the validation period, and ready sooner
CEILING, POSITION_ALONE = "ceiling", "position alone"


@cache
def log_job(preset: Preset) -> Job:
    settings = {"searches": preset.searches, "seed": SEED}
    inputs = {
        "wordnet": find_corpus("demo").checksum,
        "typos": table_checksum(read_misspellings("codespell-test")),
    }

    def build() -> Contents:
        with bar("simulated log"):
            return Contents(tables={"log": simulator.simulate(preset.searches, SEED)})

    return Job(Recipe("simulated-log", RESULT, "simulator", simulator.VERSION, settings, inputs), build)


def periods(preset: Preset) -> tuple[ClickTable, ClickTable]:
    """The earlier period, for training and validation, and the later one, for testing."""
    log = log_job(preset).run().table("log")
    later, _ = open_table(log).later(TEST_SHARE)
    return open_table(log[~later]), open_table(log[later])


def model_job(preset: Preset, name: str) -> Job:
    words = reads_words(name)
    options = {} if name == "felr" else preset.word_matchers if words else preset.character_matchers
    settings, vectors = configure(name, **options), embedding_jobs(preset)[STARTING_VECTORS]
    inputs = {"log": log_job(preset).recipe.key} | ({"vectors": vectors.recipe.key} if words else {})
    pretrained = (lambda: from_run(vectors.run())) if words else None
    return Job(
        click_recipe(f"{preset.name}-simulated", name, settings, inputs),
        lambda: train_click_model(name, periods(preset)[0], settings, pretrained, Resources.choose()),
    )


def scores_job(preset: Preset, name: str) -> Job:
    """The job that scores a model on the test period. Asking for it trains the model, if that is missing."""
    model = log_job(preset).recipe.key if name == POSITION_ALONE else model_job(preset, name).run().id
    recipe = Recipe(f"scores-{name}", RESULT, "click-scores", VERSION, {}, {"model": model})
    return Job(recipe, partial(_score, preset, name))


def is_scored(preset: Preset, name: str) -> bool:
    return (name == POSITION_ALONE or model_job(preset, name).done) and scores_job(preset, name).done


def click_results(preset: Preset, names: Sequence[str] = MODELS) -> ClickResults:
    """The named models' results, after those of the ceiling and of position alone. The summary is by `segment`."""
    scored = [scores_job(preset, name).run() for name in (POSITION_ALONE, *names)]
    curves, summary = (pd.concat(run.table(table) for run in scored) for table in ("curves", "summary"))
    return ClickResults(  # every run holds the ceiling's rows too
        summary.drop_duplicates(["model", "segment"], ignore_index=True),
        curves.drop_duplicates(["model", "by", "cut"], ignore_index=True),
        simulated=True,
    )


def _score(preset: Preset, name: str) -> Contents:
    before, after = periods(preset)
    earlier, later = before.log(position=True), after.log(position=True)
    if name == POSITION_ALONE:
        totals = earlier.groupby("position")[["clicks", "impressions"]].sum()
        predicted = later["position"].map(totals["clicks"] / totals["impressions"]).to_numpy()
    else:
        predicted = predict(model_job(preset, name).run(), after)
    scores = {CEILING: after.named("true_ctr").to_numpy(), name: predicted}

    segments = {"all": np.full(len(later), True)} | {
        f"{UNSEEN} {by}": frequencies(earlier, later, by) == 0 for by in ITEMS
    }
    summary = pd.concat(
        summarize({model: values[rows] for model, values in scores.items()}, later[rows]).assign(segment=segment)
        for segment, rows in segments.items()
    )
    tables = {"curves": cumulative_auc(scores, earlier, later), "summary": summary}
    return Contents({"predicted": predicted}, tables)
