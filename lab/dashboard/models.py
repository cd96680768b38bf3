"""The runs that the pages can show."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import streamlit as st

from lab.ctr.models.base import Trained
from lab.ctr.models.registry import load
from lab.dashboard import catalogs
from lab.dashboard.address import choices
from lab.dashboard.frame import waiting
from lab.dashboard.messages import for_page
from lab.dashboard.names import name_for
from lab.dashboard.server import EXTRA_RUNS
from lab.dashboard.widgets import stop
from lab.embeddings.exploring.allowed import allowed_words
from lab.embeddings.methods import METHODS
from lab.embeddings.pretrained.everyday import VARIATION
from lab.embeddings.vectors import Vectors, from_run
from lab.errors import LabError, Problem
from lab.readers.text.offensive import offensive_words
from lab.retrieval.index import TOWERS
from lab.storage import runs
from lab.storage.runs import SEARCH_INDEX, VECTORS, Run
from lab.thesis.demo import shop
from lab.thesis.demo.everyday_model import EVERYDAY, everyday_jobs
from lab.thesis.presets import find_preset
from lab.thesis.training.word_vectors import embedding_jobs

_MADE_OTHERWISE = {"retrofit": "Frozen vectors and a speller (ours)", "imported": "From a vector file"}
BY_ID = {Run: lambda run: run.id}  # for Streamlit's caches


def demo_names(*kinds: str) -> dict[Path, str]:
    """The demo's runs of these kinds, or of all. In the order of the pickers, which start with `everyday`."""
    preset = find_preset()
    jobs = embedding_jobs(preset) | everyday_jobs(preset)
    named = [(name, jobs[name]) for name in sorted(jobs, key=lambda name: name != EVERYDAY)]
    named += [(shop.NAME, job(preset)) for job in (shop.shop_index, shop.shop_comparison)]
    return {job.recipe.path: name for name, job in named if not kinds or job.recipe.kind in kinds}


def own_runs(saved: Sequence[Run]) -> dict[str, Run]:
    """Without the demo's word vectors and the experiments' variations. Runs that share a name go by their folders."""
    demo = demo_names(*{run.recipe.kind for run in saved})
    own = [run for run in saved if run.path not in demo and VARIATION not in run.facts]
    uses = Counter([*demo.values(), *map(name_for, own)])
    return {run.path.name if uses[name_for(run)] > 1 else name_for(run): run for run in own}


def own_catalogs() -> dict[str, catalogs.Catalog]:
    return catalogs.by_name(own_runs(runs.list_all(lambda _: None)).values(), taken=[shop.NAME])


def with_origin(found: dict[str, Run], name: str) -> list[str]:
    """A model's name, after that of the vectors that it retrofits, if it does."""
    origin = found[name].recipe.inputs.get("vectors")
    return [*(other for other, run in found.items() if run.id == origin), name]


def latest_own() -> list[str]:
    """The user's newest word vectors, `with_origin`; or nothing."""
    saved = [run for run in runs.list_all(lambda _: None) if run.recipe.kind == VECTORS]
    own = own_runs(saved)
    return with_origin(own, list(own)[-1]) if own else []


def saved_runs(*kinds: str) -> tuple[dict[str, Run], list[str]]:
    """The demo's runs of these kinds and then the user's, by name; and which of them were named at launch."""
    damaged: list[Problem] = []
    saved = {run.path: run for run in runs.list_all(damaged.append) if run.recipe.kind in kinds}
    found = {name: saved[path] for path, name in demo_names().items() if path in saved}
    found |= own_runs(list(saved.values()))
    named = []
    for path in filter(None, os.environ.get(EXTRA_RUNS, "").split(os.pathsep)):
        try:
            run = runs.open_run(path)
        except LabError as error:
            damaged.append(error)
            continue
        if run.recipe.kind in kinds:
            named.append(
                name_of(found, path)
                or (path if run.path.name in (*demo_names(*kinds).values(), *found) else run.path.name)
            )
            found[named[-1]] = run
    for problem in damaged[:3]:
        st.warning(for_page(problem))
    return found, named


def name_of(found: dict[str, Run], path: str) -> str | None:
    return next((name for name, run in found.items() if os.path.realpath(run.path) == os.path.realpath(path)), None)


def choose_runs(preferred: Sequence[str], most: int, kinds: Sequence[str] = (VECTORS,)) -> dict[str, Run]:
    """A picker over the word vectors. It starts with those named at launch, or `preferred`."""
    found, named = saved_runs(*kinds)
    if not found:
        waiting("This needs word vectors on your machine, and there are none yet.")
    default = (named or [name for name in preferred if name in found] or list(found))[:most]
    if not (chosen := choices("Models", list(found), "model", default)):
        stop("Choose a model.")
    return {name: found[name] for name in chosen}


def describe(run: Run) -> str:
    """A run holds its method's title, unless it is older than that."""
    if run.recipe.kind == SEARCH_INDEX:
        return run.facts[TOWERS]["title"] if TOWERS in run.facts else "A search index's pretrained vectors"
    titles = {name: method.title for name, method in METHODS.items()} | _MADE_OTHERWISE
    title = run.facts.get("title") or titles.get(run.recipe.method, run.recipe.method)
    return title + (", CBOW" if run.recipe.settings.get("cbow") else "")


@st.cache_resource(max_entries=10, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def vectors_of(run: Run) -> Vectors:
    return from_run(run)


@st.cache_resource(max_entries=4, show_spinner="Loading the model", hash_funcs=BY_ID)  # type: ignore[arg-type]
def click_model_of(run: Run) -> Trained:
    return load(run)


@st.cache_resource(max_entries=30, show_spinner=False, hash_funcs=BY_ID)  # type: ignore[arg-type]
def shown_words(run: Run, min_count: int = 0, offensive: bool = False) -> np.ndarray:
    return allowed_words(vectors_of(run), min_count, () if offensive else offensive_words())
