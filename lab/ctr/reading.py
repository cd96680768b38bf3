"""What a trained click model makes of one typed text: the words that it corrects, does not know, or cuts."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from lab.readers.text.tokens import tokenize


@dataclass(frozen=True)
class Reading:
    unknown: Sequence[str] = ()  # words that it never learned
    borrowed: Sequence[str] = ()  # words that it knows from its word vectors, but hardly from clicks
    cut: str = ""  # the end of the text, past what it reads
    corrected: str = ""  # what it reads in the text's place, if that differs


def vocabulary(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word for text in set(texts) for word in tokenize(text))


def by_vocabulary(text: str, known: Container[str]) -> Reading:
    """For a model that reads a whole text as it is typed."""
    return Reading(unknown=[word for word in tokenize(text) if word not in known])
