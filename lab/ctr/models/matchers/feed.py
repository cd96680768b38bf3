"""What a matcher trains on: a log in memory, or shards one at a time; under `torchrun`, this process's share."""

import math

import numpy as np
import pandas as pd
import torch

from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.logs.splits import Split
from lab.ctr.models.matchers.deep import DeepModel
from lab.readers.tables.opening import read_parquet
from lab.runtime.torchrun import Cluster

SPREAD = 4  # a pair is split into items of at most this many times the mean pair's impressions
TOGETHER = 8  # This many pairs of one ad share a batch, so that the ad is encoded once for them all.
FEWEST_STEPS = 20  # A small log gets smaller batches, so that a pass over a part has this many steps.


class Part:
    """A log's distinct pairs and their counts, as tensors. With `spread`, a much-shown pair is several `items`."""

    def __init__(self, log: pd.DataFrame, model: DeepModel, spread: bool = True) -> None:
        self.pairs = distinct_pairs(log)
        self.total = float(log["impressions"].sum())
        self.forward = model.reader(self.pairs)
        clicks, impressions = self.pairs.count(log, model.slots(log), model.width)  # [pairs, positions]
        shown = impressions.sum(axis=1)
        copies = np.ones(len(shown), int)
        if spread:
            copies = np.ceil(shown / (SPREAD * shown.mean())).astype(int)
        self.items = np.repeat(np.arange(len(self.pairs)), copies)
        device = model.network.position.device
        self.clicks = torch.as_tensor(clicks / copies[:, None], dtype=torch.float32, device=device)
        self.impressions = torch.as_tensor(impressions / copies[:, None], dtype=torch.float32, device=device)

    def shuffled(self, rng: np.random.Generator) -> np.ndarray:
        """The items in random order, but in runs of one ad. A small log needs no speed, and gets no runs."""
        size = len(self.items)
        run_length = min(TOGETHER, 1 + size // 10_000)
        ties = rng.random(size)
        by_ad = self.items[np.lexsort((ties, self.pairs.ad[self.items]))]
        run_of_item = np.arange(size) // run_length
        place_of_run = rng.permutation(size)
        return by_ad[np.argsort(place_of_run[run_of_item], kind="stable")]


class Feed:
    """An epoch is some `turns`. In each, every process has a part: a shard of its own, or its share of a common one."""

    def __init__(self, split: Split, model: DeepModel, cluster: Cluster | None) -> None:
        self.shards = split.shards
        self.model = model
        self.cluster = cluster
        self.rank = cluster.rank if cluster else 0
        self.size = cluster.size if cluster else 1
        self.common = len(self.shards) < max(2, self.size)  # too few shards for each process to have its own
        self.parts_a_turn = 1 if self.common else self.size
        self.turns = max(1, math.ceil(len(self.shards) / self.parts_a_turn))
        self.only = Part(split.train, model) if len(self.shards) < 2 else None
        self.rng = np.random.default_rng(model.settings.seed)

    def turn(self, epoch: int, turn: int) -> tuple[Part, list[np.ndarray]]:
        """A part, and this process's batches of it. The processes' batches of a step add up to `batch_size`."""
        order = np.random.default_rng([self.model.settings.seed, epoch]).permutation(len(self.shards))
        place = turn if self.common else (turn * self.size + self.rank) % len(order)
        part = self.only or Part(read_parquet(self.shards[order[place]]), self.model)
        items = part.shuffled(self.rng)
        if self.common:
            items = np.array_split(items, self.size)[self.rank]
        fewest = min(self.cluster.gather(len(items))) if self.cluster else len(items)
        return part, np.array_split(items, self._steps(fewest))

    def _steps(self, items: int) -> int:
        """For so many items in each process: as many steps as one process would take over them all."""
        total = items * self.size
        full_batches = math.ceil(total / self.model.settings.batch_size)
        small_batches = min(FEWEST_STEPS * self.parts_a_turn, total // 8)
        steps = max(full_batches, small_batches)
        return max(1, min(steps, items // 2))  # batch normalization needs two rows
