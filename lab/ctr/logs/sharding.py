"""From large click logs to `shards`: DuckDB splits, aggregates and counts on disk, within a fixed memory.

The rows first pass through the lab's one reader, a batch at a time, so they mean what they mean in a small log.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet

from lab.ctr.logs.click_table import AD_TEXT, TEXT, ClickTable, ColumnMap, from_frame, open_table
from lab.ctr.logs.shards import FORMAT, MANIFEST, PERIODS, Shards
from lab.ctr.logs.splits import BY_QUERY, BY_TIME, VALIDATION_SHARE, leading_side, query_order
from lab.errors import LabError, warn
from lab.readers.files import checksum, existing_file
from lab.readers.row_counts import log_row_counts
from lab.readers.tables.opening import parquet_batches
from lab.readers.text.tokens import normalize
from lab.runtime.progress import Progress
from lab.storage.drafts import draft_folder, put_in_place
from lab.storage.outputs import check_can_create

BATCH, SHARD = 500_000, 250_000  # rows
MEMORY = "1500MB"  # DuckDB's share; it spills the rest beside the output

# The last value of `turn` that stays, if about $share of the impressions up to $last are held out.
_CUT = """
    WITH upto AS (SELECT turn, sum(n) OVER (ORDER BY turn) AS before, sum(n) OVER () AS total FROM turns
                  WHERE turn <= $last)
    SELECT turn FROM upto WHERE before < total ORDER BY abs(before - (1 - $share) * total), turn LIMIT 1
"""
_COUNTS = """
    SELECT {columns}, sum(clicks)::BIGINT AS clicks, sum(impressions)::BIGINT AS impressions
    FROM log WHERE {turn} > {first} AND {turn} <= {last} GROUP BY ALL
"""
_FREQUENCY = """
    CREATE TABLE nf_{item} AS SELECT {key}, sum(impressions) / max(sum(impressions)) OVER () AS nf_{item}
    FROM log WHERE {turn} <= {last} GROUP BY {key}
"""
_TEST = """
    , query_id, coalesce(nf_query, 0) AS nf_query, coalesce(nf_ad, 0) AS nf_ad, coalesce(nf_pair, 0) AS nf_pair
    FROM test LEFT JOIN nf_query USING (query_id) LEFT JOIN nf_ad USING (ad_id)
    LEFT JOIN nf_pair USING (query_id, ad_id)
"""
_KEYS = {"query": "query_id", "ad": "ad_id", "pair": "query_id, ad_id"}


def write_shards(
    logs: Sequence[Path],
    out: Path,
    share: float,
    columns: ColumnMap | None,
    date_format: str | None,
    progress: Progress,
) -> Shards:
    """`share` of the impressions, the latest, become the test period."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise LabError(f"--out {out} exists and is not an empty folder, so it stays. Choose another name.")
    files = [file for log in logs for file in _files(log)]
    check_can_create(out)
    with draft_folder(out) as scratch:
        simulated = _clean(_tables(files, columns, date_format), scratch / "log.parquet", progress)
        try:
            with _database(scratch) as database:
                database.read_parquet(str(scratch / "log.parquet")).create_view("log")
                shards = _divide(database, scratch / "shards", share, simulated, progress)
        except (duckdb.Error, RuntimeError) as error:
            if isinstance(error, duckdb.InterruptException) or isinstance(error.__cause__, KeyboardInterrupt):
                raise KeyboardInterrupt from None  # DuckDB turns a Ctrl-C into an error of its own
            raise LabError(f"The log could not be aggregated beside {out}: {str(error).splitlines()[0]}") from error
        about = {"format": FORMAT} | {name: value for name, value in asdict(shards).items() if name != "folder"}
        (shards.folder / MANIFEST).write_text(json.dumps(about, indent=1) + "\n", encoding="utf-8")
        put_in_place([shards.folder], [out])
    return replace(shards, folder=out)


