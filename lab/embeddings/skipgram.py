"""Skip-gram with negative sampling, in blocks: the step behind all four torch methods.

With l(x) = log(1 + e^-x), a center w and a context c cost

    l(u_w · v_c) + Σ_n l(-u_w · v_n)          over negatives n

word2vec samples contexts and negatives one pair at a time. We depart from that (our reconstruction):
one matrix product scores every center of a block against every candidate, and a weight says how
often word2vec would have sampled that pair. In expectation the gradient is word2vec's.
Summing many pairs' steps can overshoot, which `limits` prevents.

FastText changes only how u_w is made (`inputs`), word2vec_π only the weights (`policies`), and MOE
adds one more loss of the same form (`moe`).
"""

from dataclasses import dataclass

import torch
from torch.nn.functional import softplus

from lab.embeddings.blocks import Step
from lab.embeddings.inputs import MeanOfRows, OwnRows
from lab.embeddings.limits import Limits
from lab.embeddings.policies import importance
from lab.embeddings.settings import Policy
from lab.embeddings.subwords import Bags


def negative_weights(weights: torch.Tensor, negatives: int, shared: int) -> torch.Tensor:
    """[B, L, 1] A center is owed `negatives` draws for each context, spread over the K shared ones."""
    return weights.sum(-1, keepdim=True) * (negatives / shared)


def loss(scores: torch.Tensor, weights: torch.Tensor, negatives: int) -> torch.Tensor:
    """The equation above, summed over a step. Training needs only `descent`; this is for watching it."""
    positive, negative = scores[..., : weights.shape[-1]], scores[..., weights.shape[-1] :]
    owed = negative_weights(weights, negatives, negative.shape[-1])
    return (weights * softplus(-positive)).sum() + (owed * softplus(negative)).sum()


def descent(
    u: torch.Tensor, v: torch.Tensor, scores: torch.Tensor, weights: torch.Tensor, negatives: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Minus the gradient of `loss` for u and for v, derived by hand: -∂l/∂score is label - σ(score)."""
    contexts = weights.shape[-1]
    error = torch.sigmoid(scores)  # [B, L, C + K]
    positive, negative = error[..., :contexts], error[..., contexts:]
    torch.addcmul(weights, positive, weights, value=-1, out=positive)  # weight · (1 - σ)
    negative *= -negative_weights(weights, negatives, negative.shape[-1])  # weight · (0 - σ)
    return torch.bmm(error, v), torch.bmm(error.mT, u)  # [B, L, D], [B, C + K, D]


@dataclass(frozen=True)
class SkipGram:
    input_table: torch.Tensor  # [words (+ buckets), D]
    output_table: torch.Tensor  # [words, D]
    negatives: int
    bags: Bags | None  # each word's rows of the input table, with subwords
    policy: Policy | None
    limits: Limits

    def train(self, step: Step, rate: float) -> tuple[torch.Tensor, torch.Tensor]:
        """Take one step, and return the scores and weights that it used."""
        centers = (
            MeanOfRows(self.input_table, step.centers, self.bags)
            if self.bags
            else OwnRows(self.input_table, step.centers)
        )
        rows = step.candidates.flatten()
        u = centers.vectors  # [B, L, D]
        v = self.output_table.index_select(0, rows).view(*step.candidates.shape, -1)  # [B, C + K, D]
        scores = torch.bmm(u, v.mT)  # [B, L, C + K]

        weights = step.weights  # [B, L, C]
        if self.policy:
            weights = weights * importance(scores[..., : weights.shape[-1]], weights, self.policy)

        move_u, move_v = descent(u, v, scores, rate * weights, self.negatives)
        move_v = move_v.flatten(0, 1).mul_(self.limits.damping.index_select(0, rows))
        centers.move(self.limits.shorten(move_u))
        self.output_table.index_add_(0, rows, self.limits.shorten(move_v))
        return scores, weights
