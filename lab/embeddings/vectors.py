"""Trained word vectors, and the one way to look words up in them. Needs neither torch nor gensim."""

import hashlib
import json
import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lab.checks import check_range
from lab.embeddings.ngrams import ngram_rows
from lab.embeddings.phrases import JOINER, PhraseJoiner, words_of
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.retrofit.speller import LAYERS, Speller
from lab.embeddings.settings import Subwords
from lab.embeddings.vector_checks import checked_counts, checked_matrix, checked_texts, checked_words, zipf_counts
from lab.errors import LabError, UnknownWordError, warn
from lab.plotting.summaries import summary_html
from lab.readers.text.tokens import MAX_WORD_LENGTH, normalize, tokenize, with_plain_i
from lab.storage.runs import SEARCH_INDEX, Contents, Run, reading

Status = Literal["known", "composed", "unknown"]

HALF_WEIGHT = 3e-3  # A word that makes up this share of the corpus counts half as much in a text as a rare one.


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; rows of zeros stay."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


class Vectors:
    """Words, the most frequent first, and a row of `matrix` for each: `Vectors(["cat", "dog"], [[1, 0], [1, 1]])`.

    `matrix` is a list of rows, an array, a DataFrame or a tensor. `counts` say how often each word occurs.
    Without them, `has_counts` is false, and `counts` is an estimate from the words' order, which is never exported.
    With n-grams or a speller, other spellings have vectors too. If it `has_phrases`, a text's `blu ray` is read as
    the entry `blu_ray`.

    It answers as gensim's `KeyedVectors` do: `v["cat"]`, `"cat" in v`, `len(v)`, `v.most_similar("cat")`.
    """

    path: Path | None = None  # of the run that it was opened from
    method: str | None = None
    corpus: str | None = None

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        counts: ArrayLike | None = None,
        ngrams: tuple[Subwords, np.ndarray] | None = None,
        speller: Callable[[Sequence[str]], np.ndarray] | None = None,
        has_phrases: bool = False,
    ) -> None:
        self.words = checked_words(words)
        self.matrix = checked_matrix(matrix, self.words)  # [words, dim], n-grams included
        self.has_counts = counts is not None
        self.counts = checked_counts(counts, self.words) if self.has_counts else zipf_counts(len(self.words))
        self.ngrams = ngrams  # how they are cut and hashed, and their [buckets, dim] table
        self.speller = speller  # in place of n-grams: any other way from spellings to vectors
        self.has_phrases = has_phrases
        self.key_to_index = {word: row for row, word in enumerate(self.words)}

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.vector_size} dimensions>"

    def _repr_html_(self) -> str:
        return summary_html("Word vectors", self.facts(), hint="v[word], v.most_similar(word), v.encode(texts)")

    def facts(self) -> dict[str, object]:
        """What a summary says of them."""
        out_of_vocabulary = "have no vector"
        if self.speller:
            out_of_vocabulary = "get a vector from their spelling, near the words that they may stand for"
        elif self.ngrams:
            out_of_vocabulary = "get the mean of their character n-grams"
        facts = {
            "Method": self.method,
            "Corpus": self.corpus,
            "Size": f"{len(self):,} words, {self.vector_size} dimensions",
            "First words": ", ".join(self.words[:8]),
            "Phrases": self.phrases and f"{len(self.phrases):,}, such as {', '.join(self.phrases[:5])}",
            "Other words": out_of_vocabulary,
            "Run": self.path,
        }
        return {name: fact for name, fact in facts.items() if fact}

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        """Whether `v[word]` has an answer. As in gensim's FastText, an out-of-vocabulary word may have one."""
        return isinstance(word, str) and self.status(word) != "unknown"

    def __getitem__(self, words: str | Iterable[str]) -> np.ndarray:
        """[dim] for a word, and [words, dim] for several. Raises a KeyError for an unknown word."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            return self.vector(words)
        return np.array([self.vector(word) for word in words], dtype=np.float32).reshape(-1, self.vector_size)

    @property
    def index_to_key(self) -> list[str]:
        return self.words

    @property
    def vector_size(self) -> int:
        return self.matrix.shape[1]

    @property
    def phrases(self) -> list[str]:
        """The most frequent first."""
        return list(self._joiner.ranks) if self.has_phrases else []

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        return float(unit(self.vector(first)) @ unit(self.vector(second)))

    def most_similar(self, positive: Any = None, negative: Any = None, topn: int = 10) -> list[tuple[str, float]]:
        """The `topn` other words nearest to the `positive` words minus the `negative` ones, each with its cosine.

        Either is a word, a vector, or a list of those: `v.most_similar(["king", "woman"], ["man"])`.
        """
        check_range("topn", topn, 1, float("inf"), whole=True)
        terms = [(1, term) for term in _terms(positive)] + [(-1, term) for term in _terms(negative)]
        if not terms:
            raise LabError("`most_similar` needs a word or a vector, in `positive` or in `negative`.")
        query = np.sum([sign * self._direction(term) for sign, term in terms], axis=0)  # [dim]
        nearest = self.nearest(query, topn, without=[term for _, term in terms if isinstance(term, str)])
        return list(nearest.itertuples(index=False, name=None))

    def _direction(self, term: Any) -> np.ndarray:
        """As in gensim, a word counts with length 1, and a vector with the length that it has."""
        if not isinstance(term, np.ndarray):
            return unit(self.vector(term))
        if term.shape != (self.vector_size,):
            raise LabError(f"A vector has {self.vector_size} numbers here, and this has the shape {list(term.shape)}.")
        return term.astype(np.float32)

    def encode(self, texts: str | Iterable[str], weighted: bool = True) -> np.ndarray:
        """[texts, dim] A float32 unit vector for each text, or [dim] for one string. It is zeros if no word has one.

        A rare word counts more than a frequent one, unless `weighted` is off. A `LabWarning` says how many of the
        words are not in the vocabulary.
        """
        tokens = self._tokens([texts] if isinstance(texts, str) else texts)
        if message := self._about_other_words(tokens):
            warn(message)
        encoded = unit(self._means(tokens, weighted))
        return encoded[0] if isinstance(texts, str) else encoded

    def mean_vectors(self, texts: Iterable[str]) -> np.ndarray:
        """[texts, dim] The mean of each text's words' unit vectors, or zeros if none of its words has a vector."""
        return self._means(self._tokens(texts), weighted=False)

    def weights(self, words: Sequence[str]) -> np.ndarray:
        """[words] Smooth inverse frequency (Arora, Liang and Ma, 2017): a / (a + the word's share of the corpus)."""
        counts = np.array([0 if (row := self.row(word)) is None else self.counts[row] for word in words])
        shares = counts / self.counts.sum()
        return (HALF_WEIGHT / (HALF_WEIGHT + shares)).astype(np.float32)

    def _tokens(self, texts: Iterable[str]) -> list[list[str]]:
        tokens = [tokenize(text) if isinstance(text, str) else text for text in checked_texts(texts)]
        return [self._joiner(words) for words in tokens] if self.has_phrases else tokens

    def _means(self, tokens: list[list[str]], weighted: bool) -> np.ndarray:
        ids, distinct = pd.factorize(np.array([word for text in tokens for word in text], dtype=object))
        words = distinct.tolist()
        table = unit(self.lookup(words))  # [words, dim]
        weights = np.array(table.any(axis=1), dtype=np.float32)  # [words] 0 for a word without a vector
        if weighted:
            weights *= self.weights(words)
        edges = np.cumsum([0, *map(len, tokens)])
        by_text = sparse.csr_array((weights[ids], ids, edges), (len(tokens), len(words)))  # [texts, words]
        totals = by_text.sum(axis=1)  # [texts]
        return by_text @ table / np.where(totals > 0, totals, 1)[:, None]

    def _about_other_words(self, tokens: list[list[str]]) -> str | None:
        counts = Counter(word for text in tokens for word in text)
        by_status: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in counts.items():
            by_status[self.status(word)][word] = count
        fates = {"composed": "composed from the spelling", "unknown": "unknown and left out"}
        said = [
            f"{words.total():,} {fate} (such as {words.most_common(1)[0][0][:MAX_WORD_LENGTH]!r})"
            for status, fate in fates.items()
            if (words := by_status[status])
        ]
        if not said:
            return None
        lacking = counts.total() - by_status["known"].total()
        return f"The vocabulary lacks {lacking:,} of the {counts.total():,} words: {' and '.join(said)}."

    def status(self, word: str) -> Status:
        """`known`: in the vocabulary. `composed`: made from its parts or its spelling. `unknown`: no vector."""
        if self.row(word) is not None:
            return "known"
        if parts := self.parts(word):
            return "composed" if any(part in self for part in parts) else "unknown"
        return "composed" if self._can_spell(word) else "unknown"

    def parts(self, word: str) -> list[str]:
        """What a word with a hyphen or a space is composed from: `blu_ray` and `player` for `Blu-ray player`.

        It is empty for a single word and for a known one. It is empty too if the model's n-grams were trained on such
        spellings, as those of fastText's published files were on hyphens.
        """
        words = words_of(word)
        if not words or self.row(word) is not None:
            return []
        if self.ngrams and not self.has_phrases and self._alphabet.issuperset(normalize(word)):
            return []
        return self._joiner(words) if self.has_phrases else words

    def _can_spell(self, word: str) -> bool:
        word = normalize(word)
        shortest = self.ngrams[0].min_n - 2 if self.ngrams else 1 if self.speller else np.inf
        return shortest <= len(word) <= MAX_WORD_LENGTH and not self._alphabet.isdisjoint(word)

    def vector(self, word: str) -> np.ndarray:
        """The word's vector. Raises a KeyError for an unknown word."""
        if self.status(word) == "unknown":
            raise UnknownWordError(f"{word[:MAX_WORD_LENGTH]!r} is unknown: {self.why_unknown(word)}.")
        return self.lookup([word])[0]

    def neighbors(self, word: str, k: int = 10) -> pd.DataFrame:
        """The k other words nearest by cosine, as `word` and `similarity`. A KeyError for an unknown word."""
        check_range("k", k, 1, float("inf"), whole=True)
        return self.nearest(self.vector(word), k, [word])

    def nearest(
        self, vector: np.ndarray, k: int, without: Sequence[str], allowed: np.ndarray | None = None
    ) -> pd.DataFrame:
        """As `neighbors`, for any vector. `allowed` is a mask over the vocabulary."""
        similarity = self.similarities(vector[None])[0]
        left_out = [entry for word in without for entry in self.parts(word) or [word]]
        similarity[[row for word in left_out if (row := self.row(word)) is not None]] = -np.inf
        if allowed is not None:
            similarity[~allowed] = -np.inf
        rows = np.argpartition(-similarity, min(k, len(similarity)) - 1)[:k]
        rows = rows[np.isfinite(similarity[rows])]
        rows = rows[np.lexsort((rows, -similarity[rows]))]
        return pd.DataFrame({"word": [self.words[i] for i in rows], "similarity": similarity[rows].astype(float)})

    def why_unknown(self, word: str) -> str:
        if self.parts(word):
            return "none of its parts has a vector"
        if self.ngrams is None and self.speller is None:
            tagged = self._with_tag(word)
            if tagged:
                return f"this model's words carry a tag, so try {tagged}"
            return "it is not in the vocabulary, and this model has no n-grams to compose it from"
        if self._alphabet.isdisjoint(normalize(word)):
            return "none of its characters occurs in the vocabulary"
        return f"it is too short for an n-gram or longer than {MAX_WORD_LENGTH} characters"

    def _with_tag(self, word: str) -> str | None:
        """The first entry that is the word with a language or a part of speech: `/c/en/cat`, `en:cat`, `cat_NOUN`."""
        plain = normalize(word)
        tagged = re.compile(rf"(\S*[/:])?{re.escape(plain)}([_|/][A-Z]+)?")
        return next((entry for entry in self.words if plain and plain in entry and tagged.fullmatch(entry)), None)

    def row(self, word: str) -> int | None:
        """Of the word as it is written, or else in lower case, or else with the capitals that the vocabulary has.

        `Blu-ray` and `blu ray` find `blu_ray`. So does `blu`, if training saw it only inside that phrase.
        """
        if not isinstance(word, str):
            raise LabError(f"A word is a string, and this is {word!r:.60}.")
        if word in self.key_to_index:
            return self.key_to_index[word]
        lower = normalize(word)
        turkish_lower = normalize(word.replace("I", "ı"))
        spellings = [lower, with_plain_i(lower), with_plain_i(turkish_lower)]
        if words := words_of(lower):
            spellings.append(JOINER.join(words))
        if self.has_phrases and lower in self._joiner.by_word:
            spellings.append(self._joiner.by_word[lower])
        for spelling in spellings:
            row = self.key_to_index.get(spelling, self._rows_with_capitals.get(spelling))
            if row is not None:
                return row
        return None

    def lookup(self, words: Sequence[str], from_parts: bool = True) -> np.ndarray:
        """Many vectors at once. Unknown words get zeros, which `similarities` matches with nothing.

        Benchmarks turn `from_parts` off, and so ask about `e-mail` as one spelling, as published scores do.
        """
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise LabError(f"`lookup` takes a list of words, and this is {words!r:.60}.")
        words = list(words)
        found = np.zeros((len(words), self.vector_size), dtype=np.float32)
        known = {i: row for i, word in enumerate(words) if (row := self.row(word)) is not None}
        found[list(known)] = self.matrix[list(known.values())]

        others = [i for i in range(len(words)) if i not in known]
        split = {i: parts for i in others if from_parts and (parts := self.parts(words[i]))}
        if split:
            found[list(split)] = self._means(list(split.values()), weighted=False)

        spelled = [i for i in others if i not in split and self._can_spell(words[i])]
        spellings = [normalize(words[i]) for i in spelled]
        if spelled and self.speller:
            found[spelled] = self.speller(spellings)
        elif spelled and self.ngrams:
            found[spelled] = ngram_rows(spellings, self.ngrams[0]).means(self.ngrams[1])
        return found

    def similarities(self, queries: np.ndarray) -> np.ndarray:
        """[queries, words] cosines; -inf where either vector is zero."""
        lengths, zero_rows = self._lengths
        cosines = unit(queries) @ self.matrix.T
        cosines /= lengths
        cosines[:, zero_rows] = -np.inf
        cosines[~queries.any(axis=1)] = -np.inf
        return cosines

    def batches(self, items: np.ndarray) -> list[np.ndarray]:
        """`items` in pieces whose `similarities` take about 30 MB."""
        size = max(1, 8_000_000 // len(self.words))
        return [items[start : start + size] for start in range(0, len(items), size)]

    @cached_property
    def _lengths(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's length, with 1 in place of 0, and the rows of zeros. Unit rows would double the memory."""
        lengths = np.sqrt(np.einsum("wd,wd->w", self.matrix, self.matrix))  # [words]
        return np.where(lengths > 0, lengths, 1), np.flatnonzero(lengths == 0)

    @cached_property
    def _rows_with_capitals(self) -> dict[str, int]:
        """By the word in lower case. Of `Us` and `US`, the more frequent."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            if word != with_plain_i(word.lower()):
                rows.setdefault(normalize(word), row)
                rows.setdefault(with_plain_i(normalize(word)), row)
        return rows

    @cached_property
    def _joiner(self) -> PhraseJoiner:
        return PhraseJoiner(self.words)

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        return frozenset("".join(self.words).lower())


def _terms(given: Any) -> list[Any]:
    """None, one word, one vector or several of those, as a list."""
    is_vector = isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind in "fiu"
    if is_vector or isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    return list(given)


@dataclass(frozen=True)
class Trained:
    """What a trainer returns."""

    vectors: Vectors
    outputs: np.ndarray  # [words, dim] the context vectors v
    history: pd.DataFrame | None = None  # by epoch: the loss per pair, and the policy's mean weight


def to_contents(vectors: Vectors) -> Contents:
    contents = Contents(
        arrays={"vectors": vectors.matrix},
        tables={"vocabulary": pd.DataFrame({"word": vectors.words, "count": vectors.counts})},
        facts={"words": len(vectors.words)},
    )
    if vectors.has_phrases:
        contents.facts["phrases"] = len(vectors.phrases)
    if vectors.ngrams is not None:
        subwords, contents.arrays["ngrams"] = vectors.ngrams
        contents.facts["subwords"] = asdict(subwords)
    if isinstance(speller := vectors.speller, Speller):
        contents.arrays |= {f"speller.{name}": a for name, a in (speller.layers | {"table": speller.table}).items()}
        contents.facts["speller"] = {"patterns": speller.patterns, "length": speller.length}
    if isinstance(speller, Attention):
        speller.add_to(contents)
    return contents


def contents_checksum(vectors: Vectors) -> str:
    """Equal only for vectors that give equal answers."""
    if vectors.speller is not None and not isinstance(vectors.speller, Speller | Attention):
        return uuid.uuid4().hex  # A user's function may answer anything, so no two checksums may be equal.
    contents = to_contents(vectors)
    digest = hashlib.sha256(json.dumps([vectors.words, vectors.counts.tolist(), contents.facts]).encode())
    for array in contents.arrays.values():
        digest.update(np.ascontiguousarray(array).data)
    if isinstance(vectors.speller, Attention):
        digest.update(vectors.speller.outcomes.to_numpy().tobytes())
    return digest.hexdigest()


def from_run(run: Run | Contents, for_correcting: bool = False) -> Vectors:
    """A search index gives the word vectors that it learned, or `for_correcting` its larger, pretrained vocabulary."""
    if isinstance(run, Run) and run.recipe.kind == SEARCH_INDEX and not run.prefix:
        run = run.part("two-tower" if "two-tower" in run.facts and not for_correcting else "lexicon")
    with reading(run.path) if isinstance(run, Run) else nullcontext():
        vocabulary = run.table("vocabulary")
        words = vocabulary["word"].tolist()
        counts = vocabulary["count"].to_numpy()
        matrix = run.array("vectors")
        speller: Speller | Attention | None = None
        ngrams = (
            (Subwords(**run.facts["subwords"]), run.array("ngrams").astype(np.float32, copy=False))
            if "subwords" in run.facts
            else None
        )
        if "speller" in run.facts:
            layers = {name: run.array(f"speller.{name}") for name in LAYERS}
            speller = Speller(table=run.array("speller.table"), layers=layers, **run.facts["speller"])
        if "attention" in run.facts:
            speller = Attention.saved_in(run, words, matrix, counts)
        if len(matrix) != len(vocabulary) or (ngrams and ngrams[1].shape != (ngrams[0].buckets, matrix.shape[1])):
            raise ValueError("its tables and arrays differ in size")
        is_estimate = np.array_equal(counts, zipf_counts(len(words)))  # a run of vectors that came without counts
        vectors = Vectors(words, matrix, None if is_estimate else counts, ngrams, speller, "phrases" in run.facts)
    vectors.method = run.facts.get("title")
    vectors.corpus = run.facts.get("corpus")
    if isinstance(run, Run):
        vectors.path = run.path
        vectors.method = vectors.method or run.recipe.method
    return vectors
