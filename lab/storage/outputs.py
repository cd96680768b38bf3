"""Writing a user's files: whole or not at all, and refused before the work if the path is wrong."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lab.errors import LabError
from lab.storage.drafts import draft_folder, put_in_place

RUN_MARK = "embedding-lab run"  # the `type` in a run.json of ours


def check_can_create(path: Path) -> None:
    """By trying it, since permissions do not tell of a read-only disk."""
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise LabError(f"{path} cannot be made: {folder} is a file. Choose another place.")
    if _is_run(folder):
        raise LabError(f"{folder} is a run, whose files must stay as they are. Write to another folder.")
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LabError(f"{path} cannot be written in {folder}: {error.strerror}. Choose another place.") from error


def _is_run(folder: Path) -> bool:
    record = folder / "run.json"
    return record.is_file() and RUN_MARK.encode() in record.read_bytes()


def check_output_file(path: Path) -> None:
    if path.is_dir():
        raise LabError(f"{path} is a folder. Name a file.")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise LabError(f"{path} is read-only, or no ordinary file, so it stays. Choose another name.")
    check_can_create(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file to write, which then takes the name `path`. A failure leaves an earlier file as it was."""
    with replacing_all([path]) as drafts:
        yield drafts[0]


@contextmanager
def replacing_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """As `replacing`, for files that belong together: all are replaced, or none. Links and modes are kept."""
    for path in paths:
        check_output_file(path)
    targets = [path.resolve() for path in paths]
    try:
        with ExitStack() as stack:
            folders = [stack.enter_context(draft_folder(target)) for target in targets]
            drafts = [folder / path.name.lower() for folder, path in zip(folders, paths, strict=True)]
            yield drafts
            put_in_place(drafts, targets)
    except OSError as error:
        names = " and ".join(map(str, paths))
        raise LabError(f"{names} could not be written: {error.strerror or error}. Nothing was replaced.") from error
