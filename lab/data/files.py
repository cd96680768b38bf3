"""From a path to its text, writing a file whole, and the checksums of inputs."""

import hashlib
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO

import charset_normalizer
import pandas as pd
import smart_open

from lab.errors import LabError
from lab.places import PathLike

MAX_BYTES = 1 << 30  # of one file once unpacked: it is read into memory whole
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


def existing_file(place: PathLike) -> Path:
    path = Path(place).expanduser()
    if path.is_dir():
        raise LabError(f"{path} is a folder, and a file is needed here.")
    if not path.is_file():
        raise LabError(f"{path} does not exist. Check the name and the current folder.")
    if path.stat().st_size == 0:
        raise LabError(f"{path} is empty.")
    return path


def read_text(place: PathLike) -> str:
    """The text of a plain or compressed file, with every line ending in `\\n`."""
    path = existing_file(place)
    match = charset_normalizer.from_bytes(_read_bytes(path), cp_isolation=_ENCODINGS, threshold=1.0).best()
    text = str(match or "\0")
    if "\0" in text:
        raise LabError(f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    if not text.strip():
        raise LabError(f"{path} is empty.")
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html")):
        raise LabError(f"{path} is a web page, not data. If it was downloaded, fetch the raw file instead.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The bytes of a plain or compressed file, or of the one file in a `.zip`."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
                if len(names) != 1:
                    raise LabError(f"{path} holds {len(names)} files. Unpack it and name the one to read.")
                yield archive.open(names[0])
        else:
            with smart_open.open(path.resolve(), "rb") as file:
                yield file
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, LZMAError) as error:
        raise LabError(f"{path} cannot be read: {error}") from error


def _read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        data = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
    if data is None or len(data) > MAX_BYTES:
        raise LabError(f"{path} holds more than {MAX_BYTES >> 20:,} MB, the limit for one file. Split it.")
    return data


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file to write, which then takes the name `path`. A failure leaves an earlier file as it was."""
    if path.is_dir():
        raise LabError(f"{path} is a folder. Name a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name.lower()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def checksum(paths: Iterable[Path]) -> str:
    """SHA-256 over the files' contents, in order."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def table_checksum(table: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()
