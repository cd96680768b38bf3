"""How a model reads a typed word, and whether the word's neighbors can be believed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import Stemmer

from lab.embeddings.exploring.allowed import shown_words
from lab.embeddings.phrases import JOINER
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.vectors import Status, Vectors
from lab.readers.text import wordnet
from lab.readers.text.tokens import MAX_WORD_LENGTH, normalize

JUDGED = 10  # neighbors of a known word
LOOK_ALIKES = 6  # If so many of them only look like the word, the model has not learned its meaning.


@dataclass(frozen=True)
class Reading:
    status: Status
    note: str = ""  # a plain sentence about the word, unless it is known and nothing is amiss
    only_look_alikes: bool = False  # its neighbors share its spelling, and say nothing of its meaning
    correction: str | None = None  # the word that was probably meant
    confidence: float = 0  # that the correction is right


def read_word(vectors: Vectors, word: str) -> Reading:
    """For a typed word: whether it is unknown or a likely typo, and whether its neighbors are only look-alikes."""
    return read_in_each({"": vectors}, word)[""]


def read_in_each(models: Mapping[str, Vectors], word: str) -> dict[str, Reading]:
    """All get one correction, from the largest vocabulary, and none if any of them knows the word."""
    correction, confidence = None, 0.0
    if all(vectors.row(word) is None and not vectors.parts(word) for vectors in models.values()):
        correction, confidence = _likely_correction(max(models.values(), key=len), word)
    readings = {}
    for name, vectors in models.items():
        note, only_look_alikes = _judged(vectors, word, is_typo=correction is not None)
        readings[name] = Reading(vectors.status(word), note, only_look_alikes, correction, confidence)
    return readings


def _judged(vectors: Vectors, word: str, is_typo: bool) -> tuple[str, bool]:
    quoted = f"“{word.strip()[:MAX_WORD_LENGTH]}”"
    if vectors.status(word) == "unknown":
        return f"{quoted} is unknown: {vectors.why_unknown(word)}.", False
    if parts := vectors.parts(word):
        used = " + ".join(part for part in parts if part in vectors)
        lacking = [part for part in parts if vectors.row(part) is None]
        return f"{quoted} is composed from {used}." + f" The vocabulary lacks {', '.join(lacking)}." * bool(
            lacking
        ), False

    row = vectors.row(word)
    if row is None:
        if is_typo or _reads_a_typo(vectors, word):
            return "", False
        return f"{quoted} is not in the vocabulary, and looks like no typo. Its neighbors go by spelling alone.", True
    entry = vectors.words[row]
    if _has_only_look_alikes(vectors, entry.lower()):
        return f"The neighbors of {quoted} are mostly look-alikes, so the model may not know what it means.", True
    return f"{quoted} is read as the phrase {entry}." * (JOINER in entry and JOINER not in word), False


def _has_only_look_alikes(vectors: Vectors, word: str) -> bool:
    """Whether most neighbors start or end like the word, as `guacamole` does like `gucci`.

    A word of the dictionary is not judged, since `biological` is rightly near `ecological` and `biology`.
    """
    near = vectors.nearest(vectors.vector(word), JUDGED, [word], shown_words(vectors))["word"]
    others = [other for other in map(str.lower, near) if word not in other]  # `legos` is a form of `lego`
    alike = [other for other in others if other[:2] == word[:2] or other[-3:] == word[-3:]]
    if not word.isalpha() or len(alike) < LOOK_ALIKES:
        return False
    return Stemmer.Stemmer("english").stemWord(word) not in _dictionary_stems()


@cache
def _dictionary_stems() -> frozenset[str]:
    return frozenset(Stemmer.Stemmer("english", 0).stemWords(filter(str.isalpha, wordnet.sense_counts())))


def _likely_correction(vectors: Vectors, word: str) -> tuple[str | None, float]:
    """Only if `lab correct` changes the word to one entry of the vocabulary."""
    from lab.embeddings.retrofit.correctors import correct_texts  # The import is slow, and known words do without.

    if not 0 < len(word.strip()) <= MAX_WORD_LENGTH:
        return None, 0
    (correction,) = correct_texts(vectors, [normalize(word)])
    row = vectors.row(correction.corrected) if correction.changes else None
    return (None, 0) if row is None else (vectors.words[row], correction.confidence)


def _reads_a_typo(vectors: Vectors, word: str) -> bool:
    """Whether a retrofit takes the word for a typo, even if it cannot be sure of which word."""
    from lab.spelling.queries.guessing import guess_in_query

    if not isinstance(vectors.speller, Attention):
        return False
    return bool(guess_in_query(vectors.speller.corrector, [normalize(word)]).typo[0] >= 0.5)
