"""Fit the weights of `lab/spelling/queries/deciding.py`, and print them: python benchmarks/decision_weights.py

It reads the fifth of Home Depot's queries on which `correction.py` does not report, at their real share of typos. One
shop's queries hold few names, capitals, rare words or foreign words, so other texts are added. Each kind weighs as a
stated share of the queries. Those shares are our assumptions about what else people type.
"""

import random
import re
from collections.abc import Iterable, Iterator
from pprint import pprint

import numpy as np
import pandas as pd
import wordfreq
from judged_queries import all_queries, judgments, rare_words, suggestions, tuning_and_test, vocabularies
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from lab.embeddings.retrofit.correctors import guesser_of
from lab.embeddings.vectors import Vectors
from lab.readers import datasets
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.tokens import tokenize
from lab.spelling.language import ENGLISH, WIDESPREAD, frequencies
from lab.spelling.queries.options import Choice, Proposer

Pair = tuple[str, str]  # typed, meant
Material = list[tuple[list[Pair], float]]  # texts, and how many queries they weigh in all
Example = tuple[Choice, int, float]  # a choice, its right option, and its weight

SHARES = {
    "web text": 0.3,
    "web text in lower case": 0.3,
    "acronyms": 0.1,
    "rare words": 0.02,
    "common typos": 0.03,
    "foreign": 0.02,
    "lost spaces": 0.02,
}
PREFIXED = ("i pad", "i pod", "i tunes", "e mail", "e book", "e commerce", "x box")  # Each weighs as two queries.
ACRONYM = re.compile(r"\b[A-Z]{3,4}\b")  # The sentences that have one are written all in capitals.
LONGEST = 12  # words of a sentence that stands in for a query
SAMPLE = 500
PENALTY = 0.1  # on the squares of the weights


def web_text() -> list[Pair]:
    """The short sentences of the English Web Treebank, whose typos people have marked."""
    (file,) = datasets.fetch(datasets.files("ud-ewt", "*train.conllu"))
    pairs = []
    for sentence in file.read_text(encoding="utf-8").strip().split("\n\n"):
        typed = sentence.partition("# text = ")[2].partition("\n")[0]
        if len(typed.split()) > LONGEST or "goeswith" in sentence or "CorrectSpaceAfter" in sentence:
            continue
        meant = typed
        for line in sentence.splitlines():
            if "CorrectForm=" in line:
                meant = meant.replace(line.split("\t")[1], line.partition("CorrectForm=")[2].partition("|")[0], 1)
        pairs.append((typed, meant))
    return pairs


def lost_spaces(sentences: list[Pair], rng: random.Random) -> list[Pair]:
    """Simulated: the first two or three words of a sentence, typed as one."""
    starts = [meant.lower().split()[: rng.choice((2, 2, 3))] for _, meant in sentences]
    usable = [words for words in starts if len(words) > 1 and "".join(words).isalpha()]
    return [("".join(words), " ".join(words)) for words in rng.sample(usable, SAMPLE)]


def foreign(rng: random.Random) -> list[Pair]:
    """Simulated: one to three common words of another language."""
    common = [wordfreq.top_n_list(language, 10_000, "small") for language in WIDESPREAD if language != ENGLISH]
    return unchanged(" ".join(rng.sample(rng.choice(common), rng.randint(1, 3))) for _ in range(SAMPLE))


def unchanged(texts: Iterable[str]) -> list[Pair]:
    return [(text, text) for text in texts]


def of_the_shop(tuning: pd.DataFrame) -> Material:
    """Google's suggestions for queries outside `home-depot` add variety, and leave the share of typos as it is."""
    tuning = tuning[tuning["is_labelled"]].reset_index(drop=True)
    pairs = pd.Series(list(zip(tuning["query"], tuning["meant"], strict=True)))
    judged = set(judgments()["query"])
    outside = [pair for pair in suggestions().items() if pair[0] not in judged]
    others = pairs[~tuning["is_suggested"]].tolist()
    suggested = pairs[tuning["is_suggested"]].tolist()
    return [(others, len(others)), (suggested + outside, len(suggested))]


