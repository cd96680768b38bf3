"""Which files of a folder belong to its corpus."""

from mimetypes import MimeTypes
from pathlib import Path

from lab.errors import LabError, warn
from lab.readers.text.text_columns import is_table

# What Windows, macOS and Parquet's writers leave beside the files that people put there.
_BOOKKEEPING = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "_metadata", "_common_metadata"}
_HIDDEN = (".", "~$")  # Office marks an open document with the latter
_MEDIA = ("image/", "audio/", "video/")


def corpus_files(folder: Path, tables_wanted: bool) -> list[Path]:
    """Either its tables or its texts. Unless tables are wanted, the larger kind is the corpus."""
    files = [file for file in sorted(folder.rglob("*")) if _is_content(file, folder)]
    types = MimeTypes()
    readable = [file for file in files if not (types.guess_type(file.name)[0] or "").startswith(_MEDIA)]
    kinds = {file: is_table(file) for file in readable}
    tables = [file for file in readable if kinds[file]]
    texts = [file for file in readable if not kinds[file]]
    if tables and (tables_wanted or _size(tables) > _size(texts)):
        chosen, kind = tables, "tables"
    else:
        chosen, kind = texts, "text files"
    if not chosen:
        raise LabError(f"The folder {folder} holds no text.")
    others = sorted(set(files) - set(chosen))
    if others:
        warn(f"{folder}: read {len(chosen):,} {kind}, and left out {len(others):,} other(s), such as {others[0].name}.")
    return chosen


def _is_content(file: Path, folder: Path) -> bool:
    parts = file.relative_to(folder).parts
    if any(part.startswith(_HIDDEN) or part.lower() in _BOOKKEEPING for part in parts):
        return False
    return file.is_file() and file.stat().st_size > 0


def _size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files)
