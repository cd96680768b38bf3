"""Search, our addition: the rankers side by side on a typed query, and how they score on judged ones."""

import streamlit as st

from lab.dashboard.address import choice, typed
from lab.dashboard.frame import offer_training, view
from lab.dashboard.models import saved_runs
from lab.dashboard.results import choose_source, has_own, show_panels
from lab.dashboard.sections import hits, ranker_scores
from lab.dashboard.uploads import CATALOG
from lab.dashboard.widgets import heading, row, say_if_stand_in
from lab.readers.text.tokens import tokenize
from lab.retrieval.rankers.hits import BM25, TWO_TOWER
from lab.retrieval.search_index import SearchIndex
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX, Run
from lab.thesis import registry
from lab.thesis.demo import shop

EXAMPLE = "runing sneakers"
THIS_CATALOG = "This catalog"


def example_for(name: str, run: Run) -> str:
    """For the user's own catalog: the start of its first title."""
    if name == shop.NAME:
        return EXAMPLE
    return " ".join(tokenize(hits.rankers_of(run)[0].documents["title"].iloc[0])[:2])


def side_by_side(name: str, run: Run) -> None:
    with controls:
        query = typed("Query, misspelled or not", "q", example_for(name, run), 200, width=330)
        everything = st.toggle("All rankers")
    searched, named = hits.rankers_of(run)
    if not everything:
        index = SearchIndex.load(run)
        kept = (BM25, index.baseline, TWO_TOWER, index.ranker)
        named = {ranker: named[ranker] for ranker in kept if ranker in named}
    if tokenize(query):
        hits.show(searched, named, query)
    else:
        st.info("Type a query, such as the name of a product.")
    if run.facts.get("simulated"):
        st.caption("This index learned from simulated clicks.")
    say_if_stand_in(run.recipe)


heading("Search", "Our addition: do vectors learned from a catalog beat keyword search?")
indexes, named_indexes = saved_runs(SEARCH_INDEX)
comparisons, named_comparisons = saved_runs(SEARCH_COMPARISON)
comparison_of = {run.recipe.inputs["index"]: run for run in comparisons.values()}
index_of = {run.recipe.key: run for run in indexes.values()}
catalogs: dict[str, tuple[Run | None, Run | None]] = {}  # an index and its comparison, under the name of either
catalogs |= {name: (run, comparison_of.get(run.recipe.key)) for name, run in indexes.items()}
catalogs |= {name: (index_of.get(run.recipe.inputs["index"]), run) for name, run in comparisons.items()}

controls = row()
name = shop.NAME
if catalogs:
    with controls:
        at_launch = next(iter(named_indexes + named_comparisons), None)
        name = choice("Catalog", list(catalogs), "catalog", at_launch, widget=st.selectbox, pin=True, width=220)
searched, comparison = catalogs.get(name, (None, None))
if searched:
    side_by_side(name, searched)
elif comparison:
    st.info("These rankers were compared, but not kept. To type queries, index the catalog with the same judgments.")
else:
    offer_training("The demo's shop comes after its everyday vectors.")

views = registry.views("search")
with row():
    default = THIS_CATALOG if comparison else next(iter(views))
    shown = choice("Which ranker finds the most?", [THIS_CATALOG, *views], "view", default)
    source = choose_source(has_own(views[shown])) if shown in views else ""
if shown in views:
    show_panels(views[shown], source)
elif comparison:
    ranker_scores.show(comparison, searched)
elif searched and name == shop.NAME:
    offer_training("The shop's rankers have not been compared yet.")
elif searched:
    st.page_link(view("your_data"), label="Compare its rankers on your judgments", query_params={"kind": CATALOG})
