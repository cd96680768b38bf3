"""The account review of an uploaded click log."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import lab
from lab.ctr.figures.score_charts import term_ratios
from lab.dashboard.address import choice, typed_number
from lab.dashboard.frame import task_button, task_outcome
from lab.dashboard.messages import ROAS_FIELD, TARGET_FIELD, for_page
from lab.dashboard.widgets import chart, collected, download, plain, row
from lab.embeddings.pretrained.distilling import distill_job
from lab.embeddings.pretrained.everyday import EVERYDAY_WORDS
from lab.review.advice.keywords import EXACT_KEYWORD
from lab.review.output import editor, page, wording, workbook
from lab.review.output.figures import candidate_rows, negative_rows, result_rows, term_rows, theme_map
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Review

SHOWN = 300  # rows of a table. Its download has them all.
_ACTIONS = {"To exclude": TO_EXCLUDE, "To add": TO_ADD, "Overlaps": OVERLAP}
_TICK = "upload"
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@st.cache_resource(max_entries=3, show_spinner="Reviewing the terms.")
def _reviewed(path: Path, **options: Any) -> tuple[Review, str]:
    """The path holds the file's checksum, so it can be the key."""
    with collected() as said:
        review = lab.review_ctr_terms(path, **options)
    return review, for_page(" ".join(said))


def show(path: Path, options: dict[str, Any]) -> None:
    st.markdown("##### The account review", anchors=False)
    if not distill_job(words=EVERYDAY_WORDS).done:  # the page must not wait while they are made
        options = options | {"vectors": False}
        _offer_vectors()
    review, said = _reviewed(path, **options)
    name = path.name.split(".")[0]
    opening = st.container()
    with row():
        target = _target(review)
        if target:
            review, said = _reviewed(path, **target, **options)
        _downloads(review, f"{name}-review")
    opening.caption(plain(" · ".join(review.facts.heading)))
    things = [f"1. **{plain(command)}** {plain(worth)}" for command, worth in wording.to_do(review)]
    opening.markdown("\n\n".join([*things, *map(plain, wording.summary(review))]))
    _upload(review, f"{name}-upload.csv", key=f"{path} {options} {target}")

    results = {"Intents": review.intents, "Campaigns": review.campaigns, "Match types": review.match_types}
    results = {title: table for title, table in results.items() if len(table)}
    tables = {"Words": review.words, "Spelling variants": review.variants, "Phrases": review.phrases}
    kind = choice("Terms to review", ["Themes", *_ACTIONS, *results, *tables], "terms")
    if kind == "Themes":
        _themes(review)
    elif kind in _ACTIONS:
        _candidates(review, _ACTIONS[kind])
    elif kind in results:
        texts = ["words", "examples"] * (kind == "Intents")
        _table(result_rows(results[kind][:SHOWN], review.facts, *texts), results[kind], kind.lower(), review)
    else:
        _terms(review, tables[kind], kind)
    with st.expander("How to read this"):
        entries = wording.glossary(review.facts).items()
        st.markdown("\n\n".join(f"**{term}.** {plain(meaning)}" for term, meaning in entries))
    st.caption(said)


def _offer_vectors() -> None:
    label = "Making the everyday vectors"
    task_outcome(label)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        task_button("Get the everyday vectors", "everyday", label, label, "distill", False, words=EVERYDAY_WORDS)
        st.caption("Without them, the review's themes know no synonyms. They need a download of 90 MB, once.")


def _target(review: Review) -> dict[str, float]:
    """The option that the user filled in, if any."""
    fields = {"target_cpa": (TARGET_FIELD, "target")} if review.facts.benchmark else {}
    if review.facts.benchmark and "conversion_value" in review.facts.totals:
        fields["target_roas"] = (ROAS_FIELD, "target-roas")
    more: dict[str, Any] = {"placeholder": "the account's own", "width": 220}
    numbers = {option: typed_number(label, key, **more) for option, (label, key) in fields.items()}
    given = {option: number for option, number in numbers.items() if number is not None}
    if len(given) > 1:
        st.warning("Fill in one target only. Until then, neither counts.")
        return {}
    return given


