"""From a path to its text, and the checksums of inputs."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable
from lzma import LZMAError
from pathlib import Path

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


def _read_bytes(path: Path) -> bytes:
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
                if len(names) != 1:
                    raise LabError(f"{path} holds {len(names)} files. Unpack it and name the one to read.")
                data = archive.open(names[0]).read(MAX_BYTES + 1)
        elif path.stat().st_size <= MAX_BYTES:
            with smart_open.open(path.resolve(), "rb") as file:
                data = file.read(MAX_BYTES + 1)
        else:
            data = None
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, LZMAError) as error:
        raise LabError(f"{path} cannot be read: {error}") from error
    if data is None or len(data) > MAX_BYTES:
        raise LabError(f"{path} holds more than {MAX_BYTES >> 20:,} MB, the limit for one file. Split it.")
    return data


def checksum(paths: Iterable[Path]) -> str:
    """SHA-256 over the files' contents, in order."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def table_checksum(table: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()
