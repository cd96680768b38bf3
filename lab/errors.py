"""What the lab raises and warns of. Messages give the file, the cause and the remedy."""

import logging
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class LabError(ValueError):
    """Bad input or a senseless setting. The command line prints the message and exits with 2."""


class UnknownWordError(LabError, KeyError):
    """A model has no vector for a word and cannot compose one."""

    __str__ = LabError.__str__  # KeyError would put the message in quotes


class LabWarning(UserWarning):
    """The work goes on, but the user should know."""


def warn(message: str) -> None:
    warnings.warn(message, LabWarning, stacklevel=3)


def report_rows(source: str, used: int, dropped: dict[str, int], unit: str = "rows") -> None:
    """Say what a reader used, and how much it dropped for each reason. The command line prints it once it succeeds."""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count)
    logging.getLogger("lab").info("%s", f"{source}: used {used:,} {unit}, and dropped {reasons or 'none'}.")


@contextmanager
def reports() -> Iterator[list[str]]:
    """Collects what this thread's readers report."""
    logger, handler, found, thread = logging.getLogger("lab"), logging.Handler(), list[str](), threading.get_ident()
    handler.addFilter(lambda record: record.thread == thread and record.getMessage() not in found)
    handler.emit = lambda record: found.append(record.getMessage())  # type: ignore[method-assign]
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield found
    finally:
        logger.removeHandler(handler)


def check_range(name: str, value: float, low: float, high: float, *, whole: bool = False) -> None:
    """Refuse a setting outside low..high (both included), under its command-line name."""
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if not number or not low <= value <= high or (whole and not isinstance(value, int)):
        kind = "a whole number" if whole else "a number"
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise LabError(f"{flag(name)} must be {kind} {span}, not {value}.")


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise LabError(f"There is no {name} {value!r}. Choose one of: {', '.join(choices)}.")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
