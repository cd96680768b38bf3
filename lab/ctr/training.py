"""One trainer for the four matchers: cross-entropy on counts, Adam, early stopping.

k clicks in n impressions at logit z cost n · softplus(z) - k · z, as n single impressions would.

Our additions: the model that is validated and kept is a moving average of the weights, with its last
bias fitted to the validation period's click rate; and a pair with many impressions is spread over
several batches, so that no one pair makes a step.
"""

import copy
import math
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import softplus

from lab.ctr.deep import DeepModel, all_logits
from lab.ctr.logistic import calibrating_shift
from lab.ctr.pairs import distinct_pairs
from lab.ctr.settings import MatcherSettings
from lab.ctr.symbols import choose_symbols
from lab.embeddings.hardware import find_device, torch_threads
from lab.embeddings.settings import Resources
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.progress import Report, silent

PATIENCE = 2  # epochs without a better validation loss
SPREAD = 4  # a pair is split into pieces of at most this many times the mean pair's impressions
TOGETHER = 8  # pairs of one ad in a batch, which then reads that ad once
SMALLEST_SHARE = 128  # of a batch, for a thread. Sharing it out beats torch's own threading of such small layers
FEWEST_STEPS = 20  # an epoch: a small log gets smaller batches
WEIGHT_DECAY = 0.1


def count_loss(logits: torch.Tensor, clicks: torch.Tensor, impressions: torch.Tensor) -> torch.Tensor:
    return (impressions * softplus(logits) - clicks * logits).sum()


def train_matcher(
    train: pd.DataFrame,
    validation: pd.DataFrame,
    settings: MatcherSettings,
    pretrained: Vectors | None,
    resources: Resources,
    report: Report = silent,
) -> tuple[DeepModel, pd.DataFrame]:
    """The model at its best epoch, and the losses by epoch.

    It reads words if given `pretrained` vectors, and sees positions if the log has that column.
    """
    place, rng = find_device(resources.device), np.random.default_rng(settings.seed)
    pairs, held_out = distinct_pairs(train), distinct_pairs(validation)
    shown = pairs.count(train)[1][:, 0]
    positions = np.unique(train["position"]).tolist() if "position" in train else []
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        model = DeepModel(settings, choose_symbols(pairs, shown, pretrained), positions)
        model.network.initialize(train["clicks"].sum() / shown.sum())
    network = model.network.to(place)
    average = copy.deepcopy(network)
    followed = list(zip(average.state_dict().values(), network.state_dict().values(), strict=True))
    optimizer = torch.optim.AdamW(network.parameters(), lr=settings.lr, weight_decay=WEIGHT_DECAY, fused=True)

    forward, forward_held_out = model.reader(pairs), model.reader(held_out)
    pieces = np.ceil(shown / (SPREAD * shown.mean())).astype(int)
    items = np.repeat(np.arange(len(pairs)), pieces)
    clicks, impressions, *held_out_counts = (
        torch.as_tensor(counts, dtype=torch.float32, device=place)
        for counts in (
            *(counts / pieces[:, None] for counts in pairs.count(train, model.slots(train), model.width)),
            *held_out.count(validation, model.slots(validation), model.width),
        )
    )
    steps = max(math.ceil(len(items) / settings.batch_size), min(FEWEST_STEPS, len(items) // 8))

    losses: list[tuple[float, float]] = []  # (training, validation) by epoch
    best, note = 0, ""
    parameters = list(network.parameters())
    threads = min(resources.threads, max(1, len(items) // steps // SMALLEST_SHARE)) if place.type == "cpu" else 1

    def gradients(share: np.ndarray) -> tuple[torch.Tensor, ...]:
        """The loss of some pairs, then its gradient for each parameter."""
        torch.set_num_threads(1)
        loss = count_loss(forward(network, share), clicks[share], impressions[share]) / shown.sum()
        return loss.detach(), *torch.autograd.grad(loss * steps, parameters)

    with torch_threads(1), ThreadPoolExecutor(threads) as pool:
        for epoch in range(settings.epochs):
            total = torch.zeros((), device=place)
            for step, batch in enumerate(np.array_split(_shuffle(items, pairs.ad, rng), steps)):  # even: no lone row
                shares = (pool.map if threads > 1 else map)(gradients, np.array_split(batch, threads))
                loss, *summed = (reduce(torch.add, parts) for parts in zip(*shares, strict=True))
                for parameter, gradient in zip(parameters, summed, strict=True):
                    parameter.grad = gradient.contiguous()
                optimizer.step()
                total += loss
                _follow(followed, 1 / min(steps / 2 + 1, 1 + (epoch * steps + step) / 5))
                report((epoch + step / steps) / settings.epochs, note)

            logits = all_logits(average, forward_held_out, len(held_out))
            shift = calibrating_shift(*(part.cpu().numpy() for part in (logits, *held_out_counts)))
            logits += shift
            losses.append((float(total), float(count_loss(logits, *held_out_counts) / held_out_counts[1].sum())))
            if not np.isfinite(losses[-1]).all():
                raise LabError(f"Training diverged at --lr {settings.lr}, and nothing was saved. Lower --lr.")
            if losses[epoch][1] <= losses[best][1]:
                best, model.network = epoch, copy.deepcopy(average)
                model.network.logit.bias.data += shift
            note = f"validation loss {losses[best][1]:.4f} at epoch {best + 1}"
            if epoch - best >= PATIENCE:
                break
    report(1.0, note)
    model.network.cpu()
    history = pd.DataFrame(losses, columns=["loss", "validation_loss"])
    return model, history.assign(epoch=history.index + 1, kept=history.index == best)


def _shuffle(items: np.ndarray, ads: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The pairs in random order, but in runs of one ad. A small log needs no speed, and gets no runs."""
    run = min(TOGETHER, 1 + len(items) // 10_000)
    by_ad = items[np.lexsort((rng.random(len(items)), ads[items]))]
    return by_ad[np.argsort(rng.permutation(len(items))[np.arange(len(items)) // run], kind="stable")]


@torch.no_grad()
def _follow(followed: list[tuple[torch.Tensor, torch.Tensor]], share: float) -> None:
    """Move the average's weights and batch-norm statistics a share of the way to the network's."""
    for mean, current in followed:
        if mean.is_floating_point():
            mean.lerp_(current, share)
