"""Progress bars on stderr, which another part of the lab can also listen to."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Display

Progress = Callable[[float, str], None]
"""Takes the share of the work that is done, and a short note such as the current loss."""

LossListener = Callable[[float, float], None]
"""Takes the share of the training that is done, and the loss there."""

_loss_listener: ContextVar[LossListener | None] = ContextVar("loss listener", default=None)
_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)
_reader: ContextVar[Callable[[str], None] | None] = ContextVar("reader", default=None)


def silent(done: float, note: str) -> None:
    """Takes the progress of work that nobody watches."""


def show_loss(progress: Progress, done: float, loss: float) -> None:
    """Show the loss beside a bar, and give the number itself to whoever draws its curve."""
    if listener := _loss_listener.get():
        listener(done, loss)
    progress(done, f"loss {loss:.2f}")


def tell(result: str) -> None:
    """Show a line now that would otherwise wait for the end of a long job."""
    print(result, file=sys.stderr, flush=True)
    if reader := _reader.get():
        reader(result)


@contextmanager
def listening(
    listener: Progress, on_loss: LossListener | None = None, on_result: Callable[[str], None] | None = None
) -> Iterator[None]:
    """Pass every bar's progress to `listener` as well, and whatever is told to `on_result`."""
    token = _listener.set(listener)
    loss_token = _loss_listener.set(on_loss)
    reader_token = _reader.set(on_result)
    try:
        yield
    finally:
        _listener.reset(token)
        _loss_listener.reset(loss_token)
        _reader.reset(reader_token)


def _display(transient: bool = False, disable: bool = False) -> Display:
    return Display(
        TextColumn("{task.description:<18}", markup=False),
        BarColumn(24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True, force_jupyter=False),
        refresh_per_second=4,
        redirect_stdout=False,
        transient=transient,
        disable=disable,
    )


@contextmanager
def passing_bar(label: str) -> Iterator[Progress]:
    """A bar that makes way for its result. Where no bar can move, as in a log file, its label is printed at once."""
    listener = _listener.get() or silent
    can_move = Console(stderr=True, force_jupyter=False).is_interactive
    if not can_move:
        print(f"{label}...", file=sys.stderr, flush=True)
    with _display(transient=True, disable=not can_move) as display:
        task = display.add_task(label, total=1.0, note="")

        def progress(done: float, note: str) -> None:
            display.update(task, completed=min(done, 0.999), note=note)
            listener(done, f"{label}: {note}" if note else label)

        progress(0, "")
        yield progress


@contextmanager
def bar(label: str) -> Iterator[Progress]:
    listener = _listener.get() or silent
    is_shown = os.environ.get("LOCAL_RANK", "0") == "0"  # under torchrun, one process a machine shows them
    with _display(disable=not is_shown) as display:
        task = display.add_task(label, total=1.0, note="")

        def progress(done: float, note: str) -> None:
            display.update(task, completed=min(done, 0.999), note=note)
            listener(done, note)

        try:
            yield progress
        except BaseException:
            display.live.transient = True  # leave the error message to stand alone
            raise
        display.update(task, completed=1.0)
