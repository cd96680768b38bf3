"""Any word's neighbors in several models, side by side and on a map."""

import streamlit as st

from lab.dashboard.models import choose_runs, describe, vectors_of
from lab.dashboard.widgets import chart, heading, plain
from lab.data.text import MAX_WORD_LENGTH, tokenize
from lab.evaluation.maps import neighborhood_map
from lab.figures.neighborhoods import word_map
from lab.figures.theme import color

EXAMPLES = ("guitar", "guittar", "restaurant", "resturant", "volcano", "vulcanoe")
BADGES = {
    "known": ":green-badge[known word]",
    "composed": ":orange-badge[from its spelling]",
    "unknown": ":gray-badge[unknown]",
}
SIDE_BY_SIDE, LISTED, MAPPED = 4, 10, 30


def take_example() -> None:
    st.session_state["word"], st.session_state["example"] = st.session_state["example"], None


heading(
    "Neighborhoods",
    "Which words does each model put nearest? Misspell one, and see who still finds its meaning.",
)
left, right = st.columns([1, 3])
entry, picker = left.container(), right.container()
with picker:
    chosen = choose_runs(["skipgram", "subword", "moe", "retrofit"], most=SIDE_BY_SIDE)
models = {name: vectors_of(run) for name, run in chosen.items()}

first = next(iter(models.values()))
english = first.status(EXAMPLES[0]) == "known"
examples = EXAMPLES if english else first.words[len(first.words) // 50 :][:6]
typed = entry.text_input("A word, misspelled or not", examples[0], MAX_WORD_LENGTH, key="word", bind="query-params")
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("Try", width="content")
    st.pills(
        "Examples",
        examples,
        key="example",
        on_change=take_example,
        format_func=plain,
        label_visibility="collapsed",
    )

words = tokenize(typed or "")
if not words:
    st.info("Type a word above. Words are made of letters and digits.")
    st.stop()
word = words[0]
if words[1:]:
    st.caption(f"The models know single words, so this shows “{plain(word)}”.")

for i, (name, vectors) in enumerate(models.items()):
    if i % SIDE_BY_SIDE == 0:
        columns = st.columns(min(SIDE_BY_SIDE, max(2, len(models))))
    with columns[i % SIDE_BY_SIDE]:
        status = vectors.status(word)
        st.markdown(f"**{plain(name)}** {BADGES[status]}  \n:gray[:small[{plain(describe(chosen[name]))}]]")
        if status == "unknown":
            st.container(border=True).caption(f"No neighbors for “{plain(word)}”: {vectors.why_unknown(word)}.")
            continue
        cosine = st.column_config.ProgressColumn("cosine", format="%.2f", min_value=0, max_value=1, color=color(name))
        st.dataframe(
            vectors.neighbors(word, LISTED),
            hide_index=True,
            row_height=28,
            column_config={"similarity": cosine},
        )

if mappable := [name for name, vectors in models.items() if vectors.status(word) != "unknown"]:
    default = "moe" if "moe" in mappable else mappable[0]
    mapped = st.segmented_control("Map of", mappable, default=default, required=True, format_func=plain)
    chart(
        word_map(neighborhood_map(models[mapped], word, MAPPED), mapped),
        "Words that lie together have similar vectors. The map keeps only the two directions in which these words "
        "differ most (PCA), so trust the lists for who is nearest. Hover over a dot for its word and cosine.",
    )
