import random

import numpy as np
import pandas as pd
import pytest

import lab

GAMES = {
    "G1": "Call of Duty: Modern Warfare 3",
    "G2": "Call of Duty: Modern Warfare 2",
    "G3": "Battlefield 3",
    "G4": "Wireless Controller",
    "G5": "Wireless Controller Skin",
    "G6": "Dance Central",
}
CLICKS = {("mw3", "G1"): 60, ("call of duty", "G1"): 30, ("call of duty", "G2"): 10, ("gamepad", "G4"): 20}
CLICKS |= {("controller", "G5"): 30, ("controller", "G4"): 5, ("battlefield", "G3"): 15}


@pytest.fixture(scope="session")
def unrelated_words():
    """Pretrained vectors that know none of a catalog's words, so that an index learns by itself."""
    return lab.Vectors(["the", "piano", "zebra"], np.eye(3, 256))


@pytest.fixture(scope="session")
def game_shop():
    """A catalog, and a log of clicks alone over ten days. Only the last day has the query `dance`."""
    rows = [pair for pair, count in CLICKS.items() for _ in range(count)]
    random.Random(0).shuffle(rows)
    log = pd.DataFrame([*rows, ("dance", "G6")], columns=["query", "sku"])
    log["time"] = pd.date_range("2026-03-01", "2026-03-10", len(log))
    return pd.DataFrame({"sku": list(GAMES), "name": list(GAMES.values())}), log
