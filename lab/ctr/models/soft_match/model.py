"""A soft-match model whole: from texts to features, through the network, to click rates."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from scipy.special import expit, logit

from lab.ctr.features import Statistics, dense_features
from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.models.soft_match.memory import familiarity, remembered
from lab.ctr.models.soft_match.network import Network
from lab.matching.pooling import MOST_QUERY_WORDS, MOST_TEXT_WORDS, Texts, soft_features
from lab.matching.weighted_words import WeightedWords
from lab.readers.text.tokens import tokenize
from lab.storage.runs import Contents, Run

FIELDS = ("title", "description")
SEMANTIC_FEATURES = [f"{field}: {name}" for field in FIELDS for name in ("weighted mean", "cosine of the means")]
CLIP = 5  # A feature is clipped to this many standard deviations from its mean in training.
_ROWS_AT_ONCE = 200_000


def pair_features(pairs: Pairs, weighted_words: WeightedWords, statistics: Statistics) -> pd.DataFrame:
    """One row a pair, whose query has been corrected: the pooled cosines with each field, and FELR's features."""
    queries = Texts.of(pairs.queries, weighted_words, MOST_QUERY_WORDS)
    dense = dense_features(pairs, statistics)
    soft = {}
    for field in FIELDS:
        texts = Texts.of(pairs.ads[field], weighted_words, MOST_TEXT_WORDS)
        for name, values in soft_features(queries, texts, pairs.query, pairs.ad).items():
            soft[f"{field}: {name}"] = values
    features = np.vstack([dense.to_numpy().T, *soft.values()], dtype=np.float32)  # [features, pairs]
    return pd.DataFrame(features.T, columns=[*dense.columns.tolist(), *soft], copy=False)


@dataclass(frozen=True)
class Inputs:
    """What the network reads of some pairs."""

    m: np.ndarray  # [pairs, semantic features]
    x: np.ndarray  # [pairs, features]
    familiar: np.ndarray  # [pairs]
    memory: sparse.csr_array  # [pairs, keys]

    def of_batch(self, batch: np.ndarray, remembers: np.ndarray) -> "Inputs":
        """Where `remembers` [batch] is false, the pair looks as if training had seen nothing like it."""
        memory = sparse.csr_array(self.memory[batch] * remembers[:, None])
        memory.eliminate_zeros()
        return Inputs(self.m[batch], self.x[batch], self.familiar[batch] * remembers, memory)


@dataclass
class SoftMatch:
    weighted_words: WeightedWords
    statistics: Statistics
    scaling: np.ndarray  # [2, features] the mean, and 1 / the standard deviation, or 0 for a constant feature
    keys: np.ndarray
    positions: np.ndarray  # those that training saw, in rising order
    network: Network
    shift: float = 0.0  # of the logit, which fits it to the validation period's click rate

    @property
    def columns(self) -> list[str]:
        return ["position"] if len(self.positions) else []

    def read_as(self, query: str) -> str:
        return self.weighted_words.corrected([query])[0]

    def unknown_words(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(tokenize(text)) if self.weighted_words.vectors.row(word) is None]

    def pairs_of(self, log: pd.DataFrame) -> Pairs:
        pairs = distinct_pairs(log)
        return replace(pairs, queries=self.weighted_words.corrected(pairs.queries))

    def inputs(self, pairs: Pairs) -> Inputs:
        return self.inputs_from(pairs, pair_features(pairs, self.weighted_words, self.statistics))

    def inputs_from(self, pairs: Pairs, features: pd.DataFrame) -> Inputs:
        mean, scale = self.scaling
        x = ((features.to_numpy() - mean) * scale).clip(-CLIP, CLIP)
        names = features.columns.tolist()
        m = x[:, [names.index(name) for name in SEMANTIC_FEATURES]]
        return Inputs(m, x, familiarity(pairs, self.keys), remembered(pairs, self.keys))

    def slots(self, log: pd.DataFrame) -> np.ndarray:
        """[rows] Each row's column of the network's output. A new position counts as the nearest known one."""
        if not len(self.positions):
            return np.zeros(len(log), dtype=int)
        midpoints = (self.positions[1:] + self.positions[:-1]) / 2
        return np.searchsorted(midpoints, log["position"].to_numpy())

    def log_rates(self, inputs: Inputs) -> torch.Tensor:
        """[pairs, positions]"""
        device = self.network.wide.device
        keys = inputs.memory.indices
        owners = np.arange(len(inputs.x)).repeat(np.diff(inputs.memory.indptr))
        arrays = (inputs.m, inputs.x, inputs.familiar, keys, owners)
        return self.network(*(torch.as_tensor(array, device=device) for array in arrays))

    def logits(self, inputs: Inputs) -> np.ndarray:
        """[pairs, positions] before the shift."""
        if self.network.training:
            self.network.eval()
        with torch.inference_mode():
            rates = self.log_rates(inputs).cpu().double().exp().numpy()
        return logit(rates.clip(1e-9, 1 - 1e-9))

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        rates = []
        for start in range(0, len(log), _ROWS_AT_ONCE):
            rows = log.iloc[start : start + _ROWS_AT_ONCE] if len(log) > _ROWS_AT_ONCE else log
            pairs = self.pairs_of(rows)
            logits = self.logits(self.inputs(pairs))
            rates.append(expit(logits[pairs.of_row, self.slots(rows)] + self.shift))
        return np.concatenate(rates)

    def contents(self) -> Contents:
        arrays = asdict(self.statistics) | {"scaling": self.scaling, "keys": self.keys, "positions": self.positions}
        arrays |= {f"network.{name}": tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
        parameters = sum(parameter.numel() for parameter in self.network.parameters())
        contents = Contents(arrays, facts={"shift": self.shift, "parameters": parameters})
        contents.include("lexicon", self.weighted_words.contents())
        return contents

    @classmethod
    def load(cls, run: Run) -> "SoftMatch":
        scaling = run.array("scaling")
        keys = run.array("keys")
        positions = run.array("positions")
        with torch.random.fork_rng(devices=[]):
            network = Network(len(SEMANTIC_FEATURES), scaling.shape[1], len(keys), len(positions))
        network.load_state_dict({name: torch.tensor(run.array(f"network.{name}")) for name in network.state_dict()})
        weighted_words = WeightedWords.load(run.part("lexicon"))
        return cls(weighted_words, Statistics.load(run), scaling, keys, positions, network, run.facts["shift"])
