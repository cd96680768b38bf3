"""Fit the weights of `lab/spelling/corrector.py`, and print them: python tools/fit_corrector.py

The misspellings are codespell's development part and `falko-merlin-dev`, against the vocabularies of English and German
Wikipedia. The words that are spelled right are those that the same texts hold, and their vocabularies lack.
"""

from dataclasses import dataclass
from pprint import pprint

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression

from lab.embeddings.corpus.cache import encoded
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.spelling.channel import count_outcomes
from lab.spelling.corrector import Corrector, Features, weighted_sum
from lab.spelling.language import log_frequencies

SETS = {"wikipedia-en-5m": "codespell-dev-without-toefl", "wikipedia-de": "falko-merlin-dev"}
VOCABULARIES = (40_000, 10_000)  # words. The smaller one lacks common words too, as a user's own may.
RIGHT_WORDS = 4_000


@dataclass(frozen=True)
class Case:
    corrector: Corrector
    typed: list[str]
    meant: np.ndarray
    right: list[str]


def cases() -> list[Case]:
    fitted_on = read_misspellings("codespell-fit-without-toefl")
    outcomes = count_outcomes(fitted_on.itertuples(index=False))
    found = []
    for name, misspellings in SETS.items():
        corpus = encoded(find_corpus(name), 1)
        typos = {*fitted_on["misspelling"], *read_misspellings(misspellings)["misspelling"]}
        for size in VOCABULARIES:
            known = corpus.words[:size]
            pairs = read_misspellings(misspellings)
            pairs = pairs[pairs["correction"].isin(known) & ~pairs["misspelling"].isin(known)]
            others = [word for word in corpus.words[size:] if word.isalpha() and len(word) > 2 and word not in typos]
            right = np.random.default_rng(0).choice(others, RIGHT_WORDS, replace=False).tolist()
            corrector = Corrector(known, corpus.counts[:size], outcomes)
            found.append(Case(corrector, pairs["misspelling"].tolist(), pairs["correction"].to_numpy(), right))
    return found


def stacked(features: Features) -> np.ndarray:
    return np.stack(list(features.values()), axis=-1).astype(float)


def fit_which(some: list[Case]) -> dict[str, float]:
    """A softmax regression, in which a case weighs by the square root of its size."""
    tables = []
    for case in some:
        candidates, features = case.corrector.candidates(case.typed)
        is_meant = case.corrector.words[candidates] == case.meant[:, None]  # [T, K]
        is_found = is_meant.any(axis=1)
        print(f"{len(case.typed):,} pairs, {is_found.mean():.1%} with their correction among the candidates")
        tables.append((stacked(features)[is_found], is_meant[is_found]))

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss = 0.0
        slope = np.zeros_like(weights)
        for x, is_meant in tables:
            scores = x @ weights  # [T, K]
            loss -= log_softmax(scores, axis=1)[is_meant].sum() / len(x) ** 0.5
            slope += np.einsum("tk,tkf->f", softmax(scores, axis=1) - is_meant, x) / len(x) ** 0.5
        return loss, slope

    fitted = minimize(loss_and_slope, np.zeros(len(features)), jac=True).x
    return dict(zip(features, fitted.round(2).tolist(), strict=True))


def fit_whether(some: list[Case], which: dict[str, float]) -> dict[str, float]:
    """A logistic regression. Typos and right words weigh the same, and among them a common one weighs more."""
    rows = []
    labels = []
    shares = []
    for case in some:
        for typed, is_typo in ((case.typed, True), (case.right, False)):
            candidates, features = case.corrector.candidates(typed)
            doubts = case.corrector.doubts(typed, candidates, features, weighted_sum(which, features))
            commonness = np.exp(0.75 * log_frequencies(typed, case.corrector.language))
            rows.append(stacked(doubts))
            labels += [is_typo] * len(typed)
            shares.append(commonness / commonness.sum())
    model = LogisticRegression(C=1e4, fit_intercept=False, solver="newton-cholesky")
    model.fit(np.concatenate(rows), labels, sample_weight=np.concatenate(shares))
    return dict(zip(doubts, model.coef_[0].round(2).tolist(), strict=True))


if __name__ == "__main__":
    CASES = cases()
    WHICH = fit_which(CASES)
    pprint({"which": WHICH, "whether": fit_whether(CASES, WHICH)}, sort_dicts=False)
