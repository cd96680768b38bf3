"""The judgments beside an uploaded catalog: their file, its columns, its file of queries, and the irrelevant grades."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice
from lab.dashboard.messages import IRRELEVANT_FIELD, QUERIES_FIELD
from lab.dashboard.widgets import confirmed, row, stop
from lab.readers.tables.opening import column_key
from lab.readers.tables.writing import spreadsheet_csv
from lab.retrieval.files.sheets import NAMES, Sheet, open_sheet
from lab.retrieval.files.trec import read_qrels
from lab.storage.paths import bundled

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


def choose(catalog: Path, columns: Columns) -> dict[str, Any]:
    """The arguments of `index_catalog` that describe the judgments. `columns` are the catalog's, and gain theirs."""
    about = "Judgments, if you have any: a table with query, id and relevance, a click log, or TREC qrels."
    example = (uploads.JUDGMENTS, EXAMPLE, (bundled("data") / EXAMPLE).read_bytes())
    with row():
        _uploader(uploads.JUDGMENTS, about)
        st.button("Use the example's judgments", on_click=_keep, args=example)
    files = uploads.listed(uploads.JUDGMENTS) | {ITSELF: catalog}
    path = _pick(uploads.JUDGMENTS, files, ITSELF if sheet_of(catalog).has("query") else NONE)
    if path is None:
        return {"judgments": None, "columns": columns}

    has_query_ids = _is_qrels(path)
    if not has_query_ids:
        sheet = replace(sheet_of(path), mapping=columns)
        changed = _map_columns(sheet, ("query", *OUTCOME) if path == catalog else ("query", *PRODUCT, *OUTCOME))
        products = {ours: changed.pop(ours)[0] for ours in PRODUCT if ours in changed}
        if products:
            path = _named_as_in_catalog(path, products, columns)
        columns = columns | changed
        has_query_ids = sheet.has("query_id") and not replace(sheet, mapping=columns).has("query")
    queries = str(_choose_queries()) if has_query_ids else None
    irrelevant = st.number_input(
        IRRELEVANT_FIELD,
        min_value=0.0,
        value=None,
        step=1.0,
        format="%g",
        key="irrelevant",
        bind="query-params",
        placeholder="as the grades suggest",
        help="The highest grade that means irrelevant. In a click log, a pair's grade is log2(1 + its clicks).",
        width=260,
    )
    return {"judgments": str(path), "columns": columns, "queries": queries, "irrelevant": irrelevant}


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


@st.cache_resource(max_entries=2, show_spinner="Reading", validate=Path.exists)
def _named_as_in_catalog(path: Path, products: dict[str, str], columns: Columns) -> Path:
    """One mapping serves both tables. So the judgments are read from a copy whose product columns fit the catalog's."""
    names = {theirs: (columns.get(ours) or NAMES[ours])[0] for ours, theirs in products.items()}
    taken = set(map(column_key, names.values()))
    raw = sheet_of(path).raw.rename(columns=str)
    is_kept = [name in names or column_key(name) not in taken for name in raw.columns]
    return uploads.keep_copy(path, ".csv", spreadsheet_csv(raw.loc[:, is_kept].rename(columns=names)))


def _choose_queries() -> Path:
    _uploader(uploads.QUERIES, f"{QUERIES_FIELD}: TREC topics, or lines of an id and a text.")
    files = uploads.listed(uploads.QUERIES)
    path = _pick(uploads.QUERIES, files, next(iter(files))) if files else None
    if path is None:
        stop("These judgments name each query by an id. Upload the file with the queries' texts above.")
    return path


def _pick(kind: str, files: dict[str, Path], default: str) -> Path | None:
    with row():
        name = choice(kind, [NONE, *files], kind.lower(), default, st.selectbox, width=400)
        is_upload = name not in (NONE, ITSELF)
        if is_upload and confirmed(f"Delete these {kind.lower()}", f"Delete {name}?", str(files[name])):
            uploads.forget(files[name])
            st.query_params.pop(kind.lower(), None)
            st.rerun()
    return files.get(name)


def _uploader(kind: str, about: str) -> None:
    def uploaded() -> None:
        file = st.session_state[f"upload {kind}"]
        if file:
            _keep(kind, file.name, file.getvalue())

    st.file_uploader(about, key=f"upload {kind}", on_change=uploaded)


def _keep(kind: str, name: str, content: bytes) -> None:
    kept = uploads.keep(kind, name, content)
    st.query_params[kind.lower()] = next(key for key, path in uploads.listed(kind).items() if path == kept)
    if kind == uploads.JUDGMENTS:  # a new file starts from its own columns
        for ours in ("query", *PRODUCT, *OUTCOME):
            st.query_params.pop(f"judged-{ours}", None)
