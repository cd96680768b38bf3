"""Chapter 4: where each model ranks the word that was meant, and what that costs."""

import streamlit as st

from lab.dashboard import ranks
from lab.dashboard.models import choose_runs, saved_runs
from lab.dashboard.results import REFERENCE, choose_source, experiment, has_own, outcome_of
from lab.dashboard.widgets import choice, heading, row
from lab.runs import VECTORS

BY_R = "r is the number of edits for each letter, so r = 0 is clean text. Bars are 95% intervals."
VIEWS = {
    "By α and edits": {
        "neighborhoods": {"alpha": "α is the spelling loss's share. Higher MRR means that the correction is nearer."},
        "neighborhood-segments": {
            "segments": "Right of zero is better than subword. Seen means generated in training, by chance."
        },
    },
    "Trade-off": {"robustness": {"trade-off": ranks.TRADE_OFF}},
    "Meaning": {
        "misspelled-similarity": {
            "similarity": f"Do cosines still agree with people when both words are misspelled? {BY_R}"
        },
        "misspelled-analogies": {"analogies": BY_R},
    },
    "Tagging": {
        "tagging": {
            "tagging": "Parts of speech from frozen vectors. A flat line is a tagger that misspellings do not hurt."
        }
    },
}
PREFERRED = ["skipgram", "subword", "moe", "retrofit", "fasttext"]

heading("Misspellings", "Rank the vocabulary by cosine to a misspelling. Where is the word that was meant?")
with row():
    view = choice("View", ["Scores", "Try a word", *VIEWS], "view")
    local = view in ("Scores", "Trade-off")  # these need only the vectors, and no experiment's run
    own = bool(saved_runs(VECTORS)[0]) if local else view in VIEWS and has_own(next(iter(VIEWS[view])))
    source = "" if view == "Try a word" else choose_source(own)
    pairs = ranks.choose_pairs() if local and source != REFERENCE else ""

if view == "Try a word":
    ranks.try_a_word(choose_runs(PREFERRED[1:], most=4))
elif pairs:
    (ranks.scores if view == "Scores" else ranks.trade_off)(choose_runs(PREFERRED, most=5), pairs)
elif view == "Scores" and (outcome := outcome_of("neighborhoods", source)):
    experiment("neighborhoods", source, **dict.fromkeys(reversed(outcome.settings["chapter4"]["test"]), ranks.BY_K))
    st.caption("For the pairs behind a point, choose your own runs.")
else:
    for title, figures in VIEWS[view].items():
        experiment(title, source, **figures)
