"""What the lab shows, with a live example of each part, and the thesis's claims against our results."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from lab.dashboard.frame import is_complete, offer_training, view
from lab.dashboard.models import saved_runs, shown_words, vectors_of
from lab.dashboard.results import PLACES, REFERENCE, choose_source, outcome_of
from lab.dashboard.widgets import download, heading, plain, row
from lab.experiments.clicks import MODELS, click_results, trained_models
from lab.experiments.presets import find_preset
from lab.report import claims
from lab.runs import VECTORS

COLORS = {
    claims.HOLDS: "#009E7340",
    claims.IN_SIMULATION: "#56B4E940",
    claims.FAILS: "#D55E0040",
    claims.INCONCLUSIVE: "#88888830",
}
STYLE = """<style>.claims {width: 100%; border-collapse: collapse; font-size: .875rem}
.claims td, .claims th {padding: .25rem .5rem; text-align: left; border-bottom: 1px solid #88888840}
.claims a {color: inherit; padding: .1rem .45rem; border-radius: .4rem; white-space: nowrap}</style>"""
found, preset = saved_runs(VECTORS)[0], find_preset()


def neighbors_example(word: str, *preferred: str) -> str | None:
    for name in preferred:
        if name in found and (vectors := vectors_of(found[name])).status(word) != "unknown":
            near = vectors.nearest(vectors.vector(word), 4, [word], shown_words(found[name]))
            return f"**{word}** → {plain(', '.join(near['word']))} :gray[({name})]"
    return None


def clicks_example() -> str | None:
    if MODELS[0] not in (trained := trained_models(preset)):
        return None
    pairs = click_results(preset, trained).examples.query("by == 'query' and cut == 'unseen'")
    best = pairs.loc[pairs[MODELS[0]].idxmax()]
    query, title = plain(best["query"]), plain(best["title"])
    return f"**{query}**, never seen → {best[MODELS[0]]:.0%} for “{title}” :gray[(simulated)]"


heading("Embedding Lab", "Word embeddings for web search and advertising, after B. Edizel's 2019 thesis")
parts = {
    "neighborhoods": ("Words used alike get similar vectors.", neighbors_example("guitar", "skipgram")),
    "misspellings": (
        "A misspelling can be given its word's vector.",
        neighbors_example("resturant", "retrofit", "moe", "subword"),
    ),
    "clicks": ("Text alone can predict whether an ad is clicked.", clicks_example()),
}
for column, (page, (sentence, example)) in zip(st.columns(3, border=True), parts.items(), strict=True):
    column.page_link(view(page), label=f"**{sentence}**", icon=":material/arrow_forward:", icon_position="right")
    column.markdown(example or ":gray[A live example appears here once its model is trained.]")
if not is_complete():
    offer_training("The scorecard is ready. Live examples, neighbors and drill-downs need models on your machine.")

with row():
    st.markdown("##### Do the thesis's claims hold at our scale?", anchors=False, width="stretch")
    source = choose_source(has_own=False)
card = claims.scorecard(lambda name: outcome_of(name, source))
if card.empty:
    st.info("You have run none of these experiments yet. Each page offers to, and so does `lab experiment all`.")
    st.stop()
shown = card.drop(columns=["experiment", "figure"]).map(escape)
links = [(PLACES[name][0], urlencode({"view": PLACES[name][1], "results": source})) for name in card["experiment"]]
shown["verdict"] = [
    f'<a href="{page}?{query}" target="_self" style="background: {COLORS[verdict]}">{escape(verdict)}</a>'
    for (page, query), verdict in zip(links, card["verdict"], strict=True)
]
st.html(STYLE + shown.to_html(index=False, border=0, escape=False, classes="claims"))
whose = "the reference results (`full` preset)" if source == REFERENCE else f"your runs (`{preset.name}` preset)"
st.caption(f"From {whose}. A verdict links to its chart. {claims.HOW_TO_READ}")
download(card, "scorecard")
