"""Word vectors in a report: what they are, what they put together, and how they score."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lab.embeddings.api.evaluating import evaluate
from lab.embeddings.api.exploring import disagreement, named
from lab.embeddings.exploring.allowed import shown_words
from lab.embeddings.maps.api import map_vectors
from lab.embeddings.phrases import JOINER
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, LabWarning
from lab.plotting.html_page import as_html, chart, note, table
from lab.plotting.numbers import difference, word_score
from lab.storage.paths import PathLike

EXAMPLES = 12  # words whose neighbors are listed
NEIGHBORS = 6
MAPPED = 2_000  # words
DISAGREEMENTS = 15
_MEASURES = {"spearman": "similarity", "accuracy": "analogies", "MRR@10": "misspellings"}
_ABOUT_SCORES = (
    "Higher is better. Similarity is the rank correlation of the cosines with people's ratings. Analogies is the share "
    "that is answered right. Misspellings is the mean of 1 / the rank of the right word, counting 0 past 10. Only the "
    "items that every model can be asked are scored. These sets say little of a model of a shop's words or of another "
    "language, so score that on your own lists, with lab evaluate."
)


def sections(runs: Sequence[PathLike]) -> Iterator[str]:
    """Several runs stand side by side. The map is of the first, and the disagreement is of the first two."""
    models = named(runs)
    (name, first), *others = models.items()
    yield f"<h2>Word vectors: {as_html(', '.join(models))}</h2>"
    facts = pd.DataFrame({name: pd.Series(vectors.facts()) for name, vectors in models.items()})
    yield table(facts.drop(["Run", "First words", "Phrases"], errors="ignore").fillna("").reset_index(names=""))

    yield "<section><h3>Nearest words</h3>" + table(_neighbors(models))
    yield note("The words run from frequent to rare. Offensive English words are left out.") + "</section>"
    with warnings.catch_warnings(action="ignore", category=LabWarning):  # The page says what was left out.
        found = map_vectors(runs[0], limit=MAPPED)
        scores = _scores(models)
    yield f"<section><h3>A map of {as_html(name)}</h3>{chart(found.figure)}"
    yield note("Words that are used alike lie near each other.", *found.notes) + "</section>"

    yield "<section><h3>Scores on everyday English</h3>"
    if len(scores):
        yield table(scores) + note(_ABOUT_SCORES)
    else:
        yield note("The vocabulary has too few words of the built-in English sets. Use your own, with lab evaluate.")
    yield "</section>"
    if others:
        yield from _disagreement(dict([(name, first), others[0]]))


def _neighbors(models: dict[str, Vectors]) -> pd.DataFrame:
    """Of words at evenly spaced logarithms of their rank, in the more frequent half of the first model."""
    first = next(iter(models.values()))
    shown = [first.words[row] for row in np.flatnonzero(shown_words(first))]
    words = [word for word in shown if len(word) > 3 and word.replace(JOINER, "").isalpha()] or shown
    ranks = np.geomspace(1 + len(words) // 200, 1 + len(words) // 2, EXAMPLES).astype(int)
    rows = {"word": [words[rank - 1] for rank in dict.fromkeys(ranks) if words]}
    for name, vectors in models.items():
        rows[f"nearest in {name}"] = [_nearest(vectors, word) for word in rows["word"]]
    return pd.DataFrame(rows)


def _nearest(vectors: Vectors, word: str) -> str:
    if word not in vectors:
        return "(unknown)"
    return ", ".join(vectors.nearest(vectors.vector(word), NEIGHBORS, [word], shown_words(vectors))["word"])


def _scores(models: dict[str, Vectors]) -> pd.DataFrame:
    """Those with enough items for an interval."""
    scores = evaluate(models)
    scores = scores[scores["metric"].isin(_MEASURES) & scores["low"].notna()]
    rows = [
        (
            f"{_MEASURES[row.metric]} ({row.benchmark})",
            f"{row.scored:,} of {row.asked:,}",
            row.model,
            word_score(row.value, row.low, row.high),
            difference(row.difference, row.difference_low, row.difference_high),
        )
        for row in scores.itertuples()
    ]
    shown = pd.DataFrame(rows, columns=["set", "items", "model", "value (95% interval)", "difference from the first"])
    shown.loc[shown["set"].duplicated(), ["set", "items"]] = ""
    return shown


def _disagreement(pair: dict[str, Vectors]) -> Iterator[str]:
    yield "<h3>Where they disagree</h3>"
    try:
        view = disagreement(pair)
    except LabError as error:
        yield note(str(error))
        return
    yield table(view.table.head(DISAGREEMENTS)) + note(
        "“shared” counts the ten nearest words that both list.", *view.notes
    )
    yield chart(view.figure)
