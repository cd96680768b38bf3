"""Any word's neighbors in several models, side by side; and some other ways to look around."""

from collections import Counter

import pandas as pd
import streamlit as st

from lab.dashboard.address import choice, typed
from lab.dashboard.messages import for_page
from lab.dashboard.models import choose_runs, describe, shown_words, vectors_of
from lab.dashboard.sections.words import explore, likely_corrections
from lab.dashboard.sections.words.typed_words import one_word
from lab.dashboard.widgets import download, heading, pick_row, plain, row
from lab.plotting.styles import color
from lab.readers.text.tokens import MAX_WORD_LENGTH
from lab.storage.runs import SEARCH_INDEX, VECTORS
from lab.thesis.demo.everyday_model import EVERYDAY, has_everyday, why_skipped
from lab.thesis.demo.trainer import start_child
from lab.thesis.presets import find_preset

EXAMPLES: tuple[str, ...] = ("guitar", "guittar", "restaurant", "resturant", "volcano", "vulcanoe")
EVERYDAY_EXAMPLES = ("sneakers", "netflix", "labtop", "resturant", "guitar", "guittar")
BADGES = {"known": ":green-badge[known]", "composed": ":orange-badge[composed]", "unknown": ":gray-badge[unknown]"}
SIDE_BY_SIDE, LISTED = 4, 10

heading("Neighborhoods", "Which words does each model put nearest? Misspell one, and see who still finds its meaning.")
preset = find_preset()
entry, picker = st.columns([1, 4])
with picker:
    opening = [EVERYDAY, "subword", "moe"] if has_everyday(preset) else ["skipgram", "subword", "moe", "retrofit"]
    chosen = choose_runs(opening, most=SIDE_BY_SIDE, kinds=(VECTORS, SEARCH_INDEX))
models = {name: vectors_of(run) for name, run in chosen.items()}
first = next(iter(models.values()))
pretrained = [name for name, run in chosen.items() if "encoder" in run.facts]
examples = EVERYDAY_EXAMPLES if pretrained else EXAMPLES
if first.status("guitar") != "known":
    frequent = first.words[len(first.words) // 50 :][:100]
    examples = tuple(sorted(frequent, key=lambda word: not (word.isalpha() and len(word) > 3))[:6])  # no sizes or “of”
with entry:
    text = typed("A word, misspelled or not", "word", examples[0], MAX_WORD_LENGTH).strip()
with row():
    view = choice("View", ["Neighbors", *explore.VIEWS], "view", label_visibility="collapsed")
    st.session_state["example"] = None
    st.pills(
        "Examples",
        examples,
        key="example",
        on_change=lambda: explore.travel(st.session_state["example"]),
        format_func=plain,
        label_visibility="collapsed",
    )
    with st.popover("Filter", icon=":material/filter_list:"):
        least = st.select_slider(
            "Only words seen at least so often", (0, 10, 30, 100, 300, 1000), key="least", bind="query-params"
        )
        offensive = st.toggle(
            "Show offensive words", key="offensive", bind="query-params", help="The list is English, and incomplete."
        )
allowed = {name: shown_words(run, least, offensive) for name, run in chosen.items()}
if pretrained:
    st.caption(
        f"**Pretrained: {plain(', '.join(pretrained))}.** The vectors come from a sentence encoder that others trained "
        "on far more text, and owe nothing to the thesis's methods."
    )
if why_skipped(preset):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(for_page(why_skipped(preset)), width="stretch")
        st.button("Try again now", on_click=start_child, args=(preset,))

word = one_word(text, models.values())
if view != "Neighbors":
    explore.VIEWS[view](word, chosen, allowed)
    st.stop()

near = {
    name: vectors.nearest(vectors.vector(word), LISTED, [word], allowed[name])
    for name, vectors in models.items()
    if vectors.status(word) != "unknown"
}
abstaining = [name for name in near if likely_corrections.abstains(word, chosen[name])]
lists = Counter(neighbor for table in near.values() for neighbor in table["word"])
correction = likely_corrections.likely_correction(word, chosen, allowed)


def marks_of(neighbor: str) -> str:
    is_correction = correction is not None and neighbor == correction.word
    return likely_corrections.MARK * is_correction + "●" * min(3, lists[neighbor] - 1)


for i, (name, vectors) in enumerate(models.items()):
    if i % SIDE_BY_SIDE == 0:
        columns = st.columns(min(SIDE_BY_SIDE, max(2, len(models))))
    with columns[i % SIDE_BY_SIDE]:
        st.markdown(
            f"**{plain(name)}** {BADGES[vectors.status(word)]}  \n:gray[:small[{plain(describe(chosen[name]))}]]"
        )
        if name not in near:
            st.container(border=True).caption(f"No neighbors for “{plain(word)}”: {vectors.why_unknown(word)}.")
            continue
        place = st.container()
        if name in abstaining:
            place = st.container(border=True)
            place.caption(
                f"No neighbors for “{plain(word)}”: it looks like no typo of a known word, and the vocabulary lacks "
                "it. `lab distill --corpus` makes vectors for your own words."
            )
            place = place.expander("Words that only look alike")
        config = {
            "_index": st.column_config.TextColumn("", width=54 if correction else 42),
            "word": st.column_config.TextColumn(width=100),
            "similarity": st.column_config.ProgressColumn(
                "cosine", format="%.2f", min_value=0, max_value=1, color=color(name), width=78
            ),
        }
        with place:
            pick_row(
                near[name],
                f"near {name} {word}",
                lambda found: explore.travel(found["word"]),
                marks=[marks_of(neighbor) for neighbor in near[name]["word"]],
                column_config=config,
            )
meant = ""
if correction:
    meant = (
        f"{likely_corrections.MARK} marks the likely correction, **{plain(correction.word)}** "
        f"({min(correction.confidence, 0.99):.0%} sure). "
    )
with row():
    st.caption(
        f"{meant}Click a neighbor to go there. Each ● is another model that lists it too. A *known* word is in the "
        "vocabulary; a *composed* one gets its vector from its spelling."
    )
    if near:
        download(pd.concat(near, names=["model", None]).reset_index("model").assign(query=word), "neighbors")
