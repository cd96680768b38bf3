"""The arguments that several click commands share."""

from typing import Annotated

from typer import Argument, Option

from lab.cli.common import setting
from lab.errors import LabError

FORMATS = ".csv, .tsv, .parquet or .xlsx"
Log = Annotated[str, Argument(help=f"A click table: {FORMATS}.")]
Out = Annotated[str, Option(metavar="FILE", help=f"The suffix chooses the format: {FORMATS}.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="OURS=YOURS",
        help='Map a column, as in title="Ad group". Repeat to join several. With nothing after =, it is ignored.',
    ),
]
Vectors = Annotated[str | None, setting("Word matchers: a run or vector file to start from.", "the demo's subword")]
Model = Annotated[str, Argument(help="A click model's folder, or its name in `lab runs`.")]
DateFormat = Annotated[str | None, Option(help="How `time` is written, like %d/%m/%Y, where that is in doubt.")]


def mapping(columns: list[str] | None) -> dict[str, list[str]]:
    mapping: dict[str, list[str]] = {}
    for column in columns or []:
        ours, equals, theirs = (part.strip() for part in column.partition("="))
        if not equals:
            raise LabError(f'--column takes our name and yours, like title="Ad group", not {column!r}.')
        joined = mapping.setdefault(ours.lower(), [])
        if theirs:  # `position=` switches the column off
            joined.append(theirs)
    return mapping
