"""A comparison of rankers, which drills down to the hits of single queries."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lab.dashboard.address import choice
from lab.dashboard.models import BY_ID
from lab.dashboard.widgets import chart, download, pick_row, plain, row
from lab.retrieval.evaluation.figures import finding, query_changes, ranker_chart, ranker_costs, ranker_scores
from lab.retrieval.evaluation.results import METRICS, MRR, NDCG, NO_HIT, RECALL, SearchResults
from lab.storage.runs import Run

DEFINITIONS = {
    NDCG: "nDCG@10 is 1 if the first ten hits are the best products in the best order, and 0 if none is relevant.",
    MRR: "MRR@10 is 1 if the first hit is relevant, a half if only the second is, and so on.",
    RECALL: "Recall@100 is the share of the relevant products that are among the first hundred hits.",
    NO_HIT: "This is the share of the queries that find nothing, so further left is better.",
}
GAIN, LOSE = "Gain most", "Lose most"
LISTED = 100


@st.cache_resource(max_entries=3, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def _results(run: Run, indexed: str | None) -> SearchResults:
    results = SearchResults.load(run)
    return replace(results, indexed=indexed or results.indexed)


def show(run: Run, index: Run | None) -> None:
    results = _results(run, index.facts["ranker"] if index else None)
    st.markdown(plain(finding(results)))
    metric = choice("Measure", METRICS, "metric")
    chart(
        ranker_chart(results.summary, metric, ""),
        f"{DEFINITIONS[metric]} The dotted line is {results.baseline}, and the bars are 95% intervals.",
    )
    st.caption(plain(" ".join(results.notes)))
    with st.expander("The numbers"):
        for segment in results.summary["segment"].unique():
            st.caption(f"{segment.capitalize()} queries")
            st.dataframe(ranker_scores(results.summary, segment), hide_index=True, row_height=28)
        st.dataframe(ranker_costs(results.rankers), hide_index=True, row_height=28)
        download(results.summary, "rankers")
    _single_queries(results)


def _single_queries(results: SearchResults) -> None:
    changes = results.changes
    with row():
        order = choice(f"The queries that the {results.followed} changes", [GAIN, LOSE], "changes")
        download(results.queries, "queries")
    listed = changes[changes["gain"] > 0] if order == GAIN else changes[changes["gain"] < 0][::-1]
    if listed.empty:
        st.info(f"No query {'gains' if order == GAIN else 'loses'}.")
        return
    listed = listed[:LISTED]
    asked = st.query_params.get("judged", "")
    query = asked if asked in listed["query"].tolist() else str(listed["query"].iloc[0])

    left, *sides = st.columns([4, 3, 3])
    with left:
        marks = ["▶" * (text == query) for text in listed["query"]]
        table = query_changes(listed).drop(columns="read as")
        pick_row(table, "judged", lambda chosen: st.query_params.update(judged=chosen["query"]), marks, height=320)
        st.caption(f"{NDCG} before, with {results.baseline}, and after. Click a query for its hits.")
    for side, model in zip(sides, (results.baseline, results.followed), strict=True):
        with side:
            _judged_hits(results, query, model)


def _judged_hits(results: SearchResults, query: str, model: str) -> None:
    def own(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["query"] == query) & (table["model"] == model)]

    hits = own(results.hits)
    st.markdown(f"**{plain(model)}**  \n:gray[:small[read as {plain(own(results.queries)['read_as'].iloc[0])}]]")
    if hits.empty:
        st.caption("No hits.")
        return
    grades = ["" if pd.isna(grade) else f"{grade:.3g}" for grade in hits["relevance"]]
    table = pd.DataFrame({"grade": grades, "title": hits["title"].tolist()})
    st.dataframe(table, hide_index=True, row_height=24, column_config={"grade": st.column_config.TextColumn(width=55)})
