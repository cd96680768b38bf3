"""The rankers' hits for a typed query, side by side, with the matching words marked."""

import html
from collections.abc import Sequence

import streamlit as st

from lab.dashboard.models import BY_ID
from lab.dashboard.widgets import plain
from lab.readers.text.tokens import WORD, normalize, tokenize
from lab.retrieval.index import Index
from lab.retrieval.rankers.hits import BM25, Hits, Ranker
from lab.retrieval.search_index import SearchIndex
from lab.storage.runs import Run

SHOWN = 5
NEAR = 0.6  # the cosine from which a word counts as near in meaning
LONGEST = {"title": 90, "description": 70}  # characters
_SAME = '<mark style="background:#F0E44288;color:inherit;padding:0">{}</mark>'
_NEAR = '<mark style="background:#56B4E955;color:inherit;padding:0">{}</mark>'


@st.cache_resource(max_entries=3, show_spinner="Opening the index", hash_funcs=BY_ID)  # type: ignore[arg-type]
def rankers_of(run: Run) -> tuple[Index, dict[str, Ranker]]:
    found = SearchIndex.load(run)
    return found.index, found.rankers()


def show(index: Index, named: dict[str, Ranker], query: str) -> None:
    for column, (name, ranker) in zip(st.columns(len(named), border=True), named.items(), strict=True):
        hits = ranker(query, SHOWN)
        with column:
            is_changed = hits.words != tokenize(query)
            read_as = f"read as **{plain(' '.join(hits.words))}**" if is_changed else "read as typed"
            st.markdown(f"**{plain(name)}**  \n:gray[:small[{read_as}]]")
            if len(hits.rows):
                st.html(_listed(index, hits, by_meaning=BM25 not in name))
            else:
                st.caption("No hits.")
    same = _SAME.format("Yellow")
    near = _NEAR.format("blue")
    st.html(f"<small>{same} is a word of the query, as that ranker read it, and {near} one of near meaning.</small>")


def _listed(index: Index, hits: Hits, by_meaning: bool) -> str:
    items = []
    for document in index.documents.iloc[hits.rows].to_dict("records"):
        title, description = (
            _marked(index, _cut(document[field], most), hits.words, by_meaning) for field, most in LONGEST.items()
        )
        items.append(f'<li>{title}<div style="font-size:.78rem;opacity:.75">{description}</div></li>')
    return f'<ol style="margin:0;padding:0 0 0 .5rem;line-height:1.25;overflow-wrap:anywhere">{"".join(items)}</ol>'


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0]}…"


def _marked(index: Index, text: str, asked: Sequence[str], by_meaning: bool) -> str:
    """The text as HTML. A word holds only letters and digits, so it needs no escaping."""
    words = [normalize(word) for word in WORD.findall(text)]
    table, _ = index.pretrained.read(words)
    asked_table, asked_weights = index.pretrained.read(asked)
    nearest = (table @ asked_table[asked_weights >= asked_weights.max() / 2].T).max(axis=1)  # [words]
    between = [html.escape(piece) for piece in WORD.split(text)]  # one more than there are words
    shown = between[0]
    for typed, cosine, after in zip(WORD.findall(text), nearest, between[1:], strict=True):
        if normalize(typed) in asked:
            typed = _SAME.format(typed)
        elif by_meaning and cosine >= NEAR:
            typed = _NEAR.format(typed)
        shown += typed + after
    return shown
