"""Which misspellings to hand to a search engine: those of a user's queries, or else the likeliest of all.

The engine applies a pair to every query, with no look at the other words. So only the sure ones are chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress

import numpy as np

from lab.embeddings.retrofit.correctors import correct_texts, corrector_of
from lab.embeddings.vectors import Vectors
from lab.readers.lists import codespell
from lab.readers.text import wordnet
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import normalize, tokenize
from lab.spelling.corrector import Corrector
from lab.spelling.error_model import ErrorModel, generate
from lab.spelling.language import ENGLISH, frequencies

Pair = tuple[str, str]  # typed, meant
SHORTEST = 3  # letters. A shorter spelling is nearly always somebody's abbreviation.
DRAWS = 10  # The error model is sampled this many times for each pair that is wanted.
MOST_FREQUENT = 2e-6  # of running words. codespell's more frequent misspellings are also names, such as `chanel`.
RARER = 100  # A misspelling with no meaning of its own is at least this many times rarer than its word.
_BATCH = 4_000


def of_queries(vectors: Vectors, queries: Sequence[str], confidence: float) -> list[Pair]:
    """The most frequent first. A pair's confidence is the mean over all its uses, with 0 where it was left alone."""
    times = Counter(map(normalize, queries))
    evidence: dict[Pair, float] = defaultdict(float)
    for correction, repeats in zip(correct_texts(vectors, list(times)), times.values(), strict=True):
        for typed, meant, own_confidence in correction.changes:
            evidence[" ".join(typed.split()), normalize(meant)] += repeats * own_confidence

    uses = _uses({tuple(tokenize(typed)) for typed, _ in evidence}, times)
    attested = _attested(corrector_of(vectors).language)
    chosen: dict[str, str] = {}
    for typed, meant in sorted(evidence, key=lambda pair: (-evidence[pair], pair)):
        is_right_elsewhere = vectors.row(typed) is not None  # as `form` is, even if one query meant `from`
        is_sure = evidence[typed, meant] >= confidence * uses[tuple(tokenize(typed))] or (typed, meant) in attested
        if is_sure and not is_right_elsewhere:
            chosen.setdefault(typed, meant)
    return list(chosen.items())


def _uses(phrases: set[tuple[str, ...]], queries: Counter[str]) -> Counter[tuple[str, ...]]:
    lengths = {len(phrase) for phrase in phrases}
    uses: Counter[tuple[str, ...]] = Counter()
    for query, repeats in queries.items():
        words = tuple(tokenize(query))
        for length in lengths:
            for start in range(len(words) - length + 1):
                if words[start : start + length] in phrases:
                    uses[words[start : start + length]] += repeats
    return uses


def likeliest(vectors: Vectors, most: int, confidence: float, is_wanted: Callable[[str, str], bool]) -> list[Pair]:
    """Real and generated misspellings m of the vocabulary's words w, in falling order of P(m | w) · count(w)."""
    corrector = corrector_of(vectors)
    places = {word: place for place, word in enumerate(corrector.words)}
    attested = _attested(corrector.language)
    listed = frequencies(corrector.language)

    candidates = {(typed, meant) for typed, meant in attested if meant in places}
    for typed, meant in _generated(corrector, DRAWS * most):
        if typed.casefold() not in listed and not _in_wordnet(typed):  # it may be a word by chance
            candidates.add((typed, meant))
    pairs = sorted(pair for pair in candidates if len(pair[0]) >= SHORTEST and vectors.row(pair[0]) is None)
    pairs = [pair for pair in pairs if is_wanted(*pair) and pair[1] not in offensive_words()]
    if not pairs:
        return []

    meant_places = np.array([places[word] for _, word in pairs])  # [pairs]
    likelihoods = corrector.log_likelihoods([typed for typed, _ in pairs], meant_places[:, None])[:, 0]  # [pairs]
    order = np.argsort(-(likelihoods + corrector.log_shares[meant_places]), kind="stable")
    chosen: list[Pair] = []
    for start in range(0, len(order), _BATCH):
        batch = [pairs[i] for i in order[start : start + _BATCH]]
        sure = _sure_if_typos(corrector, [pair for pair in batch if pair in attested], confidence)
        known_typos = {typed for typed, _ in attested.intersection(batch)}
        sure |= _sure(vectors, [pair for pair in batch if pair[0] not in known_typos], confidence)
        chosen += [pair for pair in batch if pair in sure]
        if len(chosen) >= most:
            break
    return chosen[:most]


def _sure(vectors: Vectors, pairs: list[Pair], confidence: float) -> set[Pair]:
    """What `lab correct` makes of these spellings, where it is sure enough."""
    corrections = correct_texts(vectors, [typed for typed, _ in pairs])
    return {(typed, meant) for found in corrections for typed, meant, chance in found.changes if chance >= confidence}


def _sure_if_typos(corrector: Corrector, pairs: list[Pair], confidence: float) -> set[Pair]:
    """These spellings are known to be typos, so the only doubt is which word was meant."""
    if not pairs:
        return set()
    typed = [spelling for spelling, _ in pairs]
    guesses = corrector.guess(typed)
    meant = corrector.words[np.searchsorted(corrector.rows, guesses.rows[:, 0])]  # [pairs]
    return set(compress(zip(typed, meant, strict=True), guesses.chances[:, 0] >= confidence))


def _generated(corrector: Corrector, draws: int) -> list[Pair]:
    """About `draws` misspellings. `generate` gives a word the root of its count, so the counts are scaled to that."""
    roots = np.exp(corrector.log_shares / 2)
    counts = np.ceil(draws * roots / roots.sum()).astype(np.int64) ** 2
    words = corrector.words.tolist()
    return [(typed, words[place]) for typed, place in generate(ErrorModel(_real()), words, counts.tolist(), seed=0)]


def _real() -> list[Pair]:
    return [pair for part in codespell.PARTS for pair in codespell.part(part)]


def _attested(language: str) -> set[Pair]:
    """codespell's pairs whose misspelling is surely no word. In another language than English, any might be one."""
    if language != ENGLISH:
        return set()
    listed = frequencies(ENGLISH)
    return {
        (typed, meant)
        for typed, meant in _real()
        if listed.get(typed, 0) <= min(MOST_FREQUENT, listed.get(meant, 0) / RARER) and not _in_wordnet(typed)
    }


def _in_wordnet(spelling: str) -> bool:
    return spelling in _lemmas() or spelling.removesuffix("s") in _lemmas()


@cache
def _lemmas() -> frozenset[str]:
    return frozenset(wordnet.sense_counts())
