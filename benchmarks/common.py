"""What the benchmarks share: the Wikipedia sample and the way results are printed."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path


def mirrored(dataset: str, pattern: str = "*") -> list[Path]:
    """A dataset's files in the folder `LAB_DATA_MIRROR`, which holds DATASET/FILE."""
    found = sorted((Path(os.environ.get("LAB_DATA_MIRROR", "")).expanduser() / dataset).glob(pattern))
    if not found:
        raise SystemExit(f"No {dataset}/{pattern} in LAB_DATA_MIRROR. data/README.md says where to get it.")
    return found


def wikipedia() -> list[Path]:
    """The first 5.2 million tokens."""
    return mirrored("wikipedia-en")[:32]


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def print_machine() -> None:
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
