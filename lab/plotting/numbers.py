"""Numbers as text, the same in the terminal, the app and the notebooks."""

import math

_TOO_FEW = "too few items for an interval"


def number(value: float, digits: int = 3) -> str:
    return "undefined" if math.isnan(value) else f"{value:.{digits}f}"


def with_interval(value: float, low: float, high: float) -> str:
    return number(value) if math.isnan(low) else f"{value:.3f} ({low:.3f} to {high:.3f})"


def word_score(value: float, low: float, high: float) -> str:
    """A score on a word list lacks its interval for one reason only."""
    if math.isnan(low) and not math.isnan(value):
        return f"{value:.3f} ({_TOO_FEW})"
    return with_interval(value, low, high)


def difference(value: float, low: float, high: float) -> str:
    """Empty for the model that the others are compared with."""
    if math.isnan(value):
        return ""
    return f"{value:+.3f}" if math.isnan(low) else f"{value:+.3f} ({low:+.3f} to {high:+.3f})"


def signed(value: float, unit: str = "") -> str:
    """A difference, or with the unit "%" a change in percent. One that would round to zero gets another digit."""
    if math.isnan(value):
        return "undefined"
    digits = 1 if unit else 3
    if round(value, digits) == 0 and round(value, digits + 1) != 0:
        digits += 1
    return f"{value:+.{digits}f}{unit}".replace("-", "−")
