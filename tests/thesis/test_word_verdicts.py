"""Chapters 3 and 4 on vectors placed by hand, so that each claim's number can be worked out on paper.

A model is a word's angle in the plane. On four pairs, Spearman's ρ is 1 − Σd² / 10.
"""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lab.embeddings.vectors import Vectors
from lab.readers.text.conllu import Sentence
from lab.storage.building import Job
from lab.storage.runs import Contents, Recipe
from lab.thesis.chapter3 import other_languages, policy, sweeps, tuning
from lab.thesis.chapter4 import (
    corrupted,
    misspelled_analogies,
    misspelled_similarity,
    neighborhood_validity,
    noisy_tagging,
)
from lab.thesis.demo import typo_ranks
from lab.thesis.presets import PRESETS, Chapter3, Language
from lab.thesis.training import word_scores, word_vectors

TYPO = "x"  # a word that ends in it is outside the vocabulary, and has a composed vector
WORDS = {"a": "ant", "b": "bee", "c": "cow", "d": "dog"}
CHAPTER3 = Chapter3(
    "large",
    temperatures=(3, 1),
    caps=(2, 4),
    rates=(0.05, 0.035, 0.07),
    tunes=True,
    development=("abcd", "bacd"),
    test=("abcd", "abdc"),
    languages={"German": Language("german", ("dcba", "cdba"))},
)
PRESET = replace(PRESETS["tiny"], chapter3=CHAPTER3, seeds=(1, 2), sweep_seeds=(1, 2))
QUESTIONS = pd.DataFrame(
    [
        ["man", "woman", "king", "queen", "family"],
        ["king", "queen", "man", "woman", "family"],
        ["woman", "man", "queen", "king", "gram1"],
    ],
    columns=[*"abcd", "section"],
)
ROYALS = {"man": 0, "woman": 90, "king": 10, "queen": 85, "horse": 25}
ROYAL_TYPOS = {"manx": 0, "womanx": 0, "kingx": 10, "queenx": 85}  # only `woman` is misplaced


def ordered(order, ending=""):
    """A model in which the animals are near the sun in this order."""
    animals = {WORDS[letter] + ending: 20 * place for place, letter in enumerate(order, 1)}
    return {"sun" + ending: 0} | animals


def benchmark(name):
    """A similarity set is named after the order in which it rates the animals."""
    if name == "google-analogies":
        return QUESTIONS
    order = "abcd" if name == "ws353" else name
    return pd.DataFrame({"first": "sun", "second": [WORDS[letter] for letter in order], "rating": [4.0, 3, 2, 1]})


def vectors_of(run):
    angles = run.facts["angles"]

    def look_up(words):
        radians = np.radians([angles[word] for word in words])
        return np.column_stack([np.cos(radians), np.sin(radians)]).astype(np.float32)

    known = run.table("vocabulary")["word"].tolist()
    return Vectors(known, look_up(known), speller=look_up if len(known) < len(angles) else None)


@pytest.fixture
def place(monkeypatch):
    """`place(angles_of)` makes `angles_of(model, corpus, settings)` stand in for all training."""
    monkeypatch.setattr(word_scores, "_read", benchmark)
    for module in (word_scores, typo_ranks, misspelled_similarity):
        monkeypatch.setattr(module, "from_run", vectors_of)
    for module in (corrupted, misspelled_analogies, noisy_tagging):
        monkeypatch.setattr(module, "held_out_errors", lambda: None)
    for module in (corrupted, misspelled_analogies):
        monkeypatch.setattr(module, "variants", lambda _, words, r, seed: [w + TYPO if r else w for w in words])

    def use(angles_of):
        def model_job(preset, name, corpus=None, **changes):
            settings = {"temperature": 3, "cap": 2, "offsets": "word2vec"} | changes
            angles = angles_of(name, corpus, settings)
            vocabulary = pd.DataFrame({"word": [word for word in angles if not word.endswith(TYPO)], "count": 1})
            contents = Contents(tables={"vocabulary": vocabulary}, facts={"angles": angles, "mean_weight": 1})
            return Job(
                Recipe(name, "vectors", f"placed-{name}", 1, settings, {"corpus": str(corpus)}), lambda: contents
            )

        monkeypatch.setattr(word_vectors, "model_job", model_job)
        monkeypatch.setattr(noisy_tagging, "model_job", model_job)

    return use


