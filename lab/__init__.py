"""Embedding Lab: word embeddings for web search and advertising.

These names are the public interface. Each loads on first use, so importing `lab` is instant.
"""

from importlib import import_module
from typing import Any

from lab.runtime.threads import let_threads_sleep

let_threads_sleep()

_HOMES = {
    "lab.errors": ("LabError", "LabWarning"),
    "lab.embeddings.vectors": ("Vectors",),
    "lab.embeddings.api.training": ("train", "distill"),
    "lab.loading": ("load",),
    "lab.embeddings.api.querying": ("neighbors",),
    "lab.embeddings.maps.api": ("map_vectors",),
    "lab.embeddings.api.exploring": (
        "compare_neighbors",
        "word_arithmetic",
        "analogy",
        "map_neighbors",
        "word_axes",
        "word_ngrams",
        "disagreement",
    ),
    "lab.exporting": ("export",),
    "lab.embeddings.api.evaluating": ("evaluate",),
    "lab.embeddings.api.correcting": ("retrofit", "correct", "misspell", "misspell_text"),
    "lab.thesis.api": ("experiment", "list_experiments"),
    "lab.embeddings.methods": ("SkipGram", "FastText", "Word2VecPi", "MOE", "ContrastiveMOE"),
    "lab.thesis.report.writing": ("write_report",),
    "lab.readers.datasets": ("list_data", "fetch_data"),
    "lab.ctr.api.logs": ("simulate_ctr", "split_ctr", "shard_ctr"),
    "lab.ctr.api.training": ("train_ctr",),
    "lab.ctr.api.predictor": ("predict_ctr", "explain_ctr"),
    "lab.ctr.api.comparing": ("evaluate_ctr", "compare_ctr", "score_ctr"),
    "lab.review.api": ("review_ctr_terms",),
    "lab.retrieval.api": ("index_catalog", "search", "evaluate_search"),
    "lab.embeddings.estimator": ("TextEmbedder",),
    "lab.ctr.estimator": ("ClickClassifier",),
    "lab.storage.listing": ("list_runs", "remove_runs"),
    "lab.thesis.demo.trainer": ("train_demo",),
    "lab.course.copies": ("open_notebooks",),
    "lab.dashboard.server": ("open_app",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'lab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
