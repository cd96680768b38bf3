"""`lab ctr predict`, `evaluate`, `compare`, `explain` and `score`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Device, Json, RunOut, Threads, print_json, print_table, printable, setting
from lab.cli.ctr.options import Columns, DateFormat, Log, Model, Out, Vectors, mapping
from lab.cli.ctr.tables import as_record, print_inputs, print_results

commands = typer.Typer()
Tail = Annotated[float, Option(help="The tail is below this share of the most frequent item's impressions.")]
Head = Annotated[float, Option(help="The head is from this share on.")]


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
    if as_json:
        return print_json({"file": out, "rows": rows})
    print(f"Wrote {rows:,} rows with {name} to {out}.")


@commands.command()
def evaluate(
    table: Log,
    more_scores: Annotated[list[str] | None, Argument(hidden=True, metavar="[--score COLUMN...]")] = None,
    score: Annotated[list[str] | None, setting("One or more score columns.", "predicted_ctr")] = None,
    earlier: Annotated[str | None, Option(metavar="LOG", help="The training period: adds AUC by frequency.")] = None,
    tail: Tail = 1e-6,
    head: Head = 1e-2,
    columns: Columns = None,
    as_json: Json = False,
) -> None:
    """Score predictions: AUC, log loss and calibration, also by position and frequency."""
    names = [*(score or []), *(more_scores or [])] or ["predicted_ctr"]
    results = lab.evaluate_ctr(table, names, earlier=earlier, tail=tail, head=head, columns=mapping(columns))
    print_json(as_record(results)) if as_json else print_results(results, curves=True)


@commands.command()
def compare(
    context: typer.Context,
    log: Log,
    later: Annotated[str | None, Argument(help="A later period to test on. Without one, LOG is split.")] = None,
    out: RunOut = None,
    models: Annotated[
        list[str] | None, Option("--model", help="Only this one, and the baseline. May be repeated.")
    ] = None,
    vectors: Vectors = None,
    tail: Tail = 1e-6,
    head: Head = 1e-2,
    seed: Annotated[int, Option(help="Random seed.")] = 1,
    folds: Annotated[int | None, setting("How many fifths of LOG to test on, 1 to 5.", "by its size")] = None,
    threads: Threads = None,
    device: Device = "cpu",
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
) -> None:
    """Train every model that a log allows, and compare them with a baseline that reads no text."""
    options = {name: value for name, value in context.params.items() if name != "as_json"}
    results = lab.compare_ctr(**options | {"columns": mapping(columns), "models": models or ()})
    if as_json:
        return print_json(as_record(results) | {"notes": results.notes, "run": str(results.path)})
    print_results(results, curves=False)
    print_inputs(results)
    print(
        *results.notes,
        f"Saved as {results.path}. For the charts, run: lab app" + (f" --run {out}" if out else ""),
        sep="\n",
    )


@commands.command()
def explain(
    run: Model,
    query: Annotated[str, Option(help="The search.")],
    title: Annotated[str, Option(help="The ad's title.")],
    description: Annotated[str, Option(help="Its description.")] = "",
    url: Annotated[str, Option(help="Its address.")] = "",
    position: Annotated[int, Option(help="For the models that see it.")] = 1,
    by: Annotated[str | None, setting("words or characters.", "words")] = None,
    as_json: Json = False,
) -> None:
    """Show which words or characters move one prediction."""
    effects = lab.explain_ctr(run, query, title, description, url, position=position, by=by)
    predicted, simulated = effects["predicted"].iloc[0], effects.attrs["simulated"]
    notes = effects.attrs["notes"]
    if as_json:
        pieces = effects.drop(columns="predicted").to_dict("records")
        return print_json({"predicted_ctr": predicted, "pieces": pieces, "notes": notes, "simulated": simulated})
    rows = [(row.field, row.piece, f"{row.without:.4f}", f"{row.effect:+.4f}") for row in effects.itertuples()]
    heading = f"Predicted click rate {predicted:.4f}" + (", by a model of simulated clicks" if simulated else "")
    print_table(heading, ["in", "piece", "without it", "its effect"], rows, text_columns=2)
    for note in notes:
        print(printable(note))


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