@contextmanager
def _database(scratch: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    settings = {"memory_limit": MEMORY, "temp_directory": str(scratch / "spill"), "threads": 2}
    with duckdb.connect(scratch / "work.duckdb", config=settings) as database:  # type: ignore[arg-type]
        try:
            yield database
        finally:
            database.interrupt()  # after a Ctrl-C its threads may still work on the query, and closing waits for them


def _files(log: Path) -> list[Path]:
    if not log.is_dir():
        return [existing_file(log)]
    inside = (file for file in sorted(log.rglob("*")) if file.is_file())
    if found := [file for file in inside if not any(part[0] in "._" for part in file.relative_to(log).parts)]:
        return found
    raise LabError(f"The folder {log} holds no click tables.")


def _tables(files: list[Path], columns: ColumnMap | None, date_format: str | None) -> Iterator[ClickTable]:
    for file in files:
        if file.suffix.lower() == ".parquet":
            yield from (from_frame(rows, str(file), columns, date_format) for rows in parquet_batches(file, BATCH))
        else:
            yield open_table(file, columns, date_format)


def _clean(tables: Iterator[ClickTable], file: Path, progress: Progress) -> bool:
    """Write the rows with the lab's columns and types. Returns whether they are simulated."""
    writer, simulated, used, dropped = None, False, 0, Counter[str]()
    sides: list[str] = []
    try:
        for table in tables:
            if table.has("test") and writer is None:
                warn("Shards do not keep the column `test`. To learn within tests, train on the table itself.")
            shown = table.outcomes()["impressions"].to_numpy() > 0
            log = (
                replace(table, raw=table.raw[shown]).log("position", "time").astype({"clicks": int, "impressions": int})
            )
            sides = sides or table.sides
            if table.sides != sides:
                side = min(set(sides) ^ set(table.sides))
                raise LabError(f"{table.source} and the files before it differ in having a column '{side}'.")
            query_ids = _ids(log[[leading_side(log)]])
            log = log.assign(query_id=query_ids, ad_id=_ids(log[AD_TEXT]), query_order=query_order(log))
            rows = pyarrow.Table.from_pandas(log, preserve_index=False)
            writer = writer or pyarrow.parquet.ParquetWriter(file, rows.schema)
            if odd := set(rows.schema.names) ^ set(writer.schema.names):
                raise LabError(f"{table.source} and the files before it differ in having a column '{min(odd)}'.")
            writer.write_table(rows)
            simulated, used = simulated or table.simulated, used + len(log)
            dropped.update(table.raw.attrs.get("dropped", {}) | {"with no impressions": len(table.raw) - len(log)})
            progress(0, f"read {used:,} rows")
    finally:
        if writer:
            writer.close()
    if not used:
        raise LabError("The log has no rows. A click table has query, title and click columns.")
    log_row_counts("The log", used, dropped)
    return simulated


def _ids(texts: pd.DataFrame) -> np.ndarray:
    """A 63-bit hash of each row's texts, whatever their letter case."""
    hashes = {}
    for name, column in texts.items():
        rows, distinct = pd.factorize(column)
        hashes[name] = pd.util.hash_array(np.array([normalize(text) for text in distinct], dtype=object))[rows]
    return (pd.util.hash_pandas_object(pd.DataFrame(hashes), index=False).to_numpy() >> 1).astype(np.int64)


def _divide(
    database: duckdb.DuckDBPyConnection, folder: Path, share: float, simulated: bool, progress: Progress
) -> Shards:
    def value(query: str, **parameters: float) -> float:
        if (row := database.execute(query, parameters).fetchone()) is None:
            raise LabError("The log has too few times and queries to split it in three. Give more rows.")
        return row[0]

    present = database.table("log").columns
    timed = "time" in present and value("SELECT min(time) < max(time) FROM log")
    turn, kept = "time" if timed else "query_order", ", ".join(n for n in (*TEXT, "position") if n in present)
    database.execute(f"CREATE TABLE turns AS SELECT {turn}::DOUBLE AS turn, sum(impressions) AS n FROM log GROUP BY 1")
    earlier = value(_CUT, last=np.inf, share=share)
    edges = [
        f"'{edge}'::DOUBLE" for edge in (-np.inf, value(_CUT, last=earlier, share=VALIDATION_SHARE), earlier, np.inf)
    ]
    for item, key in _KEYS.items():
        progress(0.3, f"counting each {item}")
        database.execute(_FREQUENCY.format(item=item, key=key, turn=turn, last=edges[2]))

    folder.mkdir()
    files, impressions = {period: list[str]() for period in PERIODS}, dict.fromkeys(PERIODS, 0)
    for i, period in enumerate(PERIODS):
        progress(0.4 + 0.2 * i, f"writing the {period} period")
        counts = _COUNTS.format(columns=f"{kept}, query_id, ad_id", turn=turn, first=edges[i], last=edges[i + 1])
        database.execute(f"CREATE TABLE {period} AS {counts}")
        query = f"SELECT {kept}, clicks, impressions" + (_TEST if period == "test" else f" FROM {period}")
        rows = value(f"SELECT count(*) FROM {period}")
        size = int(np.ceil(rows / np.ceil(rows / SHARD)))  # all alike
        for batch in database.execute(f"{query} ORDER BY hash(query_id, ad_id), {kept}").to_arrow_reader(size):
            files[period].append(name := f"{period}-{len(files[period]):05}.parquet")
            pyarrow.parquet.write_table(pyarrow.Table.from_batches([batch]), folder / name)
            impressions[period] += int(batch["impressions"].to_numpy().sum())
    digest = checksum(sorted(folder.iterdir()))
    return Shards(folder, digest, files, impressions, BY_TIME if timed else BY_QUERY, simulated)
