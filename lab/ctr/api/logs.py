"""Making click logs: simulate one, split one in time, or cut a large one into shards."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lab.checks import check_range
from lab.ctr.logs.click_table import ColumnMap, Table, open_table
from lab.ctr.logs.splits import BY_QUERY, BY_TIME, has_times, latest
from lab.ctr.market import simulator
from lab.errors import LabError, warn
from lab.readers.tables.writing import check_writable, write_table, write_tables
from lab.runtime.progress import bar
from lab.storage.paths import PathLike, as_path


def simulate_ctr(out: PathLike | None = None, *, searches: int = 150_000, seed: int = 1) -> pd.DataFrame:
    """A simulated log: one row an impression, four a search, with the `true_ctr` that no model reads."""
    check_outputs([out])
    with bar("simulated log"):
        log = simulator.simulate(searches, seed)
    if out is not None:
        write_table(log, out)
    return log


def split_ctr(
    log: Table,
    earlier: PathLike | None = None,
    later: PathLike | None = None,
    *,
    share: float = 0.2,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The log as an earlier period to train on, and the latest `share` of its impressions to test on."""
    check_range("share", share, 0.01, 0.99)
    check_outputs([earlier, later], log)
    table = open_table(log, columns, date_format)
    counts = table.outcomes().join(table.context(filter(table.has, ["time", "test"])))
    if table.has("test") or not has_times(counts):
        counts = counts.join(table.texts())
    held_out, how = latest(counts, share, table.source)
    if how == BY_QUERY:
        warn(f"{table.source} has no times to split by, so whole queries are held out. The test is no forecast.")
    rows = table.typed()
    periods = (rows[~held_out], rows[held_out])
    write_tables({out: period for out, period in zip((earlier, later), periods, strict=True) if out is not None})
    return periods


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
    paths = [as_path(log) for log in listed(logs, "log file")]
    if not paths:
        raise LabError("No log was given.")
    with bar("shards") as progress:
        shards = write_shards(paths, as_path(out).resolve(), share, columns, date_format, progress)
    if shards.held_out_by != BY_TIME:
        warn("The log has no times to split by, so whole queries are held out. The test is no forecast.")
    rows = [
        (period, len(names), shards.impressions[period], shards.simulated) for period, names in shards.files.items()
    ]
    return pd.DataFrame(rows, columns=["period", "shards", "impressions", "simulated"])


def log_name(log: Table) -> str:
    return "log" if isinstance(log, pd.DataFrame) else Path(log).name.split(".")[0]


def check_outputs(outputs: list[PathLike | None], source: Table | None = None) -> None:
    taken = [Path(source).expanduser().resolve()] if isinstance(source, str | Path) else []
    for out in outputs:
        if out is not None:
            path = check_writable(as_path(out)).resolve()
            if path in taken:
                raise LabError(f"{out} is named twice, and writing would replace it. Choose another name.")
            taken.append(path)


def listed(given: Any, what: str) -> list[Any]:
    """One name or path, or several, as a list."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if not isinstance(given, Iterable) or isinstance(given, pd.DataFrame):
        raise LabError(f"A {what} or a list of them is needed here, not a value of type {type(given).__name__}.")
    return list(given)
