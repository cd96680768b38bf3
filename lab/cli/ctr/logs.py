"""`lab ctr simulate`, `split` and `shard`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Json, print_json, print_table
from lab.cli.ctr.options import Columns, DateFormat, Log, Out, mapping

commands = typer.Typer()


@commands.command()
def simulate(
    out: Out,
    searches: Annotated[int, Option(help="Each shows four ads.")] = 150_000,
    seed: Annotated[int, Option(help="Another seed is another marketplace.")] = 1,
    as_json: Json = False,
) -> None:
    """Write a simulated click log."""
    log = lab.simulate_ctr(out, searches=searches, seed=seed)
    clicks = int(log["click"].sum())
    if as_json:
        return print_json({"file": out, "impressions": len(log), "clicks": clicks, "simulated": True})
    print(f"Wrote {len(log):,} simulated impressions with {clicks:,} clicks to {out}.")


@commands.command()
def split(
    log: Log,
    earlier: Out,
    later: Out,
    share: Annotated[float, Option(help="Of the impressions, for the later period.")] = 0.2,
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
) -> None:
    """Split a log into a period to train on and one to test on."""
    first, second = lab.split_ctr(log, earlier, later, share=share, columns=mapping(columns), date_format=date_format)
    if as_json:
        return print_json(
            {"earlier": {"file": earlier, "rows": len(first)}, "later": {"file": later, "rows": len(second)}}
        )
    print(f"Wrote {len(first):,} rows to {earlier} and {len(second):,} to {later}.")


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
