"""The runs under the lab's home: name one, or remove it."""

from pathlib import Path

import pandas as pd
import streamlit as st

from lab.dashboard import names
from lab.dashboard.address import choice
from lab.dashboard.models import demo_names, own_runs
from lab.dashboard.results import OWN, REFERENCE
from lab.dashboard.widgets import confirmed, plain, row, stop
from lab.storage import runs
from lab.storage.listing import remove_run
from lab.storage.runs import Run
from lab.thesis.training.word_vectors import MODELS

LONGEST_NAME = 40


def show() -> None:
    readable = runs.list_all(lambda _: None)
    made_by_user = [run for run in readable if "part" not in run.recipe.inputs]  # not on the demo's simulated log
    own = dict(reversed(own_runs(made_by_user).items()))  # the newest first
    whole = {run.path for run in readable}
    damaged = [path for path in runs.folders() if path not in whole]
    if not own and not damaged:
        stop("You have no runs of your own yet. What you train, compare or upload as vectors is listed here.")

    labels = {run.path.name: name for name, run in own.items()}
    labels |= {path.name: f"{path.name} (unreadable)" for path in damaged}
    by_folder = {run.path.name: run for run in own.values()}
    paths = {path.name: path for path in runs.folders()}
    with row():
        folder = choice("Run", list(labels), "run", widget=st.selectbox, format_func=labels.get, width=330)
        run = by_folder.get(folder)
        if run:
            _rename(run, taken=[name for name, other in own.items() if other is not run])
    if confirmed("Remove this run", f"Remove “{labels[folder]}” for good?", folder):
        _remove(paths[folder], run)
    if own:
        st.dataframe(_table(own), hide_index=True, row_height=28)
        st.caption("A name holds in the app. Commands and notebooks know a run by its folder.")


def _rename(run: Run, taken: list[str]) -> None:
    name = st.text_input("Name", names.name_for(run), LONGEST_NAME, key=f"name {run.id}", width=260).strip()
    if not st.button("Rename"):
        return
    if not name:
        st.warning("Type a name first.")
    elif name in (*taken, *MODELS, *demo_names().values(), OWN, REFERENCE):
        st.warning(plain(f"The name “{name}” is taken."))
    else:
        names.give(run, name)
        st.rerun()


def _remove(path: Path, run: Run | None) -> None:
    remove_run(path)
    if run:
        names.forget(run)
    st.query_params.pop("run", None)
    st.rerun()


def _table(own: dict[str, Run]) -> pd.DataFrame:
    rows = [
        (name, run.recipe.kind, run.recipe.method, run.created[:16].replace("T", " "), run.size / 1e6, run.path.name)
        for name, run in own.items()
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "method", "made (UTC)", "MB", "folder"]).round(1)
