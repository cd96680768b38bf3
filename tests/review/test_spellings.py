import pandas as pd
import pytest

import lab
from lab.review.words.groups import phrases_in

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
PATTERNS = ("{}", "buy {}", "cheap {}", "best {}", "{} near me", "red {}", "{} for sale", "used {}", "{} shop")


def log_of(products, others):
    queries = [pattern.format(product) for product in products for pattern in PATTERNS] + others
    return pd.DataFrame({"query": queries, "impressions": 200, "clicks": 10})


def test_a_variant_is_a_typo_and_no_foreign_word_name_or_plural(shop_vectors):
    products = ["guitar", "sandals", "mattress", "kettle", "lift", "espresso", "lamp", "blender", "daybed", "violin"]
    typos = {"guittar": "guitar", "sandels": "sandals", "matress": "mattress", "blendr": "blender"}
    foreign = ["guitarra", "guitare", "sandalen", "sandales", "matratze", "lampe", "violino"]
    names = ["kettler", "lyft", "nespresso", "blendtec", "lampz lamp", "daybeds"]
    review = lab.review_ctr_terms(log_of(products, [*typos, *foreign, *names]), vectors=shop_vectors)
    assert review.words.query("variant_of != ''").set_index("term")["variant_of"].to_dict() == typos
    assert dict(zip(review.variants["variants"], review.variants["term"], strict=True)) == typos


def test_another_language_is_a_theme_and_its_words_are_no_typos(shop_vectors):
    turkish = ["gitar fiyatları", "ucuz gitar", "gitar dersi", "satılık gitar"]
    review = lab.review_ctr_terms(log_of(["guitar", "violin", "piano"], turkish), vectors=shop_vectors)
    assert review.variants.empty
    assert set(review.queries.loc[review.queries["theme"].str.startswith("in Turkish: gitar"), "term"]) == set(turkish)


def test_an_account_in_another_language_has_its_own_typos_and_is_told_of_better_vectors():
    patterns = ("{} kaufen", "günstige {}", "{} für kinder", "{} gebraucht", "{} im angebot", "{} aus holz")
    queries = [pattern.format(word) for word in ("gitarre", "matratze", "lampe", "geige") for pattern in patterns]
    log = pd.DataFrame({"query": [*queries, "matrazte", "guitar"], "impressions": 200, "clicks": 10})
    with pytest.warns(lab.LabWarning, match="lab distill --language de"):
        review = lab.review_ctr_terms(log)
    assert review.variants[["term", "variants"]].to_numpy().tolist() == [["matratze", "matrazte"]]


def test_a_company_and_a_compound_are_no_variants():
    firms = ["blendr kettle", "blendr toaster", "blendr kettle parts", "kettel ltd", "buy blener"]
    review = lab.review_ctr_terms(log_of(["blender", "kettle", "toaster"], firms), vectors=False)
    assert review.variants["variants"].tolist() == ["blener"]
    queries = [
        f"{word} {more}" for word in ("haustür", "holzfenster") for more in ("kaufen", "preis", "günstig", "weiß")
    ]
    log = pd.DataFrame({"query": [*queries, "stahlfenster kaufen", "dachfenster"], "impressions": 200, "clicks": 10})
    assert lab.review_ctr_terms(log, vectors=False).variants.empty


def test_phrases_are_runs_of_two_and_three_words(shop_vectors):
    assert phrases_in("Men’s t-shirt, 'XL'") == ["men's t", "t shirt", "shirt xl", "men's t shirt", "t shirt xl"]
    log = log_of(["drum kit", "guitar", "violin"], ["kit drum", "drum kit drum kit"])
    phrases = lab.review_ctr_terms(log, vectors=shop_vectors).phrases.set_index("term")
    assert phrases.loc[["drum kit", "near me", "drum kit near"], "impressions"].tolist() == [2000, 600, 200]
