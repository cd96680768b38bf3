"""Running the demo's steps, here or in a child process, and telling the dashboard how far they are."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from lab.errors import LabError
from lab.experiments.demo import steps
from lab.experiments.presets import Preset, find_preset
from lab.places import home
from lab.progress import listening

_children: list[subprocess.Popen[bytes]] = []


@dataclass(frozen=True)
class Status:
    step: str = ""
    done: float = 0.0
    note: str = "starting"
    error: str = ""


def _file(preset: Preset, suffix: str) -> Path:
    return home() / "locks" / f"trainer-{preset.name}{suffix}"


def _publish(preset: Preset, status: Status) -> None:
    with suppress(OSError):  # on Windows, while the dashboard reads it; the next one is a moment away
        _file(preset, ".draft").write_text(json.dumps(asdict(status)), encoding="utf-8")
        _file(preset, ".draft").replace(_file(preset, ".json"))


def read_status(preset: Preset) -> Status:
    try:
        return Status(**json.loads(_file(preset, ".json").read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return Status()


def is_training(preset: Preset) -> bool:
    if any(child.poll() is None for child in _children):
        return True
    try:
        with FileLock(_file(preset, ".lock"), blocking=False):
            return False
    except Timeout:
        return True


def train_missing(preset: Preset) -> list[str]:
    """Run the steps that are not done, and return their names. A second trainer waits for the first."""
    trained, published = [], 0.0

    def report(done: float, note: str) -> None:
        nonlocal published
        if time.monotonic() - published > 0.5:
            published = time.monotonic()
            _publish(preset, Status(step.name, done, note))

    with FileLock(_file(preset, ".lock")), listening(report):
        for step in steps(preset):
            try:
                if not step.done():
                    _publish(preset, Status(step.name))
                    step.run()
                    trained.append(step.name)
            except Exception as error:
                _publish(preset, Status(step.name, error=str(error) or type(error).__name__))
                raise
        _publish(preset, Status())
    return trained


def start_child(preset: Preset) -> None:
    """Train in a child process of low priority that ends with this one, however this one ends."""
    command = [sys.executable, "-P", "-m", __name__, preset.name]
    priority = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
    _children.append(child := subprocess.Popen(command, stdin=subprocess.PIPE, creationflags=priority))
    atexit.register(child.wait)
    atexit.register(child.terminate)


def _child_main() -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # returns when the parent's end of the pipe closes, even by a kill
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        train_missing(find_preset(sys.argv[1]))
        print("Every model is trained.", file=sys.stderr)
    except (LabError, OSError) as error:
        sys.exit(f"Training stopped: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    _child_main()
