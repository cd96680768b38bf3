"""How large the experiments are. `tiny` takes seconds and is for tests; `demo` needs no download."""

import os
from dataclasses import dataclass
from typing import Any

from lab.errors import check_choice


@dataclass(frozen=True)
class Preset:
    name: str
    corpus: str
    training: dict[str, Any]  # for every embedding method alike
    buckets: int
    searches: int  # simulated, four impressions each
    word_matchers: dict[str, Any]
    character_matchers: dict[str, Any]

    def __hash__(self) -> int:
        return hash(self.name)


PRESETS = {
    "tiny": Preset(
        "tiny",
        corpus="tiny",
        training={"dim": 24, "epochs": 2, "sample": 1e-3},
        buckets=20_000,
        searches=1_500,
        word_matchers={"filters": 8, "epochs": 2},
        character_matchers={"filters": 8, "epochs": 1},
    ),
    "demo": Preset(
        "demo",
        corpus="demo",
        training={"epochs": 10},
        buckets=200_000,
        searches=150_000,
        word_matchers={"epochs": 5},
        character_matchers={"epochs": 3},
    ),
}


def find_preset(name: str | None = None) -> Preset:
    """The preset of that name; without one, that of `LAB_PRESET`, or else `demo`."""
    name = name or os.environ.get("LAB_PRESET") or "demo"
    check_choice("preset", name, tuple(PRESETS))
    return PRESETS[name]
