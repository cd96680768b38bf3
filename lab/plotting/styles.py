"""One color, marker and title a model, in every figure. Each subject registers the styles of its own models."""

import zlib
from dataclasses import dataclass

# Okabe and Ito's palette, which color-blind viewers can tell apart; the markers differ as well.
BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
RED = "#D55E00"
PINK = "#CC79A7"
GRAY = "#888888"
PURPLE = "#7B52AB"
BROWN = "#8C6D31"
_SPARE_COLORS = (BLUE, RED, SKY, GREEN, PURPLE, ORANGE, BROWN)  # for a user's own names


@dataclass(frozen=True)
class Style:
    color: str
    marker: str  # one of plotly's symbols
    title: str | None = None  # what is shown in place of the model's name
    dash: str | None = None  # a model that is only a reference has a gray, broken line of this kind


STYLES: dict[str, Style] = {}  # by a model's name


def style_of(model: str) -> Style:
    """A variant, such as "felr, small", has its model's color."""
    if model in STYLES:
        return STYLES[model]
    name, *changes = model.split(", ")
    if name in STYLES:
        return Style(STYLES[name].color, "hexagram" if len(changes) > 1 else "hexagram-open")
    return Style(_SPARE_COLORS[zlib.crc32(model.encode()) % len(_SPARE_COLORS)], "hexagon-open")


def color(model: str) -> str:
    return style_of(model).color


def is_reference(model: str) -> bool:
    return style_of(model).dash is not None


def title_of(label: str) -> str:
    """For display. A variant is a name, a comma and what differs. Any other label stays as it is."""
    name, comma, rest = label.partition(",")
    return (style_of(name).title or name) + comma + rest
