"""Skip-gram with negative sampling.

Each word has an input vector u and an output vector v. With l(x) = log(1 + e^-x), a center word w and one of its
contexts c cost

    l(u_w · v_c) + Σ_n l(-u_w · v_n)          over some random words n, the negatives

word2vec draws a radius uniformly from 1..window, so the word at offset i is a context with probability

    b(i) = (window - |i| + 1) / window

word2vec samples one pair at a time. We score all pairs of a block of text with one matrix product, and weight each
by how often word2vec would have sampled it (our reconstruction). In expectation, the gradient is word2vec's.

Shapes: a step has B blocks. A block has L centers, the C words around them, and K negatives. A vector has D numbers.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.embeddings.methods.declaration import Method, option

if TYPE_CHECKING:
    from torch import Tensor

    from lab.embeddings.methods.step import Rows, Step

OFFSETS = ("word2vec", "uniform", "harmonic")


class SkipGram(Method):
    """Subclass it, override one of these functions, and give an instance to `lab.train`."""

    name = "skipgram"
    title = "Skip-gram, whole words only"
    version = 3
    engines = ("compiled", "torch")
    color = "#009E73"
    marker = "triangle-up"

    offsets: str = option("word2vec", "Offsets", "How contexts fade: word2vec, uniform or harmonic.", choices=OFFSETS)

    def compose(self, rows: Rows) -> Tensor:
        """The input vectors u of some words, from their rows in the tables."""
        return rows.own

    def pair_loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The cost of each score. Its label is 1 for a context, and 0 for a negative."""
        from torch.nn.functional import softplus

        signs = 2 * labels - 1
        return softplus(-signs * scores)  # l(score) for a context, and l(-score) for a negative

    def context_weights(self, scores: Tensor, behavior: Tensor) -> Tensor:
        """[B, L, C] how much each center learns from each context.

        `behavior` is b: the probability that word2vec samples the pair, which is 0 outside the center's window.
        No gradient flows through the `scores`.
        """
        return behavior

    def extra_loss(self, step: Step) -> Tensor | float:
        """Any other cost, summed over the step's centers, such as `0.01 * step.u.square().sum()`."""
        return 0.0

    def loss(self, step: Step) -> Tensor:
        """What a step descends."""
        return self.text_loss(step) + self.extra_loss(step)

    def text_loss(self, step: Step) -> Tensor:
        context_scores = step.u @ step.v_contexts.mT  # [B, L, C]
        negative_scores = step.u @ step.v_negatives.mT  # [B, L, K]
        step.weights = self.context_weights(context_scores.detach(), step.behavior)  # [B, L, C]
        return self.sampled_loss(context_scores, step.weights, negative_scores)

    def sampled_loss(self, scores: Tensor, weights: Tensor, negative_scores: Tensor) -> Tensor:
        """The first formula, summed over true pairs with these `scores` and `weights`."""
        true_costs = self.pair_loss(scores, scores.new_ones(()).expand_as(scores))  # [B, L, C]
        negative_costs = self.pair_loss(negative_scores, scores.new_zeros(()).expand_as(negative_scores))  # [B, L, K]

        # A center is owed some negatives for each true pair. The block's K negatives stand in for them.
        owed = self.training.negatives * weights.sum(-1)  # [B, L]
        return (weights * true_costs).sum() + (owed * negative_costs.mean(-1)).sum()

    def offset_weights(self) -> list[float]:
        """b(i) for i from -window to window. Every scheme sums to window + 1, as word2vec's does."""
        window = self.training.window
        distances = range(1, window + 1)
        if self.offsets == "word2vec":
            shape = [window - distance + 1.0 for distance in distances]
        elif self.offsets == "harmonic":
            shape = [1 / distance for distance in distances]
        else:
            shape = [1.0 for _ in distances]
        scale = (window + 1) / (2 * sum(shape))
        after = [scale * weight for weight in shape]
        return [*reversed(after), 0.0, *after]  # a word is no context of itself
