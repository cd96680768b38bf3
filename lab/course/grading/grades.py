"""From a folder of notebooks to one table. Each notebook's answers run in a process of their own."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from lab.checks import check_range
from lab.course.assignments import ASSIGNMENTS
from lab.course.assignments.marking import Verdict
from lab.course.grading import worker
from lab.course.grading.handed_in import HandedIn
from lab.errors import LabError, warn
from lab.runtime.progress import bar
from lab.runtime.resources import Resources
from lab.storage.paths import PathLike, as_path

MOST_AT_ONCE = 4  # processes, each of which holds torch
START_SECONDS = 120  # for a process to import torch on a busy machine


def grade(folder: PathLike, time_limit: float = 20) -> pd.DataFrame:
    """Score the notebooks in `folder` and its subfolders, on other examples than `check` shows.

    **This runs the students' code, with your permissions.** Each answer gets `time_limit` seconds.
    A row has the `notebook`, its `points` `out_of` how many, a 1 or 0 for each of its assignments, and `remarks`.
    """
    check_range("time_limit", time_limit, 0.1, 3600)
    top = as_path(folder)
    if not top.is_dir():
        raise LabError(f"{top} is no folder. Name the folder that holds the students' notebooks.")
    found = sorted(path.relative_to(top) for path in top.rglob("*.ipynb") if not path.is_dir())
    found = [path for path in found if not any(part.startswith(".") for part in path.parts)]  # Jupyter's checkpoints
    if not found:
        raise LabError(f"{top} holds no notebooks. If they came as a zip file, unpack it first.")

    warn("Grading runs the students' code on this machine, with your permissions.")
    rows = []
    with bar("grading") as progress, ThreadPoolExecutor(min(MOST_AT_ONCE, Resources.choose().threads)) as pool:
        for path, row in zip(found, pool.map(lambda path: _row(top / path, time_limit), found), strict=True):
            rows.append({"notebook": path.as_posix()} | row)
            progress(len(rows) / len(found), f"{len(rows)} of {len(found)} notebooks")
    numbers = ["points", "out_of", *(name for name in ASSIGNMENTS if any(name in row for row in rows))]
    return pd.DataFrame(rows, columns=["notebook", *numbers, "remarks"]).astype(dict.fromkeys(numbers, "Int64"))


def _row(path: Path, seconds: float) -> dict[str, object]:
    try:
        notebook = HandedIn(path)
    except LabError as error:
        return {"points": 0, "remarks": str(error)}
    owed = notebook.owed()
    if not owed:
        return {"points": 0, "remarks": "It holds none of the course's assignments."}

    verdicts = {}
    answers = {}
    for name in owed:
        try:
            answers[name] = notebook.answer(name)
        except LabError as error:
            verdicts[name] = Verdict(False, str(error))
    while waiting := {name: code for name, code in answers.items() if name not in verdicts}:
        verdicts |= _run(waiting, seconds)

    points = {name: int(verdicts[name].passed) for name in owed}
    remarks = " ".join(verdicts[name].message for name in owed if not verdicts[name])
    return {"points": sum(points.values()), "out_of": len(owed), **points, "remarks": remarks}


def _run(answers: dict[str, list[str]], seconds: float) -> dict[str, Verdict]:
    """The verdicts up to the first answer that ends the process. The caller starts another for the rest."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / worker.ANSWERS).write_text(json.dumps(answers), encoding="utf-8")
        command = [sys.executable, "-m", worker.__name__, str(seconds)]
        silent = subprocess.DEVNULL
        with suppress(subprocess.TimeoutExpired):
            latest = START_SECONDS + seconds * len(answers)
            subprocess.run(command, cwd=folder, stdin=silent, stdout=silent, stderr=silent, timeout=latest)
        if not (folder / worker.TIMED_OUT).exists():
            raise LabError("The process that grades could not start, so nothing was graded.")
        marks = (folder / worker.MARKS).read_text(encoding="utf-8").splitlines()
        timed_out = (folder / worker.TIMED_OUT).stat().st_size > 0

    verdicts = [Verdict(*json.loads(line)) for line in marks]
    if len(verdicts) < len(answers):
        cause = f"ran past the time limit of {seconds:g} s" if timed_out else "made Python exit or crash"
        verdicts.append(Verdict(False, f"{list(answers)[len(verdicts)]} {cause}."))
    return dict(zip(answers, verdicts, strict=False))
