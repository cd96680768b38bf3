"""Small pieces that the pages share."""

import re

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lab.data.tables import spreadsheet_csv


def plain(text: str) -> str:
    """Somebody's text for a place that reads Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def heading(title: str, lead: str) -> None:
    st.subheader(title, anchor=False)
    st.markdown(lead)


def chart(figure: go.Figure, how_to_read: str) -> None:
    st.plotly_chart(figure.update_layout(template="streamlit"), config={"displayModeBar": False})
    st.caption(how_to_read)


def download(table: pd.DataFrame, name: str) -> None:
    st.download_button(
        "Download CSV",
        lambda: spreadsheet_csv(table),
        name,
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        key=name,
    )


def waiting(what: str) -> None:
    st.info(f"{what} This page fills by itself when that is trained.", icon=":material/hourglass_top:")
    st.stop()
