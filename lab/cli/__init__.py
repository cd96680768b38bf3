"""The `lab` command: arguments and printing only."""

import io
import signal
import sys
import warnings

import typer

from lab.cli import ctr, embeddings, experiments, maps, misspellings, review, search, training, workspace
from lab.cli.common import printable
from lab.errors import LabError, LabWarning
from lab.readers.row_counts import collecting_row_counts

app = typer.Typer(
    help="Embedding Lab: word embeddings for web search and advertising. Start with `lab demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(workspace.commands)
app.add_typer(training.commands)
app.add_typer(embeddings.commands)
app.add_typer(maps.commands)
app.add_typer(misspellings.commands)
app.add_typer(experiments.commands)
ctr.commands.add_typer(review.commands)
app.add_typer(ctr.commands, name="ctr")
app.add_typer(search.commands, name="search")


@app.callback()
def _before_any_command() -> None:
    from lab.storage.drafts import clear_leftovers

    clear_leftovers()


def main(arguments: list[str] | None = None) -> None:
    """Bad input ends with one message on stderr and exit code 2."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a word's characters
    with warnings.catch_warnings(action="default", category=LabWarning), collecting_row_counts() as read:
        warnings.showwarning = lambda message, *_, **__: print(printable(f"Warning: {message}"), file=sys.stderr)
        try:
            app(arguments, prog_name="lab")
        except SystemExit as end:
            if read and not end.code:
                print(*map(printable, read), sep="\n", file=sys.stderr)
            raise
        except (LabError, OSError, MemoryError) as error:
            reason = "There is not enough memory for these settings." if isinstance(error, MemoryError) else error
            print(printable(f"Error: {reason}"), file=sys.stderr)
            sys.exit(2)
