"""What the notebooks need besides `lab` itself: the demo's data, ways to show things, and the assignments' checks.

Users copy the notebooks, so these names are public. Each loads on first use. Importing this module also makes
the lab's warnings plain notes, without the line of the lab's code that raised them.
"""

import warnings
from importlib import import_module
from typing import Any

from lab.errors import LabWarning

_HOMES = {
    "lab.course.assignments": ("check",),
    "lab.course.grading.grades": ("grade",),
    "lab.course.showing": ("source", "show", "table", "notes", "scores"),
    "lab.course.materials": (
        "corpus_name",
        "corpus_lines",
        "demo_vectors",
        "everyday_vectors",
        "misspellings",
        "click_log",
        "click_model",
        "shop",
        "shop_ads",
        "shop_index",
        "sentence_encoder",
        "example",
    ),
    "lab.course.comparing": ("compare_seeds", "compare_rankers"),
    "lab.course.charts": (
        "plot_lines",
        "plot_bars",
        "plot_grid",
        "plot_step",
        "plot_differences",
        "plot_auc",
        "plot_matcher",
        "plot_explanation",
        "plot_terms",
        "plot_rankers",
    ),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'lab.course' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def _as_note(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> str:
    if issubclass(category, LabWarning):
        return f"Note: {message}\n"
    return _usual_format(message, category, *place, **more)


_usual_format = warnings.formatwarning
warnings.formatwarning = _as_note
warnings.filterwarnings("ignore", "IProgress not found")  # of tqdm, about progress bars that the lab never shows
