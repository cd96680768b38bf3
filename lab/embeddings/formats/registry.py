"""The list of vector formats, and reading and writing in any of them."""

from pathlib import Path

import numpy as np

from lab.embeddings.formats import fasttext_bin, parquet, projector, synonyms, unread, word2vec_binary, word2vec_text
from lab.embeddings.formats.format import Format
from lab.embeddings.formats.rows import FEWER_WORDS, first_bytes
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.files import existing_file
from lab.storage.paths import PathLike

# The first that recognizes a file reads it. word2vec's text takes any file, so it stays last.
FORMATS = [parquet.FORMAT, projector.FORMAT, fasttext_bin.FORMAT, word2vec_binary.FORMAT, word2vec_text.FORMAT]


def read_vectors(place: PathLike, most: int | None = None) -> Vectors:
    """With `most`, only so many of the first words."""
    path = existing_file(place)
    start = first_bytes(path)
    unread.refuse_file(path, start)
    recognized = next(candidate for candidate in FORMATS if candidate.recognizes(path, start))
    try:
        return recognized.read(path, most)
    except MemoryError:
        raise LabError(f"{path} does not fit in this computer's memory.", "size", FEWER_WORDS) from None


def by_suffix() -> dict[str, Format]:
    """The formats that can be written."""
    return {suffix: candidate for candidate in FORMATS for suffix in candidate.suffixes}


def format_to_write(path: Path) -> Format:
    chosen = by_suffix().get(path.suffix.lower())
    if chosen is None:
        suffixes = ", ".join([*by_suffix(), f"{synonyms.SUFFIX} (synonyms)"])
        raise LabError(f"The name {path} must end in one of {suffixes}, which chooses the format.")
    return chosen


def write_vectors(vectors: Vectors, path: Path, outputs: np.ndarray | None = None) -> list[Path]:
    """The files written. `outputs` are the context vectors."""
    chosen = format_to_write(path)
    assert chosen.write is not None  # it has a suffix
    for word in vectors.words:
        if not chosen.can_hold(word):
            able = " or ".join(suffix for suffix, other in by_suffix().items() if other.can_hold(word))
            raise LabError(f"A {path.suffix.lower()} file cannot hold the word {word!r}. Write {able} instead.")

    consequence = f"so {path.name} has the known words alone, and no vector for a misspelling."
    if vectors.speller:
        warn(f"No other tool has a retrofit's speller, {consequence} --spellings N or --queries FILE adds some.")
    elif vectors.ngrams and not chosen.keeps_ngrams:
        able = " or ".join(suffix for suffix, other in by_suffix().items() if other.keeps_ngrams)
        warn(f"Only {able} holds n-grams, {consequence}")
    return chosen.write(vectors, path, outputs)


def export_help() -> str:
    choices = [f"{suffix} ({candidate.title})" for suffix, candidate in by_suffix().items()]
    choices.append(f"{synonyms.SUFFIX} (synonyms for Solr and Elasticsearch, which correct misspellings)")
    return f"The suffix chooses the format: {', '.join(choices)}."


def upload_help() -> str:
    titles = [candidate.title for candidate in FORMATS if not candidate.several_files]
    return f"A file of word vectors: {', '.join(titles)}."
