"""Chapter 3: word2vec's offsets, the learned policy over a sentence, and whether it helps."""

import streamlit as st

from lab.dashboard.address import choice, typed
from lab.dashboard.frame import waiting
from lab.dashboard.models import saved_runs
from lab.dashboard.results import choose_source, has_own, show_panels
from lab.dashboard.widgets import chart, collected, download, heading, plain, row, stop
from lab.embeddings.exploring.contexts import policy_over
from lab.embeddings.figures.context_charts import sentence_weights
from lab.embeddings.methods.word2vec_pi import Word2VecPi
from lab.readers.text.tokens import tokenize
from lab.storage.runs import VECTORS
from lab.thesis import registry
from lab.thesis.chapter3.sentence import SENTENCE

views = registry.views("policy")

heading(
    "Context policy",
    "Should a word learn equally from its neighbors in the text? The learned policy is our reconstruction.",
)
learners = {name: run for name, run in saved_runs(VECTORS)[0].items() if run.recipe.method == Word2VecPi.name}
with row():
    view = choice(
        "View", ["A sentence", *views], "view", "A sentence" if learners else "Offsets", pin=True, width="content"
    )
    source = choose_source(has_own(views[view])) if view in views else ""
    name = next(iter(learners), "")
    if view not in views and learners:
        name = choice("Model", list(learners), "model", pin=True)
if view in views:
    show_panels(views[view], source)
    st.stop()

if not learners:
    waiting("This needs a word2vec-pi model on your machine.")
text, left, right = st.columns([3, 1, 1])
with text:
    sentence = typed("Your sentence", "sentence", SENTENCE, 400)
about = "The higher it is, the more evenly a word's contexts count."
temperature = left.slider(
    "Temperature τ", 0.5, 10.0, Word2VecPi.temperature, 0.5, key="temperature", help=about, bind="query-params"
)
about = "No context counts more than s times as much as in word2vec."
cap = right.slider("Cap s", 1.0, 5.0, Word2VecPi.cap, 0.25, key="cap", help=about, bind="query-params")
if len(tokenize(sentence)) < 2:
    stop("Type a sentence of two words or more.")
with collected() as said:
    weights = policy_over(learners[name], sentence, cap, temperature)
chart(
    sentence_weights(weights),
    "Each row is a center word. Red contexts count more than in word2vec, and blue ones less. The sliders change how "
    f"the trained vectors are read, and train nothing. {plain(' '.join(said))}",
)
download(weights, "policy-weights")
