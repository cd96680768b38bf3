"""The Neighborhoods page's other views. Each takes the word, the chosen models and the filter, and calls the lab."""

from typing import TypedDict

import streamlit as st

import lab
from lab.dashboard.address import choice, typed
from lab.dashboard.sections.words.typed_words import axis_ends, one_word
from lab.dashboard.widgets import chart, download, pick_row, plain, row, stop
from lab.embeddings.exploring import maps
from lab.embeddings.exploring.disagreements import NEIGHBORS
from lab.embeddings.exploring.views import View
from lab.embeddings.figures.neighbor_charts import CORRECTION_MARK
from lab.embeddings.vectors import Vectors
from lab.readers.text.tokens import MAX_WORD_LENGTH
from lab.thesis.demo.everyday_model import EVERYDAY

ANSWERS = 8  # to an analogy
Models = dict[str, Vectors]


class Filter(TypedDict):
    min_count: int
    show_offensive: bool


def travel(word: str) -> None:
    st.query_params["word"] = word


def _one(word: str, models: Models) -> Models:
    able = [name for name, vectors in models.items() if word in vectors]
    if not able:
        stop(f"None of these models has a vector for “{plain(word)}”.")
    name = choice("In", able, "in", EVERYDAY if EVERYDAY in able else able[-1])
    return {name: models[name]}


def _points(view: View, how_to_read: str) -> None:
    points = view.table
    (reading,) = view.readings.values()
    if reading.note:
        st.caption(":orange[:material/warning:] " * reading.only_look_alikes + plain(reading.note))
    if reading.correction in points["word"].tolist():
        how_to_read = f"{CORRECTION_MARK} marks the likely correction. {how_to_read}"
    if "z" in points:  # Streamlit reports no click on a 3-D chart
        chart(view.figure, f"{how_to_read} Drag to turn the map.")
    else:
        how_to_read += " Click a dot to go there."
        chart(view.figure, how_to_read, lambda point: travel(points["word"][point["point_index"]]))
    download(points, "map")


def _map(word: str, models: Models, shown: Filter) -> None:
    with row():
        model = _one(word, models)
        method = choice("By", [maps.PCA, maps.TSNE], "map")
        dimensions = int(choice("As", ["2-D", "3-D"], "as")[0])
    how = {
        maps.PCA: "PCA keeps only the directions in which these words differ most, so it distorts who is nearest.",
        maps.TSNE: "t-SNE keeps near words together. Distances between its groups mean little.",
    }
    _points(lab.map_neighbors(model, word, method=method, dimensions=dimensions, **shown), how[method])


def _axes(word: str, models: Models, shown: Filter) -> None:
    with row():
        model = _one(word, models)
        across = typed("Across: one word, or from one to another", "across", "small to large", 200)
        up = typed("Up: one word, or from one to another", "up", "old to new", 200)
    axes = [axis_ends(across), axis_ends(up)]
    ((name, vectors),) = model.items()
    for end in (*axes[0], *axes[1]):
        if end not in vectors:
            stop(plain(f"{name} has no vector for “{end}”. Choose another word for that axis."))
    _points(lab.word_axes(model, word, *axes, **shown), "Each neighbor stands by its cosines to your words.")


def _analogy(_: str, models: Models, shown: Filter) -> None:
    with row():
        a = typed("This", "a", "man", MAX_WORD_LENGTH)
        b = typed("is to this", "b", "woman", MAX_WORD_LENGTH)
        c = typed("as this is to…", "c", "king", MAX_WORD_LENGTH)
    a, b, c = (one_word(text, models.values(), "into each of the three boxes") for text in (a, b, c))
    view = lab.analogy(models, a, b, c, ANSWERS, **shown)
    for column, name in zip(st.columns(max(2, len(models))), models, strict=False):
        column.markdown(f"**{plain(name)}**")
        answers = view.table[view.table["model"] == name].drop(columns="model")
        if answers.empty:
            column.caption("It has no answer.")
        else:
            column.dataframe(answers.round(2), hide_index=True, row_height=28)
    how_to_read = "The words nearest the second less the first plus the third, by cosine. Those three are left out."
    st.caption(plain(" ".join([how_to_read, *view.notes])))
    if len(view.table):
        download(view.table, "analogy")


def _ngrams(word: str, models: Models, _: Filter) -> None:
    composing = {name: vectors for name, vectors in models.items() if vectors.ngrams}
    if not composing:
        stop("None of these models has n-grams. `subword`, `moe` and `fasttext` have them.")
    with row():
        model = _one(word, composing)
        (vectors,) = model.values()
        if parts := [part for part in dict.fromkeys(vectors.parts(word)) if part in vectors]:
            word = st.segmented_control("Of its part", parts, default=parts[0], required=True, format_func=plain)
    view = lab.word_ngrams(model, word)
    chart(
        view.figure,
        "The word's vector is the mean of these rows. A bar is how much of it one row supplies; < and > mark the "
        "word's ends.",
    )
    download(view.table, "ngrams")


@st.cache_resource(max_entries=4, show_spinner="Comparing the neighborhoods", hash_funcs={Vectors: id})
def _between(pair: Models, shown: Filter) -> tuple[View, Models]:
    """The cache holds on to the pair, so that no other vectors get their ids."""
    return lab.disagreement(pair, **shown), pair


def _disagreement(_: str, models: Models, shown: Filter) -> None:
    if len(models) < 2:
        stop("Choose two models above.")
    with row():
        first = choice("Between", list(models), "in")
        second = choice("and", [name for name in models if name != first], "and")
    view = _between({name: models[name] for name in (first, second)}, shown)[0]
    pick_row(
        view.table,
        "disagreements",
        lambda found: st.query_params.update(word=found["word"], view="Neighbors"),
        height=290,
    )
    st.caption(
        f"The words on which the two differ most, and how many of their {NEIGHBORS} neighbors they share. "
        f"Click one to go there. {plain(' '.join(view.notes))}"
    )
    chart(view.draw(), "Here a word's neighbors are sought among the compared words alone.")
    download(view.table, "disagreements")


VIEWS = {"Map": _map, "Axes": _axes, "Analogy": _analogy, "N-grams": _ngrams, "Disagreement": _disagreement}
