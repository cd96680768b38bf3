"""An upload as a map: the link that Your data offers, and the table that the Map page lays out."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from lab.ctr.logs.click_table import CATEGORIES, open_table
from lab.dashboard import uploads
from lab.dashboard.forms import columns_to_choose_from
from lab.dashboard.frame import view
from lab.dashboard.models import saved_runs
from lab.dashboard.widgets import collected
from lab.embeddings.maps import texts
from lab.errors import LabError
from lab.readers.lists.analogy_lists import read_analogies
from lab.readers.lists.similarity_lists import read_similarity
from lab.readers.text.corpora import find_corpus
from lab.retrieval.files.sheets import open_sheet
from lab.storage.runs import VECTORS

WORDS, TEXTS, TYPOS = VIEWS = ("Words", "Texts", "Typos")  # of the Map page
_WITH_TEXTS = (uploads.CATALOG, uploads.CLICKS, uploads.CORPUS, uploads.SIMILARITY, uploads.ANALOGIES)


def offer(kind: str, path: Path) -> None:
    """A link to the Map page, opened on this upload."""
    address: dict[str, Any] = {"view": TEXTS, "texts": _title(kind, uploads.name_of(kind, path))}
    if kind == uploads.MISSPELLINGS:
        address = {"view": TYPOS, "pairs": uploads.name_of(kind, path)}
    elif kind == uploads.VECTOR_FILE:
        copies = [name for name, run in saved_runs(VECTORS)[0].items() if path in uploads.sources_of(run)]
        if not copies:
            return
        address = {"view": WORDS, "model": copies[0]}
    st.page_link(view("map"), label="See it as a map", icon=":material/map:", query_params=address)


def _title(kind: str, name: str) -> str:
    return f"{name} ({kind.lower()})"


def listed() -> dict[str, tuple[str, Path]]:
    """The kind and the path of each upload that holds texts."""
    return {_title(kind, name): (kind, path) for kind in _WITH_TEXTS for name, path in uploads.listed(kind).items()}


@st.cache_resource(max_entries=2, show_spinner="Reading")
def table_of(kind: str, path: Path) -> tuple[pd.DataFrame, str]:
    """The upload as a table, and its likeliest column of texts. The path holds the file's checksum."""
    usual = None
    with collected():  # Your data shows how the file was read.
        if kind == uploads.CATALOG:
            sheet = open_sheet(path)
            table, usual = sheet.raw, str(sheet.cells("title").name) if sheet.has("title") else None
        elif kind == uploads.CLICKS:
            log = open_table(path)
            table, usual = log.raw, next((str(log.column(side).name) for side in log.sides), None)
        elif kind == uploads.CORPUS and columns_to_choose_from(path):
            table = texts.open_table(path)
        elif kind == uploads.CORPUS:
            table = pd.DataFrame({"line": [line.strip() for line in find_corpus(path).lines() if line.strip()]})
        else:
            words = read_similarity(path)[["first", "second"]] if kind == uploads.SIMILARITY else _analogy_words(path)
            table = pd.DataFrame({"word": pd.unique(words.to_numpy().ravel())})
    table = table.rename(columns=str)
    table = table.loc[:, ~table.columns.duplicated()]
    if usual is None or usual not in table:
        usual = texts.usual_column(table) or max(table, key=lambda name: table[name][:100].astype(str).str.len().sum())
    return table, usual


def _analogy_words(path: Path) -> pd.DataFrame:
    return read_analogies(path)[["a", "b", "c", "d"]]


def rows_of(kind: str, path: Path, column: str) -> pd.DataFrame:
    """What `text_map` takes. A click log gets one row for each text, with its click rate."""
    table, _ = table_of(kind, path)
    if kind == uploads.CLICKS:
        with suppress(LabError):  # Its columns of clicks may have names that the lab does not know.
            return texts.read_texts(_click_rates(table, column), column)
    return texts.read_texts(table, column)


def _click_rates(table: pd.DataFrame, column: str) -> pd.DataFrame:
    log = open_table(table)
    rows = log.outcomes().assign(**{name: log.text(name) for name in CATEGORIES if log.has(name)})
    how = dict.fromkeys(rows, "first") | {"clicks": "sum", "impressions": "sum"}
    totals = rows.groupby(log.raw[column].to_numpy(), sort=False).agg(how).astype({"clicks": int, "impressions": int})
    totals.insert(
        0, "simulated click rate" if log.simulated else "click rate", totals["clicks"] / totals["impressions"]
    )
    return totals.round(4).drop(columns=column, errors="ignore").rename_axis(column).reset_index()
