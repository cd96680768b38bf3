"""An uploaded catalog: how it was read, its judgments, and the way to the Search page."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice
from lab.dashboard.frame import task_button, task_outcome, view
from lab.dashboard.messages import for_page
from lab.dashboard.models import name_of, saved_runs
from lab.dashboard.widgets import collected, confirmed, row
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.storage.paths import bundled
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX

PREVIEW = 4
NONE = "(none)"
ITSELF = "(in the catalog's table)"
EXAMPLE = "judgments.csv"


@st.cache_resource(max_entries=2, show_spinner="Reading")
def _sheet(path: Path) -> Sheet:
    """The path holds the file's checksum, so it can be the key."""
    return open_sheet(path)


@st.cache_resource(max_entries=2, show_spinner="Reading")
def _read(path: Path, judgments: Path | None, columns: dict[str, list[str]]) -> tuple[pd.DataFrame, str]:
    with collected() as said:
        documents = read_catalog(path, columns)
        queries = read_judgments(judgments, documents, None, columns).table["query"].nunique() if judgments else 0
    judged = f" {queries:,} queries have a relevant product." if judgments else ""
    return documents, for_page(f"The first of {len(documents):,} products.{judged} {' '.join(said)}")


def show(path: Path) -> None:
    sheet = _sheet(path)
    columns = _map_columns(sheet)
    judgments = _choose_judgments(path if sheet.has("query") else None)
    documents, said = _read(path, judgments, columns)
    st.dataframe(documents[:PREVIEW], hide_index=True, row_height=28)
    st.caption(said)

    options: dict[str, Any] = {"catalog": str(path), "judgments": judgments and str(judgments), "columns": columns}
    indexing = f"index {options}"
    comparing = f"compare {options}"
    with row():
        task_button("Index it, to search it", "index", f"Indexing {path.name}", indexing, "index_catalog", **options)
        if judgments:
            label = f"Comparing rankers on {path.name}"
            task_button("Compare the rankers", "rankers", label, comparing, "evaluate_search", False, **options)
        else:
            st.caption("With judgments, it also learns a reranker, and you can compare the rankers.")
    _link(task_outcome(indexing), SEARCH_INDEX, "Search it")
    _link(task_outcome(comparing), SEARCH_COMPARISON, "See the comparison")


def _link(result: str | None, kind: str, label: str) -> None:
    name = name_of(saved_runs(kind)[0], result) if result else None
    if name:
        st.page_link(view("search"), label=label, icon=":material/search:", query_params={"catalog": name})


def _map_columns(sheet: Sheet) -> dict[str, list[str]]:
    """Only what the user changed. The reader's own findings are the defaults."""
    names = [str(name) for name in dict.fromkeys(sheet.raw.columns)]
    mapping = {}
    with st.expander("Columns", not (sheet.has("title") or sheet.has("description"))), row():
        for ours in ("id", "title", "description"):
            default = str(sheet.cells(ours).name) if sheet.has(ours) else NONE
            theirs = choice(ours, [NONE, *names], f"column-{ours}", default, st.selectbox)
            if theirs != default:
                mapping[ours] = [] if theirs == NONE else [theirs]
    return mapping


def _keep(name: str, content: bytes) -> None:
    kept = uploads.keep(uploads.JUDGMENTS, name, content)
    st.query_params["judgments"] = next(key for key, path in uploads.listed(uploads.JUDGMENTS).items() if path == kept)


def _uploaded() -> None:
    file = st.session_state["upload judgments"]
    if file:
        _keep(file.name, file.getvalue())


def _choose_judgments(itself: Path | None) -> Path | None:
    about = "Judgments, if you have any: a table with query, id and relevance, or a click log."
    example = (EXAMPLE, (bundled("data") / EXAMPLE).read_bytes())
    with row():
        st.file_uploader(about, key="upload judgments", on_change=_uploaded)
        st.button("Use the example's judgments", on_click=_keep, args=example)
    files = ({ITSELF: itself} if itself else {}) | uploads.listed(uploads.JUDGMENTS)
    if not files:
        return None
    with row():
        name = choice("Judgments", [NONE, *files], "judgments", ITSELF if itself else NONE, st.selectbox, width=400)
        if name not in (NONE, ITSELF) and confirmed("Delete these judgments", f"Delete {name}?", str(files[name])):
            uploads.forget(files[name])
            st.query_params.pop("judgments", None)
            st.rerun()
    return files.get(name)
