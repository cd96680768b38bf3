"""What the lab raises and warns of. Messages give the file, the cause and the remedy."""

import warnings


class Problem(Exception):
    """What an error and a warning share. The `cause` reads the same in every front end.

    If a setting mends it, `setting` names that, and `remedy` says how on the command line. The app shows the cause,
    and words a remedy of its own from the setting's name.
    """

    def __init__(self, cause: str = "", setting: str = "", remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}" if remedy else cause)
        self.cause = cause
        self.setting = setting


class LabError(Problem, ValueError):
    """Bad input or a senseless setting. The command line prints the message and exits with 2."""


class UnknownWordError(LabError, KeyError):
    """A model has no vector for a word and cannot compose one."""

    __str__ = LabError.__str__  # KeyError would put the message in quotes


class LabWarning(Problem, UserWarning):
    """The work goes on, but the user should know."""


def warn(cause: str, setting: str = "", remedy: str = "") -> None:
    warnings.warn(LabWarning(cause, setting, remedy), stacklevel=3)
