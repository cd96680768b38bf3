"""The scorecard as HTML, which the app and the report share."""

from collections.abc import Callable, Sequence
from html import escape

import pandas as pd

from lab.plotting.numbers import number, signed
from lab.plotting.styles import title_of
from lab.thesis.report import claims
from lab.thesis.report.claims import Judged
from lab.thesis.report.glossary import terms_in

_SHADES = {
    claims.HOLDS: "#009E7340",
    claims.PARTLY: "#E69F0040",
    claims.INCONCLUSIVE: "#88888830",
    claims.FAILS: "#D55E0050",
}
_MARKS = {claims.HOLDS: "✓", claims.FAILS: "✗", claims.INCONCLUSIVE: "?"}
_WIDTHS = {  # of each column, in percent
    "claim and verdict": 19,
    "measured on": 25,
    "model": 14,
    "baseline": 14,
    "difference, 95% interval": 16,
    "simple rival": 12,
}
STYLE = """<style>
.claims {width: 100%; border-collapse: collapse; table-layout: fixed; font-size: .875rem; line-height: 1.3}
.claims td, .claims th {padding: .3rem .5rem; text-align: left; vertical-align: top; overflow-wrap: break-word}
.claims tbody {border-top: 1px solid #88888850; break-inside: avoid}
.claims th {font-size: .8rem}
.claims small {display: block; font-size: .8rem; opacity: .75}
.claims .verdict {margin-top: .25rem}
.verdict {display: inline-block; padding: .1rem .45rem; border-radius: .4rem; font-size: .875rem; font-weight: 400}
.verdict, a.verdict {color: inherit; print-color-adjust: exact}
.claims-section {margin: 1.1rem 0 .3rem; font-weight: 600; break-after: avoid}
.terms {columns: 2 24rem; margin: 0} .terms p {font-size: .875rem; margin: 0 0 .4rem; break-inside: avoid}
@media screen and (max-width: 700px) {  /* A row becomes a block, whose cells name their columns. */
.claims, .claims tbody {display: block} .claims thead {display: none}
.claims tr {display: grid; grid-template-columns: 1fr 1fr} .claims td {padding: .2rem .5rem .2rem 0}
.claims td:empty {display: none} .claims td[rowspan] {font-weight: 600; padding-top: .5rem}
.claims td[rowspan], .claims td[data-column="measured on"] {grid-column: span 2}
.claims td[data-column]::before {content: attr(data-column); display: block; font-size: .7rem; opacity: .75}
}
</style>"""

Link = Callable[[Judged], str]
"""The address of a claim's chart."""


def badge(text: str, verdict: str, address: str = "") -> str:
    look = f'class="verdict" style="background: {_SHADES[verdict]}"'
    if address:
        return f'<a href="{escape(address)}" target="_self" {look}>{escape(text)}</a>'
    return f"<span {look}>{escape(text)}</span>"


def counts(card: Sequence[Judged]) -> str:
    return " ".join(
        badge(f"{label}: {count}", verdict) for (verdict, label), count in claims.count_verdicts(card).items()
    )


def _two_lines(first: str, second: str) -> str:
    return f"{escape(first)}<small>{escape(second)}</small>"


def _score(model: str, value: float) -> str:
    return "" if pd.isna(value) else _two_lines(number(value), title_of(model))


def _cells(row: pd.Series) -> str:
    seeds = "one seed" if row["seeds"] == 1 else f"{row['seeds']} seeds"
    low = signed(row["difference_low"], row["unit"])
    high = signed(row["difference_high"], row["unit"])
    difference = f"{_MARKS[row['finding']]} {signed(row['difference'], row['unit'])}"
    cells = [
        _two_lines(row["data"], f"{row['measure']}, {seeds}"),
        _score(row["model"], row["score"]),
        _score(row["baseline"], row["baseline_score"]),
        _two_lines(difference, "no interval" if pd.isna(row["difference_low"]) else f"{low} to {high}"),
        _score(row["rival"], row["rival_score"]),
    ]
    _, *columns = _WIDTHS
    return "".join(f'<td data-column="{column}">{cell}</td>' for column, cell in zip(columns, cells, strict=True))


def _claim(judged: Judged, link: Link | None) -> str:
    text = escape(judged.claim.text) + ("\u00a0†" if judged.outcome.outdated else "")
    verdict = badge(judged.label, judged.verdict, link(judged) if link else "")
    rows = [_cells(row) for _, row in judged.comparisons.iterrows()]
    rows[0] = f'<td rowspan="{len(rows)}">{text}<br>{verdict}</td>{rows[0]}'
    return "<tbody>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</tbody>"


def table(card: Sequence[Judged], link: Link | None = None) -> str:
    headings = "".join(f'<th style="width: {width}%">{name}</th>' for name, width in _WIDTHS.items())
    body = "".join(_claim(judged, link) for judged in card)
    return f'<table class="claims"><thead><tr>{headings}</tr></thead>{body}</table>'


def scorecard(card: Sequence[Judged], link: Link) -> str:
    """The count of the thesis's verdicts, and then a table for each section."""
    of_thesis = [judged for judged in card if not judged.claim.ours]
    parts = []
    if of_thesis:
        claimed = "1 claim" if len(of_thesis) == 1 else f"{len(of_thesis)} claims"
        parts.append(f"<p>{claimed} of the thesis: {counts(of_thesis)}</p>")
    for section, members in claims.by_section(card).items():
        parts.append(f'<p class="claims-section">{escape(section)} &ensp; {counts(members)}</p>')
        parts.append(table(members, link))
    return "".join(parts)


def terms(card: Sequence[Judged]) -> str:
    explained = [f"<p><b>{escape(term)}</b>: {escape(meaning)}</p>" for term, meaning in terms_in(card).items()]
    return f'<div class="terms">{"".join(explained)}</div>'
