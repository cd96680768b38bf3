"""The report, as one offline file."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from lab.errors import LabError
from lab.storage.outputs import check_output_file, replacing
from lab.storage.paths import PathLike, as_path
from lab.storage.runs import COMPARISON, SEARCH_COMPARISON, VECTORS, open_run
from lab.thesis import registry
from lab.thesis.outcome import Outcome
from lab.thesis.presets import find_preset
from lab.thesis.report.claims import scorecard
from lab.thesis.report.document import render


def write_report(
    out: PathLike,
    *,
    preset: str | None = None,
    runs: Sequence[PathLike] = (),
    queries: bool = False,
    thesis: bool = True,
) -> Path:
    """One offline HTML file: the scorecard and its charts, from the reference results or your own of a `preset`.

    `runs` adds word vectors, or results of `compare_ctr` or `evaluate_search`, whose queries are left out unless
    `queries` is set. Without `thesis`, the file holds those runs alone.
    """
    path = as_path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise LabError(f"The name {path} must end in .html.")
    check_output_file(path)
    if isinstance(runs, str) or not isinstance(runs, Iterable):
        runs = [runs]
    if not thesis and (preset is not None or not runs):
        raise LabError("--no-scorecard writes only the results that --run names. Give a --run, and no --preset.")
    opened = [open_run(run, COMPARISON, SEARCH_COMPARISON, VECTORS) for run in runs]
    find: Callable[[str], Outcome | None] = registry.shipped
    source = "From the reference results that come with the lab: its full preset."
    shown_preset = "full"
    if preset is not None:
        shown_preset = find_preset(preset).name
        find = partial(registry.saved, preset=find_preset(preset))
        source = f"From your own runs of the {preset} preset."
        if not scorecard(find):
            raise LabError(
                f"You have run none of the scorecard's experiments. Run: lab experiment all --preset {preset}"
            )
    with replacing(path) as draft:
        draft.write_text(render(find, source, shown_preset, opened, queries, thesis), encoding="utf-8")
    return path
