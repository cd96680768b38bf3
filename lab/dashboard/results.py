"""An experiment on a page: the result that comes with the lab, or the user's own."""

import plotly.graph_objects as go
import streamlit as st

from lab.dashboard import tasks
from lab.dashboard.frame import task_outcome
from lab.dashboard.widgets import chart, choice, download, plain
from lab.experiments import index
from lab.experiments.outcome import Outcome
from lab.experiments.presets import find_preset
from lab.figures.tables import readable

REFERENCE, OWN = "Reference", "Your runs"
# experiment -> its page, and its view there
PLACES = {
    name: (page, view)
    for (page, view), names in {
        ("policy", "Offsets"): "offsets windows",
        ("policy", "τ and s"): "temperature cap rate",
        ("policy", "Learned or fixed"): "policy policy-subwords",
        ("policy", "Languages"): "languages datasets",
        ("misspellings", "By α and edits"): "neighborhoods neighborhood-segments",
        ("misspellings", "Trade-off"): "robustness",
        ("misspellings", "Meaning"): "misspelled-similarity misspelled-analogies",
        ("misspellings", "Tagging"): "tagging",
        ("clicks", "Calibration"): "ctr-models",
        ("clicks", "Blends"): "ctr-blends",
        ("clicks", "Learning"): "ctr-training-size ctr-age",
        ("clicks", "Market"): "ctr-marketplace ctr-relevance",
        ("clicks", "Real data"): "ctr-home-depot ctr-trec",
    }.items()
    for name in names.split()
}
GAINS = (
    "Each point is a difference from the model named above it, with its 95% interval. One that crosses zero is no "
    "detectable difference."
)


def choose_source(has_own: bool, *others: str, default: str | None = None) -> str:
    about = "The reference results come with the lab: its `full` preset. Your runs are those on this machine."
    widget = {"widget": st.selectbox, "width": 230} if others else {}
    return choice(
        "Results",
        [REFERENCE, OWN, *others],
        "results",
        default or (OWN if has_own else REFERENCE),
        help=about,
        **widget,
    )


def has_own(name: str) -> bool:
    return index.saved_at(name, find_preset()) is not None


@st.cache_resource(max_entries=60, show_spinner=False)
def _outcome(name: str, preset: str | None, saved_at: float | None) -> Outcome | None:
    return index.reference(name) if preset is None else index.saved(name, find_preset(preset))


def outcome_of(name: str, source: str) -> Outcome | None:
    preset = find_preset()
    return (
        _outcome(name, None, None) if source == REFERENCE else _outcome(name, preset.name, index.saved_at(name, preset))
    )


@st.cache_resource(max_entries=60, show_spinner=False, hash_funcs={Outcome: id})
def _figures(outcome: Outcome) -> tuple[Outcome, dict[str, go.Figure]]:
    return outcome, outcome.figures  # holding the outcome keeps its id its own


def experiment(name: str, source: str, **figures: str) -> None:
    """`figures` names those to show, each with a sentence on how to read it. The tables fold out below."""
    if (outcome := outcome_of(name, source)) is None:
        _offer(name)
        return
    for key, how_to_read in figures.items():
        chart(_figures(outcome)[1][key], how_to_read)
    with st.expander(f"The numbers and the method: {outcome.title}", key=f"numbers {name}", on_change="rerun") as fold:
        if fold.open:
            st.caption(plain(" ".join(outcome.notes).replace("`", "")))
            for title, table in outcome.tables.items():
                st.dataframe(readable(table), hide_index=True)
                download(table, f"{name}-{title}", "data" in table)


def _offer(name: str) -> None:
    about, label, preset = index.EXPERIMENTS[name], f"Running {name}", find_preset().name
    if lacking := about.lacks():
        st.info(plain(f"{about.title}. {lacking}"))
        return
    task_outcome(label)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        arguments = {"label": label, "function": "experiment", "name": name, "preset": preset}
        st.button("Run it", f"run {name}", on_click=tasks.start, kwargs=arguments, disabled=tasks.channel.is_busy())
        st.caption(f"You have not run “{about.title}” yet. It trains what it lacks, which may take some minutes.")
