"""What surrounds every page: the navigation, and the progress of whatever is training."""

from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import address, tasks
from lab.dashboard.messages import for_page
from lab.dashboard.widgets import plain
from lab.errors import LabError
from lab.thesis.demo.steps import steps
from lab.thesis.demo.trainer import channel, start_child
from lab.thesis.presets import DEMO_PRESETS, Preset, find_preset

_STYLE = """<style>
.stMainBlockContainer {padding: 3.2rem 2.5rem 3rem}  /* for a screen of 720 lines */
[data-testid=stBottomBlockContainer] {padding: .5rem 2.5rem 1rem}
.stVerticalBlock {gap: .7rem}
h4 span span {font-weight: 400}
.stPageLink a, .stPageLink a * {white-space: normal !important; height: auto}  /* wrap, on a narrow screen */
/* Without their icons, all of the pages fit a projector's width. */
@media (max-width: 1150px) {[data-testid=stTopNavLink] span:has([data-testid=stIconMaterial]) {display: none}}
/* Streamlit's own CSV export would let a spreadsheet run a cell as a formula. Our download buttons do not. */
[data-testid=stElementToolbarButton]:has([aria-label^="Download as CSV"]) {display: none}
.st-key-map iframe, .st-key-map .stElementContainer {height: max(420px, 100vh - 176px) !important; flex: none}
.st-key-drill-down {scroll-margin: 4rem 0 1rem}
</style>"""


def view(name: str) -> Path:
    return Path(__file__).parent / "views" / f"{name}.py"


def show(*pages: tuple[str, str, str]) -> None:
    """Each page is its file in `views`, its title and its icon."""
    st.set_page_config(page_title="Embedding Lab", page_icon=":material/hub:", layout="wide")
    st.html(_STYLE)
    listed = [st.Page(view(file), title=title, icon=icon) for file, title, icon in pages]
    page = st.navigation([*listed, st.Page(view("verdict"), title="Verdict", visibility="hidden")], position="top")
    try:
        preset = find_preset(among=DEMO_PRESETS)
        with st.container():
            if (missing := _missing(preset)) and channel(preset).is_busy():
                _demo_progress(preset, missing)
        if tasks.channel.is_busy():
            with st.bottom:  # which stays in view, however far down the task's button is
                _task_progress()
        address.begin(page.title, st.container())
        page.run()
    except (LabError, OSError) as error:
        st.error(for_page(error))


def _missing(preset: Preset) -> list[str]:
    return [step.name for step in steps(preset) if not step.done()]


def offer_training(what: str) -> None:
    """`what` says what is missing."""
    preset = find_preset()
    if channel(preset).is_busy():
        st.info(f"{what} This fills by itself when that is trained.", icon=":material/hourglass_top:")
        return
    if (status := channel(preset).status()).error:
        st.error(plain(f"Training {status.step} stopped: {status.error}"))
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.button("Train the missing models", type="primary", on_click=start_child, args=(preset,))
        st.caption(f"{what} {len(_missing(preset))} of the demo's {len(steps(preset))} steps are still to do.")


def waiting(what: str) -> None:
    offer_training(what)
    st.stop()


def is_complete() -> bool:
    return not _missing(find_preset())


@st.fragment(run_every=1.5)
def _demo_progress(preset: Preset, missing: list[str]) -> None:
    if _missing(preset) != missing or not channel(preset).is_busy():
        st.rerun()  # the whole page, which has something new to show
    status, total = channel(preset).status(), len(steps(preset))
    finished, current = total - len(missing), status.step == missing[0]
    done = status.done if current else 0
    note = f" {done:.0%}" + (f", {status.note}" if current and status.note else "")
    st.progress(min(1.0, (finished + done) / total), f"Step {finished + 1} of {total}: **{missing[0]}**{plain(note)}")


@st.fragment(run_every=1)
def _task_progress() -> None:
    if not tasks.channel.is_busy():
        st.rerun()
    status = tasks.channel.status()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, status.done), f"**{plain(status.step)}** {status.done:.0%} {plain(status.note)}")
        st.button("Cancel", on_click=tasks.cancel)
    if status.more.get("results"):
        st.caption("  \n".join(map(plain, status.more["results"])))


def task_button(
    text: str, key: str, label: str, subject: str, function: str, primary: bool = True, **arguments: Any
) -> None:
    """Starts a task as `tasks.start` does, with the values of the run that handles the click."""
    if st.button(text, key, type="primary" if primary else "secondary", disabled=tasks.channel.is_busy()):
        tasks.start(label, subject, function, **arguments)
        st.rerun()  # to show its progress


def task_outcome(subject: str) -> str | None:
    """If the last task had this subject and has ended: say how, and return its result."""
    status = tasks.channel.status()
    if tasks.channel.is_busy() or status.more.get("subject") != subject:
        return None
    if "result" not in status.more:
        st.warning(for_page(f"{status.step} stopped. {status.error or 'The app was closed meanwhile.'}"))
        return None
    result = status.more["result"]
    if not Path(result).exists():  # it has been removed since
        return None
    st.success(for_page(f"{status.step}: done. {' '.join(status.more['said'])}"))
    return result
