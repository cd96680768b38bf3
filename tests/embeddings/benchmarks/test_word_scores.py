import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

import lab
from lab.embeddings.benchmarks import neighborhoods
from lab.embeddings.vectors import Vectors


def vectors(**rows):
    return Vectors(list(rows), list(rows.values()), np.arange(len(rows), 0, -1))


def test_similarity_and_analogies_equal_gensims(demo_run):
    ours = lab.load(demo_run("skipgram"))
    theirs = KeyedVectors(ours.matrix.shape[1])
    theirs.add_vectors(ours.words, ours.matrix)
    scores = lab.evaluate(ours, similarity="ws353", analogies="google-analogies").set_index("metric")

    _, spearman, percent_unknown = theirs.evaluate_word_pairs(datapath("wordsim353.tsv"))
    assert scores.loc["spearman", "value"] == pytest.approx(spearman.statistic, abs=1e-4)
    assert scores.loc["spearman", "scored"] == round(353 * (1 - percent_unknown / 100))
    total = theirs.evaluate_word_analogies(datapath("questions-words.txt"))[1][-1]
    assert scores.loc["accuracy", "scored"] == len(total["correct"]) + len(total["incorrect"])
    assert scores.loc["accuracy", "value"] * scores.loc["accuracy", "scored"] == pytest.approx(
        len(total["correct"]), abs=0.6
    )


def test_analogies_count_both_the_answered_and_the_asked():
    model = vectors(man=[1, 0, 0], woman=[1, 1, 0], king=[1, 0, 1], queen=[1, 1, 1], dog=[-1, 0, 0])
    questions = pd.DataFrame([("man", "woman", "king", d) for d in ("queen", "x", "y", "z")])
    scores = lab.evaluate(model, analogies=questions)
    assert scores[["metric", "value", "scored"]].to_numpy().tolist() == [
        ["accuracy", 1, 1],
        ["accuracy of all", 0.25, 4],
    ]


def test_models_with_different_vocabularies_are_scored_on_the_same_pairs():
    words = {"a": [1, 0], "b": [1, 1], "c": [0, 1], "d": [-1, 1]}
    pairs = pd.DataFrame([("a", "b", 3), ("a", "c", 2), ("a", "d", 1), ("a", "e", 0)])
    scores = lab.evaluate({"small": vectors(**words), "large": vectors(**words, e=[1, 0])}, similarity=pairs)
    assert scores["value"].tolist() == pytest.approx([1, 1])
    assert scores[["scored", "covered", "asked"]].to_numpy().tolist() == [[3, 3, 4], [3, 4, 4]]


def test_a_benchmark_outside_the_vocabulary_is_undefined_and_not_zero(topic_run):
    with pytest.warns(lab.LabWarning, match="left out 1 with the correction not in the vocabulary"):
        scores = lab.evaluate(topic_run, misspellings=pd.DataFrame([("teh", "the")]))
    assert scores["value"].isna().all() and not scores["scored"].any()


def test_neighborhood_scores_are_those_of_the_neighbor_lists(topic_run):
    model = lab.load(topic_run)
    usable = [("gitar", "guitar"), ("aple", "apple"), ("banan", "cello"), ("pianno", "piano")]
    pairs = pd.DataFrame(
        [*usable, ("ыыы", "oboe"), ("saw", "axe"), ("teh", "the")], columns=["misspelling", "correction"]
    )
    ranks = {"model": neighborhoods.rank_corrections(model, pairs)}
    expected = np.array([model.neighbors(wrong, 30)["word"].tolist().index(right) + 1 for wrong, right in usable])

    scores = neighborhoods.summarize(ranks).set_index(["metric", "k"])["value"]
    assert scores["MRR", 10] == pytest.approx((1 / expected[expected <= 10]).sum() / 5)
    assert scores["coverage", 100] == pytest.approx(4 / 5)  # the unknown script is a miss
    assert list(neighborhoods.left_out(ranks.values()).values()) == [1, 1]
    assert neighborhoods.pairs_behind(ranks)["model"].fillna(0).tolist() == [*expected, 0]


def test_the_baseline_counts_a_swap_as_one_edit_and_breaks_ties_by_frequency():
    pairs = pd.DataFrame({"misspelling": ["teh", "teh"], "correction": ["the", "ten"]})
    ranks = neighborhoods.rank_by_edit_distance(vectors(of=[1], the=[1], ten=[1]), pairs)
    assert ranks["above"].tolist() == [0, 1]


@pytest.mark.slow
def test_moe_ranks_corrections_higher_than_subwords_alone():
    models = {
        method: lab.train(method, "tiny", dim=32, epochs=8, sample=1e-3, threads=1) for method in ("subword", "moe")
    }
    with pytest.warns(lab.LabWarning):
        scores = lab.evaluate(models, misspellings="codespell-dev")
    assert scores.set_index(["model", "metric"]).loc[("moe", "MRR@10"), "difference_low"] > 0
