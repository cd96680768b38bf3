"""The thesis's claims against our results."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from lab.dashboard.results import REFERENCE, choose_source, outcome_of
from lab.dashboard.widgets import download, row
from lab.thesis.presets import find_preset
from lab.thesis.report import claims, scorecard_html
from lab.thesis.report.glossary import HOW_TO_READ


def address_of(judged: claims.Judged, source: str) -> str:
    return "verdict?" + urlencode({"claim": judged.key, "results": source})


def show() -> None:
    with row():
        st.markdown("##### Do the thesis's claims hold at our scale?", anchors=False, width="stretch")
        source = choose_source(has_own=False)
    preset = "full" if source == REFERENCE else find_preset().name
    find = partial(outcome_of, source=source)
    card = claims.scorecard(find)
    footnote = claims.footnote(find, preset)
    if not card:
        none_yet = "You have run none of these experiments yet. Each page offers to, and so does `lab experiment all`."
        st.info(footnote.removeprefix("† ") or none_yet)
        return
    whose = "the reference results" if source == REFERENCE else "your runs"
    st.caption(f"From {whose} (`{preset}` preset). A verdict links to its chart. {HOW_TO_READ}")
    with st.expander("What the terms mean"):
        st.html(scorecard_html.terms(card))
    st.html(scorecard_html.STYLE + scorecard_html.scorecard(card, partial(address_of, source=source)))
    if footnote:
        st.caption(footnote)
    download(claims.as_table(card), "scorecard")
