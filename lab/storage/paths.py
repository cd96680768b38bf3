"""Where things are: the user's lab folder, the project's own files, and data inside other packages."""

import os
from importlib import metadata, resources
from pathlib import Path

import platformdirs

from lab.errors import LabError

PathLike = str | os.PathLike[str]


def as_path(given: object) -> Path:
    """The path that a user gave, as a string or as any object with `__fspath__`."""
    if not isinstance(given, str | os.PathLike):
        kind = "None" if given is None else f"a value of type {type(given).__name__}"
        raise LabError(f"A name or a path is needed here, not {kind}.")
    # Path.expanduser would raise an error for a name like ~$report.xlsx, where no user is meant.
    return Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111


def home() -> Path:
    return Path(os.environ.get("LAB_HOME") or platformdirs.user_data_dir("embedding-lab", False)).expanduser()


def bundled(name: str) -> Path:
    """`app.py`, `notebooks` or `data`: inside the package in a wheel, beside it in a checkout."""
    package = Path(str(resources.files("lab")))
    return package / "bundled" / name if (package / "bundled").is_dir() else package.parent / name


def installed(distribution: str, file: str) -> Path:
    """A data file of an installed distribution, found without importing it."""
    try:
        return Path(str(metadata.distribution(distribution).locate_file(file)))
    except metadata.PackageNotFoundError:
        raise LabError(f"This data comes with {distribution}. Run: pip install {distribution}") from None
