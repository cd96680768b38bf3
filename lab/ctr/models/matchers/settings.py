"""What can be set for a deep matcher."""

from dataclasses import dataclass

from lab.checks import check_range


@dataclass(frozen=True)
class MatcherSettings:
    query_length: int  # in characters or words; longer text is cut
    ad_length: int
    filters: int = 32
    similarity: bool = False
    correct: bool = False  # whether a word matcher corrects a query's spelling first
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
        }
        for name, (low, high) in limits.items():
            check_range(name, getattr(self, name), low, high, whole=True)
        check_range("lr", self.lr, 1e-6, 1)
