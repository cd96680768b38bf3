"""The app's addresses at commit 1ad84ae: each page's path, and the choices that a link may name."""

import pytest
from streamlit.testing.v1 import AppTest

from lab.dashboard.frame import view
from lab.storage.paths import bundled

VIEWS = {
    "neighborhoods": ["Neighbors", "Map", "Axes", "Analogy", "N-grams", "Disagreement"],
    "policy": ["A sentence", "Offsets", "τ and s", "Learned or fixed", "Languages"],
    "misspellings": ["Scores", "Try a word", "By α and edits", "Trade-off", "Meaning", "Tagging"],
    "clicks": ["Frequency", "Segments", "Calibration", "Blends", "Learning", "Market", "Real data", "Playground"],
}
UPLOADS = ["Click log", "Corpus", "Vectors", "Misspellings", "Similarity set", "Analogy set"]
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
    ("train", {"corpus": "tiny", "method": "moe"}),
]


@pytest.mark.parametrize(("page", "address"), ADDRESSES, ids=str)
def test_a_released_address_opens_the_view_that_it_names(trained_home, page, address):
    app = AppTest.from_file(bundled("app.py"), default_timeout=300)
    app.switch_page(str(view(page)))
    app.query_params.update(address)
    app.run()
    assert not app.exception and not app.error
    assert {key: app.session_state[key] for key in address} == address
