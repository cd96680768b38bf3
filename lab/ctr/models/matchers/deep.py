"""A matcher together with what it needs to read a log: its symbols and the positions that it knows."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
import torch

from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.models.matchers.networks import DeepCharMatch, DeepWordMatch, Matcher
from lab.ctr.models.matchers.settings import MatcherSettings
from lab.ctr.models.matchers.symbols import Symbols
from lab.embeddings.vectors import from_run, to_contents
from lab.storage.runs import Contents, Run

PAIRS_AT_ONCE = 512  # in predicting

Forward = Callable[[torch.nn.Module, np.ndarray], torch.Tensor]
"""Runs a network on some pairs, by their numbers, and gives [pairs, positions] logits."""


@dataclass
class DeepModel:
    settings: MatcherSettings
    symbols: Symbols
    positions: list[int]  # those of the training log, rising; empty for a model that does not see them

    def __post_init__(self) -> None:
        self.network: Matcher
        if self.symbols.pretrained:
            self.network = DeepWordMatch(len(self.symbols.known), self.symbols.dim, self.width, self.settings)
        else:
            self.network = DeepCharMatch(self.symbols.dim, self.width, self.settings)

    @property
    def columns(self) -> list[str]:
        return ["position"] if self.positions else []

    @property
    def width(self) -> int:
        return max(1, len(self.positions))

    def slots(self, log: pd.DataFrame) -> np.ndarray | int:
        """Each row's column among the logits: that of the nearest position seen in training."""
        if not self.positions:
            return 0
        seen = np.array(self.positions)
        midpoints = (seen[1:] + seen[:-1]) / 2
        return np.searchsorted(midpoints, log["position"].to_numpy())

    def reader(self, pairs: Pairs) -> Forward:
        device = self.network.position.device
        queries = self.symbols.encode(pairs.queries, self.settings.query_length, device, self.settings.correct)
        ads = self.symbols.encode(pairs.ad_texts, self.settings.ad_length, device)
        return lambda network, batch: network(queries[pairs.query[batch]], ads[pairs.ad[batch]])

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        pairs = distinct_pairs(log)
        logits = all_logits(self.network, self.reader(pairs), len(pairs))
        rates = logits.cpu().double().sigmoid().numpy()  # [pairs, positions]
        return rates[pairs.of_row, self.slots(log)]

    def contents(self) -> Contents:
        """The pretrained vectors are saved along, for the words that only a later log holds."""
        contents = to_contents(self.symbols.pretrained) if self.symbols.pretrained else Contents()
        contents.arrays |= {f"network.{name}": w.cpu().numpy() for name, w in self.network.state_dict().items()}
        contents.tables["symbols"] = pd.DataFrame({"symbol": self.symbols.known}, dtype=str)
        contents.facts |= {
            "settings": asdict(self.settings),
            "positions": self.positions,
            "parameters": sum(p.numel() for p in self.network.parameters()),
        }
        return contents

    @classmethod
    def load(cls, run: Run) -> "DeepModel":
        pretrained = from_run(run) if "words" in run.facts else None
        symbols = Symbols(run.table("symbols")["symbol"].tolist(), pretrained)
        model = cls(MatcherSettings(**run.facts["settings"]), symbols, run.facts["positions"])
        state = {name: torch.from_numpy(run.array(f"network.{name}")) for name in model.network.state_dict()}
        model.network.load_state_dict(state)
        return model


@torch.no_grad()
def all_logits(network: torch.nn.Module, forward: Forward, pairs: int) -> torch.Tensor:
    network.eval()
    logits = []
    for start in range(0, pairs, PAIRS_AT_ONCE):
        batch = np.arange(start, min(start + PAIRS_AT_ONCE, pairs))
        logits.append(forward(network, batch))
    return torch.cat(logits)
