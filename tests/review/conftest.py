"""A made-up shop whose truth is known, and vectors in which just its synonyms are alike."""

import numpy as np
import pandas as pd
import pytest

import lab
from lab.review import account

PRODUCTS = [("sofa", "couch"), ("rug", "carpet"), ("lamp", "light"), ("wardrobe", "closet"), ("mirror",), ("desk",)]
WORK = ("jobs", "careers", "salary", "hiring", "vacancies", "apprenticeship")
STYLES = [
    "red",
    "blue",
    "green",
    "black",
    "white",
    "grey",
    "pink",
    "brown",
    "small",
    "large",
    "tall",
    "wide",
    "narrow",
    "round",
    "square",
    "modern",
    "vintage",
    "rustic",
    "oak",
    "pine",
    "metal",
    "glass",
    "leather",
    "velvet",
    "cheap",
    "best",
    "luxury",
    "soft",
    "heavy",
    "plain",
]


@pytest.fixture
def known_click_rate(monkeypatch):
    """The shop has one click rate. Learning that would take half of these tests' time, and test_terms.py covers it."""
    monkeypatch.setattr(account, "expected_clicks", lambda log, _: 0.06 * log["impressions"].to_numpy())


@pytest.fixture(scope="session")
def shop_vectors():
    rng = np.random.default_rng(0)
    words, rows = [], []
    for alike in [*PRODUCTS, WORK, *((word,) for word in STYLES), *((f"w{i}",) for i in range(300))]:
        shared = rng.normal(size=200)
        words += alike
        rows += [shared + 0.5 * rng.normal(size=200) for _ in alike]
    return lab.Vectors(words, rows)


@pytest.fixture(scope="session")
def shop():
    def make(seed=0, work=1.0, together=1, rows=2500):
        """Queries differ in price and rate, but no word matters, except that `work` scales the rate of job seekers.

        A click that converts brings `together` conversions.
        """
        rng = np.random.default_rng(seed)
        texts = []
        for _ in range(rows):
            names = PRODUCTS[rng.integers(len(PRODUCTS))]
            words = [*rng.choice(STYLES, rng.integers(1, 3), replace=False), rng.choice(names)]
            is_work = rng.random() < 0.06
            texts.append((" ".join(words + [rng.choice(WORK)] * is_work), names[0], is_work))
        log = pd.DataFrame(texts, columns=["Search term", "Ad group", "is_work"]).drop_duplicates("Search term")
        impressions = np.ceil(rng.lognormal(4.5, 1.2, len(log))).astype(int)
        clicks = rng.binomial(impressions, 0.06)
        rates = 0.04 * rng.lognormal(0, 0.3, len(log)) * np.where(log.pop("is_work"), work, 1)
        return log.assign(
            **{"Added/Excluded": "None", "Impr.": impressions, "Clicks": clicks},
            Cost=(clicks * rng.lognormal(0, 0.3, len(log))).round(2),
            Conversions=together * rng.binomial(clicks, rates).astype(float),
        ).reset_index(drop=True)

    return make


@pytest.fixture(scope="session")
def with_rows():
    def add(log, *rows):
        """Each row has the search term, the ad group, Added/Excluded, the clicks, the cost and the conversions."""
        more = [(term, group, status, 15 * clicks + 20, clicks, *money) for term, group, status, clicks, *money in rows]
        return pd.concat([log, pd.DataFrame(more, columns=log.columns)], ignore_index=True)

    return add
