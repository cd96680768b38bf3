"""A user's copies of the notebooks: making them, telling when they are older than the lab's, and serving them.

A shipped notebook's *edition* is a checksum of its cells' text, and is stored in its metadata. Editing and running a
copy leave that mark as it is, so a copy with another mark, or with none, was made from an older notebook.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from lab.errors import LabError, warn
from lab.storage.outputs import replacing
from lab.storage.paths import PathLike, as_path, bundled

EDITION = "lab_edition"  # the key in a notebook's metadata
EARLIER = "earlier"  # the folder that older copies move to
SOLUTIONS = "solutions.ipynb"


def open_notebooks(
    folder: PathLike = "notebooks", *, browser: bool = True, update: bool = False, solutions: bool = True
) -> None:
    """Copy the notebooks that `folder` lacks into it, and serve it in JupyterLab until that is stopped.

    It warns of copies that are older than the lab's. With `update`, those move into a folder `earlier` beside them,
    and the new ones take their place. No file is ever overwritten. Without `solutions`, that notebook is not copied.
    """
    target = as_path(folder)
    copy_notebooks(target, update, solutions)
    options = [
        f"--ServerApp.root_dir={target.resolve()}",
        f"--LabApp.default_url=/lab/tree/{shipped()[0].name}",
        "--log-level=WARN",  # the address is still printed, and our own message stays in sight
    ]
    options += [] if browser else ["--no-browser"]
    options += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []  # as in a container
    print(f"Serving {target} in JupyterLab. Ctrl-C stops it.", file=sys.stderr, flush=True)
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], stdin=subprocess.DEVNULL) as server:
        try:
            failed = server.wait()
        finally:
            server.terminate()
    if failed:
        raise LabError("JupyterLab stopped with the error above.")


def copy_notebooks(target: Path, update: bool = False, solutions: bool = True) -> None:
    if target.exists() and not target.is_dir():
        raise LabError(f"{target} is a file. Name a folder for the notebooks.")
    wanted = [path for path in shipped() if solutions or path.name != SOLUTIONS]
    if not solutions and (target / SOLUTIONS).exists():
        warn(f"{target} holds {SOLUTIONS} from before. Remove it before you hand the folder out.")
    older = [path.name for path in wanted if _is_older(target / path.name, path)]
    if older and update:
        kept = _set_aside(target, older)
        print(f"Your older copies, with your edits, are now in {kept}.", file=sys.stderr)
    elif older:
        warn(
            f"The lab has new versions of {', '.join(older)}. Your older copies in {target} stay as they are. "
            f"To get the new ones, run the same command with --update: yours then move to {target / EARLIER}."
        )
    for path in wanted:
        if not os.path.lexists(target / path.name):
            with replacing(target / path.name) as draft:
                draft.write_bytes(path.read_bytes())


def shipped() -> list[Path]:
    return sorted(bundled("notebooks").glob("*.ipynb"))


def edition_of(sources: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()[:12]


def _is_older(copy: Path, original: Path) -> bool:
    return copy.is_file() and _mark(copy) != _mark(original)


def _mark(path: Path) -> str | None:
    """None also for a file that is no notebook any more."""
    try:
        return json.loads(path.read_bytes())["metadata"][EDITION]
    except (ValueError, KeyError, TypeError):
        return None


def _set_aside(target: Path, names: list[str]) -> Path:
    """Move these files into a new folder, so that those of an earlier update stay too."""
    folders = (target / (EARLIER if number == 1 else f"{EARLIER}-{number}") for number in count(1))
    kept = next(folder for folder in folders if not os.path.lexists(folder))
    kept.mkdir()
    for name in names:
        (target / name).rename(kept / name)
    return kept
