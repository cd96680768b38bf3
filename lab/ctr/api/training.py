"""Training one click model into a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from lab.ctr import jobs
from lab.ctr.api.logs import log_name
from lab.ctr.logs.click_table import ColumnMap, Table, open_table
from lab.ctr.logs.pairs import ad_copy
from lab.ctr.logs.shards import are_shards, open_shards
from lab.ctr.models.base import ClickModel
from lab.ctr.models.registry import CLICK_MODELS, configure
from lab.embeddings.api.querying import Model, source_of
from lab.embeddings.pretrained.everyday import (
    STAND_IN,
    STAND_IN_NOTE,
    everyday_or_stand_in,
    subword,
)
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.runtime.resources import Resources
from lab.runtime.torchrun import Cluster, launched, run_together
from lab.storage.building import Job
from lab.storage.paths import PathLike


def train_ctr(
    name: str,
    log: Table,
    out: PathLike | None = None,
    *,
    vectors: Model | None = None,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    **settings: Any,
) -> Path:
    """Train a click model and return the run's folder. `settings` are `lab ctr train`'s options.

    For a matcher, `log` may be a folder from `shard_ctr`.
    The word matchers start from the run or file `vectors`, or else from English ones that are trained once.
    `soft-match` takes `vectors` too, and otherwise distills everyday vectors with the words of the log's ads.
    """
    chosen = configure(name, vectors=vectors, **settings)
    resources = Resources.choose(threads, device)
    if not chosen.model.takes_shards and (are_shards(log) or launched()):
        able = [model.name for model in CLICK_MODELS.values() if model.takes_shards]
        raise LabError(f"{name} trains on one table in one process. Shards and torchrun are for {', '.join(able)}.")
    source = open_shards(log) if are_shards(log) else open_table(log, columns, date_format)
    split = jobs.training_split(source, chosen.model)
    inputs = {"log": source.checksum} | resources.inputs
    pretrained = None
    if chosen.model.takes_vectors:
        inputs["vectors"], pretrained = starting_vectors(vectors, chosen.model, split.train, log_name(log))

    def plan(cluster: Cluster | None) -> Job:
        build = partial(jobs.train_click_model, chosen, split, pretrained, resources, source.simulated, cluster)
        return Job(jobs.click_recipe(log_name(log), chosen, inputs), build)

    path = run_together(plan, out, device)
    if inputs.get("vectors") == STAND_IN:
        warn(STAND_IN_NOTE)
    return path


def starting_vectors(
    place: Model | None, model: ClickModel, log: pd.DataFrame, name: str = "log"
) -> tuple[str, Callable[[], Vectors]]:
    """What tells the vectors that a model starts from on this log from all others, and how to get them."""
    if place is not None:
        source = source_of(place)
    elif model.everyday:
        source = everyday_or_stand_in()
    else:
        source = subword()
    return source.identity, lambda: source.for_texts(ad_copy(log), f"{name}-ads")
