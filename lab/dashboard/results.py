"""An experiment on a page: the result that comes with the lab, or the user's own."""

import plotly.graph_objects as go
import streamlit as st

from lab.dashboard.address import choice
from lab.dashboard.frame import task_button, task_outcome
from lab.dashboard.widgets import chart, download, plain
from lab.plotting.tables import readable
from lab.thesis import registry
from lab.thesis.declaration import Panel
from lab.thesis.outcome import Outcome
from lab.thesis.presets import find_preset

REFERENCE = "Reference"
OWN = "Your runs"


def choose_source(has_own: bool, *others: str, default: str | None = None) -> str:
    about = "The reference results come with the lab: its `full` preset. Your runs are those on this machine."
    widget = {"widget": st.selectbox, "width": 230} if others else {}
    return choice(
        "Results",
        [REFERENCE, OWN, *others],
        "results",
        default or (OWN if has_own else REFERENCE),
        pin=True,
        help=about,
        **widget,
    )


def has_own(panels: dict[str, Panel]) -> bool:
    """Whether the user has run the first experiment of a view."""
    return registry.saved_at(next(iter(panels)), find_preset()) is not None


@st.cache_resource(max_entries=60, show_spinner=False)
def _outcome(name: str, preset: str | None, saved_at: float | None) -> Outcome | None:
    return registry.shipped(name) if preset is None else registry.saved(name, find_preset(preset))


def outcome_of(name: str, source: str) -> Outcome | None:
    if source == REFERENCE:
        return _outcome(name, None, None)
    preset = find_preset()
    return _outcome(name, preset.name, registry.saved_at(name, preset))


@st.cache_resource(max_entries=60, show_spinner=False, hash_funcs={Outcome: id})
def _figures(outcome: Outcome) -> tuple[Outcome, dict[str, go.Figure]]:
    return outcome, outcome.figures  # holding the outcome keeps its id its own


def show_panels(panels: dict[str, Panel], source: str) -> None:
    for name, panel in panels.items():
        experiment(name, source, panel.captions)


def experiment(name: str, source: str, captions: dict[str, str]) -> None:
    """The figures that `captions` names, each with its sentence on how to read it. The tables fold out below."""
    outcome = outcome_of(name, source)
    if outcome is None and source == REFERENCE:
        st.info(f"No reference result of “{plain(registry.named(name).title)}” comes with the lab. Choose “{OWN}”.")
        return
    if outcome is None:
        _offer(name)
        return
    if outcome.outdated:
        st.caption(f":orange[:material/history:] {outcome.outdated}")
    _, figures = _figures(outcome)
    for key, how_to_read in captions.items():
        chart(figures[key], how_to_read)
    with st.expander(f"The numbers and the method: {outcome.title}", key=f"numbers {name}", on_change="rerun") as fold:
        if fold.open:
            st.caption(plain(" ".join(outcome.notes).replace("`", "")))
            for title, table in outcome.tables.items():
                st.dataframe(readable(table), hide_index=True)
                download(table, f"{name}-{title}", "data" in table)


def _offer(name: str) -> None:
    about = registry.named(name)
    label = f"Running {name}"
    preset = find_preset().name
    lacking = about.lacks()
    if lacking:
        st.info(plain(f"{about.title}. {lacking}"))
        return
    task_outcome(label)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        task_button("Run it", f"run {name}", label, label, "experiment", primary=False, name=name, preset=preset)
        st.caption(f"You have not run “{about.title}” yet. It trains what it lacks, which may take some minutes.")
