"""The form that trains word vectors, and the links to a finished run."""

from pathlib import Path
from typing import Any

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice, keep_with
from lab.dashboard.frame import task_button, task_outcome, view
from lab.dashboard.messages import TEXT_FIELD, TRAINING_FIELDS, for_page
from lab.dashboard.models import name_of, saved_runs, with_origin
from lab.dashboard.widgets import row, stop
from lab.embeddings.methods import METHODS, configure
from lab.embeddings.settings import Training
from lab.errors import LabError
from lab.readers.text.corpora import find_corpus
from lab.readers.text.text_columns import ColumnNeededError
from lab.storage.runs import VECTORS

_UNCHOSEN = "(choose one)"
_HELP = {
    "dim": "How many numbers a word's vector has.",
    "epochs": "How often the corpus is read.",
    "window": "How many words on each side of a word count as its context.",
    "min_count": "A word that occurs less often gets no vector.",
    "negatives": "How many random words each context is told from.",
    "sample": "A word whose share of the text is above this is often skipped. 0 keeps every word.",
}


@st.cache_data(max_entries=20, show_spinner="Reading")
def columns_to_choose_from(upload: Path) -> list[str]:
    """The path holds the file's checksum, so it can be the key."""
    try:
        find_corpus(upload)
    except ColumnNeededError as error:
        if not error.columns:
            raise
        return error.columns
    return []


def text_column(upload: Path) -> str | None:
    """For a table of several columns, the page stops here until the user has said which one holds the text."""
    keep_with(upload, "column")
    columns = columns_to_choose_from(upload)
    if not columns:
        return None
    column = choice(TEXT_FIELD, [_UNCHOSEN, *dict.fromkeys(columns)], "column", widget=st.selectbox, width=400)
    if column == _UNCHOSEN:
        stop("This file is a table. Choose the column with the text.")
    return column


def _field_key(method: str, setting: str) -> str:
    """A field keeps its value when the method changes, so a method with a default of its own gets its own field."""
    defaults = {name: other.options()[setting].default for name, other in METHODS.items() if setting in other.options()}
    is_usual = not defaults or defaults[method] == next(iter(defaults.values()))
    return setting if is_usual else f"{method}-{setting}"


def train_form(name: str, corpus: str, column: str | None = None) -> None:
    method = choice(
        "Method",
        list(METHODS),
        "method",
        "subword",
        widget=st.selectbox,
        format_func=lambda name: f"{name}: {METHODS[name].title}",
    )
    fields = {key: (label, getattr(Training, key), _HELP.get(key)) for key, label in TRAINING_FIELDS.items()}
    for key, option in METHODS[method].options().items():
        if option.within:  # a number
            fields[key] = (option.label, option.default, option.help)
    settings: dict[str, Any] = {}
    for i, (key, (label, default, about)) in enumerate(fields.items()):
        if i % 3 == 0:
            columns = st.columns(3)
        form = "%g" if isinstance(default, float) else None
        field = _field_key(method, key)
        with columns[i % 3]:
            settings[key] = st.number_input(
                label, value=default, format=form, key=field, help=about, bind="query-params"
            )
    phrases = st.checkbox("Learn phrases, such as “blu ray”", key="phrases", bind="query-params")
    try:
        configure(method, **settings)
    except LabError as error:
        st.error(for_page(error))
        st.button("Train", "train", type="primary")  # it stays, for a value corrected without Enter
        return
    settings["phrases"] = phrases
    subject = f"train {corpus} {column}"
    label = f"Training {method} on {name}"
    task_button("Train", "train", label, subject, "train", method=method, corpus=corpus, column=column, **settings)
    path = task_outcome(subject)
    if path:
        vector_links(path)


def vector_links(path: str) -> None:
    """A retrofit is shown beside the vectors that it was made from, and scored on the user's newest list."""
    found = saved_runs(VECTORS)[0]
    name = name_of(found, path)
    if name is None:
        return
    models = {"model": with_origin(found, name)}
    pairs = {"pairs": list(uploads.listed(uploads.MISSPELLINGS))[:1]}
    with row():
        st.page_link(view("neighborhoods"), label="Its neighbors", icon=":material/hub:", query_params=models)
        st.page_link(
            view("misspellings"), label="Its misspellings", icon=":material/spellcheck:", query_params=models | pairs
        )
