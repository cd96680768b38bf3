"""Chapter 5: click models on the simulated marketplace, on real data, or on the user's log."""

import streamlit as st

from lab.ctr.evaluation.frequencies import ITEMS
from lab.ctr.evaluation.scoring import ClickResults
from lab.dashboard.address import choice
from lab.dashboard.frame import waiting
from lab.dashboard.models import saved_runs
from lab.dashboard.results import OWN, REFERENCE, choose_source, has_own, show_panels
from lab.dashboard.sections import breakdowns, headline_duel, playground
from lab.dashboard.widgets import heading, row
from lab.storage.runs import COMPARISON
from lab.thesis import registry
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import click_results, log_job, trained_models

DEMO_NOTE = (
    "The test period is the last fifth of the log. The marketplace is our reconstruction: its ads are WordNet glosses, "
    "and the word vectors were trained on the same glosses, which flatters the word matchers."
)

top = st.container()
preset = find_preset()
saved, named = saved_runs(COMPARISON)
views = {name: panels for name, panels in registry.views("clicks").items() if name not in breakdowns.VIEWS}
trained = trained_models(preset)
with row():
    view = choice("View", [*breakdowns.VIEWS, *views, "Playground"], "view")
    if view in breakdowns.VIEWS:
        source = choose_source(bool(trained), *saved, default=next(iter(named), None))
    elif view in views:
        source = choose_source(has_own(views[view]))
    else:
        source = OWN
    results = ClickResults.load(saved[source]) if source in saved else None
    first = results.curves["by"].iloc[0] if results else None  # a log of ads alone has no curve by query
    by = choice("Frequency of the", ITEMS, "by", first) if view == "Frequency" else ""
with top:
    if results:
        simulated = results.simulated
    elif view in views:
        simulated = any(registry.named(name).simulated for name in views[view])
    else:
        simulated = view in breakdowns.VIEWS
    heading(
        "Clicks (simulated)" if simulated else "Clicks",
        "Can text alone predict a click, even for a query or an ad never seen before?",
    )

if view == "Playground":
    playground.show()
elif view in views:
    if view == headline_duel.VIEW:
        headline_duel.show()
    show_panels(views[view], source)
elif source == REFERENCE:
    breakdowns.reference(view, by)
elif results:
    breakdowns.own(view, by, results, " ".join(results.notes))
elif log_job(preset).done:
    with st.spinner("Scoring the models"):
        results = click_results(preset, trained)
    breakdowns.own(view, by, results, " ".join([DEMO_NOTE, *results.notes]))
else:
    waiting("The simulated marketplace comes after the first word vectors.")
