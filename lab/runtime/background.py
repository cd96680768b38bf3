"""Work in a child process of low priority, which tells the dashboard how far it is and ends with its parent."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from lab.errors import LabError
from lab.storage.paths import home

PARENT_LOCK = "LAB_PARENT_LOCK"  # in a child's environment: a file that its parent holds locked while it lives

_children: dict[Path, list[subprocess.Popen[bytes]]] = defaultdict(list)


@dataclass(frozen=True)
class Status:
    step: str = ""
    done: float = 0.0
    note: str = "starting"
    error: str = ""
    more: dict[str, Any] = field(default_factory=dict)


@dataclass
class Channel:
    """One kind of work, of which one piece runs at a time. Its status is a file, so any page can read it."""

    name: str
    _published: float = 0.0

    def _file(self, suffix: str) -> Path:
        return home() / "locks" / f"{self.name}{suffix}"

    def publish(self, status: Status, at_most_every: float = 0) -> None:
        if time.monotonic() - self._published >= at_most_every:
            self._published = time.monotonic()
            with suppress(OSError):  # on Windows, while the dashboard reads it; the next one is a moment away
                self._file("").parent.mkdir(parents=True, exist_ok=True)
                self._file(".draft").write_text(json.dumps(asdict(status)), encoding="utf-8")
                self._file(".draft").replace(self._file(".json"))

    def status(self) -> Status:
        try:
            return Status(**json.loads(self._file(".json").read_text(encoding="utf-8")))
        except (OSError, ValueError):
            return Status()

    def is_busy(self) -> bool:
        if any(child.poll() is None for child in _children[self._file("")]):
            return True
        try:
            with FileLock(self._file(".lock"), blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def working(self) -> Iterator[None]:
        """A second worker waits for the first."""
        with FileLock(self._file(".lock")):
            yield

    def start(self, module: str, argument: str) -> None:
        """The module's main should call `as_child`."""
        priority = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        command = [sys.executable, "-P", "-m", module, argument]
        environment = os.environ | {PARENT_LOCK: _sign_of_life(home()).lock_file}
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, creationflags=priority)
        _children[self._file("")].append(child)
        atexit.register(child.wait)
        atexit.register(child.terminate)

    def cancel(self) -> None:
        for child in _children[self._file("")]:
            child.terminate()
            child.wait()


@cache
def _sign_of_life(folder: Path) -> BaseFileLock:
    """A lock that the system frees however this process ends.

    A pipe would tell the same, but on Windows a thread that waits on one deadlocks the first import of numpy.
    """
    lock = FileLock(folder.absolute() / "locks" / f"process-{os.getpid()}.lock", thread_local=False)
    lock.acquire()
    return lock


def as_child(work: Callable[[str], None]) -> None:
    """Do the work with the process's argument, and end with the parent, however that ends."""

    def end_with_parent() -> None:
        FileLock(os.environ[PARENT_LOCK]).acquire(poll_interval=0.2)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        work(sys.argv[1])
    except (LabError, OSError) as error:
        sys.exit(f"Training stopped: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
