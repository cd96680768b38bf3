"""Any word's neighbors in several models, side by side; and some other ways to look around."""

import streamlit as st

import lab
from lab.dashboard.address import choice, typed
from lab.dashboard.messages import for_page
from lab.dashboard.models import choose_runs, describe, vectors_of
from lab.dashboard.sections.words import explore
from lab.dashboard.sections.words.typed_words import one_word
from lab.dashboard.widgets import download, heading, pick_row, plain, row
from lab.embeddings.figures.neighbor_charts import CORRECTION_MARK
from lab.plotting.styles import color
from lab.readers.text.tokens import MAX_WORD_LENGTH
from lab.storage.runs import SEARCH_INDEX, VECTORS
from lab.thesis.demo.everyday_model import EVERYDAY, has_everyday, why_skipped
from lab.thesis.demo.trainer import start_child
from lab.thesis.presets import find_preset

EXAMPLES: tuple[str, ...] = ("guitar", "guittar", "restaurant", "resturant", "vulcanoe")
EVERYDAY_EXAMPLES = ("sneakers", "netflix", "labtop", "resturant", "guittar")
BADGES = {"known": ":green-badge[known]", "composed": ":orange-badge[composed]", "unknown": ":gray-badge[unknown]"}
SIDE_BY_SIDE, LISTED = 4, 10

heading("Neighborhoods", "Which words does each model put nearest? Misspell one, and see who still finds its meaning.")
preset = find_preset()
entry, picker, filters = st.columns([3.2, 11, 1.8], vertical_alignment="bottom")
with picker:
    opening = [EVERYDAY, "subword", "moe"] if has_everyday(preset) else ["skipgram", "subword", "moe", "retrofit"]
    chosen = choose_runs(opening, most=SIDE_BY_SIDE, kinds=(VECTORS, SEARCH_INDEX))
models = {name: vectors_of(run) for name, run in chosen.items()}
first = next(iter(models.values()))
pretrained = [name for name, run in chosen.items() if "encoder" in run.facts]
examples = EVERYDAY_EXAMPLES if pretrained else EXAMPLES
if first.status("guitar") != "known":
    frequent = first.words[len(first.words) // 50 :][:100]
    examples = tuple(sorted(frequent, key=lambda word: not (word.isalpha() and len(word) > 3))[:5])  # no sizes or “of”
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
with filters, st.popover("Filter", icon=":material/filter_list:"):
    least = st.select_slider(
        "Only words seen at least so often", (0, 10, 30, 100, 300, 1000), key="least", bind="query-params"
    )
    offensive = st.toggle(
        "Show offensive words", key="offensive", bind="query-params", help="The list is English, and incomplete."
    )
shown = explore.Filter(min_count=least, show_offensive=offensive)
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
    explore.VIEWS[view](word, models, shown)
    st.stop()

with st.spinner("Reading the spelling"):
    found = lab.compare_neighbors(models, word, LISTED, **shown)
has_correction = found.table["is_correction"].any()

for i, (name, reading) in enumerate(found.readings.items()):
    if i % SIDE_BY_SIDE == 0:
        columns = st.columns(min(SIDE_BY_SIDE, max(2, len(models))))
    with columns[i % SIDE_BY_SIDE]:
        badges = BADGES[reading.status] + " :red-badge[look-alikes]" * reading.only_look_alikes
        st.markdown(f"**{plain(name)}** {badges}  \n:gray[:small[{plain(describe(chosen[name]))}]]")
        if reading.status == "unknown":
            st.container(border=True).caption(plain(f"No neighbors for “{word}”: {models[name].why_unknown(word)}."))
            continue
        is_folded = reading.only_look_alikes and reading.status == "composed" and models[name].speller is not None
        place = st.expander("Words that only look alike") if is_folded else st.container()
        near = found.table[found.table["model"] == name]
        config = {
            "_index": st.column_config.TextColumn("", width=54 if has_correction else 42),
            "word": st.column_config.TextColumn(width=100),
            "similarity": st.column_config.ProgressColumn(
                "cosine", format="%.2f", min_value=0, max_value=1, color=color(name), width=78
            ),
        }
        marks = [CORRECTION_MARK * one.is_correction + "●" * min(3, one.listed_by - 1) for one in near.itertuples()]
        with place:
            pick_row(
                near[["word", "similarity"]],
                f"near {name} {word}",
                lambda picked: explore.travel(picked["word"]),
                marks=marks,
                column_config=config,
            )
        if reading.note:
            st.caption(plain(reading.note) + " `lab distill --corpus` makes vectors for your own words." * is_folded)
meant = ""
if has_correction:
    sure = min(reading.confidence, 0.99)
    meant = f"{CORRECTION_MARK} marks the likely correction, **{plain(reading.correction)}** ({sure:.0%} sure). "
with row():
    st.caption(
        f"{meant}Click a neighbor to go there. Each ● is another model that lists it too. A *known* word is in the "
        "vocabulary; a *composed* one gets its vector from its parts or its spelling."
    )
    if len(found.table):
        download(found.table.assign(query=word), "neighbors")
