"""What could have been meant at each place of a query, and the features that speak for each option.

A *choice* is one place with its options. The first option is always what was typed. An option without words stands
for "something else", so that a place can be in doubt even where the corrector has nothing to offer.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import jellyfish
import numpy as np
import regex
from rapidfuzz.distance import OSA

from lab.readers.text.tokens import WORD, normalize
from lab.spelling.common_typos import in_dictionary, is_phrase
from lab.spelling.language import ENGLISH, UNLISTED, folded, frequencies, frequency_abroad
from lab.spelling.letters import letters_of
from lab.spelling.queries.guessing import FUNCTION_WORD, RELATED, SHORTEST, QueryGuesser, are_one_word
from lab.spelling.queries.spans import COMPOUND, Span, word_spans

CANDIDATES = 5  # words that are offered for an unknown one
SPLITS = 2  # ways to split it that are offered
MOST_PARTS = 3  # of a split
_LONGEST_ACRONYM = 4  # letters
_LEAST_RELATED = -5  # standard deviations. Only a tiny vocabulary, whose cosines hardly vary, gives less.
_PREFIXES = ("i", "e", "x")  # as in `iphone`, `email` and `xbox`

Features = dict[str, float]


@dataclass(frozen=True)
class Option:
    words: str | None
    features: Features


@dataclass(frozen=True)
class Choice:
    span: Span
    options: list[Option]


@dataclass(frozen=True)
class Choices:
    """A text's places. A join, if it is made, takes the place of its two words."""

    joins: list[Choice]
    words: list[Choice]


@dataclass(frozen=True)
class _Unknown:
    """What is known of an unknown word, whatever query it stands in."""

    typed: Features
    candidates: dict[str, Features]
    chances: dict[str, float]  # of each candidate, if the word is a typo
    readings: dict[str, float]  # of each candidate and of the word itself, as the guesser sees them
    others: list[Option]  # the splits, and something else


