"""One query through the whole lab: its correction, its words' neighbors, its products and its best ad."""

from collections.abc import Callable

import streamlit as st

from lab.ctr.explaining.explanations import shortened
from lab.dashboard.address import typed
from lab.dashboard.frame import view
from lab.dashboard.models import click_model_of, saved_runs, shown_words, vectors_of
from lab.dashboard.sections.words import query_box
from lab.dashboard.widgets import plain
from lab.embeddings.pretrained.everyday import stand_in_note
from lab.plotting.styles import title_of
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize
from lab.retrieval import search_index
from lab.storage.building import Job
from lab.storage.runs import VECTORS, Run
from lab.thesis.demo import example_ads, shop
from lab.thesis.demo.everyday_model import EVERYDAY
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import model_job

EXAMPLE = "wireles hedphones"
PREFERRED = (EVERYDAY, "retrofit", "subword", "skipgram")
MOST_WORDS = 2  # whose neighbors are shown
NEIGHBORS = 6  # of those words together
PRODUCTS = 3
STANDS_OUT = 2  # an ad does if it gets so many times the middle ad's clicks
NOT_YET = "This appears once its model is trained."


def box() -> Callable[[], None]:
    """Draw the box, and return what fills it. The models take seconds to load, so the rest of a page goes first."""
    with st.container(border=True):
        entry, correction = st.columns([1, 2], vertical_alignment="bottom")
        with entry:
            text = typed("Type a query, with typos if you like", "query", EXAMPLE, query_box.LONGEST)
        neighbors, products, ad = st.columns(3)

    def fill() -> None:
        if not tokenize(text):
            correction.caption("Type some words, such as the name of a product, and press Enter.")
            return
        found = saved_runs(VECTORS)[0]
        name = next((name for name in PREFERRED if name in found), "")
        meant = query_box.corrected(found[name], text).corrected if name else text
        with correction.container(gap=None):
            _link("Correction", "misspellings", query=text)
            if name:
                as_typed = " :gray[:small[(left as it is)]]" * (meant == text)
                st.markdown(query_box.marked(text, meant) + as_typed)
            else:
                st.caption(NOT_YET)
        with neighbors.container(gap=None):
            _neighbors(name, found.get(name), meant)
        with products.container(gap=None):
            _products(text)
        with ad.container(gap=None):
            _best_ad(text)

    return fill


def _link(label: str, page: str, **address: str) -> None:
    st.page_link(
        view(page), label=f"**{label}**", icon=":material/arrow_forward:", icon_position="right", query_params=address
    )


def _neighbors(name: str, run: Run | None, text: str) -> None:
    if run is None:
        _link("Nearest words", "neighborhoods")
        st.caption(NOT_YET)
        return
    vectors = vectors_of(run)
    rows = {word: row for word in tokenize(text) if (row := vectors.row(word)) is not None}
    known = [word for word in rows if word.isalpha() and word not in offensive_words()]
    rarest = sorted(known, key=lambda word: vectors.counts[rows[word]])[:MOST_WORDS]
    _link("Nearest words", "neighborhoods", word=(rarest or tokenize(text))[0])
    lines = []
    for word in sorted(rarest, key=known.index):
        near = vectors.nearest(vectors.vector(word), NEIGHBORS // len(rarest), [word], shown_words(run))
        lines.append(f"**{plain(word)}**: {plain(', '.join(near['word']))}")
    st.markdown("  \n".join(lines) or "None: these words are not in the vocabulary.")
    st.caption(f"By the {'pretrained' if 'encoder' in run.facts else 'word'} vectors `{name}`")


def _stand_in(job: Job) -> str:
    return ", with a stand-in that knows no synonyms" if stand_in_note(job.recipe) else ""


def _products(text: str) -> None:
    _link("Products", "search", q=text)
    job = shop.shop_index(find_preset())
    if not job.done:
        st.caption(NOT_YET)
        return
    with st.spinner("Opening the shop"):
        found = search_index.SearchIndex.load(job.run())
        hits = found.rank(text, PRODUCTS)
    titles = found.index.documents["title"].iloc[hits.rows]
    st.markdown(" · ".join(map(plain, titles)) or "Nothing in the shop is like that.")
    st.caption(f"Of {len(found.index.documents):,} things from the WordNet dictionary{_stand_in(job)}")


def _best_ad(text: str) -> None:
    preset = find_preset()
    name = example_ads.OPENING_MODEL
    job = model_job(preset, name)
    if not job.done:
        _link("Best ad", "clicks", view="Playground", query=text)
        st.caption(NOT_YET)
        return
    ads = example_ads.ranked_ads(click_model_of(job.run()), text)
    first_few = "\n".join(f"{ad.title} | {ad.description}" for ad in ads[:4].itertuples())
    _link("Best ad", "clicks", view="Playground", query=text, ads=first_few)
    best = ads.iloc[0]
    middle = ads["predicted"].median()
    if best["predicted"] >= STANDS_OUT * middle:
        st.markdown(f"“{plain(shortened(best['title']))}” gets {best['predicted']:.0%} of clicks.")
    else:
        st.markdown("No ad stands out for this query.")
    about = f"Of {len(ads)} made-up ads, by {title_of(name)}, which learned from simulated clicks"
    st.caption(plain(about + _stand_in(job)))
