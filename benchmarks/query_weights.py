"""Fit the weights of `lab/spelling/queries/guessing.py`, and print them: python benchmarks/query_weights.py

It reads the fifth of Home Depot's queries on which `correction.py` does not report, with both vocabularies. There,
typos and right words weigh the same. A list of distinct queries holds few of the language's common typos, so those
of codespell's development part are added.
"""

from pprint import pprint

import numpy as np
import pandas as pd
from judged_queries import tuning_and_test, vocabularies
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from lab.embeddings.retrofit.correctors import guesser_of
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.spelling.language import ENGLISH, frequencies
from lab.spelling.queries.guessing import SHORTEST, QueryGuesser, evidence
from lab.spelling.queries.spans import word_spans


def labelled_words(answers: pd.DataFrame) -> pd.DataFrame:
    """The queries' words, but for those that are only split or joined."""
    rows = []
    for query, meant in zip(answers["query"], answers["meant"], strict=True):
        has_same_letters = list(filter(str.isalnum, query.lower())) == list(filter(str.isalnum, meant))
        for span in word_spans(query):
            is_typo = span.word not in meant.split()
            if not (is_typo and has_same_letters):
                rows.append((span.word, is_typo))
    return pd.DataFrame(rows, columns=["word", "is_typo"])


def common_typos(corrector: QueryGuesser) -> pd.DataFrame:
    pairs = read_misspellings("codespell-dev-without-toefl")
    is_common = pairs["misspelling"].isin(frequencies(ENGLISH)) & pairs["correction"].map(corrector.is_known)
    return pd.DataFrame({"word": pairs["misspelling"][is_common], "is_typo": True})


def with_evidence(corrector: QueryGuesser, words: pd.DataFrame) -> pd.DataFrame:
    unknown = words[(words["word"].str.len() >= SHORTEST) & ~words["word"].map(corrector.is_known)]
    typed = unknown["word"].tolist()
    found = evidence(corrector.corrector, typed, corrector.corrector.guess(typed))
    return pd.DataFrame(found).astype(float).assign(is_typo=unknown["is_typo"].to_numpy())


def main() -> None:
    tuning, _ = tuning_and_test()
    words = labelled_words(tuning)
    correctors = [guesser_of(vectors) for vectors in vocabularies().values()]
    in_queries = pd.concat([with_evidence(corrector, words) for corrector in correctors])
    common = pd.concat([with_evidence(corrector, common_typos(corrector)) for corrector in correctors])
    print(f"The queries have {len(in_queries):,} unknown words, and {len(common):,} common typos are added.")

    evidence = pd.concat([in_queries, common])
    is_typo = evidence.pop("is_typo")
    shares = np.concatenate([compute_sample_weight("balanced", in_queries["is_typo"]), np.ones(len(common))])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(evidence, is_typo, shares)
    pprint(dict(zip(evidence, model.coef_[0].round(2).tolist(), strict=True)), sort_dicts=False)


if __name__ == "__main__":
    main()
