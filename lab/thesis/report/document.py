"""The report: one HTML file that needs no network."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

import pandas as pd

from lab.ctr.evaluation import within_tests
from lab.ctr.evaluation.scoring import ClickResults
from lab.ctr.figures import model_inputs, score_charts
from lab.ctr.figures.score_tables import click_scores, scores_within_tests
from lab.embeddings.exploring import report as vectors_report
from lab.plotting.html_page import chart, document, note, table
from lab.plotting.tables import readable
from lab.retrieval.evaluation import report
from lab.retrieval.evaluation.results import SearchResults
from lab.review.output.handover import masked_table
from lab.storage.runs import SEARCH_COMPARISON, VECTORS, Run
from lab.thesis.report import findings_html, scorecard_html, verdict_charts
from lab.thesis.report.claims import Find, Judged, footnote, scorecard
from lab.thesis.report.findings import findings
from lab.thesis.report.glossary import HOW_TO_READ

_STYLE = """
section:target {outline: 2px solid #0072B2; outline-offset: .5rem; scroll-margin-top: 1rem}
th, td {border-bottom: 1px solid #e5e5e5} @media print {section:target {outline: none}}
.wide {overflow-x: auto} .wide > * {min-width: 45rem}  /* on a phone, these scroll sideways by themselves */
@media screen and (max-width: 700px) {table.dataframe {display: block; overflow-x: auto}}
"""


def _note(*sentences: str) -> str:
    """The lab's notes are Markdown, whose backticks a page does without."""
    return note(*(sentence.replace("`", "") for sentence in sentences))


def _wide(html: str) -> str:
    return f"<div class='wide'>{html}</div>"


def _versions(versions: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def _rankers(run: Run, queries: bool) -> Iterator[str]:
    name = run.recipe.name.removesuffix("-rankers")
    yield from report.sections(SearchResults.load(run), name, masked_table if queries else None)
    yield _note(f"Compared on {run.created[:10]}.")


def _click_models(run: Run, queries: bool) -> Iterator[str]:
    results = ClickResults.load(run)
    totals = results.summary.iloc[0]
    simulated = "simulated " if results.simulated else ""
    yield f"<h2>Click models on {escape(run.recipe.name.removesuffix('-comparison'))}</h2>"
    yield f"<p>{totals['impressions']:,} {simulated}test impressions with {totals['clicks']:,} clicks."
    yield "AUC is the chance that a click outscores a non-click: 0.5 is guessing."
    yield "Calibration is predicted clicks over observed clicks.</p>"
    yield table(click_scores(results.summary)) + _note(*results.notes)
    yield f"<h3>{model_inputs.TITLE}</h3>" + table(model_inputs.inputs_and_scores(results.summary, results.positions))
    yield _note(model_inputs.how_to_read(results.positions))
    if len(results.positions):
        yield chart(score_charts.positions(results.positions, results.simulated))
    if len(results.tests):
        yield "<h3>Within tests</h3>" + table(scores_within_tests(results.tests)) + _note(within_tests.NOTE)
    by = results.curves["by"].iloc[0]  # the query, unless the log has only ads
    yield chart(score_charts.cumulative_auc(results.curves, by, simulated=results.simulated))
    yield chart(score_charts.reliability(results.reliability, results.simulated))
    if queries:
        unseen = results.examples.query("by == 'query' and cut == 'unseen'").drop(columns=["by", "cut"])
        yield "<h3>The most shown pairs of never-seen queries</h3>" + table(
            readable(masked_table(unseen.iloc[:20, :4]))
        )
    yield _note(f"Made on {run.created[:10]}, from a log with the checksum {run.recipe.inputs['logs'][:16]}.")


def _evidence(judged: Judged) -> str:
    """One section, which prints on one page."""
    figure = verdict_charts.evidence(judged)
    ours = " (our addition)" if judged.claim.ours else ""
    return f'<section id="{judged.key}"><h3>{escape(judged.claim.text)}{ours}</h3>{chart(figure)}</section>'


def _experiment(members: Sequence[Judged]) -> Iterator[str]:
    """The charts of one experiment's claims, and then those that give their context."""
    outcome = members[0].outcome
    first, *others = map(_evidence, members)
    yield f"<section><h2>{escape(outcome.title)}</h2>{first}</section>"
    yield from others
    figures = outcome.figures
    *charts, last = [_wide(chart(figures[key])) for key in dict.fromkeys(judged.claim.figure for judged in members)]
    yield from (f"<section>{each}</section>" for each in charts)
    yield f"<section>{last}{_note(*outcome.notes, 'Bars are 95% intervals.')}</section>"


def _findings(find: Find, source: str) -> Iterator[str]:
    found = findings(find)
    if found:
        yield "<h2>What the lab found</h2>" + findings_html.STYLE + findings_html.cards(found)
        yield _note(source, findings_html.how_to_read(found))


def _claims(find: Find, source: str, preset: str) -> Iterator[str]:
    card = scorecard(find)
    yield f"<h2>The thesis's claims</h2><p>{escape(source)}</p>" + _note(HOW_TO_READ)
    yield scorecard_html.STYLE + scorecard_html.scorecard(card, lambda judged: f"#{judged.key}")
    yield _note(footnote(find, preset))
    about_charts = _note("In the charts below:", verdict_charts.CAPTION)
    yield f"<section><h2>Terms</h2>{scorecard_html.terms(card)}{about_charts}</section>"
    provenance = []
    for name in dict.fromkeys(judged.outcome.name for judged in card):
        members = [judged for judged in card if judged.outcome.name == name]
        yield from _experiment(members)
        outcome = members[0].outcome
        command = f"lab experiment {name} --preset {preset}"
        provenance.append(
            (outcome.title, command, _versions(outcome.versions or {}), _versions(outcome.settings["libraries"]))
        )
    columns = ["result", "the command that repeats it", "the versions that made it", "libraries"]
    rows = pd.DataFrame(provenance, columns=columns)
    yield "<h2>Provenance</h2>" + table(rows.drop(columns="libraries"))
    yield _note("Measured with", "; or ".join(rows["libraries"].unique()) + ".")


def render(find: Find, source: str, preset: str, runs: Sequence[Run], queries: bool, thesis: bool) -> str:
    vectors = [run.path for run in runs if run.recipe.kind == VECTORS]
    parts = list(vectors_report.sections(vectors)) if vectors else []
    for run in runs:
        if run.path not in vectors:
            sections = _rankers if run.recipe.kind == SEARCH_COMPARISON else _click_models
            parts += sections(run, queries)
    if thesis:
        subtitle = "<p>Word embeddings for web search and advertising, after B. Edizel's 2019 thesis.</p>"
        parts = [subtitle, *parts, *_findings(find, source), *_claims(find, source, preset)]
    return document("Embedding Lab report", parts, _STYLE + report.STYLE)
