"""Small pieces that the pages share."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lab.dashboard.messages import plain, worded
from lab.embeddings.pretrained.everyday import stand_in_note
from lab.errors import LabWarning
from lab.readers.files import table_checksum
from lab.readers.row_counts import collecting_row_counts
from lab.readers.tables.writing import spreadsheet_csv
from lab.storage.runs import Recipe


def heading(title: str, lead: str) -> None:
    st.markdown(f"#### {title} &ensp; :gray[:small[{lead}]]", anchors=False)


def row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def chart(figure: go.Figure, how_to_read: str, on_point: Callable[[dict[str, Any]], None] | None = None) -> None:
    # Each click makes a new chart, so that no point stays selected and a second click on it counts too.
    clicks = st.session_state.get("points clicked", 0)
    key = f"chart {figure.layout.title.text} {clicks}"

    def selected() -> None:
        points = st.session_state[key].selection.points
        if on_point and points:
            on_point(points[0])
            st.session_state["points clicked"] = clicks + 1

    options: dict[str, Any] = {"key": key, "on_select": selected, "selection_mode": "points"} if on_point else {}
    st.plotly_chart(figure.update_layout(template="streamlit"), config={"displayModeBar": False}, **options)
    if how_to_read:
        st.caption(how_to_read)


@contextmanager
def drill_down() -> Iterator[None]:
    """Holds what a click on a chart's point changes. After such a click, the page scrolls to it."""
    with st.container(key="drill-down"):
        yield
    clicks = st.session_state.get("points clicked", 0)
    if clicks != st.session_state.get("points shown", 0):
        st.session_state["points shown"] = clicks
        scroll = 'document.querySelector(".st-key-drill-down").scrollIntoView({behavior: "smooth", block: "nearest"})'
        # The count makes it a new script, which the browser runs. The delay lets the tables take their height.
        st.html(f"<script>/* {clicks} */ setTimeout(() => {scroll}, 300)</script>", unsafe_allow_javascript=True)


def confirmed(label: str, question: str, subject: str) -> bool:
    """A button that asks before it deletes. The question holds only while `subject` stays the same."""

    def ask(about: str | None) -> None:
        st.session_state["asking"] = about

    if st.session_state.get("asking") != subject:
        st.button(label, icon=":material/delete:", type="tertiary", on_click=ask, args=(subject,))
        return False
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(plain(question), width="stretch")
        is_sure = st.button("Yes, for good", type="primary")
        st.button("Keep it", on_click=ask, args=(None,))
    if is_sure:
        ask(None)
    return is_sure


def download(table: pd.DataFrame, name: str, simulated: bool = False, label: str = "Download CSV") -> None:
    name = re.sub(r"[^\w-]+", "-", "simulated-" * simulated + name) + ".csv"
    marked = table.assign(data="simulated") if simulated else table
    st.download_button(
        label,
        lambda: spreadsheet_csv(marked),
        name,
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        key=name,
        type="tertiary",
    )


def pick_row(
    table: pd.DataFrame, key: str, on_row: Callable[[pd.Series], None], marks: Sequence[str] = (), **more: Any
) -> None:
    """A table in which a click on a cell chooses its row. Another table starts with nothing chosen.

    A table selects its first cell when it gains the focus, as after a click on a header. So its first column is a
    margin, whose cells Streamlit does not report. The margin holds the rows' `marks`, if there are any.
    """
    key = f"{key} {table_checksum(table)}"

    def selected() -> None:
        for position, _ in st.session_state[key].selection.cells:
            on_row(table.iloc[position])

    margin = {"_index": st.column_config.TextColumn("", width=42 if marks else 16)}
    st.dataframe(
        table.set_axis(list(marks) or [""] * len(table)),
        hide_index=False,
        row_height=28,
        column_config=margin | more.pop("column_config", {}),
        key=key,
        on_select=selected,
        selection_mode="single-cell",
        **more,
    )


@contextmanager
def collected() -> Iterator[list[str]]:
    """Afterwards, the list holds what the readers reported and warned of."""
    with (
        warnings.catch_warnings(record=True, action="always", category=LabWarning) as caught,
        collecting_row_counts() as said,
    ):
        yield said
    said += dict.fromkeys(worded(warning.message) for warning in caught or () if warning.category is LabWarning)


def stop(message: str) -> NoReturn:
    st.info(message)
    st.stop()


def say_if_stand_in(recipe: Recipe) -> None:
    if stand_in_note(recipe):
        st.caption(f":orange[:material/warning:] {stand_in_note(recipe)}")
