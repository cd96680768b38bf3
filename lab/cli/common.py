"""Options and ways of printing that several commands share."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from lab.errors import LabError

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Threads = Annotated[int | None, typer.Option(help="1 repeats a run exactly.  [default: all cores]")]
Device = Annotated[str, typer.Option(help="cpu, cuda, cuda:N or mps, for the torch models.")]
MODEL = "A run's folder, its name in `lab runs`, or a vector file."
Model = Annotated[str, typer.Argument(help=MODEL)]
FirstWords = Annotated[int | None, typer.Option("--words", metavar="N", help="Read only the first N words.")]
RunOut = Annotated[
    str | None,
    typer.Option(metavar="RUN", help="The run's folder.  [default: under LAB_HOME, see `lab runs`]"),
]


def setting(text: str, default: object) -> Any:
    """An option that is None unless given, so that its default lives with the model."""
    return typer.Option(help=f"{text}  [default: {default}]")


def as_paths(names: list[str]) -> list[Path]:
    """As paths, so that the name of a missing file is never taken for a text."""
    if not all(names):
        raise LabError("A corpus's name is empty. Name a text file, a folder of them, or `demo`.")
    return [Path(name) for name in names]


def print_json(value: object) -> None:
    def defined(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: defined(part) for key, part in item.items()}
        if isinstance(item, list):
            return [defined(part) for part in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(defined(value), indent=2))


def printable(text: str) -> str:
    """With control characters spelled out, so that a file's text cannot steer the terminal. Line feeds stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _cell(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def print_frame(title: str, table: Any, text_columns: int = 1) -> None:
    """A DataFrame of text."""
    print_table(title, list(table), table.to_numpy().tolist(), text_columns)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    """Columns past `text_columns` hold numbers. Nothing is cut to fit, and no cell is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for i, name in enumerate(header):
        table.add_column(_cell(name), justify="left" if i < text_columns else "right")
    for row in rows:
        table.add_row(*map(_cell, row))
    console = Console(file=sys.stdout, width=1000, markup=False, highlight=False, emoji=False)
    console.print(printable(title), style="bold")
    console.print(table)
    console.print()
