"""Map a vocabulary or a table's texts."""

from collections.abc import Sequence

import pandas as pd

from lab.checks import check_range
from lab.embeddings.api.querying import Model, source_of
from lab.embeddings.maps.jobs import texts_job, vocabulary_job
from lab.embeddings.maps.texts import LONGEST_TEXT, Texts, read_texts, sampled
from lab.embeddings.maps.typos import place_typos
from lab.embeddings.maps.vector_map import VectorMap
from lab.embeddings.sources import VectorSource
from lab.errors import LabError, warn
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.tokens import tidy
from lab.storage.runs import SEARCH_INDEX, find_run

LIMIT = 50_000
HIGHEST_LIMIT = 100_000  # The time to find exact neighbors grows with the square of the points.
TYPOS = "codespell-test"  # Nothing in the lab trains on this part of the list.


def map_vectors(
    model: Model,
    texts: Texts | None = None,
    *,
    column: str | None = None,
    keep: Sequence[str] | None = None,
    limit: int = LIMIT,
    against: Model | None = None,
    typos: WordList | None = None,
    show_offensive: bool = False,
) -> VectorMap:
    """Lay out a model's vocabulary, or any texts, on a plane. A map that was made before opens at once.

    model: a run of word vectors, a vector file, `Vectors`, or a search index, whose catalog is mapped.
    texts: a list of texts, a DataFrame, a table's file, or a file with one text a line.
    column: the column with the texts, unless it has a usual name such as `title` or `query`.
    keep: the other columns that the map holds and can be colored by. By default, all of them.
    limit: the most points. Past it, the most frequent words are taken, or a random sample of the rows.
    against: a second model. The map then shows where each of the two puts the same typos.
    typos: the misspellings for `against`, as a file or a built-in list. By default, `codespell-test`.
    show_offensive: otherwise offensive English words are left out of a vocabulary, and starred out in a text's label.

    The result has `.points`, `.clusters`, `.duplicates`, `.figure` and `.save(file)`, and shows itself in a notebook.
    """
    check_range("limit", limit, 1, HIGHEST_LIMIT, whole=True)
    if against is not None and texts is not None:
        raise LabError("--against shows typos among a model's words, so it cannot go with --texts.")
    if against is None and typos is not None:
        raise LabError("--typos needs a second model to compare with. Name one with --against.")
    source = source_of(model)
    run = find_run(model)
    if texts is None and against is None and run and run.recipe.kind == SEARCH_INDEX:
        texts = run.table("documents")
        keep = ["id"] if keep is None else keep
    if texts is not None:
        return text_map(source, read_texts(texts, column, keep), limit, show_offensive)
    if column is not None or keep:
        raise LabError("--column and --keep name the columns of a table. Name the table with --texts.")
    if against is None:
        return vocabulary_map(source, limit, show_offensive)
    return typo_map(source, source_of(against), TYPOS if typos is None else typos, limit, show_offensive)


def typo_map(source: VectorSource, other: VectorSource, typos: WordList, limit: int, show_offensive: bool) -> VectorMap:
    pairs = read_misspellings(typos)
    names = [source.name, other.name] if source.name != other.name else [f"{source.name} 1", f"{other.name} 2"]
    models = dict(zip(names, [source.load(), other.load()], strict=True))
    found = vocabulary_map(source, limit, show_offensive)
    found.typos = place_typos(models, found.points["label"].tolist(), pairs)
    return found


def vocabulary_map(source: VectorSource, limit: int, show_offensive: bool) -> VectorMap:
    run = vocabulary_job(source, limit, show_offensive).run()
    places = run.table("places")
    notes = []
    if run.facts["words"] > limit:
        notes.append(f"These are the {limit:,} most frequent of {run.facts['words']:,} words.")
    if run.facts["hidden"]:
        notes.append(f"Offensive words are left out ({run.facts['hidden']:,}).")
    rows = places.filter(["label", "frequency", "rank"])
    return VectorMap(run, rows, rows["label"], source.name, "words", notes, show_offensive)


def text_map(source: VectorSource, table: pd.DataFrame, limit: int, show_offensive: bool) -> VectorMap:
    rows = sampled(table, limit)
    texts = pd.Series([tidy(label)[:LONGEST_TEXT] for label in rows["label"]])
    run = texts_job(source, texts[texts != ""].unique().tolist()).run()
    found = VectorMap(run, rows, texts, source.name, "texts", [], show_offensive)

    if len(rows) < len(table):
        found.notes.append(f"This is a random sample of {len(rows):,} of the {len(table):,} rows.")
        warn(found.notes[-1], "limit", f"--limit takes up to {HIGHEST_LIMIT:,}.")
    unplaced = found.points["label"][found.points["x"].isna()]
    if len(unplaced):
        found.notes.append(
            f"{len(unplaced):,} of the {len(rows):,} texts had no word that the model knows, "
            "and so no place on the map."
        )
        warn(f"{found.notes[-1]} The first is {unplaced.iloc[0][:60]!r}.")
    if repeats := len(rows) - len(unplaced) - len(found.places):
        found.notes.append(f"Repeated texts share a point ({repeats:,} of the rows).")
    return found
