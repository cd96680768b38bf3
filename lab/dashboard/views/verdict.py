"""One claim of the scorecard: the differences that decided it, and then its experiment. Only links lead here."""

from functools import partial

import streamlit as st

from lab.dashboard.address import choice
from lab.dashboard.frame import view
from lab.dashboard.results import choose_source, experiment, outcome_of
from lab.dashboard.widgets import chart, heading, plain, row, stop
from lab.thesis import registry
from lab.thesis.report import claims, scorecard_html, verdict_charts
from lab.thesis.report.glossary import HOW_TO_READ

heading("Verdict", "One claim of the scorecard, and the differences that decided it")
with row():
    st.page_link(view("overview"), label="Overview", icon=":material/arrow_back:")
    picker = st.container(width="stretch")
    source = choose_source(has_own=False)
card = {judged.key: judged for judged in claims.scorecard(partial(outcome_of, source=source))}
if not card:
    stop("You have run none of the scorecard's experiments yet. Each page offers to, and so does `lab experiment all`.")
with picker:
    key = choice("Claim", list(card), "claim", widget=st.selectbox, format_func=lambda key: card[key].claim.text)

judged = card[key]
outcome = judged.outcome
st.markdown(f"##### {plain(judged.claim.text)}", anchors=False)
chart(verdict_charts.evidence(judged), verdict_charts.CAPTION)
st.html(scorecard_html.STYLE + scorecard_html.table([judged]))
st.caption(f"{judged.section}. {HOW_TO_READ}")
st.html(scorecard_html.terms([judged]))

st.markdown(f"##### The experiment: {plain(outcome.title)}", anchors=False)
figure = judged.claim.figure
panel = registry.named(outcome.name).panel_of(figure)
experiment(outcome.name, source, {figure: panel.captions.get(figure, "") if panel else ""})
if panel:
    address = {"view": panel.view, "results": source}
    st.page_link(view(panel.page), label=f"More on the page “{plain(panel.view)}”", query_params=address)