def test_the_rate_with_the_best_mean_over_seeds_and_development_sets_is_chosen(place):
    # On the two sets, abcd scores (1, 0.8), dcba (−1, −0.8), badc (0.6, 0.8) and acbd (0.8, 0.4).
    # So 0.05 has the best seed but a mean of 0, and 0.07 wins the first set but has 0.6 against 0.035's 0.7.
    orders = {0.05: ("abcd", "dcba"), 0.035: ("badc", "badc"), 0.07: ("acbd", "acbd")}
    place(lambda _, corpus, settings: ordered(orders[settings["lr"]][settings["seed"] - 1]))
    assert tuning.shared_rate(PRESET) == 0.035
    assert tuning.policy_settings(replace(PRESET, chapter3=replace(CHAPTER3, tunes=False))) == {"lr": 0.05}


def test_each_setting_is_chosen_under_the_earlier_choices_and_a_tie_keeps_the_default(place):
    def angles_of(model, corpus, settings):
        if model == "skipgram":
            return ordered("abcd" if settings["lr"] == 0.07 else "dcba")
        # A cap of 4 is best at τ = 1, and worst at the default τ.
        orders = {(0.07, 3, 2): "acbd", (0.07, 1, 2): "badc", (0.07, 1, 4): "abcd"}
        orders[0.035, 1, 4] = "abcd" if settings["seed"] == 1 else "dcba"
        return ordered(orders.get((settings["lr"], settings["temperature"], settings["cap"]), "dcba"))

    place(angles_of)
    assert tuning.policy_settings(PRESET, before="cap") == {"lr": 0.07, "temperature": 1}
    assert tuning.policy_settings(PRESET) == {"lr": 0.07, "temperature": 1, "cap": 4}
    assert tuning.policy_settings(replace(PRESET, sweep_seeds=(1,)))["lr"] == 0.07  # 0.035 only ties with it
    place(lambda model, _, settings: ordered("abcd" if (model == "skipgram") == (settings["lr"] == 0.07) else "dcba"))
    apart = replace(PRESET, sweep_seeds=(4,))
    assert (tuning.shared_rate(apart), tuning.policy_settings(apart)["lr"]) == (0.07, 0.05)
    place(lambda *_: ordered("abcd"))
    tied = replace(PRESET, sweep_seeds=(3,))
    assert tuning.policy_settings(tied) == {"lr": 0.05, "temperature": 3, "cap": 2}


def test_offsets_are_compared_on_the_mean_of_the_development_sets_and_on_analogies(place, deciding_row):
    orders = {"word2vec": "abcd", "uniform": "acbd", "harmonic": "badc"}
    place(lambda _, corpus, settings: ordered(orders[settings["offsets"]]) | ROYALS)
    tables = sweeps.WINDOWS.find(PRESET).tables
    means = tables["scores"].query("benchmark == 'mean' and against == 'uniform offsets'").set_index("model")
    assert means["value"].to_dict() == pytest.approx(
        {"word2vec offsets": 0.9, "uniform offsets": 0.6, "harmonic offsets": 0.7}
    )
    assert deciding_row(sweeps.WINDOWS, tables)["difference"] == pytest.approx(0.3)
    assert deciding_row(sweeps.WINDOWS, tables, piece=1)["benchmark"] == "google-analogies"


def test_a_mean_weighs_similarity_sets_by_their_pairs_and_the_two_tasks_alike(place, monkeypatch):
    sets = {"small": benchmark("dcba")[:3], "large": pd.concat([benchmark("abcd")] * 3), "google-analogies": QUESTIONS}
    monkeypatch.setattr(word_scores, "_read", sets.get)
    place(lambda *_: ordered("abcd") | {"man": 180, "woman": 270, "king": 190, "queen": 265})
    table = word_scores.compare_on(list(sets), {"only": word_vectors.runs_of(PRESET, "skipgram", (1,))}, "only")
    similarity = (3 * -1 + 12 * 1) / 15
    assert table.set_index("benchmark")["value"].to_dict() == pytest.approx(
        {"small": -1, "large": 1, "all similarity": similarity, "google-analogies": 1, "mean": (similarity + 1) / 2}
    )


