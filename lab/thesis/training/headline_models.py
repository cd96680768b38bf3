"""The click models on Upworthy's randomized tests of headlines: what they learn from, and what they are scored on.

They learn from the archive's confirmatory part, which is published as pairs with a clear winner. They are scored on
its exploratory part, and there only on headlines that they never saw.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from lab.ctr.jobs import click_recipe, train_click_model
from lab.ctr.logs.splits import BY_TEST, Split, for_training, query_folds
from lab.ctr.logs.trials import informative, wording
from lab.ctr.logs.upworthy import read_counts, read_winners
from lab.ctr.models.registry import click_model, configure
from lab.embeddings.vectors import from_run
from lab.readers import datasets
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.paths import bundled
from lab.storage.runs import Contents
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import vectors_job

UPWORTHY = "upworthy"
PARTS = 16  # of the training pairs, for the learning curve
STAND_IN = "news"  # the query of every headline, for a model that cannot do without one

ENCODER = "encoder"
NGRAMS = "encoder, all n-grams"
CHARACTERS = "encoder, characters"
WORDS = "encoder, words"
SENTENCE = "encoder, sentence vector"
_MATCHER = {"query_length": 4, "batch_size": 128, "epochs": 20, "lr": 0.012}  # the best of five on validation
OPTIONS: dict[str, dict[str, Any]] = {  # a label is a model's name, and after a comma what differs
    ENCODER: {},
    NGRAMS: {"features": "characters,words,length"},
    CHARACTERS: {"features": "characters"},
    WORDS: {"features": "words"},
    SENTENCE: {"features": "sentence"},
    "deep-char": _MATCHER | {"ad_length": 100},
    "deep-word": _MATCHER | {"ad_length": 24},
    "felr": {},
    "production": {},
    "no-text": {},
}


@dataclass(frozen=True)
class Headlines:
    training: pd.DataFrame  # pairs with a clear winner
    clear: pd.DataFrame  # such pairs to test on
    counts: pd.DataFrame  # whole tests to test on, with their clicks and impressions


def lacks() -> str:
    """Only the `full` preset downloads by itself, so a whole chapter runs this experiment only if the data is near."""
    if os.environ.get("LAB_DATA_MIRROR") or all(file.local.is_file() for file in datasets.files(UPWORTHY)):
        return ""
    return f"It needs a download of 5 MB: lab data fetch {UPWORTHY}"


def unseen(tests: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """The tests none of whose headlines is in the training log, not even with other punctuation or capitals."""
    is_seen = wording(tests["title"]).isin(wording(training["title"]))
    return tests[~is_seen.groupby(tests["test"]).transform("any")].reset_index(drop=True)


def _file(pattern: str) -> Path:
    (path,) = datasets.fetch(datasets.files(UPWORTHY, pattern))
    return path


def headlines() -> Headlines:
    training = read_winners(_file("*confirmatory*"))
    clear = read_winners(_file("*exploratory*"))
    counts = read_counts(_file("*.parquet"))
    return Headlines(training, unseen(clear, training), unseen(counts, training))


def models(preset: Preset) -> list[str]:
    """A preset that never asks the hub does without the sentence vectors."""
    return [label for label in OPTIONS if preset.everyday_words or label not in (ENCODER, SENTENCE)]


def as_read_by(label: str, log: pd.DataFrame) -> pd.DataFrame:
    name, _, _ = label.partition(",")
    return log.assign(query=STAND_IN) if "query" in click_model(name).sides else log


def _checksums() -> str:
    return " ".join(file.sha256 for file in datasets.files(UPWORTHY))


def model_job(preset: Preset, label: str, parts: int = PARTS) -> Job:
    """It learns from so many `parts` of the training pairs. The validation pairs are always the same."""
    name, _, _ = label.partition(",")
    settings = configure(name, **OPTIONS[label])
    inputs = {"log": _checksums(), "part": f"{parts} of {PARTS}"}
    start = vectors_job(preset) if settings.model.takes_vectors else None
    if start:
        inputs["vectors"] = start.recipe.key

    def build() -> Contents:
        split = for_training(as_read_by(label, headlines().training), UPWORTHY)
        split = replace(split, train=split.train[query_folds(split.train, PARTS) < parts])
        pretrained = (lambda: from_run(start.run())) if start else None
        return train_click_model(settings, split, pretrained, Resources.choose(), simulated=False)

    return Job(click_recipe(UPWORTHY, settings, inputs), build, needs=[start] if start else [])


def calibrated_job(label: str) -> Job:
    """An encoder for typed headlines. It learns from all the training pairs, and the tests with counts then set its
    penalty and the size of its differences. So it predicts real click rates, and no test is left to score it on."""
    settings = configure(ENCODER, **OPTIONS[label])

    def build() -> Contents:
        data = headlines()
        split = Split(data.training, data.counts[informative(data.counts)], BY_TEST)
        return train_click_model(settings, split, None, Resources.choose(), simulated=False)

    return Job(click_recipe(f"{UPWORTHY}-calibrated", settings, {"log": _checksums(), "part": "all"}), build)


def shipped_model() -> Path:
    """The run of `calibrated_job(NGRAMS)` that comes with the lab. It needs no download."""
    return bundled("data") / "headline-model"
