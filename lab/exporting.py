"""Write a model's vectors, its corrections of misspellings, or an index's documents, for another tool."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from lab.checks import check_range
from lab.embeddings.api.querying import Model, find_model, load_vectors
from lab.embeddings.formats import synonyms
from lab.embeddings.formats.registry import format_to_write, write_vectors
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.text.offensive import offensive_words
from lab.readers.text.query_files import check_length, read_queries
from lab.readers.text.tokens import is_word
from lab.storage.outputs import check_output_file
from lab.storage.paths import PathLike, as_path
from lab.storage.runs import SEARCH_INDEX, Run

SPELLINGS = 10_000
MOST_SPELLINGS = 1_000_000
CONFIDENCE = 0.8


def export(
    model: Model,
    file: PathLike,
    *,
    words: int | None = None,
    queries: PathLike | list[str] | None = None,
    column: str | None = None,
    spellings: int | None = None,
    confidence: float = CONFIDENCE,
    force: bool = False,
    documents: bool = False,
) -> list[Path]:
    """Write vectors for another tool, and return the files. The suffix chooses the format, as in `lab export`.

    `.txt` is a synonyms file for Solr and Elasticsearch. It corrects the misspellings in `queries`, a file or a list,
    or else the likeliest ones. `spellings` says how many at most. With either, a retrofit's vectors gain their rows.
    A `.txt` file that you wrote or edited is replaced only with `force`.

    An index writes its two-tower word vectors, or with `documents` a Parquet table of its documents' vectors. Its
    synonyms file starts with the aliases that clicks have taught it.
    """
    path = as_path(file)
    as_synonyms = path.suffix.lower() == synonyms.SUFFIX
    if not as_synonyms:
        format_to_write(path)  # a wrong suffix is refused before a large model is read
    if spellings is not None:
        check_range("spellings", spellings, 1, MOST_SPELLINGS, whole=True)
    check_range("confidence", confidence, 0, 1)
    found = None if isinstance(model, Vectors) else find_model(model)
    if isinstance(found, Path) and path.resolve() == found.resolve():
        raise LabError(f"{file} is the model itself, and writing would replace it. Choose another name.")
    check_output_file(path)
    is_index = isinstance(found, Run) and found.recipe.kind == SEARCH_INDEX
    if documents:
        if not (isinstance(found, Run) and is_index and path.suffix.lower() == ".parquet"):
            raise LabError("--documents writes a search index's documents. Give an index, and a name in .parquet.")
        return _write_documents(found, path)
    texts = _texts(queries, column, path)
    if as_synonyms and not force:
        synonyms.check_replaceable(path)
    vectors = load_vectors(model, words=words, for_correcting=as_synonyms)

    if as_synonyms:
        aliases = _aliases(found) if isinstance(found, Run) and is_index else {}
        corrections = _pairs(vectors, texts, spellings, confidence, synonyms.can_hold)
        return synonyms.write_synonyms(
            [*aliases.items(), *(pair for pair in corrections if pair[0] not in aliases)], path
        )
    if texts is not None or spellings is not None:
        if vectors.speller is None:
            raise LabError("Only a retrofit's vectors can include misspellings. Run `lab retrofit` on the model first.")
        pairs = _pairs(vectors, texts, spellings, confidence, _fits_a_row)
        return write_vectors(_with_rows(vectors, [typed for typed, _ in pairs]), path)
    outputs = None
    if isinstance(found, Run) and "tokens" in found.facts:  # it was trained here, and so has context vectors
        outputs = found.array("outputs")[:words]
    return write_vectors(vectors, path, outputs)


def _write_documents(index: Run, path: Path) -> list[Path]:
    from lab.retrieval.search_index import SearchIndex
    from lab.retrieval.two_tower.document_export import write_documents

    return write_documents(SearchIndex.load(index).index, path)


def _aliases(index: Run) -> dict[str, str]:
    """A rule cannot hold a stop word, so `cod` becomes `call duty`."""
    from lab.retrieval.aliases import find_aliases
    from lab.retrieval.search_index import SearchIndex

    aliases = {}
    for typed, meant in find_aliases(SearchIndex.load(index).index):
        kept = " ".join(word for word in meant.split() if word not in synonyms.STOP_WORDS)
        if kept and synonyms.can_hold(typed, kept) and offensive_words().isdisjoint(kept.split()):
            aliases[typed] = kept
    return aliases


def _texts(queries: PathLike | list[str] | None, column: str | None, output: Path) -> list[str] | None:
    if queries is None or isinstance(queries, list | tuple):
        if column is not None:
            raise LabError("--column names a column of the file in --queries, and there is no such file.")
        if not all(isinstance(query, str) for query in queries or ()):
            raise LabError("`queries` must be a file, or a list that holds only texts.")
        for number, query in enumerate(queries or (), start=1):
            check_length(query, f"Query {number:,}")
        return queries
    if as_path(queries).resolve() == output.resolve():
        raise LabError(f"{queries} holds the queries, and writing would replace it. Choose another name.")
    return read_queries(queries, column)


def _pairs(
    vectors: Vectors,
    texts: list[str] | None,
    most: int | None,
    confidence: float,
    is_wanted: Callable[[str, str], bool],
) -> list[tuple[str, str]]:
    from lab.embeddings.retrofit import likely_typos

    if texts is None:
        pairs = likely_typos.likeliest(vectors, most or SPELLINGS, confidence, is_wanted)
    else:
        pairs = [pair for pair in likely_typos.of_queries(vectors, texts, confidence) if is_wanted(*pair)][:most]
    if not pairs:
        warn(f"No misspelling is corrected with a confidence of {confidence:g}, so the file has none.")
    elif most and texts is None and len(pairs) < most:
        warn(f"Only {len(pairs):,} misspellings are corrected with a confidence of {confidence:g}.")
    return pairs


def _fits_a_row(typed: str, meant: str) -> bool:
    """One row cannot split or join words."""
    return is_word(typed) and is_word(meant)


def _with_rows(vectors: Vectors, typed: list[str]) -> Vectors:
    """The known words, and then each misspelling with its retrofitted vector."""
    matrix = np.concatenate([vectors.matrix, vectors.lookup(typed)])
    counts = np.concatenate([vectors.counts, np.ones(len(typed))]) if vectors.has_counts else None
    return Vectors(vectors.words + typed, matrix, counts)
