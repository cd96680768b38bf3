"""A trained matcher opened up: the stages that one pair passes."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch

from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.models.matchers.deep import DeepModel


def _traced(model: DeepModel, row: pd.DataFrame) -> dict[str, tuple[Any, torch.Tensor]]:
    """What each of the network's parts took in and gave out."""
    seen: dict[str, tuple[Any, torch.Tensor]] = {}

    def record(name: str, _: torch.nn.Module, inputs: Any, output: torch.Tensor) -> None:
        seen[name] = inputs, output

    hooks = [part.register_forward_hook(partial(record, name)) for name, part in model.network.named_children()]
    with torch.no_grad():
        model.reader(distinct_pairs(row[:1]))(model.network.eval(), np.array([0]))
    for hook in hooks:
        hook.remove()
    return seen


def stages(model: DeepModel, row: pd.DataFrame) -> pd.DataFrame:
    """`side` (query, ad or both), `stage`, the `shape` that it gives for one pair, and its `parameters`."""
    seen, network, settings, words = _traced(model, row), model.network, model.settings, bool(model.symbols.pretrained)

    def size(*parts: str) -> int:
        return sum(p.numel() for name, p in network.named_parameters() if name.split(".")[0] in parts)

    def shape(sequence: torch.Tensor) -> str:
        return f"{sequence.shape[3]} × {sequence.shape[1]}"

    rows = []
    lengths = settings.query_length, settings.ad_length
    for side, length, read in zip(("query", "ad"), lengths, seen["cross"][0], strict=False):
        rows.append(
            (side, "pretrained word vectors" if words else "one-hot characters", f"{length} × {model.symbols.dim}", 0)
        )
        stage = "+ corrections, shared by both sides" if words else "convolution and two blocks"
        rows.append((side, stage, shape(read), size("corrections", f"{side}_tower")))
    placed = "dense, + position" if model.positions else "dense"
    rows += [
        ("both", "cross-convolution", shape(seen["cross"][1]), size("cross")),
        ("both", "twice [block, max-pool]", str(seen["blocks"][1].shape[1]), size("blocks")),
        ("both", placed, f"{model.width} × {seen['dense'][1].shape[1]}", size("dense", "position")),
        ("both", "two more dense layers, sigmoid", str(model.width), size("hidden", "logit")),
    ]
    return pd.DataFrame(rows, columns=["side", "stage", "shape", "parameters"])
