"""The main findings in plain words, side by side. Each links to its whole result."""

import streamlit as st

from lab.dashboard.frame import view
from lab.dashboard.results import REFERENCE, outcome_of
from lab.dashboard.widgets import plain
from lab.thesis import registry
from lab.thesis.report import findings_html
from lab.thesis.report.findings import Finding, findings

_HEADLINE_STYLE = "<style>[class*=st-key-finding] a {padding: 0} [class*=st-key-finding] a p {line-height: 1.3}</style>"


def show() -> None:
    found = findings(lambda name: outcome_of(name, REFERENCE))
    st.html(findings_html.STYLE + _HEADLINE_STYLE)
    for column, finding in zip(st.columns(len(found), border=True), found, strict=True):
        with column, st.container(key=f"finding-{finding.question.experiment}", gap="small"):
            _show(finding)
    st.caption(f"From the reference results, which come with the lab. {findings_html.how_to_read(found)}")
    with st.expander("How these were measured"):
        for finding in found:
            st.markdown(f"**{plain(finding.headline)}.** {plain(finding.question.about)}")


def _show(finding: Finding) -> None:
    question = finding.question
    panel = registry.named(question.experiment).panel_of(question.figure)
    assert panel is not None
    address = {"view": panel.view, "results": REFERENCE}
    st.page_link(view(panel.page), label=f"**{plain(finding.headline)}**", query_params=address)
    st.html(findings_html.bars(finding))