@pytest.mark.slow
def test_the_policy_is_judged_on_the_test_sets_of_each_language(place, deciding_row):
    def angles_of(model, corpus, settings):
        if model == "word2vec-pi":
            return ordered("dcba" if corpus == "german" else "abcd")
        return ordered("abcd" if settings["offsets"] == "harmonic" else "acbd")

    place(angles_of)
    # In English the learned policy scores (1, 0.8) and the fixed one (0.8, 0.4).
    english = deciding_row(policy.EXPERIMENT, policy.find(PRESET).tables)
    assert english[["value", "difference"]].tolist() == pytest.approx([0.9, 0.3])
    # In German they score (1, 0.8) and (−0.8, −0.4).
    german = deciding_row(other_languages.EXPERIMENT, other_languages.find(PRESET).tables)
    assert german[["value", "difference"]].tolist() == pytest.approx([0.9, 1.5])


def test_mrr_is_the_mean_reciprocal_rank_of_the_usable_pairs(place, deciding_row, monkeypatch):
    corrections = ["ant", "bee", "cow", "zebra"]  # no model knows the last
    pairs = pd.DataFrame({"misspelling": [word + TYPO for word in corrections], "correction": corrections})
    monkeypatch.setattr(neighborhood_validity, "named_pairs", lambda _: pairs)
    known = {"ant": 0, "bee": 40, "cow": 80, "dog": 120}
    moe = {"antx": 5, "beex": 45, "cowx": 110}  # ranks 1, 1 and 2
    others = {"antx": 115, "beex": 10, "cowx": 5}  # ranks 4, 2 and 3
    place(lambda model, *_: known | (moe if model == "moe" else others))
    row = deciding_row(neighborhood_validity.EXPERIMENT, neighborhood_validity.find(PRESET).tables)
    assert row[["value", "difference", "items"]].tolist() == pytest.approx([30 / 36, 30 / 36 - 13 / 36, 3])


def test_misspelled_pairs_are_scored_by_their_composed_vectors(place, deciding_row):
    place(lambda model, *_: ordered("abcd") | ordered("bacd" if model == "moe" else "dcba", TYPO))
    preset = replace(PRESET, chapter4=replace(PRESET.chapter4, similarity=("ws353",)))
    tables = misspelled_similarity.find(preset).tables
    row = deciding_row(misspelled_similarity.EXPERIMENT, tables)
    assert row[["value", "difference"]].tolist() == pytest.approx([0.8, 1.8])
    unharmed = tables["scores"].query("r == 0 or model == 'edit distance'")
    assert unharmed["value"].tolist() == pytest.approx([1] * 8)


def royal_angles(model, corpus, settings):
    """Every model but MOE also takes a misspelled man for a woman."""
    return ROYALS | ROYAL_TYPOS | ({} if model == "moe" else {"manx": 90})


def test_only_the_first_word_of_an_analogy_is_misspelled(place, deciding_row):
    # With a misplaced first word, b − a cancels, and the answer is the horse.
    place(royal_angles)
    tables = misspelled_analogies.find(PRESET).tables
    row = deciding_row(misspelled_analogies.EXPERIMENT, tables)
    assert row[["value", "difference", "items"]].tolist() == [1, 0.5, 2]
    syntactic = tables["scores"].query("questions == 'syntactic' and r > 0").set_index("model")["value"]
    assert syntactic[["moe", "edit distance"]].tolist() == [0, 1]


def test_tagging_counts_words_and_not_sentences(place, deciding_row, monkeypatch):
    def train_tagger(vectors, *_):
        def tag(sentences):
            return [["FLAT" if x > y else "STEEP" for x, y in vectors.lookup(s.words)] for s in sentences]

        return SimpleNamespace(tag=tag)

    sentences = [Sentence(["man", "king", "queen"], ["FLAT", "FLAT", "STEEP"]), Sentence(["woman"], ["STEEP"])]
    monkeypatch.setattr("lab.embeddings.benchmarks.tagging.train_tagger", train_tagger)
    monkeypatch.setattr(noisy_tagging, "_treebank", lambda _: (sentences, sentences))
    monkeypatch.setattr(noisy_tagging, "corrupt", lambda _, word, share, rng: word + TYPO if share == 1 else word)
    place(royal_angles)
    row = deciding_row(noisy_tagging.EXPERIMENT, noisy_tagging.find(PRESET).tables)
    assert row[["value", "difference", "items"]].tolist() == [3 / 4, 1 / 4, 4]
