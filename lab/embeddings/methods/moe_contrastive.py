"""MOE with a contrastive spelling loss (our addition): a misspelling must pick its word out of some rivals.

MOE pulls a misspelling toward its word's own row, which is a small part of the vector that neighbors are found by.
Here the target is that whole vector u, held constant, and the score is a cosine at a temperature τ:

    L_spelling = Σ_M -log( exp(s(m, e)) / Σ_r exp(s(m, r)) )          s(m, r) = cos(m, u_r) / τ

Pairs are drawn in groups, and the rivals r are the expected words of the whole group. The two losses mix as in MOE.

Shapes: a step draws G groups of R pairs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.embeddings.methods.declaration import option
from lab.embeddings.methods.moe import MOE

if TYPE_CHECKING:
    from torch import Tensor

    from lab.embeddings.methods.step import Step

GROUP_BLOCKS = 8  # of 16 pairs each
SHORTEST = 0.5  # A shorter misspelling counts as this long, since a cosine's slope grows as a vector shrinks.


class ContrastiveMOE(MOE):
    name = "moe-contrastive"
    title = "MOE with a contrastive loss, our addition"
    version = 1
    color = "#882255"
    marker = "star-diamond"

    alpha: float = option(0.15, "α", "The spelling loss's share.", within=(0, 0.99))
    spelling_temperature: float = option(0.1, "Spelling τ", "The spelling loss's temperature.", within=(0.01, 10))

    def spelling_loss(self, step: Step) -> Tensor:
        from torch.nn.functional import normalize

        groups = self.groups(len(step.centers))
        m, expected = step.draw_misspellings(groups * GROUP_BLOCKS)
        m = m.view(groups, -1, self.training.dim)  # [G, R, D]
        u = step.input_vectors(expected.view(groups, -1)).detach()  # [G, R, D]

        cosines = normalize(m, dim=-1, eps=SHORTEST) @ normalize(u, dim=-1).mT  # [G, R, R]
        log_probabilities = (cosines / self.spelling_temperature).log_softmax(-1)  # [G, R, R]
        costs = -log_probabilities.diagonal(dim1=1, dim2=2)  # [G, R], since misspelling i stands for word i
        owed = step.centers.numel() * (self.training.window + 1)
        return owed * costs.mean()

    def centers_per_pair(self) -> float:
        """The same at any α, which keeps the training nearly as quick as FastText's."""
        return 6

    def groups(self, text_blocks: int) -> int:
        """How many to draw for so many blocks of text."""
        return max(1, round(text_blocks / self.centers_per_pair() / GROUP_BLOCKS))
