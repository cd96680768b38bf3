"""Hidden drafts that a killed command leaves behind are cleared by a later one.

A draft lies beside its output, wherever that is. So each has a note under the lab's home, with a lock that its
process holds. The system frees the lock however the process ends, and a note with a free lock is a leftover.
"""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lab.storage.paths import home


@contextmanager
def draft_folder(output: Path) -> Iterator[Path]:
    """An empty folder beside `output`, which is removed afterwards. On POSIX, only this user can read it."""
    clear_leftovers()
    identity = uuid.uuid4().hex[:8]
    folder = output.absolute().with_name(f".{output.name[:60]}.{identity}.draft")
    note = home() / "drafts" / f"{identity}.path"
    with ExitStack() as stack:
        with suppress(OSError):  # an export needs no home that can be written
            note.parent.mkdir(parents=True, exist_ok=True)
            stack.callback(_forget, note)
            stack.enter_context(FileLock(note.with_suffix(".lock")))
            note.write_bytes(os.fsencode(folder))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        # On Windows, a file made in a private folder would keep that folder's access list after it is moved out.
        folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, parents=True)
        yield folder


def clear_leftovers() -> None:
    for note in (home() / "drafts").glob("*.path"):
        with suppress(OSError):  # also the lock's Timeout, which means that its process is still at work
            with FileLock(note.with_suffix(".lock"), blocking=False):
                folder = Path(os.fsdecode(note.read_bytes()))
                if folder.name.endswith(f".{note.stem}.draft"):
                    shutil.rmtree(folder, ignore_errors=True)
            _forget(note)


def _forget(note: Path) -> None:
    with suppress(OSError):
        note.unlink(missing_ok=True)
        note.with_suffix(".lock").unlink(missing_ok=True)
