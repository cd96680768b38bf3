"""`lab ctr …`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Device, Json, RunOut, Threads, print_json, print_table, setting
from lab.ctr.settings import TITLES, MatcherSettings
from lab.errors import LabError
from lab.figures.numbers import difference, number, with_interval

commands = typer.Typer(help="Simulate clicks; train, apply and evaluate click models.", no_args_is_help=True)

_FORMATS = ".csv, .tsv, .parquet or .xlsx"
Log = Annotated[str, Argument(help=f"A click table: {_FORMATS}.")]
Out = Annotated[str, Option(metavar="FILE", help=f"The suffix chooses the format: {_FORMATS}.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=YOURS", help='Map a column, as in title="Ad group". Repeat to join several.'),
]
DateFormat = Annotated[str | None, Option(help="How `time` is written, like %d/%m/%Y, where that is in doubt.")]


def _mapping(columns: list[str] | None) -> dict[str, list[str]]:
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
    first, second = lab.split_ctr(log, earlier, later, share=share, columns=_mapping(columns), date_format=date_format)
    if as_json:
        return print_json(
            {"earlier": {"file": earlier, "rows": len(first)}, "later": {"file": later, "rows": len(second)}}
        )
    print(f"Wrote {len(first):,} rows to {earlier} and {len(second):,} to {later}.")


@commands.command()
def train(
    context: typer.Context,
    name: Annotated[str, Argument(help=", ".join(TITLES) + ".")],
    log: Log,
    out: RunOut = None,
    vectors: Annotated[str | None, setting("Word matchers: the run to start from.", "the demo's subword")] = None,
    query_length: Annotated[int | None, setting("Longer queries are cut.", "24 characters or 4 words")] = None,
    ad_length: Annotated[int | None, setting("Longer ads are cut.", "48 characters or 16 words")] = None,
    filters: Annotated[int | None, setting("Of each convolution.", MatcherSettings.filters)] = None,
    similarity: Annotated[bool | None, Option("--similarity", help="Add cosines to the cross-convolution.")] = None,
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
    path = lab.train_ctr(**options | {"columns": _mapping(columns)})
    print_json({"run": str(path)}) if as_json else print(path)


@commands.command()
def predict(
    run: Annotated[str, Argument(help="A click model's folder, or its name in `lab runs`.")],
    table: Annotated[str, Argument(help="Queries and ads. It needs no clicks.")],
    out: Out,
    name: Annotated[str, Option(help="The new column.")] = "predicted_ctr",
    columns: Columns = None,
    as_json: Json = False,
) -> None:
    """Write the table again, with a predicted click rate in each row."""
    rows = len(lab.predict_ctr(run, table, out, name=name, columns=_mapping(columns)))
    print_json({"file": out, "rows": rows}) if as_json else print(f"Wrote {rows:,} rows with {name} to {out}.")


@commands.command()
def evaluate(
    table: Log,
    more_scores: Annotated[list[str] | None, Argument(hidden=True, metavar="[--score COLUMN...]")] = None,
    score: Annotated[list[str] | None, setting("One or more score columns.", "predicted_ctr")] = None,
    earlier: Annotated[str | None, Option(metavar="LOG", help="The training period: adds AUC by frequency.")] = None,
    columns: Columns = None,
    as_json: Json = False,
) -> None:
    """Score predictions: AUC, log loss and calibration."""
    names = [*(score or []), *(more_scores or [])] or ["predicted_ctr"]
    results = lab.evaluate_ctr(table, names, earlier=earlier, columns=_mapping(columns))
    summary = results.summary.set_index("model")
    impressions, clicks = (int(summary[total].iloc[0]) for total in ("impressions", "clicks"))
    if as_json:
        return print_json(
            {
                "impressions": impressions,
                "clicks": clicks,
                "models": summary[["auc", "log_loss", "calibration"]].to_dict("index"),
                "auc_intervals": summary.filter(regex="low|high|difference").to_dict("index"),
                "simulated": results.simulated,
            }
            | ({"cumulative_auc": results.curves.to_dict("records")} if earlier else {})
        )

    simulated = "simulated " if results.simulated else ""
    print_table(
        f"{impressions:,} {simulated}impressions, {clicks:,} clicks",
        ["score", "AUC (95% interval)", "difference from the first", "log loss", "calibration"],
        [
            (
                row.Index,
                with_interval(row.auc, row.low, row.high),
                difference(row.difference, row.difference_low, row.difference_high),
                number(row.log_loss, 4),
                number(row.calibration),
            )
            for row in summary.itertuples()
        ],
    )
    if clicks in (0, impressions):
        print("AUC is undefined: it needs impressions with a click and without one.")
    if summary["log_loss"].isna().any():
        print("Log loss and calibration are undefined for scores outside 0 to 1.")
    for by, curves in results.curves.groupby("by", sort=False) if earlier else ():
        rows = [
            (
                cut,
                f"{point['impressions'].iloc[0]:,}",
                *(r.reason or number(r.auc) for r in point.itertuples()),
            )
            for cut, point in curves.groupby("cut", sort=False)
        ]
        print_table(
            f"Cumulative AUC by {by} frequency",
            ["frequency", f"{simulated}impressions", *summary.index],
            rows,
        )
