"""The lab's errors and warnings on a page: with the page's own remedies, and the user's own file names."""

import os
import re

from lab.checks import SettingError, flag
from lab.embeddings.methods import METHODS
from lab.errors import Problem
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
ROAS_FIELD = "Or a return on spend, such as 4"
TEXT_FIELD = "The column with the text"
IRRELEVANT_FIELD = "Irrelevant up to grade"
QUERIES_FIELD = "The file of queries"

# The setting that an error names -> what the page can do about it. For any other, the page shows the cause alone.
_REMEDIES = {
    "columns": "Say which it is under “Columns”.",
    "id_column": "Give each product an id of its own, or choose “(none)” for the id under “Columns”.",
    "catalog_id": "If the catalog has a column of ids, choose it for the id under “Columns”.",
    "time_column": "Fill it in, or choose “(none)” for the time under “Columns”.",
    "test_column": "If the log holds no randomized tests, choose “(none)” for the test under “Columns”.",
    "date_format": f"Say how the dates are written under “{DATE_FIELD}”, as in %d/%m/%Y.",
    "irrelevant": f"If every listed product is relevant, set “{IRRELEVANT_FIELD}” to 0.",
    "queries": f"Upload their texts under “{QUERIES_FIELD}”.",
    "typos": "Choose other models, or upload misspellings of their words on the page Your data.",
    "size": "Upload a part of it.",
    "vector_file": "Upload vectors as word2vec, GloVe or fastText write them.",
    "min_count": "Lower “Minimum count”, or upload more running text.",
    "sample": "For a small corpus, set “Subsampling” to 0.",
    "lr": "Lower “Learning rate”.",
    "remove": "You can remove it under “Saved runs”, on the page Your data.",
}


def plain(text: str) -> str:
    """Somebody's text for a place that reads Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def worded(problem: Exception | str) -> str:
    """An error or a warning, with the page's remedy in place of the command line's."""
    if isinstance(problem, SettingError):
        return f"“{_labels().get(problem.setting, problem.setting)}” {problem.cause}"
    if isinstance(problem, Problem):
        return f"{problem.cause} {_REMEDIES.get(problem.setting, '')}".rstrip()
    return str(problem)


def for_page(problem: Exception | str) -> str:
    """The message as Markdown that shows it literally. It names a file without the lab's folders."""
    message = worded(problem)
    slash = re.escape(os.sep)
    inner = rf"(?:uploads{slash}[a-z-]+{slash}[0-9a-f]+|runs){slash}"
    for folder in (home().resolve(), home()):
        message = re.sub(re.escape(str(folder)) + slash + inner, "", message)
    # A method's own errors still name flags, since any edit to its code makes its saved runs stale.
    message = message.replace(" or --buckets", "")
    fields = {flag(name): f"“{label}”" for name, label in _labels().items()}
    message = re.sub(r"--[a-z][a-z-]*", lambda found: fields.get(found[0], found[0]), message)
    return plain(message)


def _labels() -> dict[str, str]:
    """A setting -> the label of its field."""
    labels = TRAINING_FIELDS | {"date_format": DATE_FIELD, "irrelevant": IRRELEVANT_FIELD}
    labels |= {"target_cpa": TARGET_FIELD, "target_roas": ROAS_FIELD}
    for method in METHODS.values():
        labels |= {name: option.label for name, option in method.options().items() if option.within}
    return labels
