"""How a model read a typed text, and what a word is compared with."""

import json

import pandas as pd
import pytest

import lab
from lab.ctr.explaining.explanations import UNIT_PATTERNS


@pytest.fixture(scope="module")
def log():
    words = ["guitar", "banjo", "apple", "violin"]
    rows = [
        (f"{start}{query}", f"{title} shop", 100, 30 if query == title else 3)
        for start in ("", "buy ", "old ")
        for query in words
        for title in words
    ]
    return pd.DataFrame(rows, columns=["query", "title", "impressions", "clicks"])


def rates(run, queries, title):
    return lab.predict_ctr(run, pd.DataFrame({"query": queries, "title": title}))["predicted_ctr"].tolist()


@pytest.mark.parametrize("name", ["felr", "production", "search2vec"])
def test_a_word_that_no_training_row_held_is_named(log, name):
    notes = lab.explain_ctr(lab.train_ctr(name, log), "buy pizza guitar", "Zither shop").attrs["notes"]
    assert notes == ["Never learned: pizza, zither."]


@pytest.mark.parametrize("name", ["deep-word", "dwp"])
def test_a_word_matcher_says_what_it_corrects_borrows_and_cuts(log, topic_run, topics, name):
    run = lab.train_ctr(name, log, vectors=topic_run, filters=4, epochs=1, query_length=3, correct=True)
    unused = topics["fruit"][-1]
    effects = lab.explain_ctr(run, f"guitr {unused} zzzz near me", "a b c d e f g h i j k l m n o banjo shop")
    corrected, cut, unknown, borrowed, ad_cut = effects.attrs["notes"]
    assert f"read as “guitar {unused} zzzz”" in corrected and "“near me”" in cut and "“shop” from" in ad_cut
    assert unknown.startswith("Never learned: zzzz, a, b") and borrowed.endswith(f": {unused}.")
    if name == "deep-word":
        assert effects.loc[effects["piece"].isin(["near", "me"]), "effect"].tolist() == pytest.approx([0, 0], abs=1e-6)


def test_a_character_matcher_is_explained_by_words_and_names_its_cut(cli, log):
    run = lab.train_ctr("deep-char", log, filters=4, epochs=1, query_length=10)
    printed = json.loads(cli("ctr", "explain", run, "--query", "bäy a guitar", "--title", "banjo shop", "--json")[1])
    assert [piece["piece"] for piece in printed["pieces"]] == ["bäy", "a", "guitar", "banjo", "shop"]
    assert printed["notes"] == ["Cut from the query: “ar”.", "Never learned: bäy."]


@pytest.mark.parametrize(("query", "neutral"), [("banjo", "something"), ("Something!", "anything!")])
def test_a_lone_word_is_compared_with_a_neutral_one(cli, log, query, neutral):
    run = lab.train_ctr("felr", log)
    effects = lab.explain_ctr(run, query, "banjo shop")
    assert effects.loc[0, ["predicted", "without"]].tolist() == rates(run, [query, neutral], "banjo shop")
    assert effects["replaced_by"].tolist() == [neutral.strip("!"), "", ""]
    assert "is the whole query" in cli("ctr", "explain", run, "--query", query, "--title", "banjo shop")[1]


def test_soft_match_says_what_it_corrects_lacks_and_cuts(log, topic_run):
    run = lab.train_ctr("soft-match", log, vectors=topic_run, epochs=1)
    corrected, cut, unknown = lab.explain_ctr(run, "guittar " + "banjo " * 31 + "old", "xqzjw shop").attrs["notes"]
    assert corrected.startswith("The query is read as “guitar banjo")
    assert (cut, unknown) == ("Cut from the query: “old”.", "Never learned: xqzjw.")


@pytest.mark.parametrize(
    "words", ["Won't You’re O'Neil's", "e-mail AT&T U.S.", "$1,000.50 25% 3/4 9:30", "#MeToo café 2024"]
)
def test_a_text_is_explained_by_its_words_as_typed(words):
    assert UNIT_PATTERNS["words"].findall(f"'{words.replace(' ', ', ')}!' - ") == words.split()
