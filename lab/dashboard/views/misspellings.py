"""Chapter 4: where each model ranks the word that was meant, and what that costs."""

import streamlit as st

from lab.dashboard.address import choice
from lab.dashboard.models import choose_runs, latest_own, saved_runs
from lab.dashboard.results import REFERENCE, choose_source, has_own, show_panels
from lab.dashboard.sections.words import query_box, typo_scores
from lab.dashboard.widgets import heading, row
from lab.storage.runs import VECTORS
from lab.thesis import registry
from lab.thesis.demo.typo_ranks import TEST_PAIRS

PREFERRED = ["skipgram", "subword", "moe", "moe-contrastive", "retrofit", "fasttext"]

views = registry.views("misspellings")
heading("Misspellings", "Correct a query, and see how near each model puts a misspelling to the word that was meant.")
query_box.query_box()
with row():
    others = [name for name in views if name != "Scores"]
    view = choice("View", ["Scores", "Try a word", *others], "view")
    local = view in ("Scores", "Trade-off")  # these need only the vectors, and no experiment's run
    source = ""
    if local:
        source = choose_source(bool(saved_runs(VECTORS)[0]))
    elif view in views:
        source = choose_source(has_own(views[view]))
    pairs = typo_scores.choose_pairs() if local and source != REFERENCE else ""
preferred = PREFERRED
if pairs not in ("", TEST_PAIRS):  # the user's own list goes with their own vectors
    preferred = latest_own() or PREFERRED

if view == "Try a word":
    typo_scores.try_a_word(choose_runs(PREFERRED[1:], most=4))
elif pairs and view == "Scores":
    typo_scores.scores(choose_runs(preferred, most=6), pairs)
elif pairs:
    typo_scores.trade_off(choose_runs(preferred, most=6), pairs)
elif view == "Scores":
    show_panels(views[view], REFERENCE)
    st.caption("For the pairs behind a point, choose your own runs.")
else:
    show_panels(views[view], source)
