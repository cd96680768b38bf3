"""Figures of word vectors: a table in, a plotly figure out."""

from lab.embeddings.methods import METHODS
from lab.plotting.styles import BROWN, GRAY, PINK, PURPLE, STYLES, Style

STYLES.update({method.name: Style(method.color, method.marker) for method in METHODS.values()})
STYLES.update(
    {
        "word2vec-cbow": Style(BROWN, "cross"),
        "retrofit": Style(PINK, "star"),
        "speller": Style(PURPLE, "star-open"),
        "distilled": Style(PURPLE, "pentagon-open"),
        "distilled, retrofitted": Style(PURPLE, "pentagon"),
        "everyday": Style(PURPLE, "pentagon"),
        "edit distance": Style(GRAY, "x", dash="dash"),
    }
)
