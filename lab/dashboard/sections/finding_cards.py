"""The main findings in plain words, side by side. Each links to its whole result."""

import streamlit as st

from lab.dashboard.frame import view
from lab.dashboard.results import REFERENCE, outcome_of
from lab.dashboard.widgets import chart, plain
from lab.thesis import registry
from lab.thesis.report.finding_charts import small_bars
from lab.thesis.report.findings import Finding, findings


def show() -> None:
    found = findings(lambda name: outcome_of(name, REFERENCE) if name in registry.experiments() else None)
    for column, finding in zip(st.columns(len(found), border=True), found, strict=True):
        with column, st.container(gap="xsmall"):
            _show(finding)
    st.caption(
        "From the reference results. Under each chart is the first bar's lead over the second, with its 95% interval."
        + " † Older code made this result." * any(finding.outdated for finding in found)
    )


def _show(finding: Finding) -> None:
    question = finding.question
    panel = registry.named(question.experiment).panel_of(question.figure)
    assert panel is not None
    address = {"view": panel.view, "results": REFERENCE}
    st.page_link(view(panel.page), label=f"**{plain(finding.headline)}**", query_params=address)
    st.caption(plain(question.evidence.measure))
    chart(small_bars(finding.bars), plain(finding.difference) + " †" * bool(finding.outdated))
