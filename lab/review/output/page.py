"""The review as one web page that needs no network, and speaks of this account alone."""

from collections.abc import Iterator
from html import escape

import pandas as pd

from lab.plotting.html_page import as_html, chart, document, note
from lab.review.judging import CLEAR, LOOK, WORSE
from lab.review.output import wording
from lab.review.output.figures import candidate_rows, result_rows, theme_map
from lab.review.output.handover import masked_review
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Review

MOST_EXCLUSIONS = 40  # of each kind of evidence
MOST_ROWS = 15
_WORDY = ("term", "theme", "kind", "variants", "result", "evidence", "advice", "best ad group", "runs in")
_BELOW = {"example queries": "For example: ", "what it would block": "", "negatives": "Negative keywords: "}
_STYLE = """
nav a {margin-right: 1rem; white-space: nowrap} @media print {nav {display: none}}
.summary p {max-width: 52rem; margin: .7rem 0} .table {overflow-x: auto}
tbody {border-top: 1px solid #ddd; break-inside: avoid} th {vertical-align: bottom; color: #555; font-weight: 600}
th, td {text-align: right} td {white-space: nowrap; vertical-align: top}
.words {text-align: left; white-space: normal} td.words:first-child {font-weight: 600; overflow-wrap: anywhere}
td.words:first-child {min-width: 9rem} .worse {color: #A84300} .better {color: #0072B2} .clear {font-weight: 600}
.below td {text-align: left; white-space: normal; color: #555; font-size: 13px; padding: 0 .5rem .4rem 1.5rem}
.below td {overflow-wrap: anywhere} .blocks {color: #A84300} dt {font-weight: 600} dd {margin: 0 0 .5rem}
"""


def render(review: Review) -> str:
    review = masked_review(review)
    facts = review.facts
    sections = {
        wording.TITLES[TO_EXCLUDE]: _exclusions(review),
        "Themes": _themes(review),
        wording.TITLES[TO_ADD]: _keywords(review, TO_ADD),
        wording.TITLES[OVERLAP]: _keywords(review, OVERLAP),
        "Words": _terms(review, review.words, "The single words with the most at stake."),
        "Phrases": _terms(review, review.phrases, "Runs of two and three words."),
        "Spelling variants": _terms(review, review.variants, "Each word is counted together with its typos."),
        "How to read this": _glossary(review),
    }
    parts = [
        note(" · ".join(facts.heading)),
        "<div class='summary'>" + "".join(f"<p>{as_html(said)}</p>" for said in wording.summary(review)) + "</div>",
        "<nav>" + " ".join(f"<a href='#part-{i}'>{name}</a>" for i, name in enumerate(sections)) + "</nav>",
    ]
    for i, (name, section) in enumerate(sections.items()):
        parts += [f"<h2 id='part-{i}'>{name}</h2>", *section]
    return document(f"Search term review: {facts.name}", parts, _STYLE)


def _exclusions(review: Review) -> Iterator[str]:
    yield note(wording.LEADS[TO_EXCLUDE])
    candidates = wording.main_exclusions(review)
    for evidence, heading in ((CLEAR, "The evidence is clear"), (LOOK, "Worth a look, but may be chance")):
        found = candidates[candidates["evidence"] == evidence]
        rows = candidate_rows(found[:MOST_EXCLUSIONS], TO_EXCLUDE, review.facts).drop(columns="evidence")
        negatives = found["negatives"].where(found["negatives"] != found["term"], "")
        yield f"<h3>{heading}</h3>"
        yield _table(rows.assign(negatives=negatives[:MOST_EXCLUSIONS].to_numpy()), len(found))


def _themes(review: Review) -> Iterator[str]:
    yield note(wording.MAP_LEAD)
    yield chart(theme_map(review.themes, review.facts, review.simulated))
    yield _table(result_rows(review.themes, review.facts, "examples"), len(review.themes))


def _keywords(review: Review, action: str) -> Iterator[str]:
    found = review.candidates_to(action)
    yield note(wording.LEADS[action])
    yield _table(candidate_rows(found[:MOST_ROWS], action, review.facts), len(found))


def _terms(review: Review, table: pd.DataFrame, lead: str) -> Iterator[str]:
    yield note(lead)
    yield _table(result_rows(wording.leading_terms(table, review.facts)[:MOST_ROWS], review.facts), len(table))


def _glossary(review: Review) -> Iterator[str]:
    entries = wording.glossary(review.facts).items()
    yield "<dl>" + "".join(f"<dt>{escape(term)}</dt><dd>{escape(said)}</dd>" for term, said in entries) + "</dl>"


def _table(rows: pd.DataFrame, total: int) -> str:
    """The longer texts of a row stand on lines below it."""
    if rows.empty:
        return "<p>None.</p>"
    prefixes = _BELOW | {"runs in": "Runs in: "}
    columns = [name for name in rows if name not in prefixes]
    head = "".join(f"<th class='{'words' * (name in _WORDY)}'>{escape(name)}</th>" for name in columns)
    bodies = []
    for row in rows.to_dict("records"):
        cells = "".join(f"<td class='{_classes(name, row[name])}'>{as_html(row[name])}</td>" for name in columns)
        lines = [
            f"<div class='{'blocks' * ('Would block' in row[name])}'>{prefix}{as_html(row[name])}</div>"
            for name, prefix in prefixes.items()
            if row.get(name)
        ]
        below = f"<tr class='below'><td colspan='{len(columns)}'>{''.join(lines)}</td></tr>" if lines else ""
        bodies.append(f"<tbody><tr>{cells}</tr>{below}</tbody>")
    html = f"<div class='table'><table><thead><tr>{head}</tr></thead>{''.join(bodies)}</table></div>"
    if total > len(rows):
        html += note(f"These are the first {len(rows):,} of {total:,}. The review's workbook has them all.")
    return html


def _classes(column: str, cell: str) -> str:
    classes = ["words"] * (column in _WORDY)
    if column == "result" and cell:
        classes.append("worse" if cell.startswith(WORSE) else "better")
    if column in ("result", "evidence") and cell.endswith(CLEAR):
        classes.append("clear")
    return " ".join(classes)
