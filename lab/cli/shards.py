"""`lab ctr shard` and `score`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.analysis import Head, Tail
from lab.cli.click_tables import as_record, print_results
from lab.cli.clicks import Columns, DateFormat, mapping
from lab.cli.common import Json, print_json, print_table

commands = typer.Typer()


@commands.command()
def shard(
    logs: Annotated[list[str], Argument(help="Click tables, or folders of them. Parquet files may be of any size.")],
    out: Annotated[str, Option(metavar="DIR", help="A new folder.")],
    share: Annotated[float, Option(help="Of the impressions, for the test period.")] = 0.2,
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
) -> None:
    """Aggregate and split a log that is too large for memory, for `train` and `score`."""
    sizes = lab.shard_ctr(logs, out, share=share, columns=mapping(columns), date_format=date_format)
    if as_json:
        return print_json(sizes.to_dict("records"))
    rows = [(row.period, f"{row.shards:,}", f"{row.impressions:,}") for row in sizes.itertuples()]
    print_table(
        f"Wrote {out}", ["period", "shards", "simulated " * bool(sizes["simulated"].any()) + "impressions"], rows
    )


@commands.command()
def score(
    shards: Annotated[str, Argument(help="A folder from `lab ctr shard`.")],
    runs: Annotated[list[str], Argument(help="Click models. Differences are from the first.")],
    tail: Tail = 1e-6,
    head: Head = 1e-2,
    as_json: Json = False,
) -> None:
    """Score click models on the shards' test period, as `evaluate` does."""
    results = lab.score_ctr(shards, runs, tail=tail, head=head)
    print_json(as_record(results)) if as_json else print_results(results, curves=True)
