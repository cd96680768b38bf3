"""The review as one web page that needs no network, and speaks of this account alone."""

from collections.abc import Iterable, Iterator
from html import escape

import pandas as pd

from lab.plotting.html_page import as_html, chart, document, note
from lab.review.judging import CLEAR, WORSE
from lab.review.output import wording
from lab.review.output.figures import candidate_rows, negative_rows, result_rows, theme_map
from lab.review.output.handover import masked_review
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Review

MOST_EXCLUSIONS = 25
MOST_ROWS = 15
_WORDY = (
    *("term", "theme", "kind", "variants", "result", "evidence", "advice", "best ad group", "runs in"),
    *("negative keyword", "part of", "intent", "campaign", "match type"),
)
_BELOW = {"example queries": "For example: ", "what it would block": "", "words": "Words: "}
_STYLE = """
nav a {margin-right: 1rem; white-space: nowrap} @media print {nav {display: none}}
.to-do {background: #F3F7FA; border-radius: 8px; padding: .4rem 1.2rem .4rem 2.4rem; max-width: 52rem}
.to-do li {margin: .7rem 0} .to-do b {display: block; font-size: 18px} nav {line-height: 1.9}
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
    sections: dict[str, Iterable[str]] = {
        wording.RECOMMENDED: _negatives(review),
        wording.INTENTS: _results(review, review.intents, wording.LEADS[wording.INTENTS], "words"),
        wording.TITLES[TO_EXCLUDE]: _exclusions(review),
        wording.TITLES[TO_ADD]: _keywords(review, TO_ADD),
        wording.TITLES[OVERLAP]: _keywords(review, OVERLAP),
        "Themes": _themes(review),
        "Campaigns": _results(review, review.campaigns, ""),
        "Match types": _results(review, review.match_types, ""),
        "Words": _terms(review, review.words, "The single words with the most at stake."),
        "Phrases": _terms(review, review.phrases, "Runs of two and three words."),
        "Spelling variants": _terms(review, review.variants, "Each word is counted together with its typos."),
        "How to read this": _glossary(review),
    }
    things = "".join(f"<li><b>{as_html(do)}</b>{as_html(worth)}</li>" for do, worth in wording.to_do(review))
    sections = {name: html for name, section in sections.items() if (html := list(section))}
    parts = [
        note(" · ".join(facts.heading)),
        f"<ol class='to-do'>{things}</ol>" * bool(things),
        "<div class='summary'>" + "".join(f"<p>{as_html(said)}</p>" for said in wording.summary(review)) + "</div>",
        "<nav>" + " ".join(f"<a href='#part-{i}'>{name}</a>" for i, name in enumerate(sections)) + "</nav>",
    ]
    for i, (name, section) in enumerate(sections.items()):
        parts += [f"<h2 id='part-{i}'>{name}</h2>", *section]
    return document(f"Search term review: {facts.name}", parts, _STYLE)


def _negatives(review: Review) -> Iterator[str]:
    facts = review.facts
    recommended, to_weigh = wording.recommended(review), wording.to_weigh(review)
    yield note(wording.LEADS[wording.RECOMMENDED], wording.matching(facts))
    rows = negative_rows(recommended[:MOST_ROWS], facts).drop(columns="what it would block")
    yield _table(rows, len(recommended))
    if len(to_weigh):
        yield f"<h3>{wording.TO_WEIGH}</h3>{note(wording.LEADS[wording.TO_WEIGH])}"
        yield _table(negative_rows(to_weigh[:MOST_ROWS], facts), len(to_weigh))


def _exclusions(review: Review) -> Iterator[str]:
    candidates = wording.main_exclusions(review)
    first = candidates[:MOST_EXCLUSIONS]
    words = first["negatives"].where(first["negatives"] != first["term"], "")
    yield note(wording.LEADS[TO_EXCLUDE])
    yield _table(candidate_rows(first, TO_EXCLUDE, review.facts).assign(words=words.to_numpy()), len(candidates))


def _results(review: Review, table: pd.DataFrame, lead: str, *texts: str) -> Iterator[str]:
    if len(table):
        yield note(lead)
        yield _table(result_rows(table[:MOST_EXCLUSIONS], review.facts, *texts), len(table))


def _themes(review: Review) -> Iterator[str]:
    yield note(wording.MAP_LEAD)
    yield chart(theme_map(review.themes, review.facts, review.simulated))
    yield _table(result_rows(review.themes, review.facts, "examples"), len(review.themes))


def _keywords(review: Review, action: str) -> Iterator[str]:
    found = review.candidates_to(action)
    yield note(wording.LEADS[action])
    tiers = [rows for _, rows in found.groupby("tier")] if action == TO_ADD and len(found) else [found]
    for rows in tiers:
        yield _table(candidate_rows(rows[: MOST_ROWS // len(tiers) + 3], action, review.facts), len(rows))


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
