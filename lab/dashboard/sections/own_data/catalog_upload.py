"""An uploaded catalog: how it and its judgments were read, and the way to the Search page."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice, keep_with, several
from lab.dashboard.frame import task_button, task_outcome, view
from lab.dashboard.messages import for_page
from lab.dashboard.models import own_catalogs
from lab.dashboard.sections.own_data import judgments_upload
from lab.dashboard.sections.own_data.judgments_upload import NONE, Columns, sheet_of
from lab.dashboard.widgets import collected, row
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.files.sheets import Sheet

PREVIEW = 4


@st.cache_resource(max_entries=3, show_spinner="Reading")
def _documents(path: Path, columns: Columns) -> tuple[pd.DataFrame, str]:
    with collected() as said:
        documents = read_catalog(path, columns)
    return documents, for_page(f"The first of {len(documents):,} products. {' '.join(said)}")


@st.cache_data(max_entries=4, show_spinner="Reading")
def _about_judgments(
    catalog: str,
    judgments: str,
    columns: Columns,
    judgment_columns: Columns,
    queries: str | None,
    irrelevant: float | None,
) -> str:
    documents, _ = _documents(Path(catalog), columns)
    with collected() as said:
        judged = read_judgments(judgments, documents, queries, columns | judgment_columns, irrelevant)
    notes = [note for note in judged.notes if note not in " ".join(said)]
    return for_page(" ".join([f"{judged.table['query'].nunique():,} queries have a relevant product.", *notes, *said]))


def show(path: Path) -> None:
    keep_with(path, "column", resets=["judgments"])
    columns = _map_columns(sheet_of(path))
    documents, said = _documents(path, columns)
    uploads.note(path, {uploads.UNREAD: False})  # whatever becomes of its judgments
    st.dataframe(documents[:PREVIEW], hide_index=True, row_height=28)
    st.caption(said)
    options: dict[str, Any] = {"catalog": str(path), "columns": columns} | judgments_upload.choose(path, columns)
    if options["judgments"]:
        st.caption(_about_judgments(**options))
    judgments_upload.keep_files(path, options["judgments"], options.get("queries"))

    indexing = f"index {options}"
    comparing = f"compare {options}"
    with row():
        task_button("Index it, to search it", "index", f"Indexing {path.name}", indexing, "index_catalog", **options)
        if options["judgments"]:
            label = f"Comparing rankers on {path.name}"
            task_button("Compare the rankers", "rankers", label, comparing, "evaluate_search", False, **options)
        else:
            st.caption("With judgments or clicks, it learns from them too, and you can compare the rankers.")
    _link(task_outcome(indexing), "Search it")
    _link(task_outcome(comparing), "See the comparison")


def _link(result: str | None, label: str) -> None:
    for name, catalog in own_catalogs().items():
        if result in [str(run.path) for run in catalog.runs]:
            st.page_link(view("search"), label=label, icon=":material/search:", query_params={"catalog": name})


def _map_columns(sheet: Sheet) -> Columns:
    """Only what the user changed. The reader's own findings are the defaults."""
    names = [str(name) for name in dict.fromkeys(sheet.raw.columns)]
    mapping = {}
    with st.expander("Columns", not (sheet.has("title") or sheet.has("description"))), row():
        for ours in ("id", "title", "description"):
            default = str(sheet.cells(ours).name) if sheet.has(ours) else NONE
            theirs = choice(ours, [NONE, *names], f"column-{ours}", default, st.selectbox)
            if theirs != default:
                mapping[ours] = [] if theirs == NONE else [theirs]
        attributes = several(
            "attributes",
            [NONE, *names],
            "column-attributes",
            placeholder="found by their names",
            help="Further columns to search, such as the brand, the category and the color.",
        )
    if attributes:
        mapping["attributes"] = [name for name in attributes if name != NONE]
    return mapping
