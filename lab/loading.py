"""Opening any run, or a vector file, as an object."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lab.embeddings.api.querying import Model, load_vectors
from lab.errors import LabError
from lab.storage import runs

if TYPE_CHECKING:
    from lab.storage.runs import Run


def load(path: Model, *, words: int | None = None) -> Any:
    """Open a run by its path or by its name in `list_runs`, or open a vector file.

    The result depends on what the run holds, and shows itself in a notebook:

    - word vectors, as `Vectors`. `words` takes only the first N of them.
    - a search index, with `.search(queries, k)` and `.encode(texts)`.
    - a click model, with `.predict(table)`.
    - a comparison of click models or of rankers, with its tables.
    """
    run = runs.find_run(path)
    if run is None or run.recipe.kind == runs.VECTORS:
        return load_vectors(path, words=words)
    if words is not None:
        raise LabError(f"`words` takes the first words of word vectors, and {path} is a {run.recipe.kind} run.")
    return _opened(run)


def _opened(run: Run) -> Any:
    """Each subject is imported only when one of its runs is opened, so that loading vectors stays quick."""
    if run.recipe.kind == runs.SEARCH_INDEX:
        from lab.retrieval.search_index import SearchIndex

        return SearchIndex.load(run)
    if run.recipe.kind == runs.SEARCH_COMPARISON:
        from lab.retrieval.evaluation.results import SearchResults

        return SearchResults.load(run)
    if run.recipe.kind == runs.CLICK_MODEL:
        from lab.ctr.api.predictor import ClickPredictor

        return ClickPredictor(run)
    if run.recipe.kind == runs.COMPARISON:
        from lab.ctr.evaluation.scoring import ClickResults

        return ClickResults.load(run)
    raise LabError(f"{run.path} holds a step of an experiment, and no model. `lab.experiment` gives its result.")
