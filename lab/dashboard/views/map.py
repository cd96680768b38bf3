"""A whole vocabulary or catalog at once, and where two models put the same typos."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import streamlit as st

from lab.dashboard import uploads
from lab.dashboard.address import choice
from lab.dashboard.frame import waiting
from lab.dashboard.models import own_catalogs, saved_runs
from lab.dashboard.sections.own_data import map_upload
from lab.dashboard.widgets import collected, heading
from lab.embeddings.api.querying import source_of
from lab.embeddings.maps import api
from lab.embeddings.maps.page import page_html
from lab.embeddings.maps.texts import read_texts
from lab.embeddings.maps.vector_map import VectorMap
from lab.embeddings.sources import VectorSource
from lab.runtime.progress import listening
from lab.storage.runs import SEARCH_INDEX, VECTORS, Run
from lab.thesis.demo import maps, shop
from lab.thesis.presets import find_preset

LIMITS = {f"{limit:,}": limit for limit in (maps.POINTS, api.LIMIT)}
Plan = tuple[object, Callable[..., VectorMap]]  # all that a map depends on, and how to make it

found, named = saved_runs(VECTORS, SEARCH_INDEX)
models = {name: run for name, run in found.items() if run.recipe.kind == VECTORS}


def source(name: str, run: Run) -> VectorSource:
    return replace(source_of(run.path), name=name)


def pick(label: str, options: list[str], key: str, default: str | None = None) -> str:
    """The label stands inside the box, which leaves its line to the picture."""
    look: dict[str, Any] = {
        "format_func": lambda option: f"{label}: {option}",
        "label_visibility": "collapsed",
        "width": 172,
    }
    return choice(label, options, key, default, widget=st.selectbox, pin=True, **look)


def pick_model(label: str, key: str, preferred: list[str]) -> VectorSource:
    if not models:
        waiting("A map needs word vectors on your machine, and there are none yet.")
    default = next((name for name in preferred if name in models), None)
    name = pick(label, list(models), key, default)
    return source(name, models[name])


def words() -> Plan:
    model = pick_model("Model", "model", [*named, *maps.MODELS])
    return (model.name, model.identity), partial(api.vocabulary_map, model)


def typos() -> Plan:
    first = pick_model("Left", "left", ["subword"])
    second = pick_model("Right", "right", ["moe", *(name for name in models if name != first.name)])
    lists = {api.TYPOS: api.TYPOS} | {name: str(path) for name, path in uploads.listed(uploads.MISSPELLINGS).items()}
    pairs = api.TYPOS
    if len(lists) > 1 or "pairs" in st.query_params:
        pairs = lists[pick("Typos", list(lists), "pairs")]
    key = (first.name, first.identity, second.name, second.identity, pairs)
    return key, partial(api.typo_map, first, second, pairs)


def texts() -> Plan:
    indexes = {name: found[name] for name in named if name not in models}
    indexes |= {name: catalog.index for name, catalog in own_catalogs().items() if catalog.index}
    files = map_upload.listed()
    name = pick("Texts", list(dict.fromkeys([shop.NAME, *files, *indexes])), "texts")
    if name in indexes:
        index = source(f"the index of {name}", indexes[name])
        documents = partial(indexes[name].table, "documents")
        return (name, index.identity), lambda **how: api.text_map(index, read_texts(documents(), keep=["id"]), **how)

    if name == shop.NAME:
        model = pick_model("Model", "model", [*named, *maps.MODELS])
        return (name, model.name, model.identity), partial(maps.shop_map, find_preset(), model)

    kind, path = files[name]
    table, column = map_upload.table_of(kind, path)
    if len(table.columns) > 1:
        column = pick("Column", list(table), f"column-{path.parent.name}", column)
    model = pick_model("Model", "model", [*named, *maps.MODELS])
    key = (path, column, model.name, model.identity)
    return key, lambda **how: api.text_map(model, map_upload.rows_of(kind, path, column), **how)


def made(plan: Plan, limit: int, show_offensive: bool) -> tuple[VectorMap, str]:
    """The map and its page. The last one is kept, since any widget runs this script again."""
    key, make = (plan[0], limit, show_offensive), plan[1]
    if st.session_state.get("map key") != key:
        bar = st.empty()

        def progress(done: float, note: str) -> None:
            bar.progress(min(done, 1.0), f"Drawing the map: {note}")

        with collected(), listening(progress):
            result = make(limit=limit, show_offensive=show_offensive)  # Its page repeats the warnings.
        bar.empty()
        st.session_state["map"] = (result, page_html(result, in_app=True))
        st.session_state["map key"] = key
    return st.session_state["map"]


def as_parquet(result: VectorMap) -> bytes:
    file = BytesIO()
    result.to_atlas().to_parquet(file, index=False)
    return file.getvalue()


heading("Map", "Similar words and texts lie close together. Zoom in, search, or draw a lasso.")
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    view = choice("View", map_upload.VIEWS, "view", label_visibility="collapsed")
    plan = {map_upload.WORDS: words, map_upload.TEXTS: texts, map_upload.TYPOS: typos}[view]()
    with st.popover("Filter", icon=":material/filter_list:"):
        limit = LIMITS[choice("The most points", list(LIMITS), "points")]
        offensive = st.toggle(
            "Show offensive words", key="offensive", bind="query-params", help="The list is English, and incomplete."
        )
    saving = st.popover("Save", icon=":material/download:")

with st.container():
    result, page = made(plan, limit, offensive)
with st.container(key="map"):
    st.iframe(page, height=560, alt=result.title)
saving.download_button("One offline page", result.to_html, "map.html", "text/html", on_click="ignore")
saving.download_button("Parquet for Embedding Atlas", partial(as_parquet, result), "map.parquet", on_click="ignore")
if result.noun == "texts" and result.columns:
    saving.text(f"The files also hold these columns: {', '.join(result.columns)}.")
