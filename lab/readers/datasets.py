"""The downloadable datasets: what they are, and getting their files whole into `LAB_HOME/data`.

`LAB_DATA_MIRROR` names a folder or a web address that holds DATASET/FILE, and replaces the pinned addresses.
"""

import csv
import logging
import os
import shutil
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from lab.checks import check_choice
from lab.errors import LabError
from lab.runtime.progress import bar
from lab.storage.paths import bundled, home


@dataclass(frozen=True)
class File:
    path: str  # DATASET/FILE
    bytes: int
    sha256: str
    url: str  # empty for what may not be downloaded

    @property
    def local(self) -> Path:
        return home() / "data" / self.path


@dataclass(frozen=True)
class Dataset:
    about: str
    credit: str
    license: str
    files: list[File]


@cache
def datasets() -> dict[str, Dataset]:
    described = tomllib.loads((bundled("data") / "datasets.toml").read_text(encoding="utf-8"))
    rows = csv.DictReader((bundled("data") / "files.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t")
    listed = [File(row["path"], int(row["bytes"]), row["sha256"], row["url"]) for row in rows]
    return {
        name: Dataset(**facts, files=[file for file in listed if file.path.startswith(f"{name}/")])
        for name, facts in described.items()
    }


def files(dataset: str, pattern: str = "*") -> list[File]:
    check_choice("dataset", dataset, tuple(datasets()))
    return [file for file in datasets()[dataset].files if fnmatch(file.path, f"{dataset}/{pattern}")]


def lacks(dataset: str) -> str:
    """What to do, if a dataset that may not be downloaded is neither here nor in a mirror."""
    mirror = os.environ.get("LAB_DATA_MIRROR", "")
    if mirror.startswith(("http://", "https://")) or (mirror and (Path(mirror).expanduser() / dataset).is_dir()):
        return ""
    wanted = files(dataset)
    return (
        ""
        if any(f.local.is_file() for f in wanted)
        else f"Get {dataset} from its owner, and save it in {wanted[0].local.parent}."
    )


def fetch(wanted: list[File]) -> list[Path]:
    """The files' paths on this machine. Those that are missing or damaged are fetched first."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    if missing := [f for f in wanted if not f.local.is_file() or pooch.file_hash(str(f.local)) != f.sha256]:
        total, done = sum(file.bytes for file in missing), 0
        with bar(missing[0].path.split("/")[0]) as progress:
            for file in missing:
                progress(done / total, f"fetching {total / 1e6:,.1f} MB")
                _retrieve(file)
                done += file.bytes
    return [file.local for file in wanted]


def _retrieve(file: File) -> None:
    import pooch

    mirror = os.environ.get("LAB_DATA_MIRROR", "")
    from_folder = bool(mirror) and not mirror.startswith(("http://", "https://"))
    if from_folder:
        source = str(Path(mirror).expanduser() / file.path)
    else:
        source = f"{mirror.rstrip('/')}/{quote(file.path)}" if mirror else file.url
    if not source:
        raise LabError(f"{file.path} may not be downloaded. Get it from its owner, and save it as {file.local}.")

    def copy(source: str, target: str, _: object) -> None:
        shutil.copyfile(source, target)

    try:  # pooch writes under another name, and renames once the checksum holds
        pooch.retrieve(
            source, file.sha256, file.local.name, file.local.parent, downloader=copy if from_folder else None
        )
    except (OSError, ValueError) as error:
        with suppress(OSError):
            file.local.parent.rmdir()
        response = getattr(error, "response", None)
        if not isinstance(error, OSError):
            cause = "its checksum is not the expected one"
        elif response is not None:
            cause = f"the server answered {response.status_code}"
        else:
            cause = str(error.strerror or "the connection failed").lower()
        remedy = (
            f"Check that LAB_DATA_MIRROR holds a whole {file.path}, or unset it."
            if mirror
            else f"Try again, or set LAB_DATA_MIRROR to a folder that holds {file.path}."
        )
        raise LabError(f"{source} could not be fetched: {cause}. {remedy}") from error


def list_data() -> pd.DataFrame:
    """Each dataset's credit and license, and how many of its files are `fetched`."""
    rows = [
        {"name": name, "about": d.about, "credit": d.credit, "license": d.license, "files": len(d.files)}
        | {"fetched": sum(file.local.is_file() for file in d.files), "bytes": sum(file.bytes for file in d.files)}
        for name, d in datasets().items()
    ]
    return pd.DataFrame(rows)


def fetch_data(names: str | Sequence[str] = "all") -> list[Path]:
    """Fetch datasets and return their folders. `all` is every one that may be downloaded."""
    open_to_all = [name for name, dataset in datasets().items() if all(file.url for file in dataset.files)]
    given = [names] if isinstance(names, str) else names
    listed = {n: files(n) for name in given for n in (open_to_all if name == "all" else [name])}
    return [fetch(own)[0].parent for own in listed.values()]
