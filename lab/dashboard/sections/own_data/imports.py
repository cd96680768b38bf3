"""For each kind of upload: a preview, what must be chosen, and the way to its results."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import lab
from lab.ctr.logs.click_table import CATEGORIES, TEXT, ClickTable, open_table
from lab.dashboard import uploads
from lab.dashboard.address import choice, keep_with, typed
from lab.dashboard.forms import columns_to_choose_from, text_column, train_form, vector_links
from lab.dashboard.frame import task_button, task_outcome, view
from lab.dashboard.messages import DATE_FIELD, for_page
from lab.dashboard.models import choose_runs, latest_own, name_of, saved_runs, vectors_of
from lab.dashboard.results import OWN
from lab.dashboard.sections.own_data import account_review, catalog_upload
from lab.dashboard.sections.own_data.judgments_upload import sheet_of
from lab.dashboard.widgets import collected, download, plain, row
from lab.embeddings.api.querying import as_run
from lab.plotting.tables import readable
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.text.corpora import find_corpus
from lab.storage.runs import COMPARISON, Run, list_all

PREVIEW, NONE = 5, "(none)"
MAPPED = (*TEXT, "clicks", "impressions", "position", "time", *CATEGORIES, "cost", "conversions")
MAPPED += ("keyword", "added_excluded", "test")


def _is_current(read: tuple[Any, str]) -> bool:
    """Uploaded vectors are read into a run, which the user may have removed since."""
    return not isinstance(read[0], Run) or read[0].path.exists()


@st.cache_resource(max_entries=6, show_spinner="Reading", validate=_is_current)
def _read(reader: str, path: Path, **options: Any) -> tuple[Any, str]:
    """The path holds the file's checksum, so it can be the key."""
    readers = {
        "clicks": open_table,
        "vectors": as_run,
    }
    readers |= {"similarity": read_similarity, "analogies": read_analogies, "misspellings": read_misspellings}
    read: Any = readers[reader]
    with collected() as said:
        found = read(path, **options)
    return found, for_page(" ".join(said))


def _preview(table: pd.DataFrame, said: str) -> None:
    names = [name if list(table).count(name) == 1 else f"{name} ({i + 1})" for i, name in enumerate(table)]
    st.dataframe(table[:PREVIEW].set_axis(names, axis=1), hide_index=True, row_height=28)
    st.caption(f"The first of {len(table):,} rows. {said}")


def _map_columns(table: ClickTable) -> dict[str, list[str]]:
    """Only what the user changed. The reader's own findings are the defaults."""
    names, mapping = [str(name) for name in dict.fromkeys(table.raw.columns)], {}
    found = {
        ours: table.mapping.get(ours) or [str(table.named(ours).name)] for ours in (*MAPPED, "click") if table.has(ours)
    }
    found.setdefault("clicks", found.get("click", [NONE]))
    complete = {"query", "title"} <= found.keys() and found["clicks"] != [NONE]
    with st.expander(
        "Columns: " + plain(", ".join(f"{o} ← {' + '.join(t)}" for o, t in found.items() if o in MAPPED[:6])),
        not complete,
    ):
        for i, ours in enumerate(MAPPED):
            if i % 5 == 0:
                columns = st.columns(5)
            with columns[i % 5]:
                default = found.get(ours, [NONE])[0]
                may_lack = default == NONE or ours in ("time", "test")
                options = [NONE, *names] if may_lack else names
                theirs = choice(ours.replace("_", " "), options, f"column-{ours}", default, st.selectbox)
            if theirs != default:
                mapping[ours] = [] if theirs == NONE else [theirs]
    if "clicks" in mapping and "impressions" not in mapping.keys() | found:
        mapping["click"] = mapping.pop("clicks")
    return mapping


