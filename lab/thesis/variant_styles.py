"""The colors and markers of the variants that only the experiments compare."""

import lab.ctr.figures
import lab.embeddings.figures  # noqa: F401  Both register their models' styles.
from lab.plotting.styles import BLUE, BROWN, GRAY, GREEN, ORANGE, PINK, RED, STYLES, Style

VARIANT_STYLES = {
    "fixed policy": STYLES["skipgram"],
    "learned policy": STYLES["word2vec-pi"],
    "harmonic window": Style(BLUE, "square"),
    "harmonic offsets": Style(BLUE, "square"),
    "uniform offsets": Style(RED, "circle"),
    "moe, α 0.01": Style("#F0B07A", "diamond-open"),
    "moe, α 0.25": Style("#A84300", "diamond-tall"),
    "moe, α 0.5": Style("#7A3B2E", "diamond-wide"),
    "transformer": Style(ORANGE, "hexagram"),
    "encoder, all n-grams": Style(PINK, "square"),
    "encoder, characters": Style(RED, "diamond"),
    "encoder, words": Style(BLUE, "circle"),
    "encoder, sentence vector": Style(BROWN, "pentagon-open"),
    "A/B": Style(BLUE, "circle"),
    "text match": Style(GREEN, "square"),
    "A/B against text match": Style(RED, "diamond"),
    "A/A": Style(GRAY, "circle-open"),
}
