"""One query through the whole lab: its correction, its words' neighbors, and the shop's products and ad for it."""

from collections.abc import Callable

import streamlit as st

from lab.ctr.explaining.explanations import as_rows
from lab.dashboard.address import typed
from lab.dashboard.frame import view
from lab.dashboard.models import BY_ID, click_model_of, saved_runs, shown_words, vectors_of
from lab.dashboard.sections.words import query_box
from lab.dashboard.widgets import plain
from lab.embeddings.exploring.readings import read_word
from lab.embeddings.pretrained.everyday import stand_in_note
from lab.plotting.styles import title_of
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize
from lab.storage.building import Job
from lab.storage.runs import VECTORS, Run
from lab.thesis.demo import example_ads, shop
from lab.thesis.demo.everyday_model import EVERYDAY
from lab.thesis.demo.shop_search import Answer, ShopSearch
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import model_job

EXAMPLE = shop.EXAMPLE_QUERIES[1]
PREFERRED = (EVERYDAY, "retrofit", "subword", "skipgram")
MOST_WORDS = 2  # whose neighbors are shown
NEIGHBORS = 6  # of those words together
PRODUCTS = 3
ADS = 4  # that the link to the Playground takes along
NOT_YET = "This appears once its model is trained."


def box() -> Callable[[], None]:
    """Draw the box, and return what fills it. The models take seconds to load, so the rest of a page goes first."""
    with st.container(border=True):
        entry, correction = st.columns([1, 2], vertical_alignment="bottom")
        with entry:
            text = typed("Search the demo's shop, with typos if you like", "query", EXAMPLE, query_box.LONGEST)
        neighbors, products, ad = st.columns(3)

    def fill() -> None:
        if not tokenize(text):
            correction.caption("Type some words, such as the name of a product, and press Enter.")
            return
        found = saved_runs(VECTORS)[0]
        name = next((name for name in PREFERRED if name in found), "")
        with correction.container(gap=None):
            meant = _correction(found.get(name), text)
        with neighbors.container(gap=None):
            _neighbors(name, found.get(name), meant)
        with products.container(gap=None):
            answer = _products(text)
        with ad.container(gap=None):
            _ad(text, answer)

    return fill


def _link(label: str, page: str, **address: str) -> None:
    st.page_link(
        view(page), label=f"**{label}**", icon=":material/arrow_forward:", icon_position="right", query_params=address
    )


def _correction(run: Run | None, text: str) -> str:
    """Returns the corrected text."""
    _link("Correction", "misspellings", query=text)
    if run is None:
        st.caption(NOT_YET)
        return text
    correction = query_box.corrected(run, text)
    st.markdown(f"{query_box.marked(text, correction.corrected)} &ensp;:gray[:small[{query_box.how_sure(correction)}]]")
    return correction.corrected


def _neighbors(name: str, run: Run | None, text: str) -> None:
    if run is None:
        _link("Nearest words", "neighborhoods")
        st.caption(NOT_YET)
        return
    vectors = vectors_of(run)
    words = [word for word in dict.fromkeys(tokenize(text)) if word.isalpha() and word not in offensive_words()]
    rows = {word: row for word in words if (row := vectors.row(word)) is not None}
    rarest = sorted(rows, key=lambda word: vectors.counts[rows[word]])[:MOST_WORDS]
    _link("Nearest words", "neighborhoods", word=(rarest or tokenize(text) or [text])[0])
    lines = []
    for word in sorted(rarest, key=words.index):
        near = vectors.nearest(vectors.vector(word), NEIGHBORS // len(rarest), [word], shown_words(run))
        doubt = " :orange[:small[(only look-alikes)]]" * read_word(vectors, word).only_look_alikes
        lines.append(f"**{plain(word)}**: {plain(', '.join(near['word']))}{doubt}")
    unknown = [word for word in words if word not in rows]
    lines += [f"**{plain(word)}**: :orange[:small[an unknown word]]" for word in unknown[:MOST_WORDS]]
    st.markdown("  \n".join(lines) or "There is no word to look up.")
    st.caption(f"By the {'pretrained' if 'encoder' in run.facts else 'word'} vectors `{name}`")


def _stand_in(job: Job) -> str:
    return ", with a stand-in that knows no synonyms" if stand_in_note(job.recipe) else ""


@st.cache_resource(max_entries=1, show_spinner="Opening the shop", hash_funcs=BY_ID)  # type: ignore[arg-type]
def shop_search(index: Run) -> ShopSearch:
    return ShopSearch(find_preset(), index)


def _products(text: str) -> Answer | None:
    """Returns the shop's answer, if it is open."""
    _link("Products", "search", q=text)
    preset = find_preset()
    job = shop.shop_index(preset)
    if not job.done:
        st.caption(NOT_YET)
        return None
    answer = shop_search(job.run()).answer(text)
    st.markdown("  \n".join(map(plain, answer.products[:PRODUCTS])) or "Nothing in the shop fits this query.")
    st.caption(f"From a made-up shop with {len(shop.kinds(preset))} kinds of things{_stand_in(job)}")
    return answer


def _ad(text: str, answer: Answer | None) -> None:
    """That of the products' kind. It shows before the click model is trained, which then adds its click rate."""
    ads = example_ads.as_typed(answer.nearest[:ADS]) if answer else example_ads.ADS
    _link("Ad", "clicks", view="Playground", query=text, ads=ads)
    if answer is None:
        st.caption(NOT_YET)
        return
    if not answer.products:
        st.markdown("No ad is shown, since none fits.")
        return
    best = example_ads.typed_texts(text, ads)[:1]
    st.markdown(f"**{plain(best['title'][0])}**  \n{plain(best['description'][0])}")

    job = model_job(find_preset(), example_ads.OPENING_MODEL)
    if not job.done:
        st.caption("Its click rate appears once its model is trained.")
        return
    model = click_model_of(job.run())
    (rate,) = model.predict(as_rows(model, best, position=1))
    name = title_of(example_ads.OPENING_MODEL)
    st.caption(plain(f"{rate:.0%} would click it, says {name}, which learned from simulated clicks{_stand_in(job)}"))
