"""What surrounds every page: the navigation, and the training's progress."""

from pathlib import Path

import streamlit as st

from lab.dashboard.widgets import plain
from lab.errors import LabError
from lab.experiments.demo import steps
from lab.experiments.presets import DEMO_PRESETS, Preset, find_preset
from lab.experiments.trainer import is_training, read_status, start_child


def show(*pages: tuple[str, str, str]) -> None:
    """Each page is its file in `views`, its title and its icon."""
    st.set_page_config(page_title="Embedding Lab", page_icon=":material/hub:", layout="wide")
    st.html("<style>.stMainBlockContainer {padding: 3.6rem 2.5rem 3rem}</style>")  # fit a 720-line projector
    views = Path(__file__).parent / "views"
    page = st.navigation(
        [st.Page(views / f"{file}.py", title=title, icon=icon) for file, title, icon in pages], position="top"
    )
    try:
        preset = find_preset(among=DEMO_PRESETS)
        with st.container():
            _training(preset)
        page.run()
    except LabError as error:
        st.error(plain(str(error)))


def _missing(preset: Preset) -> list[str]:
    return [step.name for step in steps(preset) if not step.done()]


def _training(preset: Preset) -> None:
    missing, total = _missing(preset), len(steps(preset))
    if not missing:
        return
    if is_training(preset):
        _progress(preset, missing, total)
        return
    status = read_status(preset)
    if status.error:
        st.error(plain(f"Training {status.step} stopped: {status.error}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Train the missing models", type="primary", on_click=start_child, args=(preset,))
        st.caption(f"{len(missing)} of the demo's {total} steps are still to do. The pages fill as they finish.")


@st.fragment(run_every=1.5)
def _progress(preset: Preset, missing: list[str], total: int) -> None:
    if _missing(preset) != missing or not is_training(preset):
        st.rerun()  # the whole page, which has something new to show
    status, finished = read_status(preset), total - len(missing)
    text = f"Step {finished + 1} of {total}: **{missing[0]}**"
    done = status.done if status.step == missing[0] else 0
    note = f" {done:.0%}, {status.note}" if status.step == missing[0] and status.note else f" {done:.0%}"
    st.progress(min(1.0, (finished + done) / total), text + plain(note))
