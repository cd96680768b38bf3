"""Checking a setting, with a message that calls it by its name on the command line."""

import math

from lab.errors import LabError


class SettingError(LabError):
    """A setting has a senseless value. The `cause` follows the setting's name, as in "must be a number"."""

    def __str__(self) -> str:
        return f"{flag(self.setting)} {self.cause}"


def check_range(name: str, value: float, low: float, high: float, *, whole: bool = False) -> None:
    """Refuse a setting outside low..high (both included), under its command-line name."""
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if not number or not low <= value <= high or (whole and not isinstance(value, int)):
        kind = "a whole number" if whole else "a number"
        span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise SettingError(f"must be {kind} {span}, not {value}.", name)


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise LabError(f"There is no {name} {value!r}. Choose one of: {', '.join(choices)}.")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
