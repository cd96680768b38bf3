"""Distilling an encoder into a run. Planning one imports no torch.

A word's vector is the encoder's output for that word alone, less the mean output over the language's words. All
outputs share a large common part, and without it their cosines tell words apart better.
"""

from functools import partial
from pathlib import Path

import numpy as np

from lab.checks import check_range
from lab.embeddings.pretrained.encoder import (
    DEFAULT_ENCODER,
    MULTILINGUAL_ENCODER,
    Encoder,
    encoder_identity,
    find_encoder,
    prefix_of,
)
from lab.embeddings.pretrained.vocabulary import corpus_counts, everyday_counts, merged_counts
from lab.embeddings.vectors import Vectors, from_run, to_contents
from lab.errors import LabError
from lab.readers.text.corpora import Source
from lab.runtime.progress import bar
from lab.runtime.resources import Resources
from lab.spelling.language import ENGLISH, GERMAN, check_language
from lab.storage.building import Job
from lab.storage.paths import PathLike
from lab.storage.runs import VECTORS, Contents, Recipe, Run

METHOD = "distilled"
VERSION = 1
WORDS = 40_000
FEWEST_WORDS = 10  # With fewer, subtracting their mean would remove much of each vector.
MOST_WORDS = 300_000  # of the language, and as many again of a corpus


def distill_job(
    corpus: Source | None = None,
    *,
    encoder: PathLike | None = None,
    language: str = ENGLISH,
    words: int = WORDS,
    threads: int | None = None,
) -> Job:
    """Vectors for a language's most frequent words, and for every word of `corpus`.

    `distill_job(in_memory(texts))` plans the everyday vectors plus the words of some texts. The language's words are
    a run of their own, which every corpus shares, so only a corpus's other words are encoded for it.
    Running the job raises `EncoderUnavailableError` if it needs an encoder that the hub does not supply.
    """
    check_language(language)
    check_range("words", words, FEWEST_WORDS, MOST_WORDS, whole=True)
    resources = Resources.choose(threads)
    if encoder is None:
        encoder = DEFAULT_ENCODER if language == ENGLISH else MULTILINGUAL_ENCODER
    encoder = find_encoder(encoder)

    settings = {"language": language, "words": words}
    inputs = {"encoder": encoder_identity(encoder)} | resources.inputs
    if language == GERMAN:
        inputs["spellings"] = "with ß"  # so that a run which lacks these words is not reused
    recipe = Recipe(f"{METHOD}-{language}", VECTORS, METHOD, VERSION, settings, inputs)
    base = Job(recipe, partial(_of_language, encoder, language, words, resources.threads), takes_name=False)
    if corpus is None:
        return base
    recipe = Recipe(f"{corpus.name}-{METHOD}", VECTORS, METHOD, VERSION, settings, inputs | {"corpus": corpus.checksum})
    return Job(recipe, partial(_with_corpus, base, corpus, encoder, resources.threads), needs=[base], takes_name=False)


def more_vectors(distilled: Run, words: list[str]) -> np.ndarray:
    """[words, dim] for words that a distilled run lacks. Nothing is saved."""
    encoder = Encoder(distilled.facts["encoder"], Resources.choose().threads, distilled.facts.get("prefix", ""))
    return encoder.encode(words) - distilled.array("mean")


def _of_language(name: str, language: str, words: int, threads: int) -> Contents:
    with bar(f"{METHOD}-{language}") as progress:
        progress(0, "loading the encoder, which is downloaded the first time")
        encoder = Encoder(name, threads)
        progress(0, "choosing the words")
        counts = everyday_counts(language, words)
        outputs = encoder.encode(counts.index.tolist(), progress)  # [words, dim]
        progress(1, f"{len(counts):,} words")
    mean = outputs.mean(axis=0)  # [dim]
    return _contents(Vectors(counts.index, outputs - mean, counts.to_numpy()), mean, name, language)


def _with_corpus(base: Job, corpus: Source, name: str, threads: int) -> Contents:
    own_counts = corpus_counts(corpus)  # first, so that a bad corpus is refused at once
    if len(own_counts) > MOST_WORDS:
        raise LabError(
            f"The corpus {corpus.name} has {len(own_counts):,} distinct words, and at most {MOST_WORDS:,} can be "
            "distilled. Give a part of it."
        )
    run = base.run()
    everyday = from_run(run)
    mean = run.array("mean")  # [dim]
    counts = merged_counts(run.table("vocabulary").set_index("word")["count"], own_counts)

    is_new = ~counts.index.isin(everyday.words)  # [words]
    matrix = np.empty((len(counts), len(mean)), dtype=np.float32)  # [words, dim]
    matrix[~is_new] = everyday.lookup(counts.index[~is_new].tolist())
    if is_new.any():
        with bar(f"{corpus.name}-{METHOD}") as progress:
            progress(0, "loading the encoder")
            outputs = Encoder(name, threads).encode(counts.index[is_new].tolist(), progress)  # [new words, dim]
            progress(1, f"{is_new.sum():,} more words")
        matrix[is_new] = outputs - mean

    contents = _contents(Vectors(counts.index, matrix, counts.to_numpy()), mean, name, run.facts["language"])
    contents.facts |= {"corpus": corpus.name, "added_words": int(is_new.sum())}
    return contents


def _contents(vectors: Vectors, mean: np.ndarray, encoder: str, language: str) -> Contents:
    contents = to_contents(vectors)
    contents.arrays["mean"] = mean
    contents.facts |= {"title": f"Pretrained: {Path(encoder).name}", "encoder": encoder, "language": language}
    contents.facts["prefix"] = prefix_of(encoder)
    return contents
