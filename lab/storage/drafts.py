"""The one way to replace a file or a folder: write a hidden draft beside it, and rename the draft when it is whole.

Each draft has a note under the lab's home, with a lock that its process holds. The system frees the lock however
the process ends, so a note with a free lock marks the leftover of a killed command, which a later one clears.
"""

import glob
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lab.storage.paths import home

_REPLACED = "replaced"  # the folder in a draft folder where the earlier output waits until its successor is there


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
        stack.callback(_discard, folder)
        # On Windows, a file made in a private folder would keep that folder's access list after it is moved out.
        folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, parents=True)
        yield folder


def put_in_place(drafts: Sequence[Path], outputs: Sequence[Path]) -> None:
    """Give each draft, which lies in its own `draft_folder`, its output's name and mode: all of them, or none."""
    pairs = list(zip(drafts, outputs, strict=True))
    is_one_step = len(drafts) == 1 and drafts[0].is_file()
    with ExitStack() as undo:
        # All earlier outputs go before any new one comes, so that the two never mix.
        for draft, output in pairs:
            if output.exists():
                shutil.copymode(output, draft)
                if not is_one_step:
                    (draft.parent / _REPLACED).mkdir()
                    earlier = output.rename(draft.parent / _REPLACED / output.name)
                    undo.callback(earlier.rename, output)
        for draft, output in pairs:
            draft.replace(output)
            if not is_one_step:
                undo.callback(output.rename, draft)
        undo.pop_all()


def restore(output: Path) -> None:
    """Bring back a folder whose writer was killed after moving it aside, and before its successor was there."""
    if not output.exists():
        for earlier in output.parent.glob(f".*.draft/{_REPLACED}/{glob.escape(output.name)}/"):
            earlier.rename(output)
            return


def _discard(folder: Path) -> None:
    with suppress(OSError):
        for earlier in folder.glob(f"{_REPLACED}/*/"):
            restore(folder.parent / earlier.name)
        shutil.rmtree(folder, ignore_errors=True)


def clear_leftovers() -> None:
    for note in (home() / "drafts").glob("*.path"):
        with suppress(OSError):  # also the lock's Timeout, which means that its process is still at work
            with FileLock(note.with_suffix(".lock"), blocking=False):
                folder = Path(os.fsdecode(note.read_bytes()))
                if folder.name.endswith(f".{note.stem}.draft"):
                    _discard(folder)
            _forget(note)


def _forget(note: Path) -> None:
    with suppress(OSError):
        note.unlink(missing_ok=True)
        note.with_suffix(".lock").unlink(missing_ok=True)
