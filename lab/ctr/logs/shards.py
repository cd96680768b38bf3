"""A click log too large for memory, as a folder of Parquet shards that are read one at a time.

A shard is a click table of counts by query, ad and position, and a random sample of its period's pairs.
The test period's also hold each row's `query_id`, and the frequency nf of its query, ad and pair.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lab.ctr.logs.splits import Split, checked
from lab.errors import LabError
from lab.readers.files import checksum
from lab.readers.tables.opening import read_parquet

FORMAT, MANIFEST = 1, "shards.json"
PERIODS = ("train", "validation", "test")


@dataclass(frozen=True)
class Shards:
    folder: Path
    checksum: str  # of the files' contents
    files: dict[str, list[str]]  # by period
    impressions: dict[str, int]  # by period
    held_out_by: str
    simulated: bool

    def paths(self, period: str) -> list[Path]:
        return [self.folder / name for name in self.files[period]]

    def split(self) -> Split:
        """One shard is enough to stop early on."""
        train, validation = (read_parquet(self.paths(period)[0]) for period in PERIODS[:2])
        return checked(Split(train, validation, self.held_out_by, tuple(self.paths("train"))), str(self.folder))


def are_shards(place: object) -> bool:
    return isinstance(place, str | Path) and (Path(place).expanduser() / MANIFEST).is_file()


def open_shards(place: object) -> Shards:
    if isinstance(place, pd.DataFrame) or not are_shards(place):
        name = "The table" if isinstance(place, pd.DataFrame) else place
        raise LabError(f"{name} is not a folder of shards. `lab ctr shard` makes one.")
    folder = Path(str(place)).expanduser()
    try:
        about = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if about.pop("format") > FORMAT:
            raise LabError(f"The shards {folder} have a newer format than this version reads. Upgrade embedding-lab.")
        shards = Shards(folder, **about)
        paths = sorted(path for period in PERIODS for path in shards.paths(period))
        if checksum(paths) != shards.checksum:
            raise ValueError("their files no longer have their checksum")
    except LabError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise LabError(f"The shards {folder} are damaged ({error}). Make them again with `lab ctr shard`.") from error
    return shards
