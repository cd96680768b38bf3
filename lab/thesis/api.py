"""Run the chapters' experiments."""

import os

import pandas as pd

from lab.checks import flag
from lab.errors import LabError
from lab.storage.paths import PathLike, as_path
from lab.thesis import registry
from lab.thesis.outcome import Outcome, check_folder, save
from lab.thesis.presets import find_preset


def list_experiments() -> pd.DataFrame:
    rows = [(each.name, chapter, each.title) for chapter, listed in registry.CHAPTERS.items() for each in listed]
    return pd.DataFrame(rows, columns=["name", "chapter", "title"])


def experiment(
    name: str,
    preset: str | None = None,
    out: PathLike | None = None,
    *,
    reference: bool = False,
    html: bool = False,
    text: str | None = None,
    encoder: str | None = None,
    **options: str | None,
) -> Outcome:
    """Run an experiment, training only what is missing. The result has `.tables`, `.figures` and `.notes`.

    `reference` gives the shipped result of the `full` preset instead. `out` is a folder that gets a
    folder `name` of CSV files, and with `html` the figures too. `text`, `encoder` and any further keyword are
    the option of the experiment that declares it.
    """
    options |= {"text": text, "encoder": encoder}
    registry.named(name)  # which refuses any other name
    for option, value in options.items():
        if not isinstance(value, str | os.PathLike | None):
            raise LabError(f"{flag(option)} takes a text, not a value of type {type(value).__name__}.")
    has_option = any(value is not None for value in options.values())
    if reference and (preset not in (None, "full") or has_option):
        raise LabError("--reference shows a saved result of the full preset, so it takes no other settings.")
    if html and out is None:
        raise LabError("--html writes the figures beside the tables. Name a folder for both with --out.")
    folder = None if out is None else as_path(out) / name
    if folder:
        check_folder(folder)
    outcome = registry.reference(name) if reference else registry.run(name, find_preset(preset), **options)
    if folder:
        save(outcome, folder, html)
    return outcome