class Proposer:
    def __init__(self, guesser: QueryGuesser) -> None:
        self.guesser = guesser
        self.corrector = guesser.corrector
        self._log_shares = guesser.log_shares
        self._frequency = cache(self._look_up_frequency)

    def choices(self, texts: Sequence[str]) -> list[Choices]:
        spans = [word_spans(text, COMPOUND) for text in texts]
        words = sorted({span.word for found in spans for span in found})
        unknown_words = [word for word in words if len(word) >= SHORTEST and not self.guesser.is_known(word)]
        unknown = dict(zip(unknown_words, self._described(unknown_words), strict=True))
        return [self._choices(text, found, unknown) for text, found in zip(texts, spans, strict=True)]

    def _choices(self, text: str, spans: list[Span], unknown: dict[str, _Unknown]) -> Choices:
        words = []
        for span in spans:
            if span.word in unknown:
                words.append(self._unknown_word(text, span, spans, unknown))
            else:
                frequency = self._frequency(span.word)
                words.append(_without_offer(span, {"known": 1, "known: frequency": frequency}))
        words += [_without_offer(span, {"code": 1}) for span in _codes(text, spans)]

        neighbors = [(left, right) for left, right in pairwise(spans) if text[left.end : right.start].isspace()]
        joins = [self._join(left, right) for left, right in neighbors if left.word + right.word in self._log_shares]
        return Choices(joins, words)

    def _unknown_word(self, text: str, span: Span, spans: list[Span], unknown: dict[str, _Unknown]) -> Choice:
        own = unknown[span.word]
        others = [other.word for other in spans if other.word != span.word]
        written = text[span.start : span.end]
        as_typed = own.typed | {
            "typed: capital": written.istitle(),
            "typed: capital inside": written.istitle() and span != spans[0] and not text.istitle(),
            "typed: acronym": written.isupper() and len(written) <= _LONGEST_ACRONYM,
            "typed: alone": not others,
            "typed: foreign company": any(self._abroad(word) > math.log(10) for word in others),
        }
        alone = {word: unknown[word].readings for word in others if word in unknown}
        in_context = self.guesser.in_context(own.chances, others, alone)

        relatedness = self._relatedness(list(own.candidates), self.guesser.context_of(others, alone))  # [candidates]

        options = [Option(span.word, as_typed)]
        for (word, features), related in zip(own.candidates.items(), relatedness.tolist(), strict=True):
            in_query = {
                "word: context": math.log(in_context[word] / own.chances[word]),
                "word: related": related,
                "word: related, if listed": related * own.typed["typed: listed"],
                "word: repeated": word in others,
                "word: in a phrase": any(
                    self._is_phrase(word, other) or self._is_phrase(other, word) for other in others
                ),
            }
            options.append(Option(word, features | in_query))
        return Choice(span, options + own.others)

    def _relatedness(self, words: list[str], context: list[str]) -> np.ndarray:
        """[words] Each one's relatedness to the nearest word of the context, or 0."""
        if not context:
            return np.zeros(len(words))
        related = self.guesser.related(self.guesser.rows_of(words), self.guesser.rows_of(context))  # [words, context]
        is_itself = np.array([[are_one_word(word, other) for other in context] for word in words])  # [words, context]
        return np.where(is_itself, 0, related).max(axis=1).clip(min=_LEAST_RELATED)

    def _described(self, typed: list[str]) -> Iterator[_Unknown]:
        if not typed:
            return
        guesses = self.corrector.guess(typed)
        places = np.searchsorted(self.corrector.rows, guesses.rows[:, :CANDIDATES])  # [T, K]
        likelihoods = self.corrector.log_likelihoods(typed, places)  # [T, K]
        wordlike = self.corrector.letter_model.log_probabilities(letters_of(typed))  # [T]

        for i, word in enumerate(typed):
            nearest = self.corrector.words[places[i]].tolist()
            chances = dict(zip(nearest, guesses.chances[i].clip(1e-12).tolist(), strict=False))
            candidates = {
                meant: self._candidate(word, meant, chances[meant], likelihood)
                for meant, likelihood in zip(nearest, likelihoods[i].tolist(), strict=True)
            }
            readings = {meant: guesses.typo[i] * chance for meant, chance in chances.items()}
            readings[word] = 1 - guesses.typo[i]
            as_typed = self._as_typed(word) | {"typed: wordlike": wordlike[i]}
            something_else = Option(None, {"else: length": math.log(len(word)), "else: wordlike": wordlike[i]})
            yield _Unknown(as_typed, candidates, chances, readings, [*self._splits(word, wordlike[i]), something_else])

    def _as_typed(self, word: str) -> Features:
        """What speaks for an unknown word's being right."""
        frequency = self._frequency(word)
        return {
            "typed": 1,
            "typed: listed": frequency > 0,
            "typed: frequency": frequency,
            "typed: in dictionary": self._in_dictionary(word),
            "typed: abroad": self._abroad(word),
            "typed: plural": word.endswith("s") and word[:-1] in self._log_shares,
            "typed: plural of a listed word": word.endswith("s") and self._frequency(word[:-1]) > 0,
            "typed: length": math.log(len(word)),
            "typed: three letters": len(word) == SHORTEST,
        }

    def _candidate(self, typed: str, meant: str, chance: float, likelihood: float) -> Features:
        frequency = self._frequency(typed)
        # The list counts typos too. If those of `meant` explain the spelling's count, it is no word of its own.
        explained = likelihood + self._frequency(meant) - frequency
        return {
            "word": 1,
            "word: chance": math.log(chance),
            "word: likelihood": likelihood,
            "word: share": self._log_shares[meant],
            "word: frequency": self._frequency(meant),
            "word: function word": self._is_function_word(meant),
            "word: one edit": OSA.distance(typed, meant) == 1,
            "word: same letters": set(typed) == set(meant),
            "word: same sound": jellyfish.metaphone(typed) == jellyfish.metaphone(meant),
            "word: longer": len(meant) > len(typed),
            "word: length": math.log(len(meant)),
            "word: edits": OSA.distance(typed, meant),
            "word: same first letter": typed[0] == meant[0],
            "word: another ending": typed.startswith(meant),
            "word: in dictionary": self._in_dictionary(meant),
            "word: another start": typed.endswith(meant),
            "word: edits, if listed": (frequency > 0) * OSA.distance(typed, meant),
            "word: listed": frequency > 0,
            "word: explains the count": (frequency > 0) * explained,
            "word: falls short of the count": (frequency > 0) * min(explained, 0),
        }

    def _splits(self, word: str, wordlike: float) -> list[Option]:
        def log_share(parts: list[str]) -> float:
            return sum(self._log_shares[part] for part in parts)

        ways = sorted(self._ways_to_split(word, MOST_PARTS), key=log_share, reverse=True)
        options = []
        for parts in ways[:SPLITS]:
            shortest = min(parts, key=len)
            features = {
                "split": 1,
                "split: share": log_share(parts),
                "split: rarest part": min(self._log_shares[part] for part in parts),
                "split: three parts": len(parts) > 2,
                "split: shortest part": math.log(len(shortest)),
                "split: stray letters": any(len(part) == 1 and part not in ("a", "i") for part in parts),
                "split: related": min(self.guesser.relatedness(*pair) for pair in pairwise(parts)),
                "split: function words": all(map(self._is_function_word, parts)),
                "split: function word first": self._is_function_word(parts[0]),
                "split: function word last": self._is_function_word(parts[-1]),
                "split: in dictionary": all(map(self._in_dictionary, parts)),
                "split: a phrase": self._is_phrase(*parts),
                "split: wordlike": wordlike,
                "split: frequency": self._frequency(word),
            }
            options.append(Option(" ".join(parts), features))
        return options

    def _ways_to_split(self, word: str, most_parts: int) -> Iterator[list[str]]:
        for cut in range(1, len(word)):
            first, rest = word[:cut], word[cut:]
            if first not in self._log_shares:
                continue
            if rest in self._log_shares:
                yield [first, rest]
            elif most_parts > 2:
                yield from ([first, *parts] for parts in self._ways_to_split(rest, most_parts - 1))

    def _join(self, left: Span, right: Span) -> Choice:
        parts = [left.word, right.word]
        joined = "".join(parts)
        of_parts = [self._frequency(part) for part in parts]
        is_related = right.word in self._log_shares and self.guesser.relatedness(joined, right.word) >= RELATED
        features = {
            "join": 1,
            "join: frequency": self._frequency(joined),
            "join: length": math.log(len(joined)),
            "join: rarer part": min(of_parts),
            "join: commoner part": max(of_parts),
            "join: unknown part": not all(part in self._log_shares for part in parts),
            "join: a phrase": self._is_phrase(*parts),
            "join: one letter": min(map(len, parts)) == 1,
            "join: prefix of a related word": left.word in _PREFIXES and is_related,
        }
        apart = " ".join(parts)
        return Choice(Span(left.start, right.end, apart), [Option(apart, {}), Option(joined, features)])

    def _look_up_frequency(self, word: str) -> float:
        """The logarithm of its frequency in the language, counted from 0 for a word that the list lacks."""
        language = self.corrector.language
        return math.log(frequencies(language).get(folded(word, language), UNLISTED) / UNLISTED)

    def _abroad(self, word: str) -> float:
        """The logarithm of how many times more frequent it is in another language, or 0."""
        abroad = math.log(frequency_abroad(word, self.corrector.language) / UNLISTED)
        return max(abroad - self._frequency(word), 0)

    def _is_function_word(self, word: str) -> bool:
        return frequencies(self.corrector.language).get(word, 0) >= FUNCTION_WORD

    def _is_phrase(self, *words: str) -> bool:
        return self.corrector.language == ENGLISH and is_phrase(words)

    def _in_dictionary(self, word: str) -> bool:
        return self.corrector.language == ENGLISH and in_dictionary(word)


def _without_offer(span: Span, features: Features) -> Choice:
    """A known word or a code is never changed, yet it may be wrong, as `form` is for `from`."""
    return Choice(span, [Option(span.word, {}), Option(None, features)])


def _codes(text: str, spans: list[Span]) -> Iterator[Span]:
    """The numbers, codes and addresses: whatever lies between spaces, has a letter or digit, and holds no word."""
    for chunk in regex.finditer(r"\S+", text):
        if WORD.search(chunk[0]) and not any(chunk.start() <= span.start < chunk.end() for span in spans):
            yield Span(chunk.start(), chunk.end(), normalize(chunk[0]))
