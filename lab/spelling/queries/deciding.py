"""Which changes to make to a query that a person will read. This is our addition.

    P(option | a place of the query) = softmax over the place's options of  Σ weight · feature(option)

A change helps if its words were meant, and it harms if what was typed was right. So it is made only if the first is
likelier than the second. `benchmarks/decision_weights.py` fits the weights on real queries, most of which are right.
"""

import math
from collections.abc import Collection, Mapping

from scipy.special import softmax

from lab.spelling.queries.guessing import Correction, Doubt, correction_of
from lab.spelling.queries.options import Choice, Choices

DOUBTFUL = 1 / 3  # A less probable change is only offered, even where what was typed is surely wrong.
WEIGHTS = {
    "code": -4.832,
    "else: length": -1.782,
    "else: wordlike": 0.064,
    "join": 0.243,
    "join: a phrase": -0.752,
    "join: commoner part": -0.431,
    "join: frequency": 0.556,
    "join: length": 2.557,
    "join: one letter": 1.602,
    "join: prefix of a related word": 4.405,
    "join: rarer part": -0.768,
    "join: unknown part": 2.333,
    "known": -3.394,
    "known: frequency": -0.187,
    "split": 0.787,
    "split: a phrase": 1.943,
    "split: frequency": -0.134,
    "split: function word first": -0.244,
    "split: function word last": -0.392,
    "split: function words": 2.04,
    "split: in dictionary": -0.149,
    "split: rarest part": 0.021,
    "split: related": 0.326,
    "split: share": 0.437,
    "split: shortest part": -0.386,
    "split: stray letters": -1.647,
    "split: three parts": 0.116,
    "split: wordlike": -0.132,
    "typed": -1.246,
    "typed: abroad": 0.252,
    "typed: acronym": 2.893,
    "typed: alone": -0.453,
    "typed: capital": 2.793,
    "typed: capital inside": 1.166,
    "typed: foreign company": 0.662,
    "typed: frequency": 0.187,
    "typed: in dictionary": 1.572,
    "typed: length": -1.55,
    "typed: listed": 1.782,
    "typed: plural": 1.344,
    "typed: plural of a listed word": 0.733,
    "typed: three letters": -0.144,
    "typed: wordlike": 0.019,
    "word": 2.019,
    "word: another ending": -0.094,
    "word: another start": 0.55,
    "word: chance": 0.48,
    "word: context": 0.635,
    "word: edits": -0.031,
    "word: edits, if listed": 0.86,
    "word: explains the count": 0.252,
    "word: falls short of the count": -0.078,
    "word: frequency": -0.282,
    "word: function word": -1.575,
    "word: in a phrase": 1.148,
    "word: in dictionary": 0.838,
    "word: length": 0.437,
    "word: likelihood": 0.177,
    "word: listed": -0.278,
    "word: longer": 0.384,
    "word: one edit": 1.741,
    "word: related": 0.341,
    "word: related, if listed": -0.054,
    "word: repeated": 0.206,
    "word: same first letter": 0.864,
    "word: same letters": 0.653,
    "word: same sound": 0.688,
    "word: share": 0.553,
}


def decide(text: str, choices: Choices, banned: Collection[str], weights: Mapping[str, float] = WEIGHTS) -> Correction:
    """No `banned` word is written or offered."""
    doubts: list[Doubt] = []
    joined: set[int] = set()  # the places of the characters that a join has taken
    for choice in [*choices.joins, *choices.words]:
        if choice.span.start in joined:
            continue
        doubt = _decided(choice, banned, weights)
        doubts.append(doubt)
        if doubt.taken != choice.span.word:
            joined.update(range(choice.span.start, choice.span.end))
    return correction_of(text, sorted(doubts, key=lambda doubt: doubt.span))


def _decided(choice: Choice, banned: Collection[str], weights: Mapping[str, float]) -> Doubt:
    scores = [math.fsum(weights[name] * value for name, value in own.features.items()) for own in choice.options]
    as_typed, *chances = softmax(scores).tolist()

    # A banned word's probability goes to no other word: whoever meant an obscenity did not mean `ducking`.
    readings = {choice.span.word: as_typed}
    for option, chance in zip(choice.options[1:], chances, strict=True):
        if option.words is not None and not any(word in banned for word in option.words.split()):
            readings[option.words] = chance
    likeliest = max(readings, key=readings.__getitem__)
    return Doubt(choice.span, readings, likeliest if readings[likeliest] >= DOUBTFUL else choice.span.word)
