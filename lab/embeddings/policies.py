"""Which contexts a center word learns from: word2vec's fixed policy, and word2vec_π's learned one.

word2vec draws a radius uniformly from 1..l, so offset i is a context with probability
(l - |i| + 1) / l. Normalized, that is its behavior policy

    b(i) = (l - |i| + 1) / (l (l + 1))

word2vec_π keeps b and learns a target policy π. Each pair's step is weighted off-policy:

    π(i | w) ∝ b(i) · exp(u_w · v_(c_i) / τ)          weight = min(s, π(i | w) / b(i))

The thesis names the two policies and the capping value s; these formulas are our reconstruction.
"""

import torch

from lab.embeddings.settings import Policy


def offset_weights(offsets: str, window: int) -> torch.Tensor:
    """[2l + 1] how often offset -l..l is a context. Every scheme sums to l + 1, as word2vec's does."""
    distance = torch.arange(-window, window + 1).abs().float()
    shape = {
        "word2vec": window - distance + 1,
        "uniform": torch.ones_like(distance),
        "harmonic": 1 / distance,
    }[offsets]
    shape[window] = 0  # the center itself
    return shape * (window + 1) / shape.sum()


def importance(scores: torch.Tensor, behavior: torch.Tensor, policy: Policy) -> torch.Tensor:
    """min(s, π / b) along the last axis. `behavior` is 0 where there is no context, and is renormalized."""
    logits = torch.add(behavior.sign().sub_(1).mul_(1e30), scores, alpha=1 / policy.temperature)
    preference = logits.sub_(logits.amax(-1, keepdim=True)).clamp_(min=-60).exp_()  # ∝ π / b
    mean = (behavior * preference).sum(-1, keepdim=True) / behavior.sum(-1, keepdim=True)
    return preference.div_(mean.nan_to_num_(1.0)).clamp_(max=policy.cap)
