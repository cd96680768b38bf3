"""One trainer for the four matchers: cross-entropy on counts, Adam, early stopping.

k clicks in n impressions at logit z cost n · softplus(z) - k · z, as n single impressions would.

Our additions: the model that is validated and kept is a moving average of the weights, with its last
bias fitted to the validation period's click rate; and a pair with many impressions is spread over
several batches, so that no one pair makes a step (`feed`).
"""

import copy
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import softplus
from torch.nn.parallel import DistributedDataParallel
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.logs.splits import Split
from lab.ctr.models.matchers.deep import DeepModel, all_logits
from lab.ctr.models.matchers.feed import Feed, Part
from lab.ctr.models.matchers.settings import MatcherSettings
from lab.ctr.models.matchers.symbols import choose_symbols
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.matching.logistic import calibrating_shift
from lab.runtime.devices import find_device, torch_threads
from lab.runtime.progress import Progress, silent
from lab.runtime.resources import Resources
from lab.runtime.torchrun import Cluster, talking

PATIENCE = 2  # epochs without a better validation loss
# A thread gets at least this many pairs of a batch. Splitting batches beats torch's threading of small layers.
SMALLEST_SHARE = 128
WEIGHT_DECAY = 0.1
RECENT = 5  # early on, the moving average remembers the last fifth of the steps

Map = Callable[..., Iterable[Any]]  # `map`, or a thread pool's


def count_loss(logits: torch.Tensor, clicks: torch.Tensor, impressions: torch.Tensor) -> torch.Tensor:
    return (impressions * softplus(logits) - clicks * logits).sum()


def train_matcher(
    split: Split,
    settings: MatcherSettings,
    pretrained: Vectors | None,
    resources: Resources,
    progress: Progress = silent,
    cluster: Cluster | None = None,
) -> tuple[DeepModel, pd.DataFrame]:
    """The model at its best epoch, and the losses by epoch.

    It reads words if given `pretrained` vectors, and sees positions if the log has that column.
    """
    train = split.train
    pairs = distinct_pairs(train)
    _, shown = pairs.totals(train)
    symbols = choose_symbols(pairs, shown, pretrained)
    positions = np.unique(train["position"]).tolist() if "position" in train else []
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        model = DeepModel(settings, symbols, positions)
        model.network.initialize(click_rate=train["clicks"].sum() / shown.sum())
    model.network.to(find_device(resources.device))

    feed = Feed(split, model, cluster)
    held_out = Part(split.validation, model, spread=False)
    trainer = Trainer(model, feed, held_out, cluster)
    threads = resources.threads if resources.device == "cpu" else 1
    with torch_threads(resources.threads if cluster else 1), ThreadPoolExecutor(resources.threads) as pool:
        losses = trainer.train(threads, pool.map, progress)
    model.network = trainer.best.cpu()

    history = pd.DataFrame(losses, columns=["loss", "validation_loss"])
    history["epoch"] = history.index + 1
    history["kept"] = history.index == _best_epoch(losses)
    return model, history


