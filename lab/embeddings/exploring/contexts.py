"""Context policies laid out for a look: the fixed one's offsets, and the learned one over a sentence."""

import numpy as np
import pandas as pd

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.methods.word2vec_pi import Word2VecPi
from lab.embeddings.vectors import from_run
from lab.errors import LabError, warn
from lab.readers.text.tokens import tokenize
from lab.storage.runs import Run

MOST_WORDS = 40


def offset_shares(corpus: Corpus, window: int, sample: float, seed: int = 1) -> pd.DataFrame:
    """`source`, `offset`, `share`: the closed form b(i), and the pairs that word2vec's own sampling draws."""
    rng = np.random.default_rng(seed)
    lines = corpus.lines[rng.random(len(corpus.tokens)) < corpus.keep_probabilities(sample)[corpus.tokens]]
    radius = rng.integers(1, window + 1, len(lines))
    offsets = [i for i in range(-window, window + 1) if i]
    drawn = {i: radius >= abs(i) for i in offsets}
    counts = {
        "sampled": [drawn[i].sum() for i in offsets],
        "sampled, stopping at line ends": [(drawn[i] & (np.roll(lines, -i) == lines)).sum() for i in offsets],
    }
    shares = {"closed form": [(window - abs(i) + 1) / (window * (window + 1)) for i in offsets]}
    shares |= {source: (np.array(pairs) / sum(pairs)).tolist() for source, pairs in counts.items()}
    return pd.DataFrame(shares | {"offset": offsets}).melt("offset", var_name="source", value_name="share")


def policy_over(run: Run, sentence: str, cap: float | None = None, temperature: float | None = None) -> pd.DataFrame:
    """One row a center and a context: `behavior` b, `target` π and `weight` min(s, π/b).

    s and τ are the run's, unless given.
    As in training, words outside the vocabulary are dropped first. Unlike training, none is subsampled.
    """
    import torch

    vectors = from_run(run)
    typed = tokenize(sentence)
    words = [word for word in typed if vectors.row(word) is not None]
    if not 2 <= len(words) <= MOST_WORDS:
        raise LabError(f"The sentence has {len(words)} words that the model knows, and needs 2 to {MOST_WORDS}.")
    if unknown := [word for word in typed if word not in words]:
        warn(f"Left out of the sentence, since the model does not know them: {', '.join(unknown[:10])}.")
    trained_with = {name: run.recipe.settings[name] for name in ("window", "offsets", "cap", "temperature")}
    method = Word2VecPi(**trained_with).with_settings(cap=cap, temperature=temperature)
    window = method.training.window

    rows = np.array([vectors.row(word) for word in words])
    scores = torch.from_numpy(vectors.matrix[rows] @ run.array("outputs")[rows].T)  # [center, context]
    places = torch.arange(len(words))
    offsets = places - places[:, None]  # [center, context]
    behavior = torch.tensor(method.offset_weights())[offsets.clamp(-window, window) + window]
    behavior = behavior * (offsets.abs() <= window)
    behavior /= behavior.sum(1, keepdim=True)
    target = method.with_settings(cap=1000).context_weights(scores, behavior)  # as good as uncapped
    weight = method.importance(scores, behavior)
    return pd.DataFrame(
        [
            (i, words[i], j, words[j], *(float(part[i, j]) for part in (behavior, target, weight)))
            for i, j in behavior.nonzero().tolist()
        ],
        columns=["center_place", "center", "context_place", "context", "behavior", "target", "weight"],
    )
