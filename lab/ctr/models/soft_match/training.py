"""Training soft match: cross-entropy on counts, and early stopping on the validation period.

Adam trains the dense layers. Adagrad trains the wide part, since its steps shrink with a key's evidence, and a key that
was seen a few times stays near 0. Some pairs of each batch are treated as new, so that the vectors learn to predict
without memory. How far memory should be trusted depends on the log, so the validation period chooses between two
learning rates for it.
"""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from scipy.special import expit, logit

from lab.ctr.features import Statistics
from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.models.base import Training
from lab.ctr.models.soft_match.memory import keys_to_keep
from lab.ctr.models.soft_match.model import SEMANTIC_FEATURES, Inputs, SoftMatch, pair_features
from lab.ctr.models.soft_match.network import Network, count_loss
from lab.errors import LabError
from lab.matching.logistic import calibrating_shift
from lab.matching.weighted_words import WeightedWords
from lab.metrics.auc import log_loss
from lab.readers.tables.opening import read_parquet
from lab.runtime.devices import find_device, torch_threads
from lab.runtime.torchrun import Cluster

PATIENCE = 3  # epochs without a better validation loss
BATCH = 512  # pairs
FEWEST_STEPS = 40  # A small log gets smaller batches, so that an epoch has this many steps.
SPREAD = 4  # a pair is split into items of at most this many times the mean pair's impressions
MEMORY_DROPOUT = 0.2  # This share of a batch's pairs is treated as if training had never seen them.
# These are Adagrad's. The first suits a log whose queries recur, and the second a log of new queries.
WIDE_LEARNING_RATES = (0.1, 0.015)
INITIAL_ACCUMULATOR = 20.0  # Adagrad's starting sum of squared gradients
WEIGHT_DECAY = 0.1
LEARNING_RATE_DECAY = 0.7  # Adam's learning rate is multiplied by this after each epoch.


@dataclass(frozen=True)
class Examples:
    inputs: Inputs
    clicks: np.ndarray  # [pairs, positions]
    impressions: np.ndarray


def train_soft_match(training: Training) -> tuple[SoftMatch, pd.DataFrame]:
    """With shards, the vocabulary, the keys and the features' scale come from the first, and one rate is tried."""
    rates = WIDE_LEARNING_RATES[:1] if len(training.split.shards) > 1 else WIDE_LEARNING_RATES
    with torch.random.fork_rng(devices=[]), torch_threads(1):  # the layers are too small to share out
        torch.manual_seed(training.settings["seed"])
        untrained, first = _untrained(training)
        held_out = _examples(untrained, training.split.validation)
        models = {}
        tried = []
        for number, rate in enumerate(rates):
            network = copy.deepcopy(untrained.network).to(find_device(training.resources.device))
            models[rate] = replace(untrained, network=network)
            losses = []
            for loss in _Trainer(models[rate], training, first, rate).train(held_out):
                losses.append(loss)
                done = (number + len(losses) / training.settings["epochs"]) / len(rates)
                training.progress(0.4 + 0.6 * done, f"validation loss {min(losses):.4f}")
            tried += [(rate, epoch, loss) for epoch, loss in enumerate(losses, 1)]

    history = pd.DataFrame(tried, columns=["wide_rate", "epoch", "validation_loss"])
    best = history["validation_loss"].idxmin()
    model = models[history["wide_rate"][best]]
    model.network.cpu()
    return model, history.assign(kept=history.index == best)


def _untrained(training: Training) -> tuple[SoftMatch, Examples]:
    assert training.vectors is not None
    log = training.split.train
    training.progress(0, "correcting the queries")
    pairs = distinct_pairs(log)
    weighted_words = WeightedWords.of(training.vectors, [*pairs.ads["title"], *pairs.ads["description"]])
    pairs = replace(pairs, queries=weighted_words.corrected(pairs.queries))

    training.progress(0.2, "comparing their words")
    statistics = Statistics.fit(pairs)
    features = pair_features(pairs, weighted_words, statistics)
    deviation = features.std(ddof=0).to_numpy()
    scaling = np.stack([features.mean().to_numpy(), (deviation > 1e-5) / deviation.clip(min=1e-5)]).astype(np.float32)
    clicks, impressions = pairs.totals(log)
    keys = keys_to_keep(pairs, impressions)
    has_positions = "position" in log and log["position"].nunique() > 1
    positions = np.unique(log["position"]) if has_positions else np.zeros(0, dtype=int)

    network = Network(len(SEMANTIC_FEATURES), features.shape[1], len(keys), len(positions))
    torch.nn.init.zeros_(network.linear.weight)
    torch.nn.init.zeros_(network.linear.bias)
    torch.nn.init.zeros_(network.general.weight)
    torch.nn.init.constant_(network.general.bias, logit(clicks.sum() / impressions.sum()))
    model = SoftMatch(weighted_words, statistics, scaling, keys, positions, network)
    return model, Examples(model.inputs_from(pairs, features), *_counts(model, pairs, log))


