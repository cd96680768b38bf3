"""`lab ctr simulate`, `split`, `train` and `predict`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Device, Json, RunOut, Threads, print_json, setting
from lab.ctr.settings import TITLES, MatcherSettings
from lab.errors import LabError

commands = typer.Typer(help="Simulate clicks; train, apply and evaluate click models.", no_args_is_help=True)

_FORMATS = ".csv, .tsv, .parquet or .xlsx"
Log = Annotated[str, Argument(help=f"A click table: {_FORMATS}.")]
Out = Annotated[str, Option(metavar="FILE", help=f"The suffix chooses the format: {_FORMATS}.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=YOURS", help='Map a column, as in title="Ad group". Repeat to join several.'),
]
Vectors = Annotated[str | None, setting("Word matchers: a run or vector file to start from.", "the demo's subword")]
Model = Annotated[str, Argument(help="A click model's folder, or its name in `lab runs`.")]
DateFormat = Annotated[str | None, Option(help="How `time` is written, like %d/%m/%Y, where that is in doubt.")]


def mapping(columns: list[str] | None) -> dict[str, list[str]]:
    mapping: dict[str, list[str]] = {}
    for column in columns or []:
        ours, _, theirs = (part.strip() for part in column.partition("="))
        if not theirs:
            raise LabError(f'--column takes our name and yours, like title="Ad group", not {column!r}.')
        mapping.setdefault(ours.lower(), []).append(theirs)
    return mapping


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
def train(
    context: typer.Context,
    name: Annotated[str, Argument(help=", ".join(TITLES) + ".")],
    log: Annotated[str, Argument(help=f"A click table ({_FORMATS}), or a folder from `lab ctr shard`.")],
    out: RunOut = None,
    vectors: Vectors = None,
    query_length: Annotated[int | None, setting("Longer queries are cut.", "24 characters or 4 words")] = None,
    ad_length: Annotated[int | None, setting("Longer ads are cut.", "48 characters or 16 words")] = None,
    filters: Annotated[int | None, setting("Of each convolution.", MatcherSettings.filters)] = None,
    similarity: Annotated[bool | None, Option("--similarity", help="Add cosines to the cross-convolution.")] = None,
    correct: Annotated[
        bool | None, Option("--correct", help="Word matchers: correct a query's spelling first.")
    ] = None,
    published: Annotated[bool | None, Option("--published", help="The papers' input lengths, and 64 filters.")] = None,
    stack: Annotated[bool | None, Option("--stack", help="Blends: fit the weights, in place of the average.")] = None,
    epochs: Annotated[int | None, setting("At most: training stops early.", MatcherSettings.epochs)] = None,
    batch_size: Annotated[int | None, setting("Query-ad pairs a step.", MatcherSettings.batch_size)] = None,
    lr: Annotated[float | None, setting("Adam's learning rate.", MatcherSettings.lr)] = None,
    seed: Annotated[int | None, setting("Random seed.", MatcherSettings.seed)] = None,
    threads: Threads = None,
    device: Device = "cpu",
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
) -> None:
    """Train a click model, and print the run's folder.

    The latest eighth of the log is the validation period, for early stopping.
    """
    options = {name: value for name, value in context.params.items() if name != "as_json"}
    path = lab.train_ctr(**options | {"columns": mapping(columns)})
    print_json({"run": str(path)}) if as_json else print(path)


@commands.command()
def predict(
    run: Model,
    table: Annotated[str, Argument(help="Queries and ads. It needs no clicks.")],
    out: Out,
    name: Annotated[str, Option(help="The new column.")] = "predicted_ctr",
    columns: Columns = None,
    as_json: Json = False,
) -> None:
    """Write the table again, with a predicted click rate in each row."""
    rows = len(lab.predict_ctr(run, table, out, name=name, columns=mapping(columns)))
    print_json({"file": out, "rows": rows}) if as_json else print(f"Wrote {rows:,} rows with {name} to {out}.")
