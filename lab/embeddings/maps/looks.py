"""What a map's figure and its page have in common: the clusters' colors, and labels fit for a projector."""

import colorsys
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lab.plotting.html_page import unmarked
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import WORD

ON_WORD = "#009E73"
ASTRAY = "#D55E00"
BOTH_ASTRAY = "#b4bac6"
_HUES = (212, 24, 152, 328, 44, 268, 186, 2, 96, 236, 298, 168)  # in degrees


def cluster_colors(clusters: pd.DataFrame) -> list[str]:
    """Each cluster takes the hue that is least like those of the clusters near it."""
    middles = clusters[["x", "y"]].to_numpy()
    palette = np.array(_HUES)
    hues: list[int] = []
    for middle in middles:
        nearness = 1 / (np.square(middles[: len(hues)] - middle).sum(axis=1) + 1e-6)  # [earlier clusters]
        apart = np.abs((palette[:, None] - hues + 180) % 360 - 180)  # [palette, earlier clusters] in degrees
        hues.append(palette[(np.exp(-apart / 20) @ nearness).argmin()])
    return [_color(hue) for hue in hues]


def _color(hue: int) -> str:
    lightness = 0.44 if 35 < hue < 200 else 0.6  # Yellows and greens look lighter than they are.
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue / 360, lightness, 0.74)).hex()


def shown(label: str, show_offensive: bool) -> str:
    """With each offensive word starred out after its first letter."""
    hidden = () if show_offensive else offensive_words()
    return WORD.sub(
        lambda word: word[0][0].ljust(len(word[0]), "*") if word[0].lower() in hidden else word[0], unmarked(label)
    )


def hidden_words(texts: Iterable[str]) -> list[str]:
    """The offensive words that these texts hold, for a page that stars them out itself."""
    words = WORD.findall(unmarked(" ".join(set(texts))).lower())
    return sorted(offensive_words().intersection(words))
