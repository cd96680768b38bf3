"""Run the chapters' experiments, report on them, and get the data that they read."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from lab.data import catalog
from lab.data.files import replacing
from lab.errors import LabError
from lab.experiments import index
from lab.experiments.outcome import Outcome, check_folder, save
from lab.experiments.presets import find_preset
from lab.places import PathLike
from lab.report.claims import scorecard
from lab.report.page import render
from lab.runs import COMPARISON, open_run


def list_experiments() -> pd.DataFrame:
    rows = [(name, chapter, e.title) for chapter, listed in index.CHAPTERS.items() for name, e in listed.items()]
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
) -> Outcome:
    """Run an experiment, training only what is missing. The result has `.tables`, `.figures` and `.notes`.

    `reference` gives the shipped result of the `full` preset instead. `out` is a folder that gets a
    folder `name` of CSV files, and with `html` the figures too.
    """
    if reference and (preset not in (None, "full") or text is not None or encoder is not None):
        raise LabError("--reference shows a saved result of the full preset, so it takes no other settings.")
    if html and out is None:
        raise LabError("--html writes the figures beside the tables. Name a folder for both with --out.")
    folder = None if out is None else Path(out).expanduser() / name
    if folder and name in index.EXPERIMENTS:
        check_folder(folder)
    outcome = index.reference(name) if reference else index.run(name, find_preset(preset), text=text, encoder=encoder)
    if folder:
        save(outcome, folder, html)
    return outcome


def write_report(
    out: PathLike, *, preset: str | None = None, runs: Sequence[PathLike] = (), queries: bool = False
) -> Path:
    """One offline HTML file: the scorecard and its charts, from the reference results or your own of a `preset`.

    `runs` adds results of `compare_ctr`. Their queries are left out unless `queries` is set.
    """
    if (path := Path(out).expanduser()).suffix.lower() not in (".html", ".htm"):
        raise LabError(f"The name {path} must end in .html.")
    comparisons = [open_run(run, COMPARISON) for run in ([runs] if isinstance(runs, str | Path) else runs)]
    find: Callable[[str], Outcome | None] = index.reference
    source = "From the reference results that come with the lab: its full preset."
    if preset is not None:
        find, source = partial(index.saved, preset=find_preset(preset)), f"From your own runs of the {preset} preset."
        if scorecard(find).empty:
            raise LabError(
                f"You have run none of the scorecard's experiments. Run: lab experiment all --preset {preset}"
            )
    with replacing(path) as draft:
        draft.write_text(render(find, source, comparisons, queries), encoding="utf-8")
    return path


def list_data() -> pd.DataFrame:
    """The catalog, with each dataset's credit and license, and how many of its files are `fetched`."""
    rows = [
        {"name": name, "about": d.about, "credit": d.credit, "license": d.license, "files": len(d.files)}
        | {"fetched": sum(file.local.is_file() for file in d.files), "bytes": sum(file.bytes for file in d.files)}
        for name, d in catalog.datasets().items()
    ]
    return pd.DataFrame(rows)


def fetch_data(names: str | Sequence[str] = "all") -> list[Path]:
    """Fetch datasets and return their folders. `all` is every one that may be downloaded."""
    open_to_all = [name for name, dataset in catalog.datasets().items() if all(file.url for file in dataset.files)]
    given = [names] if isinstance(names, str) else names
    listed = {n: catalog.files(n) for name in given for n in (open_to_all if name == "all" else [name])}
    return [catalog.fetch(files)[0].parent for files in listed.values()]
