"""The lab's messages name flags and whole paths. On a page, they name its fields and the user's own file names."""

import os
import re

from lab.checks import flag
from lab.dashboard.widgets import plain
from lab.embeddings.methods import METHODS
from lab.storage.paths import home

TRAINING_FIELDS = {
    "dim": "Dimensions",
    "epochs": "Epochs",
    "window": "Window",
    "min_count": "Minimum count",
    "negatives": "Negatives",
    "seed": "Seed",
    "lr": "Learning rate",
    "sample": "Subsampling",
}
DATE_FIELD = "Date format"
TARGET_FIELD = "Target cost per conversion"
TEXT_FIELD = "The column with the text"
IRRELEVANT_FIELD = "Irrelevant up to grade"
QUERIES_FIELD = "The file of queries"
_REWORDED = {
    r": --column id=$": " by choosing “(none)” for the id under “Columns”.",
    r"give --irrelevant (\d+)": r"set --irrelevant to \1",
    r"--column time=(?!\")": "choose “(none)” for the time under “Columns”.",
    r'--column \w+="[^"]*"': "“Columns”",
    r"--column(?: NAME)?": f"“{TEXT_FIELD}”",
    r"use (--[a-z-]+) (\d+)": r"set \1 to \2",
    r" or --buckets": "",  # no page has that field
    r"`lab runs --remove [^`]+`": "“Saved runs”, on the page Your data,",
}


def for_page(message: str) -> str:
    """The message as Markdown that shows it literally."""
    slash = re.escape(os.sep)
    inner = rf"(?:uploads{slash}[a-z-]+{slash}[0-9a-f]+(?:{slash}\.[0-9a-f]+)?|runs){slash}"
    for folder in (home().resolve(), home()):
        message = re.sub(re.escape(str(folder)) + slash + inner, "", message)
    for pattern, words in _REWORDED.items():
        message = re.sub(pattern, words, message)
    fields = _fields()
    return plain(re.sub(r"--[a-z][a-z-]*", lambda found: fields.get(found[0], found[0]), message))


def _fields() -> dict[str, str]:
    """A flag -> the field that sets the same thing."""
    labels = TRAINING_FIELDS | {"date_format": DATE_FIELD, "target_cpa": TARGET_FIELD}
    labels |= {"irrelevant": IRRELEVANT_FIELD, "queries": QUERIES_FIELD}
    for method in METHODS.values():
        labels |= {name: option.label for name, option in method.options().items() if option.within}
    return {flag(name): f"“{label}”" for name, label in labels.items()}
