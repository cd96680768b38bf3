"""From a path to its text, and the checksums of inputs."""

import hashlib
import io
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

import chardetng_py
import pandas as pd
import smart_open
import webencodings

from lab.errors import LabError, warn
from lab.storage.paths import PathLike, as_path

MAX_BYTES = 1 << 30  # of one file once unpacked: it is read into memory whole
WHOLE_BYTES = 32 << 20
MAX_EXPANSION, FREE_BYTES = 200, 64 << 20  # text packs to about a fifth; a small file may pack to anything
_DOCUMENTS = {  # how a file starts -> what it is
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "a file of an old Excel or Word",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def existing_file(given: PathLike) -> Path:
    path = as_path(given)
    if path.is_dir():
        raise LabError(f"{path} is a folder, and a file is needed here.")
    if not path.is_file():
        raise LabError(f"{path} does not exist. Check the name and the current folder.")
    if path.stat().st_size == 0:
        raise LabError(f"{path} is empty.")
    return path


def read_text(given: PathLike) -> str:
    """The text of a plain or compressed file, with every line ending in `\\n`."""
    path = existing_file(given)
    text = _decoded(path)
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html")):
        raise LabError(f"{path} is a web page, not data. If it was downloaded, fetch the raw file instead.")
    return text


def refuse_document(path: Path, start: bytes, advice: str) -> None:
    """A PDF, for one, may be all ASCII, and would then be read as a table with senseless columns."""
    for mark, kind in _DOCUMENTS.items():
        if start.startswith(mark):
            raise LabError(f"{path} is {kind}, which the lab does not read. {advice}")


def _decoded(path: Path) -> str:
    with opened(path, MAX_BYTES) as file:
        data = file.read()
    refuse_document(path, data, "Save a table as CSV, and a text as .txt.")
    unreadable = LabError(f"{path} is not a text file in an encoding that the lab reads. Save it as UTF-8 text.")
    try:
        text, encoding = webencodings.decode(data, chardetng_py.detect(data, allow_utf8=True))
    except LookupError as error:  # the two libraries name Thai's Windows-874 differently
        raise unreadable from error
    if "\0" in text:
        raise unreadable
    if not text.strip():
        raise LabError(f"{path} is empty.")
    if not encoding.name.startswith("utf"):
        warn(f"{path} is not UTF-8, and was read as {encoding.name}. If a letter or a £ looks wrong, save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def text_stream(path: Path) -> Iterator[IO[str]]:
    """As `read_text`, but it takes a web page too. A file past WHOLE_BYTES must be UTF-8, and is read in pieces."""
    if path.stat().st_size <= WHOLE_BYTES:
        yield io.StringIO(_decoded(path))
        return
    try:
        with opened(path) as file:
            yield io.TextIOWrapper(file, encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise LabError(f"{path} is not UTF-8 text, as a corpus file of over {WHOLE_BYTES >> 20} MB must be.") from error


def check_expansion(path: Path, unpacked: int, most: float = math.inf) -> None:
    if unpacked > most:
        raise LabError(f"{path} holds more than {int(most) >> 20:,} MB, the limit for one file. Split it.")
    if unpacked > FREE_BYTES and unpacked > MAX_EXPANSION * path.stat().st_size:
        raise LabError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size, past the limit. If you trust it, unpack it."
        )


class _Metered(io.RawIOBase):
    def __init__(self, path: Path, file: IO[bytes], most: float) -> None:
        self.path, self.file, self.most, self.count = path, file, most, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(len(buffer))
        self.count += len(data)
        check_expansion(self.path, self.count, self.most)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(path: Path, most: float = math.inf) -> Iterator[IO[bytes]]:
    """The bytes of a plain or compressed file, or of the one file in a `.zip`. More than `most` are refused."""
    check_expansion(path, path.stat().st_size, most)
    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
                if len(names) != 1:
                    raise LabError(f"{path} holds {len(names)} files. Unpack it and name the one to read.")
                file = stack.enter_context(archive.open(names[0]))
            else:
                file = stack.enter_context(smart_open.open(path.resolve(), "rb"))
            yield io.BufferedReader(_Metered(path, file, most), 1 << 20)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, LZMAError) as error:
        raise LabError(f"{path} cannot be read: {error}") from error


def checksum(paths: Iterable[Path]) -> str:
    """SHA-256 over the files' contents, in order."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def table_checksum(table: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()
