"""The Neighborhoods page's other views. Each takes the word, the chosen runs, and the words that each may show."""

import numpy as np
import pandas as pd
import streamlit as st

from lab.dashboard.address import choice, typed
from lab.dashboard.models import BY_ID, vectors_of
from lab.dashboard.sections.words.typed_words import axis_ends, one_word
from lab.dashboard.widgets import chart, download, pick_row, plain, row, stop
from lab.embeddings.benchmarks.analogies import analogy
from lab.embeddings.exploring import maps
from lab.embeddings.exploring.disagreements import NEIGHBORS, disagreements, neighbors_side_by_side
from lab.embeddings.exploring.ngram_parts import ngram_parts
from lab.embeddings.figures.neighbor_charts import ngram_shares, word_map
from lab.readers.text.tokens import MAX_WORD_LENGTH
from lab.storage.runs import Run
from lab.thesis.demo.everyday_model import EVERYDAY

MAPPED = 30
DISAGREEMENTS = 200
Runs = dict[str, Run]
Allowed = dict[str, np.ndarray]


def travel(word: str) -> None:
    st.query_params["word"] = word


def _one(word: str, runs: Runs) -> str:
    able = [name for name, run in runs.items() if vectors_of(run).status(word) != "unknown"]
    if not able:
        stop(f"None of these models has a vector for “{plain(word)}”.")
    return choice("In", able, "in", EVERYDAY if EVERYDAY in able else able[-1])


def _points(points: pd.DataFrame, name: str, how_to_read: str) -> None:
    if "z" in points:  # Streamlit reports no click on a 3-D chart
        chart(word_map(points, name), f"{how_to_read} Drag to turn the map.")
    else:
        chart(
            word_map(points, name),
            f"{how_to_read} Click a dot to go there.",
            lambda point: travel(points["word"][point["point_index"]]),
        )
    download(points, "map")


def _map(word: str, runs: Runs, allowed: Allowed) -> None:
    with row():
        name = _one(word, runs)
        method = choice("By", [maps.PCA, maps.TSNE], "map")
        dimensions = int(choice("As", ["2-D", "3-D"], "as")[0])
    how = {
        maps.PCA: "PCA keeps only the directions in which these words differ most, so it distorts who is nearest.",
        maps.TSNE: "t-SNE keeps near words together. Distances between its groups mean little.",
    }
    _points(
        maps.neighborhood_map(vectors_of(runs[name]), word, MAPPED, method, dimensions, allowed[name]),
        name,
        how[method],
    )


def _axes(word: str, runs: Runs, allowed: Allowed) -> None:
    with row():
        name = _one(word, runs)
        across = typed("Across: one word, or from one to another", "across", "small to large", 200)
        up = typed("Up: one word, or from one to another", "up", "old to new", 200)
    axes = [axis_ends(across), axis_ends(up)]
    for end in (*axes[0], *axes[1]):
        if vectors_of(runs[name]).status(end) == "unknown":
            stop(plain(f"{name} has no vector for “{end}”. Choose another word for that axis."))
    points = maps.along_words(vectors_of(runs[name]), word, MAPPED, axes, allowed[name])
    _points(points, name, "Each neighbor stands by its cosines to your words.")


def _analogy(_: str, runs: Runs, allowed: Allowed) -> None:
    with row():
        a = typed("This", "a", "man", MAX_WORD_LENGTH)
        b = typed("is to this", "b", "woman", MAX_WORD_LENGTH)
        c = typed("as this is to…", "c", "king", MAX_WORD_LENGTH)
    models = [vectors_of(run) for run in runs.values()]
    a, b, c = (one_word(text, models, "into each of the three boxes") for text in (a, b, c))
    found = {}
    for column, (name, run) in zip(st.columns(max(2, len(runs))), runs.items(), strict=False):
        column.markdown(f"**{plain(name)}**")
        unknown = [word for word in (a, b, c) if vectors_of(run).status(word) == "unknown"]
        if unknown:
            column.caption(f"It has no vector for “{plain(unknown[0])}”.")
        else:
            composed = [word for word in (a, b, c) if vectors_of(run).status(word) == "composed"]
            if composed:
                column.caption(plain(f"Composed from the spelling: {', '.join(composed)}."))
            found[name] = analogy(vectors_of(run), a, b, c, 8, allowed[name])
            column.dataframe(found[name].round(2), hide_index=True, row_height=28)
    st.caption("The words nearest the second less the first plus the third, by cosine. Those three are left out.")
    if found:
        download(pd.concat(found, names=["model", None]).reset_index("model"), "analogy")


def _ngrams(word: str, runs: Runs, _: Allowed) -> None:
    composing = {name: run for name, run in runs.items() if vectors_of(run).ngrams}
    if not composing:
        stop("None of these models has n-grams. `subword`, `moe` and `fasttext` have them.")
    name = _one(word, composing)
    parts = ngram_parts(vectors_of(runs[name]), word)
    chart(
        ngram_shares(parts, word, name),
        "The word's vector is the mean of these rows. A bar is how much of it one row supplies; < and > mark the "
        "word's ends.",
    )
    download(parts, "ngrams")


@st.cache_data(max_entries=10, show_spinner="Comparing the neighborhoods", hash_funcs=BY_ID)  # type: ignore[arg-type]
def _disagreements(first: Run, second: Run, masks: tuple[bytes, bytes]) -> pd.DataFrame:
    """The masks are bytes, because Streamlit hashes only a sample of a large array."""
    models = [vectors_of(first), vectors_of(second)]
    allowed = [np.frombuffer(mask, dtype=bool) for mask in masks]
    words = disagreements(models[0], models[1], allowed[0])["word"][:DISAGREEMENTS]
    return neighbors_side_by_side(words.tolist(), models, allowed)


def _disagreement(_: str, runs: Runs, allowed: Allowed) -> None:
    if len(runs) < 2:
        stop("Choose two models above.")
    with row():
        first = choice("Between", list(runs), "in")
        second = choice("and", [name for name in runs if name != first], "and")
    table = _disagreements(runs[first], runs[second], (allowed[first].tobytes(), allowed[second].tobytes()))
    table = table.rename(columns={"first": f"nearest in {first}", "second": f"nearest in {second}"})
    pick_row(table, "disagreements", lambda found: st.query_params.update(word=found["word"], view="Neighbors"))
    st.caption(
        f"Frequent words on which the two differ most, and how many of their {NEIGHBORS} neighbors they share. "
        "Click one to go there."
    )
    download(table, "disagreements")


VIEWS = {"Map": _map, "Axes": _axes, "Analogy": _analogy, "N-grams": _ngrams, "Disagreement": _disagreement}
