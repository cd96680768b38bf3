"""How long the app takes to answer once it is warm, and neighbors among a million words.

    python benchmarks/pages.py

It needs the demo's runs under LAB_HOME. A page's time is that of its script on the server, the median of five reruns.
"""

import timeit
from collections.abc import Callable

import numpy as np
from common import print_machine, print_markdown
from streamlit.testing.v1 import AppTest

from lab.dashboard.frame import view
from lab.embeddings.vectors import Vectors
from lab.storage.paths import bundled

PAGES = ("overview", "map", "neighborhoods", "policy", "misspellings", "clicks", "search")
WORDS = 1_000_000


def milliseconds(action: Callable[[], object]) -> str:
    return f"{1000 * np.median(timeit.repeat(action, number=1, repeat=6)[1:]):.0f} ms"


def main() -> None:
    print_machine()
    app = AppTest.from_file(bundled("app.py"), default_timeout=300).run()
    rows = [(page, milliseconds(app.switch_page(str(view(page))).run)) for page in PAGES]
    matrix = np.random.default_rng(0).standard_normal((WORDS, 100), dtype=np.float32)
    vectors = Vectors([f"w{i}" for i in range(WORDS)], matrix, np.ones(WORDS))
    rows.append((f"neighbors among {WORDS:,} words", milliseconds(lambda: vectors.neighbors("w1"))))
    print_markdown(["", "takes"], rows)


if __name__ == "__main__":
    main()