class Trainer:
    def __init__(self, model: DeepModel, feed: Feed, held_out: Part, cluster: Cluster | None) -> None:
        self.settings = model.settings
        self.feed = feed
        self.held_out = held_out
        self.cluster = cluster

        self.network = model.network
        self.average = AveragedModel(self.network, multi_avg_fn=self._move_average, use_buffers=True)
        self.best = copy.deepcopy(self.network)  # the average at its best epoch
        self.parameters = list(self.network.parameters())
        self.optimizer = torch.optim.AdamW(self.parameters, self.settings.lr, weight_decay=WEIGHT_DECAY, fused=True)

        self.losses = torch.zeros(self.settings.epochs, 2, dtype=torch.float64)  # training, validation
        self.turns = torch.tensor(0)  # taken so far
        self.steps_an_epoch = 0
        self.shared: torch.nn.Module | None = None
        if cluster:
            cluster.resume(self.state())
            with talking():
                self.shared = DistributedDataParallel(self.network)

    def state(self) -> dict[str, torch.Tensor]:
        """All that a checkpoint holds."""
        state = {"losses": self.losses, "turns": self.turns, "steps": self.average.n_averaged}
        state |= self.network.state_dict(prefix="network.")
        state |= self.average.module.state_dict(prefix="average.")
        state |= self.best.state_dict(prefix="best.")
        for i, parameter in enumerate(self.parameters):
            moments = self.optimizer.state[parameter]
            if not moments:  # Adam would make them only at its first step
                moments["step"] = parameter.new_zeros(())
                moments["exp_avg"] = torch.zeros_like(parameter)
                moments["exp_avg_sq"] = torch.zeros_like(parameter)
            state |= {f"adam.{i}.{name}": moment for name, moment in moments.items()}
        return state

    def train(self, threads: int, each: Map, progress: Progress) -> np.ndarray:
        """[epochs, 2] the losses. `each` maps over the threads."""
        turns = self.feed.turns
        note = ""
        while True:
            epoch, turn = divmod(int(self.turns), turns)
            losses = self.losses[:epoch].numpy()
            if epoch:
                best = _best_epoch(losses)
                note = f"validation loss {losses[best, 1]:.4f} at epoch {best + 1}"
                epochs_since_best = epoch - 1 - best
                if epoch == self.settings.epochs or epochs_since_best >= PATIENCE:
                    progress(1.0, note)
                    return losses

            part, batches = self.feed.turn(epoch, turn)
            steps = len(batches)
            self.steps_an_epoch = steps * turns
            most_sharers = max(1, len(batches[-1]) // SMALLEST_SHARE)
            sharers = min(threads, most_sharers)
            for step, batch in enumerate(batches):
                loss = self.step(part, batch, steps, sharers, each)
                self.losses[epoch, 0] += loss.cpu() / steps / turns
                self.average.update_parameters(self.network)
                epochs_done = epoch + (turn + step / steps) / turns
                progress(epochs_done / self.settings.epochs, note)

            if turn == turns - 1:
                self.validate(epoch)
            self.turns += 1
            if self.cluster:
                self.cluster.save(self.state())

    def step(self, part: Part, batch: np.ndarray, steps: int, threads: int, each: Map) -> torch.Tensor:
        """One of the `steps` over a part. Returns the loss of an impression, as this batch estimates it."""
        processes = self.feed.size if self.feed.common else 1  # that share this part
        batches_in_part = steps * processes

        def loss_of(network: torch.nn.Module, share: np.ndarray) -> torch.Tensor:
            logits = part.forward(network, share)  # [pairs, positions]
            loss = count_loss(logits, part.clicks[share], part.impressions[share])
            return loss / part.total * batches_in_part

        def loss_and_gradients(share: np.ndarray) -> tuple[torch.Tensor, tuple[torch.Tensor, ...]]:
            torch.set_num_threads(1)
            loss = loss_of(self.network, share)
            return loss.detach(), torch.autograd.grad(loss, self.parameters)

        if self.shared:
            self.optimizer.zero_grad()
            with talking():
                loss = loss_of(self.shared, batch)
                loss.backward()  # averages the processes' gradients
        else:
            shares = np.array_split(batch, threads)
            mapper = each if threads > 1 else map
            results = list(mapper(loss_and_gradients, shares))
            loss = _total(share_loss for share_loss, _ in results)
            for i, parameter in enumerate(self.parameters):
                gradient = _total(gradients[i] for _, gradients in results)
                parameter.grad = gradient.contiguous()
        self.optimizer.step()
        return loss.detach()

    def _move_average(self, means: Any, currents: Any, steps: torch.Tensor | int) -> None:
        """mean ← (1 - 1 / memory) · mean + current / memory, where the memory grows to half an epoch."""
        memory = 1 + min(int(steps) / RECENT, self.steps_an_epoch / 2)
        move = get_ema_multi_avg_fn(decay=1 - 1 / memory)
        move(means, currents, steps)

    def validate(self, epoch: int) -> None:
        held_out = self.held_out
        clicks = held_out.clicks
        impressions = held_out.impressions
        logits = all_logits(self.average.module, held_out.forward, len(held_out.pairs))
        shift = calibrating_shift(logits.cpu().numpy(), clicks.cpu().numpy(), impressions.cpu().numpy())
        loss = count_loss(logits + shift, clicks, impressions) / held_out.total
        self.losses[epoch, 1] = float(loss)
        if self.cluster:  # so that all stop at the same epoch
            self.cluster.sum(self.losses[epoch]).div_(self.cluster.size)
        if not self.losses[epoch].isfinite().all():
            raise LabError(f"Training diverged at --lr {self.settings.lr}, and nothing was saved. Lower --lr.")
        if _best_epoch(self.losses[: epoch + 1].numpy()) == epoch:
            self.best.load_state_dict(self.average.module.state_dict())
            self.best.logit.bias.data += shift


def _total(tensors: Iterable[torch.Tensor]) -> torch.Tensor:
    return reduce(torch.add, tensors)


def _best_epoch(losses: np.ndarray) -> int:
    """The last of the lowest validation losses."""
    latest_first = losses[::-1, 1]
    return len(losses) - 1 - int(latest_first.argmin())
