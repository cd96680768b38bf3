"""The rankers' hits for a typed query, side by side, with the matching words marked."""

import html
import math
from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from lab.dashboard.models import BY_ID
from lab.dashboard.widgets import plain
from lab.readers.text.tokens import WORD, normalize, tokenize
from lab.retrieval.index import Index
from lab.retrieval.lexical import analysis
from lab.retrieval.rankers import hits as names
from lab.retrieval.rankers.hits import Hits, Ranker
from lab.retrieval.search_index import SearchIndex
from lab.storage.runs import Run

SHOWN = 5
MOST_IN_A_ROW = 4  # rankers, on a projector's width
WITHOUT_STEMS = (names.BM25, names.EDIT_DISTANCE, names.CORRECTOR)
IN_BRIEF = {
    names.BM25: "plain keyword search",
    names.EDIT_DISTANCE: "keywords, typos mended",
    names.CORRECTOR: "keywords, typos mended",
    names.ANALYZED: "a usual shop engine",
    names.POPULARITY: "a usual shop engine",
    names.LOOKUP: "a usual shop engine",
    names.TWO_TOWER: "the catalog's vectors",
    names.BLEND: "keywords and vectors",
    names.RERANKER: "learned from judgments",
}
NEAR = 0.6  # the cosine from which a word counts as near in meaning
LONGEST = {"title": 90, "attributes": 70, "description": 70}  # characters
_SAME = '<mark style="background:#F0E44288;color:inherit;padding:0">{}</mark>'
_NEAR = '<mark style="background:#56B4E955;color:inherit;padding:0">{}</mark>'


@st.cache_resource(max_entries=3, show_spinner="Opening the index", hash_funcs=BY_ID)  # type: ignore[arg-type]
def rankers_of(run: Run) -> tuple[Index, dict[str, Ranker]]:
    found = SearchIndex.load(run)
    return found.index, found.rankers()


def show(index: Index, named: dict[str, Ranker], query: str) -> None:
    rows = math.ceil(len(named) / MOST_IN_A_ROW)
    in_a_row = math.ceil(len(named) / rows)
    for number, (name, ranker) in enumerate(named.items()):
        if number % in_a_row == 0:
            columns = st.columns(in_a_row)
        hits = ranker(query, SHOWN)
        with columns[number % in_a_row].container(border=True, height="stretch"):
            st.markdown(ranker_heading(name, query, " ".join(hits.words)))
            if len(hits.rows):
                st.html(_listed(index, hits, name))
            else:
                st.caption("No hits.")
    same = _SAME.format("Yellow")
    near = _NEAR.format("blue")
    st.html(f"<small>{same} is a word of the query, as that ranker read it, and {near} one of near meaning.</small>")


def ranker_heading(name: str, query: str, read_as: str) -> str:
    """Markdown. Rankers split sizes and codes in their own ways, which is no change of spelling."""
    as_typed: list[list[str]] = [_spelling(query), _spelling(" ".join(tokenize(query))), []]
    reading = "as typed" if _spelling(read_as) in as_typed else f"read as **{plain(read_as)}**"
    small_print = [IN_BRIEF.get(name, "pretrained vectors" * name.startswith(names.vectors_ranker(""))), reading]
    return "  \n".join([f"**{plain(name)}**", *(f":gray[:small[{line}]]" for line in small_print if line)])


def _spelling(text: str) -> list[str]:
    return [word.rstrip("+#") for word in analysis.words(text) if word[0].isalpha()]


def _listed(index: Index, hits: Hits, ranker: str) -> str:
    by_stem = index.stems is not None and ranker not in WITHOUT_STEMS
    terms_of = index.analyzer.terms if by_stem else tokenize
    asked = set(terms_of(" ".join(hits.words)))
    near_to = [] if names.BM25 in ranker else hits.words

    def matches(text: str) -> bool:
        return not asked.isdisjoint(terms_of(text))

    items = []
    for document in index.documents.iloc[hits.rows].to_dict("records"):
        attributes = document.get("attributes", "").split(", ")  # the first release's indexes have none
        unexplained = asked.difference(terms_of(document["title"]))
        document["attributes"] = " · ".join(text for text in attributes if unexplained.intersection(terms_of(text)))
        title, *details = (
            _marked(index, _cut(document[field], most), matches, near_to) for field, most in LONGEST.items()
        )
        small_print = "<br>".join(filter(None, details))
        items.append(f'<li>{title}<div style="font-size:.78rem;opacity:.75">{small_print}</div></li>')
    return f'<ol style="margin:0;padding:0 0 0 .5rem;line-height:1.25;overflow-wrap:anywhere">{"".join(items)}</ol>'


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0]}…"


def _marked(index: Index, text: str, matches: Callable[[str], bool], near_to: Sequence[str]) -> str:
    """The text as HTML. A word holds only letters and digits, so it needs no escaping."""
    words = [normalize(word) for word in WORD.findall(text)]
    nearest = np.zeros(len(words))  # [words] the highest cosine to a word of the query
    if words and near_to:
        table, _ = index.pretrained.read(words)
        asked_table, asked_weights = index.pretrained.read(near_to)
        nearest = (table @ asked_table[asked_weights >= asked_weights.max() / 2].T).max(axis=1)
    between = [html.escape(piece) for piece in WORD.split(text)]  # one more than there are words
    shown = between[0]
    for typed, cosine, after in zip(WORD.findall(text), nearest, between[1:], strict=True):
        if matches(typed):
            typed = _SAME.format(typed)
        elif cosine >= NEAR:
            typed = _NEAR.format(typed)
        shown += typed + after
    return shown
