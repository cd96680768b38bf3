"""The click models by name, and what can be set for them."""

from dataclasses import dataclass, fields
from typing import Any

from lab.errors import LabError, check_choice, check_range, flag

TITLES = {
    "felr": "FELR",
    "deep-char": "DeepCharMatch",
    "deep-word": "DeepWordMatch",
    "deep-char-pos": "DeepCharPosMatch",
    "deep-word-pos": "DeepWordPosMatch",
}
VALIDATION_SHARE = 1 / 8  # of the log that a model is trained on: its latest part


def reads_words(name: str) -> bool:
    return name.startswith("deep-word")


def reads_position(name: str) -> bool:
    return name.endswith("-pos")


@dataclass(frozen=True)
class MatcherSettings:
    query_length: int  # in characters or words; longer text is cut
    ad_length: int
    filters: int = 32
    similarity: bool = False
    epochs: int = 10  # at most: training stops early
    batch_size: int = 512
    lr: float = 0.006
    seed: int = 1

    def __post_init__(self) -> None:
        limits = {
            "query_length": (3, 200),
            "ad_length": (8, 1000),
            "filters": (1, 512),
            "epochs": (1, 1000),
            "batch_size": (2, 16_384),
            "seed": (0, 2**32 - 1),
        }
        for name, (low, high) in limits.items():
            check_range(name, getattr(self, name), low, high, whole=True)
        check_range("lr", self.lr, 1e-6, 1)


def configure(name: str, **options: Any) -> MatcherSettings | None:
    """A matcher's settings from command-line options, None meaning the default. FELR has none."""
    check_choice("click model", name, tuple(TITLES))
    given = {option: value for option, value in options.items() if value is not None}
    for option in sorted(given.keys() - {field.name for field in fields(MatcherSettings)}):
        raise LabError(f"There is no setting {option!r}.")
    lengths: dict[str, Any] = dict(
        zip(("query_length", "ad_length"), (4, 16) if reads_words(name) else (24, 48), strict=True)
    )
    settings = MatcherSettings(**lengths | given)
    if name != "felr":
        return settings
    for option in sorted(given.keys() - {"seed"}):  # FELR draws nothing at random, so every seed gives one model
        raise LabError(f"{flag(option)} is a setting of the deep matchers, not of felr.")
    return None
