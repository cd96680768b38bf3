"""The runs that the pages can show."""

import os
from collections import Counter
from collections.abc import Sequence

import streamlit as st

from lab import runs
from lab.dashboard.server import EXTRA_RUNS
from lab.dashboard.widgets import plain, waiting
from lab.embeddings.vectors import Vectors, from_run
from lab.experiments.embeddings import MODELS, VARIATION, embedding_jobs
from lab.experiments.presets import find_preset
from lab.runs import VECTORS, Run

ABOUT = {
    "skipgram": "Skip-gram, whole words only",
    "subword": "Skip-gram with character n-grams",
    "moe": "N-grams and a loss on misspellings",
    "retrofit": "Frozen vectors and a speller (our addition)",
    "word2vec-pi": "Learned contexts (our reconstruction)",
    "fasttext": "gensim's FastText",
    "word2vec": "gensim's word2vec",
}


def own_runs(kind: str) -> tuple[dict[str, Run], list[str]]:
    """The user's runs of a kind by name, and which of them were named at launch."""
    demo = {job.recipe.path for job in embedding_jobs(find_preset()).values()}
    own = [r for r in runs.list_all() if r.recipe.kind == kind and r.path not in demo and VARIATION not in r.facts]
    shared, named = Counter(run.recipe.name for run in own), []
    found = {run.path.name if shared[run.recipe.name] > 1 else run.recipe.name: run for run in own}
    for path in filter(None, os.environ.get(EXTRA_RUNS, "").split(os.pathsep)):
        if (run := runs.open_run(path)).recipe.kind == kind:
            named.append(path if run.path.name in found.keys() | MODELS.keys() else run.path.name)
            found[named[-1]] = run
    return found, named


def choose_runs(preferred: Sequence[str], most: int) -> dict[str, Run]:
    """A picker over the demo's runs and the user's own. It starts with runs named at launch, or `preferred`."""
    saved, (own, named) = {run.path: run for run in runs.list_all()}, own_runs(VECTORS)
    demo = {name: job.recipe.path for name, job in embedding_jobs(find_preset()).items()}
    found = {name: saved[path] for name, path in demo.items() if path in saved} | own
    start = [name for name in preferred if name in found]
    if not found:
        waiting("There are no word vectors yet.")
    default = (named or start or list(found))[:most]
    chosen = st.pills("Models", list(found), selection_mode="multi", default=default, format_func=plain)
    if not chosen:
        st.info("Choose a model above.")
        st.stop()
    return {name: run for name, run in found.items() if name in chosen}


def describe(run: Run) -> str:
    return ABOUT.get(run.recipe.method, run.recipe.method) + (", CBOW" if run.recipe.settings.get("cbow") else "")


@st.cache_resource(max_entries=10, show_spinner=False, hash_funcs={Run: lambda run: run.id})
def vectors_of(run: Run) -> Vectors:
    return from_run(run)
