"""Numbers as text, the same in the terminal, the app and the notebooks."""

import math


def number(value: float, digits: int = 3) -> str:
    return "undefined" if math.isnan(value) else f"{value:.{digits}f}"


def with_interval(value: float, low: float, high: float) -> str:
    return number(value) if math.isnan(low) else f"{value:.3f} ({low:.3f} to {high:.3f})"


def difference(value: float, low: float, high: float) -> str:
    """Empty for the model that the others are compared with."""
    return "" if math.isnan(value) else f"{value:+.3f} ({low:+.3f} to {high:+.3f})"