def _upload(review: Review, name: str, key: str) -> None:
    """The analyst ticks the rows. `key` stands for this review, so that another one starts with its own ticks."""
    facts = review.facts
    placements = editor.uploadable(review.placements)
    is_keyword = placements["criterion_type"] == EXACT_KEYWORD
    negatives = review.negatives[review.negatives["keyword"].isin(placements.loc[~is_keyword, "keyword"])]
    to_add = review.candidates_to(TO_ADD)
    to_add = to_add[to_add["term"].isin(placements.loc[is_keyword, "keyword"])]
    if negatives.empty and to_add.empty:
        return

    with st.container(border=True):
        st.markdown("**To upload.** The recommended rows are ticked. Read what a row would block before you tick it.")
        first, second = st.tabs([f"Negative keywords ({len(negatives):,})", f"Keywords ({len(to_add):,})"])
        with first:
            rows = negative_rows(negatives, facts)
            negatives = negatives[_ticked(rows, negatives["recommended"], f"negatives {key}")]
            st.caption(wording.matching(facts))
        with second:
            is_recommended = to_add["term"].isin(placements.loc[is_keyword & placements["recommended"], "keyword"])
            to_add = to_add[_ticked(candidate_rows(to_add, TO_ADD, facts), is_recommended, f"keywords {key}")]
            st.caption(wording.LEADS[TO_ADD])

        of_negatives = placements.merge(negatives[["keyword", "criterion_type"]])
        ticked = pd.concat([of_negatives, placements[is_keyword & placements["keyword"].isin(to_add["term"])]])
        st.download_button(
            f"Download for Google Ads Editor (negatives: {len(negatives):,}, keywords: {len(to_add):,})",
            lambda: editor.render(ticked),
            name,
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
            type="primary",
            disabled=ticked.empty,
        )
        is_harmful = (negatives.get("blocked_converting_queries", 0) > 0) | (negatives["blocked_keywords"] != "")
        if is_harmful.any():
            harmful = ", ".join(negatives.loc[is_harmful, "keyword"])
            st.warning(plain(f"These ticked negatives would block a converting query or your keyword: {harmful}."))
        st.caption(plain(" ".join(editor.caveats(review))))


def _ticked(rows: pd.DataFrame, at_first: pd.Series, key: str) -> np.ndarray:
    """[rows] A mask."""
    fixed = list(rows)
    rows.insert(0, _TICK, at_first.to_numpy(dtype=bool))
    edited = st.data_editor(rows, hide_index=True, row_height=28, disabled=fixed, key=key)
    return edited[_TICK].to_numpy(dtype=bool)


def _downloads(review: Review, name: str) -> None:
    more: dict[str, Any] = {"on_click": "ignore", "icon": ":material/download:"}
    st.download_button("Download the workbook", lambda: workbook.render(review), f"{name}.xlsx", _WORKBOOK, **more)
    st.download_button("Download the web page", lambda: page.render(review), f"{name}.html", "text/html", **more)


def _table(rows: pd.DataFrame, whole: pd.DataFrame, name: str, review: Review) -> None:
    first = {rows.columns[0]: st.column_config.TextColumn(pinned=True)}
    st.dataframe(rows, hide_index=True, row_height=28, column_config=first)
    if len(whole) > SHOWN:
        st.caption(f"The first {SHOWN} of {len(whole):,}.")
    download(whole, name, review.simulated)


def _themes(review: Review) -> None:
    chart(theme_map(review.themes, review.facts, review.simulated), wording.MAP_LEAD)
    _table(result_rows(review.themes, review.facts, "examples"), review.themes, "themes", review)
    theme = choice("The queries of a theme", review.themes["theme"].tolist(), "theme", widget=st.selectbox, width=400)
    queries = review.queries[review.queries["theme"] == theme]
    _table(result_rows(queries[:SHOWN], review.facts), queries, "queries", review)


def _candidates(review: Review, action: str) -> None:
    found = review.candidates_to(action)
    st.caption(wording.LEADS[action])
    if found.empty:
        st.info("There are none in this account.")
        return
    shown = wording.main_exclusions(review) if action == TO_EXCLUDE else found
    rows = candidate_rows(shown[:SHOWN], action, review.facts)
    _table(rows, found, f"candidates-{action}", review)


def _terms(review: Review, table: pd.DataFrame, kind: str) -> None:
    if table.empty:
        st.info("None has 20 impressions or more.")
        return
    if review.facts.benchmark:
        leading = wording.leading_terms(table, review.facts)[:SHOWN]
        st.dataframe(result_rows(leading, review.facts, "examples"), hide_index=True, row_height=28)
    chart(
        term_ratios(table[:15], review.simulated),
        "Clicks over what the same ads got on other queries, with 95% intervals. A colored term stands out even among "
        "this many. These are candidates for review, and no causes.",
    )
    _table(term_rows(table[:SHOWN]), table, f"terms-{kind}", review)
