"""Search, our addition: the rankers side by side on a typed query, and how they score on judged ones."""

import streamlit as st

from lab.dashboard import catalogs
from lab.dashboard.address import choice, typed
from lab.dashboard.frame import offer_training, view
from lab.dashboard.models import demo_names, own_catalogs, saved_runs
from lab.dashboard.results import choose_source, has_own, show_panels
from lab.dashboard.sections import hits, live, ranker_scores
from lab.dashboard.uploads import CATALOG
from lab.dashboard.widgets import heading, row, say_if_stand_in
from lab.readers.text.tokens import tokenize
from lab.retrieval.rankers.hits import BM25, TWO_TOWER
from lab.retrieval.search_index import SearchIndex
from lab.storage.runs import SEARCH_COMPARISON, SEARCH_INDEX, Run
from lab.thesis import registry
from lab.thesis.demo import shop

THIS_CATALOG = "This catalog"


def offered_catalogs() -> tuple[dict[str, catalogs.Catalog], str | None]:
    """One entry a catalog, and the one to open on. A run that was named at launch or in a link has its own entry."""
    indexes, named_indexes = saved_runs(SEARCH_INDEX)
    comparisons, named_comparisons = saved_runs(SEARCH_COMPARISON)
    found = [*indexes.items(), *comparisons.items()]
    everything = [run for _, run in found]
    demo = demo_names(*catalogs.KINDS)
    of_shop = [run for run in everything if run.path in demo]
    offered = ({shop.NAME: catalogs.Catalog(of_shop)} if of_shop else {}) | own_catalogs()
    named = named_indexes + named_comparisons
    linked = [name for name in st.query_params.get_all("catalog") if name not in offered]
    offered |= {name: catalogs.around(run, everything) for name, run in found if name in named + linked}
    return offered, next(iter(named), None)


def example_for(name: str, run: Run) -> str:
    """For the user's own catalog: the start of its first title."""
    if name == shop.NAME:
        return shop.EXAMPLE_QUERIES[0]
    return " ".join(tokenize(hits.rankers_of(run)[0].documents["title"].iloc[0])[:2])


def side_by_side(name: str, run: Run) -> None:
    with controls:
        query = typed("Query, misspelled or not", "q", example_for(name, run), 200, width=330)
        everything = st.toggle("All rankers", key="all", bind="query-params")
    searched, named = hits.rankers_of(run)
    if not everything:
        index = SearchIndex.load(run)
        kept = (BM25, index.baseline, TWO_TOWER, index.ranker)
        named = {ranker: named[ranker] for ranker in kept if ranker in named}
    if tokenize(query):
        if name == shop.NAME and not live.shop_search(run).answer(query).products:
            st.caption(":orange[Nothing in the shop fits this query.] The rankers list what comes nearest.")
        hits.show(searched, named, query)
    else:
        st.info("Type a query, such as the name of a product.")
    if run.facts.get("simulated"):
        st.caption("This index learned from simulated clicks.")
    say_if_stand_in(run.recipe)


heading("Search", "Our addition: do vectors learned from a catalog beat keyword search?")
offered, at_launch = offered_catalogs()
controls = row()
name = shop.NAME
if offered:
    with controls:
        name = choice("Catalog", list(offered), "catalog", at_launch, widget=st.selectbox, pin=True, width=220)
catalog = offered.get(name, catalogs.Catalog([]))
searched, comparison = catalog.index, catalog.comparison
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
    if searched and not catalog.is_paired:
        st.caption("The hits above come from an index that was made with other judgments or vectors, or with none.")
    ranker_scores.show(comparison, searched if catalog.is_paired else None)
elif searched and name == shop.NAME:
    offer_training("The shop's rankers have not been compared yet.")
elif searched:
    st.page_link(view("your_data"), label="Compare its rankers on your judgments", query_params={"kind": CATALOG})
