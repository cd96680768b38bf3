"""The box that corrects a whole query."""

from difflib import SequenceMatcher

import streamlit as st

from lab.dashboard.address import choice, typed
from lab.dashboard.models import BY_ID, saved_runs, vectors_of
from lab.dashboard.widgets import plain
from lab.embeddings.retrofit.correctors import Correction, correct_texts
from lab.readers.text.tokens import normalize
from lab.storage.runs import VECTORS, Run

PREFERRED = ("everyday", "retrofit")
EXAMPLE = "cheap resturant near the airprot"
LONGEST = 200  # characters
HELP = "Our addition. It corrects against the model's vocabulary, as `lab correct` does, and keeps numbers and codes."


def query_box() -> None:
    found, named = saved_runs(VECTORS)
    if not found:
        return
    default = next(name for name in (*named[-1:], *PREFERRED, *found) if name in found)
    with st.container(border=True, horizontal=True, gap="medium"):
        text = typed("Correct a query", "query", EXAMPLE, LONGEST, width=290, help=HELP)
        name = choice("With the words of", list(found), "corrector", default, st.selectbox, pin=True, width=140)
        with st.container(gap=None):
            if text.strip():
                _show(corrected(found[name], text))
            else:
                st.caption("Type a query, and press Enter.")


@st.cache_resource(max_entries=200, show_spinner="Correcting", hash_funcs=BY_ID)  # type: ignore[arg-type]
def corrected(run: Run, text: str) -> Correction:
    return correct_texts(vectors_of(run), [text])[0]


def _show(correction: Correction) -> None:
    st.markdown(marked(correction.text, correction.corrected), anchors=False)
    st.caption(how_sure(correction))


def how_sure(correction: Correction) -> str:
    """Markdown: the confidence, and the other readings."""
    verdict = "Confidence" if correction.changes else "Left as it is, with confidence"
    others = [f"{plain(text)} ({_percent(p)})" for text, p in correction.alternatives]
    return f"{verdict} {_percent(correction.confidence)}." + (f" Or: {' · '.join(others)}" if others else "")


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def marked(text: str, corrected: str) -> str:
    """Markdown: each changed word is struck out, before what replaces it."""
    before = text.split()
    after = corrected.split()
    matcher = SequenceMatcher(a=list(map(normalize, before)), b=list(map(normalize, after)), autojunk=False)
    parts = []
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old = plain(" ".join(before[old_start:old_end]))
        new = plain(" ".join(after[new_start:new_end]))
        if kind == "equal":
            parts.append(new)
            continue
        if old:
            parts.append(f":gray[~~{old}~~]")
        if new:
            parts.append(f":green-background[**{new}**]")
    return " ".join(parts)
