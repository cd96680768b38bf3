"""Soft match's arithmetic, against values worked out on paper."""

from math import exp, log
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from lab.ctr.logs.pairs import distinct_pairs
from lab.ctr.models.soft_match.memory import familiarity, keys_to_keep, remembered
from lab.ctr.models.soft_match.network import Network, count_loss
from lab.matching.pooling import Texts, soft_features

VECTORS = {"sofa": (1, 0, 0), "couch": (0.8, 0.6, 0), "red": (0, 0, 1), "rug": (0.6, 0, 0.8), "42": (-1, 0, 0)}
WEIGHTS = {"sofa": 3, "couch": 2, "red": 1, "rug": 2, "42": 5}


def read(words):
    table = np.array([VECTORS[word] for word in words], dtype=float).reshape(-1, 3)
    return table, np.array([WEIGHTS[word] for word in words], dtype=float)


def features(pairs):
    queries, texts = (Texts.of(side, SimpleNamespace(read=read), 9) for side in zip(*pairs, strict=True))
    return pd.DataFrame(soft_features(queries, texts, np.arange(len(pairs)), np.arange(len(pairs))))


def test_the_pooled_cosines_of_one_pair():
    #        couch  rug
    # red      0    0.8     weight 1
    # sofa    0.8   0.6     weight 3
    # 42       0     0      weight 5, and a negative cosine counts as 0
    found = features([("red sofa 42", "couch rug")]).iloc[0]
    expected = {
        "mean": 1.6 / 3,
        "weighted mean": 3.2 / 9,
        "least": 0,
        "most": 0.8,
        "first word": 0.8,
        "last word": 0,
        "rarest word": 0,
        "numbers missed": log(2),
        "place of the matches": (0.75 + 0.25) / 2,
        "text's mean": 0.8,
        "cosine of the means": (-2 * 2.8 + 1.6) / (5**0.5 * 11.84**0.5),  # (-2, 0, 1) and (2.8, 1.2, 1.6)
    }
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_a_kernel_counts_the_words_at_about_its_cosine():
    # 2σ² is 0.0128. The cosines are 0.8, 0.6 and 0.6 for `sofa`, and 0, 0.8 and 0.8 for `red`.
    found = features([("red sofa", "couch rug rug")]).iloc[0]
    off_by_a_fifth = exp(-0.04 / 0.0128)
    of_sofa, of_red = 2 + off_by_a_fifth, 2 * off_by_a_fifth
    assert found["kernel 0.6"] == pytest.approx((3 * log(1 + of_sofa) + log(1 + of_red)) / 4)
    assert features([("sofa", "sofa red sofa")])["kernel 1.0"].item() == pytest.approx(log(3))


texts = st.lists(st.sampled_from(list(VECTORS)), max_size=5).map(" ".join)


@given(st.lists(st.tuples(texts, texts), min_size=2, max_size=4))
def test_a_pairs_features_do_not_depend_on_the_pairs_beside_it(pairs):
    assert features(pairs).iloc[0].to_dict() == pytest.approx(features(pairs[:1]).iloc[0].to_dict(), abs=1e-9)


def test_memory_holds_words_their_crosses_and_whole_texts_that_were_shown_often():
    def pairs(*rows):
        return distinct_pairs(pd.DataFrame(rows, columns=["query", "title"]).assign(description="", url=""))

    kept = keys_to_keep(pairs(("red sofa", "couch"), ("rug", "mat")), np.array([50, 1]))
    asked = pairs(("red sofa", "couch"), ("rug", "mat"), ("sofa", "couch"), ("sofa", "mat"))
    # With the empty word, 3 × 2 crosses, then the query and the ad. Every pair has the cross of the empty words.
    assert remembered(asked, kept).sum(axis=1).tolist() == [8, 1, 5, 2]


def test_the_click_rate_is_attraction_times_examination():
    network = Network(meanings=1, features=1, keys=2, positions=2).requires_grad_(False)
    for parameter in network.parameters():
        parameter.zero_()
    network.wide += torch.tensor([log(3), log(3)])
    network.examined += torch.tensor([log(4), 0])
    nothing = torch.zeros(2, 1)
    rates = network(nothing, nothing, torch.ones(2), keys=torch.tensor([0, 1]), owners=torch.tensor([1, 1])).exp()
    assert rates.numpy() == pytest.approx(np.outer([1 / 2, 9 / 10], [4 / 5, 1 / 2]))


def test_what_the_log_taught_counts_as_far_as_the_ad_is_familiar():
    network = Network(meanings=1, features=1, keys=1, positions=0).requires_grad_(False)
    for parameter in network.parameters():
        parameter.zero_()
    network.general.weight += log(2)
    network.linear.weight += log(4)
    ones = torch.ones(3, 1)
    none = torch.zeros(0, dtype=int)
    rates = network(ones, ones, torch.tensor([0, 0.5, 1]), none, none).exp()
    assert rates[:, 0].tolist() == pytest.approx([2 / 3, 4 / 5, 8 / 9])


def test_an_ad_is_as_familiar_as_the_square_of_its_known_share():
    def pairs(titles):
        return distinct_pairs(pd.DataFrame({"query": "blue", "title": titles, "description": "", "url": ""}))

    kept = keys_to_keep(pairs(["red shoes"]), np.array([100]))
    new = pairs(["shoes red", "blue shoes", "green hat", ""])
    assert familiarity(new, kept)[new.of_row].tolist() == [1, 0.25, 0, 1]


def test_the_loss_is_the_binomials_less_its_constant():
    loss = count_loss(torch.tensor([0.2]).log(), torch.tensor([2.0]), torch.tensor([5.0]))
    assert loss.item() == pytest.approx(log(10) - binom.logpmf(2, 5, 0.2))
