"""What each reader used and dropped. The counts go to the logger `lab`, where a command or a page collects them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_logger = logging.getLogger("lab")


def log_row_counts(source: str, used: int, dropped: dict[str, int], unit: str = "rows") -> None:
    """Say what a reader used, and how much it dropped for each reason. The command line prints it once it succeeds."""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if count)
    _logger.info("%s", f"{source}: used {used:,} {unit}, and dropped {reasons or 'none'}.")


class _Collector(logging.Handler):
    """Keeps each message of the thread that made it, once."""

    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.thread == self.thread and message not in self.messages:
            self.messages.append(message)


@contextmanager
def collecting_row_counts() -> Iterator[list[str]]:
    """Collects the messages of this thread's readers."""
    collector = _Collector()
    _logger.setLevel(logging.INFO)
    _logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        _logger.removeHandler(collector)
