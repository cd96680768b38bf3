"""`lab experiment`, `lab report` and `lab data`."""

from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.checks import check_choice
from lab.cli.common import Json, print_frame, print_json, print_table, setting
from lab.errors import warn

commands = typer.Typer()
data = typer.Typer(help="List, fetch and credit the downloadable datasets.")
commands.add_typer(data, name="data")


@commands.command()
def experiment(
    name: Annotated[
        str | None, Argument(help="An experiment, chapter3, chapter4, chapter5 or all. None lists them.")
    ] = None,
    preset: Annotated[str | None, setting("tiny, demo or full.", "LAB_PRESET, or demo")] = None,
    out: Annotated[str | None, Option(metavar="DIR", help="Write the tables as CSV files, into DIR/NAME.")] = None,
    html: Annotated[bool, Option("--html", help="With --out: write the figures too.")] = False,
    reference: Annotated[bool, Option("--reference", help="Show the shipped results of the full preset.")] = False,
    text: Annotated[str | None, Option(help="sentence: your own.")] = None,
    encoder: Annotated[str | None, setting("transformer: a hub name or a folder.", "all-MiniLM-L6-v2")] = None,
    as_json: Json = False,
) -> None:
    """Run an experiment of the thesis. After an interruption, it goes on where it stopped."""
    from lab.embeddings.pretrained.encoder import EncoderUnavailableError
    from lab.plotting.tables import readable
    from lab.thesis import registry

    if name is None:
        listed = lab.list_experiments()
        if as_json:
            return print_json(listed.to_dict("records"))
        return print_frame("Experiments", listed, text_columns=3)
    groups = registry.groups()
    check_choice("experiment", name, (*registry.experiments(), *groups))
    results = {}
    for member in groups.get(name, [name]):
        options = {"text": text, "encoder": encoder}
        if name in groups:  # a group runs what it can, and gives each option to the experiment that takes it
            declared = registry.named(member)
            lacking = "" if reference else declared.lacks()
            if reference and not registry.has_reference(member):
                lacking = "No reference result of it comes with the lab."
            if lacking:
                warn(f"Skipped {member}. {lacking}")
                continue
            options = {key: value for key, value in options.items() if key == declared.option}
        try:
            outcome = lab.experiment(member, preset, out, reference=reference, html=html, **options)
        except EncoderUnavailableError as error:
            if name not in groups or encoder is not None:
                raise
            warn(f"Skipped {member}. {error}")
            continue
        tables = {title: table.to_dict("records") for title, table in outcome.tables.items()}
        results[member] = {
            "preset": outcome.settings["name"],
            "tables": tables,
            "notes": outcome.notes,
            "versions": outcome.versions,
        }
        if not as_json:
            for title, table in outcome.tables.items():
                print_frame(f"{outcome.title} ({outcome.label}): {title}", readable(table), len(table.columns))
            print(*outcome.notes, "", sep="\n")
    if as_json:
        print_json(results)


@commands.command()
def report(
    out: Annotated[str, Option(metavar="FILE.html", help="It opens without a network.")],
    preset: Annotated[str | None, setting("Report your own results of this preset.", "the reference results")] = None,
    run: Annotated[
        list[str] | None, Option(metavar="RUN", help="Add word vectors, or a comparison of click models or rankers.")
    ] = None,
    queries: Annotated[bool, Option("--queries", help="With --run: include some of its queries.")] = False,
    no_scorecard: Annotated[
        bool, Option("--no-scorecard", help="With --run: leave out the thesis's scorecard and its charts.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the scorecard, its charts and their provenance as one HTML file."""
    path = lab.write_report(out, preset=preset, runs=run or (), queries=queries, thesis=not no_scorecard)
    print_json({"file": str(path)}) if as_json else print(path)


@data.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_data(as_json)


@data.command("list")
def list_data(as_json: Json = False) -> None:
    """List the datasets, and which are on this machine."""
    table = lab.list_data()
    if as_json:
        return print_json(table.to_dict("records"))
    rows = [(d.name, d.about, f"{d.bytes / 1e6:,.1f} MB", f"{d.fetched} of {d.files}") for d in table.itertuples()]
    print_table("Datasets", ["name", "what", "size", "files here"], rows, text_columns=2)


@data.command()
def fetch(names: Annotated[list[str], Argument(help="Datasets, or `all`.")], as_json: Json = False) -> None:
    """Download datasets, or copy them from LAB_DATA_MIRROR, and print their folders."""
    folders = [str(folder) for folder in lab.fetch_data(names)]
    print_json(folders) if as_json else print(*folders, sep="\n")


@data.command()
def credit(
    names: Annotated[list[str] | None, Argument(help="Datasets.  [default: all]")] = None, as_json: Json = False
) -> None:
    """Say who made the datasets, and under which license."""
    table = lab.list_data()[["name", "credit", "license"]]
    for name in names or ():
        check_choice("dataset", name, tuple(table["name"]))
    table = table[table["name"].isin(names)] if names else table
    if as_json:
        return print_json(table.to_dict("records"))
    for row in table.itertuples():
        print(f"{row.name}: {row.credit}. License: {row.license}.")
