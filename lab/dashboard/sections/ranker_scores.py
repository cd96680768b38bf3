"""A comparison of rankers, which drills down to the hits of single queries."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lab.dashboard.address import choice
from lab.dashboard.models import BY_ID
from lab.dashboard.sections.hits import ranker_heading
from lab.dashboard.widgets import chart, download, pick_row, plain, row
from lab.embeddings.pretrained.everyday import STAND_IN_NOTE
from lab.retrieval.evaluation import figures
from lab.retrieval.evaluation.results import TO_GRADE, SearchResults
from lab.storage.runs import Run
from lab.thesis.demo import shop

GAIN, LOSE = "Gain most", "Lose most"
LISTED = 100


@st.cache_resource(max_entries=3, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def _loaded(run: Run) -> SearchResults:
    return SearchResults.load(run)


@st.cache_resource(max_entries=10, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def _results(run: Run, indexed: str | None, metric: str) -> SearchResults:
    return replace(_loaded(run), indexed=indexed or _loaded(run).indexed, chosen_metric=metric)


@st.cache_resource(max_entries=3, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def _by_frequency(run: Run) -> pd.DataFrame:
    return _loaded(run).by_frequency


def show(run: Run, index: Run | None) -> None:
    metric = choice("Measure", _loaded(run).summary["metric"].unique().tolist(), "metric")
    results = _results(run, index.facts["ranker"] if index else None, metric)
    st.markdown(plain(figures.finding(results)))
    title = "Simulated clicks" if results.simulated else ""
    chart(figures.ranker_chart(results.summary, metric, title), plain(figures.how_to_read(results, metric)))
    by_frequency = _by_frequency(run)
    if len(by_frequency):
        bands = by_frequency[by_frequency["metric"] == metric]
        title = f"{metric}, from new queries to frequent ones" + " (simulated clicks)" * results.simulated
        chart(
            figures.frequency_chart(bands, figures.main_rankers(results), title),
            "A seen query led to a click in the earlier period, which the rankers learned from. An unseen one did not.",
        )
    if shop.NOTE in results.notes:
        st.caption(shop.NOTE)
    if STAND_IN_NOTE in results.notes and index is None:  # or else the hits above have said so
        st.caption(STAND_IN_NOTE)
    with st.expander("The numbers and the method"):
        st.caption(plain(" ".join(results.notes).replace("`", "")))
        for segment in results.summary["segment"].unique():
            st.caption(f"{segment.capitalize()} queries")
            st.dataframe(figures.ranker_scores(results.summary, segment), hide_index=True, row_height=28)
        st.dataframe(figures.ranker_costs(results.rankers), hide_index=True, row_height=28)
        download(results.summary, "rankers", results.simulated)
    _sheet_to_grade(results)
    _single_queries(results)


def _sheet_to_grade(results: SearchResults) -> None:
    sheet = results.unjudged
    if len(sheet):
        download(sheet, "unjudged", label=f"Download {len(sheet):,} unjudged hits")
        then = "add them to your judgments, and compare again"
        if "clicks" in results.queries:  # A log has no column for grades, and the app takes one file of judgments.
            then = "and score them beside your log with the command `lab search evaluate --graded`"
        st.caption(f"They are among the first {TO_GRADE} hits of the main rankers. Fill in their relevance, {then}.")


def _single_queries(results: SearchResults) -> None:
    changes = results.changes
    with row():
        order = choice(f"The queries that the {results.followed} changes", [GAIN, LOSE], "changes")
        download(results.queries, "queries", results.simulated)
    listed = changes[changes["gain"] > 0] if order == GAIN else changes[changes["gain"] < 0][::-1]
    if listed.empty:
        st.info(f"No query {'gains' if order == GAIN else 'loses'}.")
        return
    listed = listed[:LISTED]
    asked = st.query_params.get("judged", "")
    query = asked if asked in listed["query"].tolist() else str(listed["query"].iloc[0])

    left, *sides = st.columns(3)
    with left:
        marks = ["▶" * (text == query) for text in listed["query"]]
        table = figures.query_changes(listed).drop(columns="read as")
        pick_row(table, "judged", lambda chosen: st.query_params.update(judged=chosen["query"]), marks, height=320)
        st.caption(plain(f"{results.metric} before, with “{results.baseline}”, and after. Click a query for its hits."))
    for side, model in zip(sides, (results.baseline, results.followed), strict=True):
        with side:
            _judged_hits(results, query, model)


def _judged_hits(results: SearchResults, query: str, model: str) -> None:
    def own(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["query"] == query) & (table["model"] == model)]

    hits = own(results.hits)
    st.markdown(ranker_heading(model, query, own(results.queries)["read_as"].iloc[0]))
    if hits.empty:
        st.caption("No hits.")
        return
    grades = ["" if pd.isna(grade) else f"{grade:.3g}" for grade in hits["relevance"]]
    table = pd.DataFrame({"grade": grades, "title": hits["title"].tolist()})
    st.dataframe(table, hide_index=True, row_height=24, column_config={"grade": st.column_config.TextColumn(width=55)})
