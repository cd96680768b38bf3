"""The app's addresses at the released commit, 591b31b: each page's path, and the choices that a link may name."""

import pytest
from driving import open_page

VIEWS = {
    "neighborhoods": ["Neighbors", "Map", "Axes", "Analogy", "N-grams", "Disagreement"],
    "policy": ["A sentence", "Offsets", "τ and s", "Learned or fixed", "Languages"],
    "misspellings": ["Scores", "Try a word", "By α and edits", "Trade-off", "Meaning", "Tagging"],
    "clicks": ["Frequency", "Segments", "Calibration", "Blends", "Learning", "Market", "Real data", "Playground"],
}
UPLOADS = ["Click log", "Catalog", "Corpus", "Vectors", "Misspellings", "Similarity set", "Analogy set"]
ADDRESSES = [(page, {"view": name}) for page, names in VIEWS.items() for name in names]
ADDRESSES += [("your_data", {"kind": kind}) for kind in UPLOADS]
ADDRESSES += [
    ("overview", {"results": "Your runs"}),
    ("neighborhoods", {"word": "watter", "model": ["subword", "moe", "retrofit"]}),
    ("neighborhoods", {"view": "Map", "word": "water", "in": "moe", "as": "3-D"}),
    ("policy", {"view": "A sentence", "sentence": "the water of a river"}),
    ("misspellings", {"view": "Scores", "results": "Your runs", "k": "5", "find": "wat"}),
    ("misspellings", {"view": "Scores", "results": "Reference"}),
    ("clicks", {"view": "Frequency", "by": "pair", "bin": "unseen"}),
    ("clicks", {"view": "Playground", "query": "cheap guitar"}),
    ("search", {"q": "blakc", "view": "This catalog"}),
    ("overview", {"query": "cold watter"}),
    ("misspellings", {"query": "cheap giutar"}),
    ("your_data", {"kind": "Saved runs"}),
    ("train", {"corpus": "tiny", "method": "moe"}),
]


@pytest.mark.parametrize(("page", "address"), ADDRESSES, ids=str)
def test_a_released_address_opens_the_view_that_it_names(saved_runs, page, address):
    app = open_page(page, **address)
    assert {key: app.session_state[key] for key in address} == address
