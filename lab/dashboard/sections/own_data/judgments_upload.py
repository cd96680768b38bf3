"""The judgments beside an uploaded catalog: their file, its columns, its file of queries, and the irrelevant grades."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice, keep_with, typed_number
from lab.dashboard.messages import IRRELEVANT_FIELD, QUERIES_FIELD
from lab.dashboard.sections.own_data.receiving import receive
from lab.dashboard.widgets import confirmed, row, stop
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.retrieval.files.trec import read_qrels, read_topics

NONE = "(none)"
ITSELF = "(in the catalog's table)"
EXAMPLE = "judgments.csv"
PRODUCT = ("id", "title")
OUTCOME = ("relevance", "clicks", "time")
Columns = dict[str, list[str]]


@st.cache_resource(max_entries=4, show_spinner="Reading")
def sheet_of(path: Path) -> Sheet:
    """The path holds the file's checksum, so it can be the key."""
    return open_sheet(path)


@st.cache_data(max_entries=4, show_spinner="Reading")
def _is_qrels(path: Path) -> bool:
    return read_qrels(path) is not None


def _open(path: Path) -> None:
    if not _is_qrels(path):
        sheet_of(path)


def choose(catalog: Path, columns: Columns) -> dict[str, Any]:
    """The arguments of `index_catalog` that describe the judgments. `columns` are the catalog's."""
    about = "Judgments, if you have any: a table with query, id and relevance, a click log, or TREC qrels."
    if received := receive(uploads.JUDGMENTS, about, _open, EXAMPLE, "Use the example's judgments"):
        st.query_params["judgments"] = received
    files = uploads.listed(uploads.JUDGMENTS) | {ITSELF: catalog}
    path = _pick(uploads.JUDGMENTS, files, catalog, ITSELF if sheet_of(catalog).has("query") else NONE)
    if path is None:
        return {"judgments": None}

    keep_with(path, "judged-", "irrelevant", resets=["queries"])
    changed: Columns = {}
    has_query_ids = _is_qrels(path)
    if not has_query_ids:
        sheet = replace(sheet_of(path), mapping=columns)
        changed = _map_columns(sheet, ("query", *OUTCOME) if path == catalog else ("query", *PRODUCT, *OUTCOME))
        has_query_ids = sheet.has("query_id") and not replace(sheet, mapping=columns | changed).has("query")
    queries = str(_choose_queries(path)) if has_query_ids else None
    irrelevant = typed_number(
        IRRELEVANT_FIELD,
        "irrelevant",
        placeholder="as the grades suggest",
        help="The highest grade that means irrelevant. In a click log, a pair's grade is log2(1 + its clicks).",
        width=260,
    )
    return {"judgments": str(path), "judgment_columns": changed, "queries": queries, "irrelevant": irrelevant}


def keep_files(catalog: Path, judgments: str | None, queries: str | None) -> None:
    """Once they have been read, the judgments are kept with the catalog, and the queries with the judgments."""
    uploads.note(catalog, {uploads.JUDGMENTS: judgments or NONE})
    if judgments and queries:
        uploads.note(Path(judgments), {uploads.QUERIES: queries})


def _map_columns(sheet: Sheet, fields: tuple[str, ...]) -> Columns:
    """Only what the user changed. The reader's own findings are the defaults."""
    names = [str(name) for name in dict.fromkeys(sheet.raw.columns)]
    found = {ours: str(sheet.cells(ours).name) for ours in (*PRODUCT, "query", "click", *OUTCOME) if sheet.has(ours)}
    if "click" in found:
        found["clicks"] = found["click"]
    is_complete = "query" in found and all(found.keys() & set(needed) for needed in (PRODUCT, OUTCOME))
    changed = {}
    with st.expander("Columns of the judgments", not is_complete):
        with row():
            for ours in fields:
                default = found.get(ours, NONE)
                options = [NONE, *names] if default == NONE or ours in OUTCOME else names
                theirs = choice(ours, options, f"judged-{ours}", default, st.selectbox, width=125)
                if theirs != default:
                    changed[ours] = [] if theirs == NONE else [theirs]
        st.caption(
            "A product is named by its id or its title. Without a relevance the table is a click log, and without "
            "clicks too, each row with a time is one click. With a time, the rankers are tested on the latest clicks."
        )
    if "clicks" in changed and "click" in found:
        changed["click"] = []
    return changed


def _choose_queries(judgments: Path) -> Path:
    about = f"{QUERIES_FIELD}: TREC topics, or lines of an id and a text."
    if received := receive(uploads.QUERIES, about, read_topics):
        st.query_params["queries"] = received
    files = uploads.listed(uploads.QUERIES)
    path = _pick(uploads.QUERIES, files, judgments, next(iter(files))) if files else None
    if path is None:
        stop("These judgments name each query by an id. Upload the file with the queries' texts above.")
    return path


def _pick(kind: str, files: dict[str, Path], owner: Path, default: str) -> Path | None:
    """It opens on the file that is kept with `owner`. That is known by its path, since two uploads may share a name."""
    kept = uploads.notes(owner).get(kind, "")
    names = {str(path): name for name, path in files.items()} | {NONE: NONE}
    default = names.get(kept, default)
    with row():
        name = choice(kind, [NONE, *files], kind.lower(), default, st.selectbox, width=400)
        is_upload = name not in (NONE, ITSELF)
        if is_upload and confirmed(f"Delete these {kind.lower()}", f"Delete {name}?", str(files[name])):
            uploads.forget(files[name])
            st.query_params.pop(kind.lower(), None)
            st.rerun()
    return files.get(name)