def of_elsewhere(everyday: Vectors, queries: int) -> Material:
    rng = random.Random(0)
    sentences = web_text()
    typos = read_misspellings("codespell-dev-without-toefl")
    is_common = typos["misspelling"].isin(frequencies(ENGLISH)) & typos["correction"].isin(everyday.words)
    texts = {
        "web text": sentences,
        "web text in lower case": [(typed.lower(), meant) for typed, meant in sentences],
        "acronyms": [(typed.upper(), meant) for typed, meant in sentences if ACRONYM.search(typed)],
        "rare words": unchanged(rare_words(everyday.words)["fitting"]),
        "common typos": list(typos[is_common].itertuples(index=False, name=None)),
        "foreign": foreign(rng),
        "lost spaces": lost_spaces(sentences, rng),
    }
    prefixed = [(typed, typed.replace(" ", "")) for typed in PREFIXED]
    return [(texts[name], share * queries) for name, share in SHARES.items()] + [(prefixed, 2 * len(prefixed))]


def examples(vectors: Vectors, material: Material) -> Iterator[Example]:
    proposer = Proposer(guesser_of(vectors))
    for pairs, total in material:
        weight = total / len(pairs)
        for (typed, meant), choices in zip(pairs, proposer.choices([typed for typed, _ in pairs]), strict=True):
            joined: set[int] = set()
            for join in choices.joins:
                is_meant = uses(meant, join.options[1].words) > uses(typed, join.options[1].words)
                yield join, int(is_meant), weight
                if is_meant:
                    joined.update(range(join.span.start, join.span.end))
            for choice in choices.words:
                if choice.span.start not in joined:
                    yield choice, right_option(choice, typed, meant), weight


def right_option(choice: Choice, typed: str, meant: str) -> int:
    """What was typed, or else the option with the most words that are new in `meant`, or else "something else"."""
    if uses(meant, choice.span.word):
        return 0
    offers = {i: option.words for i, option in enumerate(choice.options) if option.words}
    if choice.span.word in "".join(tokenize(meant)) and len(tokenize(meant)) > len(tokenize(typed)):
        offers = {i: words for i, words in offers.items() if " " in words}  # Half of a split is no right answer.
    fitting = [i for i, words in offers.items() if uses(meant, words) > uses(typed, words)]
    return max(fitting, key=lambda i: offers[i].count(" "), default=len(choice.options) - 1)


def uses(text: str, words: str | None) -> int:
    """How often the text has these words in a row. `doesn't` counts as a use of `does`."""
    tokens = tokenize(text.lower().replace("’", "'").replace("n't", " n't"))
    wanted = tokenize(words or "")
    return sum(tokens[start : start + len(wanted)] == wanted for start in range(len(tokens)))


def fit(some: list[Example]) -> dict[str, float]:
    """A softmax regression over each choice's options."""
    vectorizer = DictVectorizer(sort=True)
    x = vectorizer.fit_transform(option.features for choice, _, _ in some for option in choice.options)  # [options, F]
    sizes = np.array([len(choice.options) for choice, _, _ in some])  # [choices]
    starts = np.cumsum(sizes) - sizes  # [choices]
    right = starts + np.array([place for _, place, _ in some])  # [choices]
    shares = np.array([weight for _, _, weight in some])  # [choices]
    scale = abs(x).max(axis=0).toarray().ravel().clip(1)  # [F] Features of like size make the search quick.

    def loss_and_slope(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled / scale
        scores = x @ weights  # [options]
        log_totals = np.logaddexp.reduceat(scores, starts)  # [choices]
        errors = np.exp(scores - np.repeat(log_totals, sizes))  # [options]
        errors[right] -= 1
        loss = shares @ (log_totals - scores[right]) + PENALTY * weights @ weights / 2
        slope = x.T @ (errors * np.repeat(shares, sizes)) + PENALTY * weights
        return loss, slope / scale

    fitted = minimize(loss_and_slope, np.zeros(x.shape[1]), jac=True, tol=1e-2).x / scale
    return dict(zip(vectorizer.feature_names_, fitted.round(3).tolist(), strict=True))


def all_examples() -> list[Example]:
    tuning, _ = all_queries(*tuning_and_test())
    vectors = vocabularies()
    shop = of_the_shop(tuning)
    elsewhere = of_elsewhere(vectors["everyday"], len(tuning))
    return [*examples(vectors["everyday"], shop + elsewhere), *examples(vectors["catalog"], shop)]


if __name__ == "__main__":
    pprint(fit(all_examples()))
