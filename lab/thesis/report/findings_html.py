"""The findings as HTML, which the app and the report share."""

from collections.abc import Sequence
from html import escape

from lab.plotting.styles import GRAY, color
from lab.thesis.report.findings import Finding

_LONGEST_BAR = 75  # percent of a card's width, which leaves room for its number
STYLE = """<style>
.findings {display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: 1rem}
.findings article {border: 1px solid #88888850; border-radius: .5rem; padding: 1rem; break-inside: avoid}
.findings h3 {margin: 0 0 .5rem; font-size: 1.05rem; line-height: 1.3}
.finding, .finding p {font-size: .875rem; line-height: 1.3}
.finding p {margin: .4rem 0 0} .finding p:first-child {margin: 0}
.finding small {font-size: .75rem; opacity: .75} .finding small, .finding .gap {white-space: nowrap}
.finding .bar {display: inline-block; height: .7rem; margin-right: .4rem; print-color-adjust: exact}
</style>"""


def how_to_read(found: Sequence[Finding]) -> str:
    text = "In parentheses are 95% intervals. The small print names each model as the other charts do."
    return text + " † Older code made this result." * any(finding.outdated for finding in found)


def bars(finding: Finding) -> str:
    """What was measured, a bar from zero for each model, and the leads. The model in question has the colored bar."""
    evidence = finding.question.evidence
    lines = [escape(evidence.measure) + " †" * bool(finding.outdated)]
    longest = finding.bars["value"].max()
    for row in finding.bars.itertuples():
        shade = color(row.model) if row.model == evidence.model else GRAY
        width = _LONGEST_BAR * max(0, row.value / longest)
        bar = f'<span class="bar" style="width: {width:.1f}%; background: {shade}"></span>'
        lines.append(f"{escape(row.label)} <small>{escape(row.title)}</small><br>{bar}<b>{row.text}</b>")
    leads = [f'{escape(name)}: <span class="gap">{gap}</span>' for name, gap in finding.leads.items()]
    lines.append("<br>".join(leads))
    return f'<div class="finding">{"".join(f"<p>{line}</p>" for line in lines)}</div>'


def cards(found: Sequence[Finding]) -> str:
    """Side by side where there is room."""
    articles = [
        f"<article><h3>{escape(finding.headline)}</h3>{bars(finding)}"
        f"<p class='note'>{escape(finding.question.about)}</p></article>"
        for finding in found
    ]
    return f'<div class="findings">{"".join(articles)}</div>'
