"""The demo's shop: its files, its generated judgments, and its answers."""

import pandas as pd
import pytest

from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize
from lab.retrieval.evaluation.results import SearchResults
from lab.storage.paths import bundled
from lab.thesis.demo import shop
from lab.thesis.demo.shop_search import ShopSearch
from lab.thesis.presets import PRESETS, find_preset


def test_every_kind_has_its_own_ad_and_products_that_are_fit_for_a_projector():
    kinds = shop.all_kinds()
    catalog = shop.catalog(PRESETS["demo"])
    assert kinds["kind"].is_unique and kinds["ad"].is_unique and catalog["title"].is_unique
    assert kinds.drop(columns="tags").notna().all(axis=None) and (kinds.drop(columns="tags") != "").all(axis=None)
    assert set(catalog["category"]) == set(kinds["kind"])
    assert not (kinds["ad"] + kinds["description"]).str.contains("|", regex=False).any()  # the Playground's separator
    assert offensive_words().isdisjoint(tokenize(" ".join(kinds.to_numpy().flat)))


def test_the_labels_name_the_shops_kinds_and_no_query_is_in_both_parts():
    queries = pd.read_csv(bundled("data") / "shop" / "queries.csv", keep_default_na=False)
    assert queries["query"].is_unique
    assert set(";".join(queries["kinds"]).split(";")) <= {"", *shop.all_kinds()["kind"]}
    assert set(";".join(queries["departments"]).split(";")) <= {"", *shop.all_kinds()["department"]}


@pytest.fixture
def search(small_home):
    return ShopSearch(find_preset(), shop.shop_index(find_preset()).run())


def test_a_kind_is_found_by_its_name_and_by_a_tag_and_the_asked_variant_comes_first(search):
    assert search.answer("blue smartphone").products[0] == "Nimbrio Pro Smartphone, 256 GB, Blue"
    for query in ("smartphoen", "cell phone", "iphone for my mother"):
        products = search.answer(query).products
        assert len(products) == 3 and all("Smartphone" in title for title in products)


@pytest.mark.parametrize("query", ["blue whale", "prime minister", "zxqvjk", "日本語", "12345", "?!", ""])
def test_what_the_shop_lacks_gets_nothing(search, query):
    assert search.answer(query).products == []


def test_the_comparison_scores_the_indexs_own_hits_on_every_judged_query(search):
    preset = find_preset()
    results = SearchResults.load(shop.shop_comparison(preset).run())
    assert set(results.queries["query"]) == set(shop.judgments(preset)["query"])
    assert results.indexed == "blend" and shop.NOTE in results.notes
