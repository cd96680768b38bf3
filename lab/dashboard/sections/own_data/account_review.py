"""The account review of an uploaded click log."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import lab
from lab.ctr.figures.score_charts import term_ratios
from lab.dashboard.address import choice, typed
from lab.dashboard.frame import task_button, task_outcome
from lab.dashboard.messages import TARGET_FIELD, for_page
from lab.dashboard.widgets import chart, collected, download, plain, row
from lab.embeddings.pretrained.distilling import distill_job
from lab.embeddings.pretrained.everyday import EVERYDAY_WORDS
from lab.errors import LabError
from lab.review.output import page, wording, workbook
from lab.review.output.figures import candidate_rows, result_rows, term_rows, theme_map
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Review

SHOWN = 300  # rows of a table. Its download has them all.
_ACTIONS = {"To exclude": TO_EXCLUDE, "To add": TO_ADD, "Overlaps": OVERLAP}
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
    opening = st.container()
    with row():
        target = _target() if review.facts.benchmark else None
        if target:
            review, said = _reviewed(path, target_cpa=target, **options)
        _downloads(review, f"{path.name.split('.')[0]}-review")
    opening.caption(plain(" · ".join(review.facts.heading)))
    opening.markdown("\n\n".join(map(plain, wording.summary(review))))

    tables = {"Words": review.words, "Spelling variants": review.variants, "Phrases": review.phrases}
    kind = choice("Terms to review", ["Themes", *_ACTIONS, *tables], "terms")
    if kind == "Themes":
        _themes(review)
    elif kind in _ACTIONS:
        _candidates(review, _ACTIONS[kind])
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


def _target() -> float | None:
    text = typed(TARGET_FIELD, "target", "", 12, placeholder="the account's own", width=220).strip()
    try:
        return float(text) if text else None
    except ValueError:
        raise LabError(f"“{TARGET_FIELD}” must be a plain number, such as 25 or 7.50.") from None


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
    negatives = workbook.negative_keywords(review)
    clear = negatives.loc[negatives["its_evidence"] == "clear", "keyword"]
    if action == TO_EXCLUDE and len(clear):
        with st.expander(f"The {len(clear):,} negative keywords of the clear candidates, to copy"):
            st.caption("Read first what each candidate would block.")
            st.code("\n".join(f'"{keyword}"' for keyword in clear), language=None, height=240)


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
