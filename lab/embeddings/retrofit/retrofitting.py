"""Retrofitting vectors into a run. Planning one imports no torch."""

from collections.abc import Callable
from dataclasses import asdict

import pandas as pd

from lab.embeddings.jobs import DEFAULT_MISSPELLINGS
from lab.embeddings.retrofit.attention import Attention
from lab.embeddings.settings import Retrofitting
from lab.embeddings.vectors import Vectors, to_contents
from lab.readers.files import table_checksum
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.runtime.progress import Progress, bar
from lab.runtime.resources import Resources
from lab.spelling import error_model
from lab.storage.building import Job
from lab.storage.runs import VECTORS, Contents, Recipe

VERSION = 2


def retrofit_job(
    name: str,
    identity: str,
    load: Callable[[], Vectors],
    neural: Retrofitting | None,
    resources: Resources,
    misspellings: WordList | None = None,
) -> Job:
    """`identity` tells the vectors that `load` gives from all others. `neural` settings choose that speller."""
    real_pairs = read_misspellings(DEFAULT_MISSPELLINGS if misspellings is None else misspellings)

    def build() -> Contents:
        vectors = load()
        with bar(name) as progress:
            progress(0, "fitting the error model")
            if neural:
                return _with_neural_speller(vectors, real_pairs, neural, resources, progress)
            contents = to_contents(with_attention(vectors, real_pairs))
        contents.facts["title"] = "Frozen vectors and a corrector (ours)"
        return contents

    inputs = {"vectors": identity, "misspellings": table_checksum(real_pairs)}
    if neural:
        inputs |= resources.inputs
    return Job(Recipe(name, VECTORS, "retrofit", VERSION, asdict(neural) if neural else {}, inputs), build)


def with_attention(vectors: Vectors, real_pairs: pd.DataFrame) -> Vectors:
    from lab.embeddings.retrofit.correctors import outcomes_of
    from lab.spelling.corrector import WEIGHTS
    from lab.spelling.language import language_of

    attention = Attention(
        vectors.words,
        vectors.matrix,
        vectors.counts,
        outcomes_of(real_pairs),
        language_of(vectors.words),
        WEIGHTS,
        vectors.speller.ngrams if isinstance(vectors.speller, Attention) else vectors.ngrams,
    )
    return Vectors(vectors.words, vectors.matrix, vectors.counts, speller=attention, has_phrases=vectors.has_phrases)


def _with_neural_speller(
    vectors: Vectors, real_pairs: pd.DataFrame, settings: Retrofitting, resources: Resources, progress: Progress
) -> Contents:
    from lab.embeddings.retrofit.speller_training import Retrofitter

    errors = error_model.ErrorModel(real_pairs.itertuples(index=False))
    speller, drawn = Retrofitter(vectors, errors, settings).train(resources.threads, progress)
    spelled = Vectors(vectors.words, vectors.matrix, vectors.counts, speller=speller, has_phrases=vectors.has_phrases)
    contents = to_contents(spelled)
    contents.arrays["drawn"] = drawn
    contents.facts |= vars(resources)
    return contents