def _counts(model: SoftMatch, pairs: Pairs, log: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return pairs.count(log, model.slots(log), max(1, len(model.positions)))


def _examples(model: SoftMatch, log: pd.DataFrame) -> Examples:
    pairs = model.pairs_of(log)
    return Examples(model.inputs(pairs), *_counts(model, pairs, log))


class _Trainer:
    def __init__(self, model: SoftMatch, training: Training, first: Examples, wide_rate: float) -> None:
        self.model = model
        self.training = training
        self.first = first
        self.cluster: Cluster | None = training.cluster
        self.rng = np.random.default_rng(training.settings["seed"])
        network = model.network
        layers = [*network.linear.parameters(), *network.deep.parameters()]
        scalars = [*network.general.parameters(), network.examined]  # These must move far, so they learn faster.
        rate = training.settings["lr"]
        groups = [{"params": layers}, {"params": scalars, "lr": 10 * rate, "weight_decay": 0}]
        self.adam = torch.optim.AdamW(groups, rate, weight_decay=WEIGHT_DECAY)
        self.adagrad = torch.optim.Adagrad([network.wide], wide_rate, initial_accumulator_value=INITIAL_ACCUMULATOR)

    def train(self, held_out: Examples) -> Iterator[float]:
        """Yields each epoch's validation loss, and leaves the model as it was at the best."""
        schedule = torch.optim.lr_scheduler.ExponentialLR(self.adam, LEARNING_RATE_DECAY)
        losses: list[float] = []
        for epoch in range(self.training.settings["epochs"]):
            for examples in self._parts():
                self._pass_over(examples)
            schedule.step()
            loss, shift = self._validate(held_out)
            if not losses or loss < min(losses):
                best = copy.deepcopy(self.model.network.state_dict())
                self.model.shift = shift
            losses.append(loss)
            yield loss
            if epoch - np.argmin(losses) >= PATIENCE:
                break
        self.model.network.load_state_dict(best)

    def _parts(self) -> Iterator[Examples]:
        shards = self.training.split.shards
        if len(shards) < 2:
            yield self.first
            return
        for number in self.rng.permutation(len(shards)):
            yield _examples(self.model, read_parquet(shards[number]))

    def _pass_over(self, examples: Examples) -> None:
        """A much-shown pair is several items, so that no one pair makes a step."""
        shown = examples.impressions.sum(axis=1)
        copies = np.ceil(shown / (SPREAD * shown.mean())).astype(int)
        items = self.rng.permutation(np.repeat(np.arange(len(shown)), copies))
        steps = min(max(math.ceil(len(items) / BATCH), FEWEST_STEPS), len(items))
        self.model.network.train()
        for batch in np.array_split(items, steps):
            remembers = self.rng.random(len(batch)) >= MEMORY_DROPOUT
            own = slice(self.cluster.rank, None, self.cluster.size) if self.cluster else slice(None)
            self._step(examples, batch[own], copies[batch[own], None], remembers[own])

    def _step(self, examples: Examples, batch: np.ndarray, copies: np.ndarray, remembers: np.ndarray) -> None:
        log_p = self.model.log_rates(examples.inputs.of_batch(batch, remembers))  # [batch, positions]
        clicks = torch.as_tensor(examples.clicks[batch] / copies).to(log_p)
        impressions = torch.as_tensor(examples.impressions[batch] / copies).to(log_p)

        self.model.network.zero_grad()
        count_loss(log_p, clicks, impressions).backward()
        if self.cluster:
            for parameter in self.model.network.parameters():
                if parameter.grad is not None:
                    self.cluster.sum(parameter.grad)
        self.adam.step()
        self.adagrad.step()

    def _validate(self, held_out: Examples) -> tuple[float, float]:
        logits = self.model.logits(held_out.inputs).ravel()
        if not np.isfinite(logits).all():
            raise LabError(f"Training diverged at --lr {self.training.settings['lr']}. Lower --lr.")
        clicks = held_out.clicks.ravel()
        impressions = held_out.impressions.ravel()
        shift = calibrating_shift(logits, clicks, impressions)
        return log_loss(expit(logits + shift), clicks, impressions), shift
