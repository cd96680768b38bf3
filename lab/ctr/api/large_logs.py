"""Click logs too large for memory: make shards of one, and score models on their test period."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lab.checks import check_range
from lab.ctr.evaluation.frequencies import Bands, items_of
from lab.ctr.evaluation.scoring import ClickResults, Scored
from lab.ctr.jobs import sides_read_by
from lab.ctr.logs.click_table import TEXT, ColumnMap
from lab.ctr.logs.column_names import SIDES
from lab.ctr.logs.shards import open_shards
from lab.ctr.logs.splits import BY_TIME, sides_of
from lab.ctr.models.registry import load
from lab.embeddings.pretrained.everyday import warn_of_stand_in
from lab.errors import LabError, warn
from lab.readers.tables.opening import read_parquet
from lab.runtime.progress import bar
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, open_run


def shard_ctr(
    logs: PathLike | Sequence[PathLike],
    out: PathLike,
    *,
    share: float = 0.2,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
) -> pd.DataFrame:
    """Aggregate click tables, or folders of them, into the new folder `out`. Returns each period's size.

    The latest `share` of the impressions is the test period, and the eighth before it the validation period.
    """
    from lab.ctr.logs.sharding import write_shards

    check_range("share", share, 0.0001, 0.99)
    paths = [Path(log).expanduser() for log in _listed(logs, "log")]
    with bar("shards") as progress:
        shards = write_shards(paths, Path(out).expanduser().resolve(), share, columns, date_format, progress)
    if shards.held_out_by != BY_TIME:
        warn("The log has no times to split by, so whole queries are held out. The test is no forecast.")
    rows = [
        (period, len(names), shards.impressions[period], shards.simulated) for period, names in shards.files.items()
    ]
    return pd.DataFrame(rows, columns=["period", "shards", "impressions", "simulated"])


def score_ctr(
    shards: PathLike, runs: PathLike | Sequence[PathLike], *, tail: float = Bands.tail, head: float = Bands.head
) -> ClickResults:
    """What `evaluate_ctr` gives, for click models on the test period of a folder from `shard_ctr`."""
    bands = Bands(tail, head)
    opened = open_shards(shards)
    saved = {str(run): open_run(run, CLICK_MODEL) for run in _listed(runs, "model")}
    for run in saved.values():
        warn_of_stand_in(run)
    models = {name: load(run) for name, run in saved.items()}
    paths = opened.paths("test")
    sample = read_parquet(paths[0])
    for name, run in saved.items():
        for side in sides_read_by(run):
            if side not in sides_of(sample):
                raise LabError(f"{name} reads {SIDES[side]}, which the shards {shards} do not hold.")
    tables = []
    with bar("predicting") as progress:
        for i, path in enumerate(paths):
            rows = read_parquet(path)
            for name, model in models.items():
                lacking = [column for column in model.columns if column not in rows]
                if lacking:
                    raise LabError(f"{name} reads '{lacking[0]}', which the shards {shards} do not hold.")
            predicted = {f"model {name}": model.predict(rows) for name, model in models.items()}
            tables.append(rows.drop(columns=TEXT).assign(**predicted))
            progress((i + 1) / len(paths), "")
    log = pd.concat(tables, ignore_index=True)
    tables.clear()
    scored = Scored({name: log[f"model {name}"].to_numpy() for name in models}, log)
    return scored.results({item: log[f"nf_{item}"].to_numpy() for item in items_of(sample)}, bands, opened.simulated)


def _listed(given: PathLike | Sequence[PathLike], what: str) -> list[PathLike]:
    listed = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not listed:
        raise LabError(f"No {what} was given.")
    return listed
