"""Make misspellings, correct them, and make vectors robust to them."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
import smart_open

from lab.checks import check_choice, check_range
from lab.embeddings.api.querying import Model, listed, load_vectors, source_of
from lab.embeddings.corpus.encoding import encode
from lab.embeddings.jobs import DEFAULT_MISSPELLINGS
from lab.embeddings.retrofit.retrofitting import retrofit_job
from lab.embeddings.settings import Retrofitting, Training
from lab.errors import LabError
from lab.readers.files import read_text
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.tables.writing import check_writable, write_table
from lab.readers.text.corpora import find_corpus
from lab.readers.text.query_files import check_length, read_queries
from lab.readers.text.text_columns import frame_column
from lab.runtime.resources import Resources
from lab.spelling.corruption import corrupt
from lab.spelling.error_model import ErrorModel, generate
from lab.storage.outputs import check_output_file, replacing
from lab.storage.paths import PathLike, as_path


def retrofit(
    model: Model,
    out: PathLike | None = None,
    *,
    misspellings: WordList | None = None,
    steps: int | None = None,
    buckets: int = Retrofitting.buckets,
    seed: int = 1,
    threads: int | None = None,
    words: int | None = None,
    speller: str | None = None,
) -> Path:
    """A run with the known words of `model` as they are, and vectors for all other spellings. Returns its folder.

    With the `speller` "attention", a spelling gets the vectors of the words that it may stand for. The "neural" one
    is a small network. It is the default only if `steps` or `buckets` is given, since those are its settings.
    """
    settings = _neural_settings(speller, Retrofitting(steps, buckets, seed))
    resources = Resources.choose(threads)
    origin = source_of(model, words)
    if out is not None and origin.path is not None and as_path(out).resolve() == origin.path.resolve():
        raise LabError(f"--out {out} is the model itself, and writing would replace it. Choose another name.")
    job = retrofit_job(f"{origin.name}-retrofit", origin.identity, origin.load, settings, resources, misspellings)
    return job.run(out).path


def _neural_settings(speller: str | None, settings: Retrofitting) -> Retrofitting | None:
    are_given = settings != Retrofitting(seed=settings.seed)
    if speller is None:
        return settings if are_given else None
    check_choice("speller", speller, ("attention", "neural"))
    if speller == "attention" and are_given:
        raise LabError("--steps and --buckets are settings of the neural speller. Leave them out, or choose it.")
    return settings if speller == "neural" else None


def correct(model: Model, texts: str | Path | Iterable[str | Path], *, column: str | None = None) -> pd.DataFrame:
    """Correct queries against a model's vocabulary. `texts` is a text or the `Path` of a file of them, or several.

    Each has a row, in order: `text`, `corrected`, the `confidence` that this was meant, and `alternatives`, which is
    a list of other readings, each with its probability. A change is made only if it is likelier right than wrong.
    """
    from lab.embeddings.retrofit.correctors import correct_texts

    queries = _texts(texts, column)
    corrections = correct_texts(load_vectors(model, for_correcting=True), queries)
    rows = [(found.text, found.corrected, found.confidence, found.alternatives) for found in corrections]
    return pd.DataFrame(rows, columns=["text", "corrected", "confidence", "alternatives"])


def _texts(given: str | Path | Iterable[str | Path], column: str | None) -> list[str]:
    """A missing value is an empty text, so that the rows still line up."""
    if isinstance(given, pd.DataFrame):
        given = frame_column(given, column, "The table")
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        given = [given]
    cells = pd.Series(list(given), dtype=object)
    texts = []
    for number, (cell, text) in enumerate(zip(cells, cells.astype(str).fillna(""), strict=True), start=1):
        if isinstance(cell, Path):
            texts += read_queries(cell, column)
        else:
            check_length(text, f"Text {number:,}")
            texts.append(text)
    return texts


def misspell(
    corpus: PathLike | Sequence[PathLike],
    out: PathLike | None = None,
    *,
    misspellings: WordList | None = None,
    min_count: int = 1,
    seed: int = 1,
) -> pd.DataFrame:
    """A generated set as MOE trains on it: `misspelling`, `correction` and how often it was drawn, `count`."""
    Training(min_count=min_count, seed=seed)
    if out is not None:
        _check_not_read(check_writable(as_path(out)), [*listed(corpus), misspellings])
    source = find_corpus(corpus)
    errors = _errors(misspellings)
    text = encode(source.lines(), min_count, f"The text {source.name}", contexts=False)
    drawn = [(typed, text.words[row]) for typed, row in generate(errors, text.words, text.counts.tolist(), seed)]
    pairs = pd.DataFrame(drawn, columns=["misspelling", "correction"]).value_counts(sort=False).reset_index()
    if out is not None:
        write_table(pairs, out)
    return pairs


def misspell_text(
    file: PathLike, out: PathLike | None = None, *, share: float, misspellings: WordList | None = None, seed: int = 1
) -> str:
    """The file's text with about `share` of its words misspelled, and everything else as it was."""
    check_range("share", share, 0, 1)
    Training(seed=seed)
    if out is not None:
        check_output_file(as_path(out))
        _check_not_read(as_path(out), [file, misspellings])
    text = corrupt(_errors(misspellings), read_text(as_path(file)), share, random.Random(seed))
    if out is not None:
        with replacing(as_path(out)) as draft, smart_open.open(draft.resolve(), "wb") as copy:
            copy.write(text.encode())
    return text


def _errors(misspellings: WordList | None) -> ErrorModel:
    pairs = read_misspellings(DEFAULT_MISSPELLINGS if misspellings is None else misspellings)
    return ErrorModel(pairs.itertuples(index=False))


def _check_not_read(out: Path, inputs: Sequence[WordList | None]) -> None:
    if out.resolve() in [as_path(place).resolve() for place in inputs if isinstance(place, str | Path)]:
        raise LabError(f"{out} is named twice, and writing would replace it. Choose another name.")