def _clicks(path: Path) -> None:
    keep_with(path, "column", "dates", "target")
    table, said = _read("clicks", path)
    _preview(table.raw, said)
    options: dict[str, Any] = {"columns": _map_columns(table)}
    label = f"Comparing click models on {path.name}"
    with row():
        if table.has("time") or "time" in options["columns"]:
            options["date_format"] = (
                typed(f"{DATE_FIELD}, if in doubt", "dates", "", 40, placeholder="%d/%m/%Y", width=200) or None
            )
        subject = f"compare {path} {options}"  # the path holds the file's checksum
        task_button("Compare the click models", "compare", label, subject, "compare_ctr", log=str(path), **options)
        st.caption(
            "Trains every model that these columns allow, which takes some minutes. The review below needs none."
        )
    if (result := task_outcome(subject)) and (name := name_of(saved_runs(COMPARISON)[0], result)):
        st.page_link(
            view("clicks"), label="See the comparison", icon=":material/ads_click:", query_params={"results": name}
        )

    account_review.show(path, options)


def _corpus(path: Path) -> None:
    column = text_column(path)
    st.code(_first_lines(path, column), language=None)
    with st.columns(2)[0]:
        train_form(path.name, str(path), column)


@st.cache_data(max_entries=6, show_spinner="Reading")
def _first_lines(path: Path, column: str | None) -> str:
    lines = filter(str.strip, find_corpus(path, column).lines())
    return "\n".join(line[:200] for line in islice(lines, PREVIEW))


def _open_corpus(path: Path) -> None:
    if not columns_to_choose_from(path):
        _first_lines(path, None)


def _vectors(path: Path) -> None:
    has_run = any(path in uploads.sources_of(run) for run in list_all(lambda _: None))
    if not has_run and not st.button("Read these vectors again", type="primary"):
        st.caption("Their run has been removed. Only the uploaded file is left.")
        return
    run, said = _read("vectors", path)
    vectors = vectors_of(run)
    st.markdown(
        f"{len(vectors.words):,} words of {vectors.matrix.shape[1]} dimensions: "
        f"{plain(', '.join(vectors.words[:8]))}, …"
    )
    st.caption(said)
    vector_links(str(run.path))
    label = f"Retrofitting {path.name}"
    subject = f"retrofit {run.id}"
    task_button("Make them robust to misspellings", "retrofit", label, subject, "retrofit", model=str(run.path))
    result = task_outcome(subject)
    if result:
        vector_links(result)


def _misspellings(path: Path) -> None:
    _preview(*_read("misspellings", path))
    name = uploads.name_of(uploads.MISSPELLINGS, path)
    own = latest_own()
    link: dict[str, Any] = {"pairs": name, "results": OWN, "model": own}
    label = plain(f"Score {' and '.join(own) or 'the models'} on these pairs")
    st.page_link(view("misspellings"), label=label, icon=":material/spellcheck:", query_params=link)


def _benchmark(kind: str, path: Path) -> None:
    items, said = _read(kind, path)
    _preview(items, said)
    runs = choose_runs(latest_own() or ["skipgram", "subword", "moe"], most=3)
    scores = lab.evaluate({name: vectors_of(run) for name, run in runs.items()}, **{kind: items}).drop(
        columns="benchmark"
    )
    st.dataframe(readable(scores), hide_index=True)
    st.caption(
        "With 95% intervals. Differences are from the first model. Only the items that all of them cover are scored."
    )
    download(scores, kind)


OPEN: dict[str, Any] = {  # each refuses a file that no choice on the page could mend
    uploads.CLICKS: partial(_read, "clicks"),
    uploads.CATALOG: sheet_of,
    uploads.CORPUS: _open_corpus,
    uploads.VECTOR_FILE: partial(_read, "vectors"),
    uploads.MISSPELLINGS: partial(_read, "misspellings"),
    uploads.SIMILARITY: partial(_read, "similarity"),
    uploads.ANALOGIES: partial(_read, "analogies"),
}
SHOW: dict[str, Any] = {
    uploads.CLICKS: _clicks,
    uploads.CATALOG: catalog_upload.show,
    uploads.CORPUS: _corpus,
    uploads.VECTOR_FILE: _vectors,
    uploads.MISSPELLINGS: _misspellings,
    uploads.SIMILARITY: partial(_benchmark, "similarity"),
    uploads.ANALOGIES: partial(_benchmark, "analogies"),
}
