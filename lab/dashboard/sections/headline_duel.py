"""Type two headlines, and see which one a model of real clicks prefers, and why."""

from html import escape

import pandas as pd
import streamlit as st

from lab.ctr.evaluation.within_tests import ALL_PAIRS, CLEAR
from lab.ctr.explaining.preferences import Preference, prefer
from lab.ctr.jobs import sides_read_by
from lab.ctr.models.base import Trained
from lab.ctr.models.registry import load
from lab.dashboard.address import choice, typed
from lab.dashboard.models import BY_ID, saved_runs
from lab.dashboard.results import REFERENCE, outcome_of
from lab.dashboard.widgets import plain
from lab.errors import LabError
from lab.plotting.styles import BLUE, RED, title_of
from lab.storage.runs import CLICK_MODEL, Run, open_run
from lab.thesis.additions.headlines import EXPERIMENT
from lab.thesis.presets import find_preset
from lab.thesis.training.headline_models import ENCODER, NGRAMS, calibrated_job, model_job, shipped_model

VIEW = EXPERIMENT.panels[0].view
EXAMPLE = {
    "A": "City Council Approves A New Plan For School Lunches",
    "B": "She Opened Her Son's School Lunch. What She Found Made Her Call The Mayor.",
}
LONGEST = 200  # characters of a headline
TOO_CLOSE = 0.02  # a lead that is not worth naming
FULL_COLOR = 0.1  # a word's lift that gets the strongest shade
FAINTEST = 0.005  # a smaller lift rounds to 0%
_BOX = "border-radius: 4px; padding: 1px 5px; text-align: center; overflow-wrap: anywhere"


@st.cache_resource(max_entries=3, show_spinner="Loading the model", hash_funcs=BY_ID)  # type: ignore[arg-type]
def _model(run: Run) -> Trained:
    return load(run)


def _own_runs() -> dict[str, Run]:
    """The user's models of their own tests of ads."""
    runs, _ = saved_runs(CLICK_MODEL)
    on_tests = {name: run for name, run in runs.items() if "tests" in run.facts and "part" not in run.recipe.inputs}
    return {name: run for name, run in on_tests.items() if sides_read_by(run) == ["title"]}


def _has_encoder() -> bool:
    """Whether the user's own run of the experiment has read the headlines with the sentence encoder."""
    try:
        return model_job(find_preset(), ENCODER).done
    except LabError:  # LAB_ENCODER names no encoder
        return False


def show() -> None:
    labels = {title_of(label): label for label in ([ENCODER, NGRAMS] if _has_encoder() else [NGRAMS])}
    own = _own_runs()
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            verdict = st.container(width="stretch")
            name = title_of(NGRAMS)
            if len(labels) + len(own) > 1:
                options = [*labels, *(each for each in own if each not in labels)]
                name = choice(
                    "Model of headlines", options, "judge", name, st.selectbox, width=260, label_visibility="collapsed"
                )
        columns = st.columns(2)
        texts = []
        for column, (letter, example) in zip(columns, EXAMPLE.items(), strict=True):
            with column:
                texts.append(typed(f"Headline {letter}", letter.lower(), example, LONGEST))
        try:
            run = _upworthy_run(labels[name]) if name in labels else own[name]
            preference = prefer(_model(run), *texts)
        except LabError as error:
            verdict.markdown(f"**Which headline gets more clicks?** {plain(str(error))}")
            return
        verdict.markdown(f"**Which headline gets more clicks?** {_sentence(preference)}")
        for column, words in zip(columns, preference.words, strict=True):
            column.html(_marked(words))
        notes = ["Under each word are the clicks that the headline owes to it, against leaving it out."]
        if name in labels:
            notes.append(_record(labels[name]))
        st.caption(plain(" ".join(notes)))


def _upworthy_run(label: str) -> Run:
    if label == NGRAMS:
        return open_run(shipped_model(), CLICK_MODEL)
    with st.spinner("Fitting the model to Upworthy's click rates"):
        return calibrated_job(label).run()


def _sentence(preference: Preference) -> str:
    if preference.lead < TOO_CLOSE:
        return f"It is too close to call: the model expects a difference of less than {TOO_CLOSE:.0%}."
    letter = list(EXAMPLE)[preference.winner]
    return f"The model prefers **{letter}**, and expects **{preference.lead:.0%} more**."


def _marked(words: pd.DataFrame) -> str:
    """The headline's words as HTML, each shaded by its lift and with that number below."""
    boxes = []
    for word, lift in zip(words["piece"], words["lift"], strict=True):
        strength = 50 * min(abs(lift) / FULL_COLOR, 1)
        shade = f"color-mix(in srgb, {BLUE if lift > 0 else RED} {strength:.0f}%, transparent)"
        number = f"{lift:+.0%}" if abs(lift) >= FAINTEST else "&nbsp;"
        boxes.append(f'<span style="{_BOX}; background: {shade}">{escape(word)}<br><small>{number}</small></span>')
    return f'<div style="display: flex; flex-wrap: wrap; gap: 3px; line-height: 1.25">{"".join(boxes)}</div>'


def _record(label: str) -> str:
    """How far to trust it, from the reference result."""
    about = f"The model is “{title_of(label)}” (our addition). It knows the taste of Upworthy's readers of 2013 to 2015"
    outcome = outcome_of(EXPERIMENT.name, REFERENCE)
    if outcome is None:
        return f"{about}."
    scores = outcome.tables["scores"].set_index(["model", "metric"])["value"]
    return (
        f"{about}, and gets {scores[label, CLEAR]:.0%} of their clear pairs right and "
        f"{scores[label, ALL_PAIRS]:.0%} of all pairs."
    )
