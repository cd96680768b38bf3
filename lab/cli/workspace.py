"""`lab demo`, `lab app`, `lab notebooks` and `lab runs`."""

from datetime import datetime
from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Json, print_json, print_table, setting
from lab.errors import LabError
from lab.storage.paths import home

commands = typer.Typer()

Port = Annotated[int, Option(help="If it is busy, the next free one is used.")]
NoOpen = Annotated[bool, Option("--no-open", help="Do not open a browser.")]
Preset = Annotated[str | None, setting("demo, or tiny for a check in seconds.", "LAB_PRESET, or demo")]


@commands.command()
def demo(
    no_open: NoOpen = False,
    train_only: Annotated[bool, Option("--train-only", help="Train, and serve no app.")] = False,
    port: Port = 8501,
    preset: Preset = None,
) -> None:
    """Train the demo's missing models, and serve the app meanwhile."""
    if not train_only:
        return lab.open_app(port=port, browser=not no_open, preset=preset, train=True)
    from lab.thesis.demo.everyday_model import why_skipped
    from lab.thesis.presets import find_preset

    trained = lab.train_demo(preset)
    which = "every other model" if why_skipped(find_preset(preset)) else "every model"
    print(f"Trained {', '.join(trained)}." if trained else f"Nothing to train: {which} is there.")


@commands.command()
def app(
    port: Port = 8501,
    no_open: NoOpen = False,
    run: Annotated[
        list[str] | None, Option(metavar="RUN", help="Also show a vector file, or a run saved with --out.")
    ] = None,
    preset: Preset = None,
) -> None:
    """Serve the app on this machine."""
    lab.open_app(port=port, browser=not no_open, preset=preset, runs=run or ())


@commands.command()
def notebooks(
    folder: Annotated[str, Argument(metavar="[DIR]", help="Missing notebooks are copied here.")] = "notebooks",
    no_open: NoOpen = False,
    update: Annotated[
        bool, Option("--update", help="Get the new notebooks. Your older copies move to DIR/earlier.")
    ] = False,
    no_solutions: Annotated[bool, Option("--no-solutions", help="Leave solutions.ipynb out.")] = False,
    grade: Annotated[
        str | None, Option(metavar="DIR", help="Score the students' notebooks in DIR. This runs their code.")
    ] = None,
    time_limit: Annotated[float | None, setting("With --grade: the seconds that each answer gets.", 20)] = None,
    out: Annotated[str | None, Option(metavar="FILE", help="With --grade: save the table, such as grades.csv.")] = None,
    as_json: Json = False,
) -> None:
    """Open the course in JupyterLab, or grade it. Your edits are never overwritten."""
    if grade is None:
        if time_limit is not None or out is not None or as_json:
            raise LabError("--time-limit, --out and --json belong to grading. Give --grade DIR too.")
        return lab.open_notebooks(folder, browser=not no_open, update=update, solutions=not no_solutions)
    if folder != "notebooks" or update or no_solutions:
        raise LabError(
            "--grade takes one folder, and copies nothing. Leave out any other, --update and --no-solutions."
        )
    from lab import course
    from lab.readers.tables.writing import check_writable, write_table

    if out is not None:
        check_writable(out)
    grades = course.grade(grade) if time_limit is None else course.grade(grade, time_limit)
    if out is not None:
        write_table(grades, out)
    if as_json:
        return print_json(grades.to_dict("records"))
    rows = [
        (row["notebook"], f"{row['points']} of {row['out_of'] or '?'}", row["remarks"])
        for row in grades.to_dict("records")
    ]
    print_table(f"Grades of {grade}", ["notebook", "points", "remarks"], rows, text_columns=3)


@commands.command()
def runs(
    remove: Annotated[list[str] | None, Option(metavar="NAME", help="Remove this run. May be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """List the runs under LAB_HOME with their sizes, or remove some."""
    if remove:
        removed = [str(path) for path in lab.remove_runs(remove)]
        return (
            print_json({"removed": removed}) if as_json else print(*(f"Removed {path}" for path in removed), sep="\n")
        )
    table = lab.list_runs()
    if as_json:
        return print_json(table.to_dict("records"))
    if table.empty:
        return print(f"No runs in {home()} yet. `lab demo` or `lab train` makes some.")
    rows = [
        (
            run.name,
            run.kind,
            f"{datetime.fromisoformat(run.created).astimezone():%Y-%m-%d %H:%M}",
            f"{run.seconds:,.0f} s",
            f"{run.bytes / 1e6:,.1f} MB",
        )
        for run in table.itertuples()
    ]
    print_table(f"Runs in {home() / 'runs'}", ["name", "kind", "created", "took", "size"], rows, text_columns=3)
