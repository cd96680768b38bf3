"""The word vectors that search, the review and the click models start from when the user names none.

The *everyday* vectors are a pretrained sentence encoder, distilled. They need the Hugging Face hub once. Without it a
*stand-in* takes their place for that one command, and whatever was made with it says so.
"""

from collections.abc import Iterable
from dataclasses import replace

from lab.embeddings.chance import random_vectors
from lab.embeddings.jobs import vectors_job
from lab.embeddings.methods import configure
from lab.embeddings.pretrained.distilling import distill_job
from lab.embeddings.pretrained.encoder import EncoderUnavailableError
from lab.embeddings.pretrained.vocabulary import everyday_counts
from lab.embeddings.sources import VectorSource
from lab.embeddings.vectors import Vectors, from_run
from lab.errors import warn
from lab.readers.text.corpora import find_corpus, in_memory
from lab.runtime.resources import Resources
from lab.spelling.language import ENGLISH
from lab.storage.runs import Contents, Recipe, Run

EVERYDAY = "everyday"
EVERYDAY_WORDS = 40_000
VARIATION = "variation"  # the fact that keeps a run out of the app's model picker

STAND_IN = "stand-in"
STAND_IN_WORDS = 20_000
STAND_IN_DIM = 384  # so many that two random vectors are almost never taken for related words
STAND_IN_NOTE = (
    "This was made with a stand-in for the everyday vectors, which need the Hugging Face hub once. The stand-in knows "
    "no synonyms, so `couch` does not find a sofa. Make it again when the hub is in reach."
)

SUBWORD_CORPUS = "demo"  # WordNet's definitions and some Wikipedia articles, which pip installs
SUBWORD_SETTINGS = {"epochs": 7, "buckets": 200_000}


def everyday(words: int) -> VectorSource:
    """Loading them raises `EncoderUnavailableError` if the encoder is neither on this machine nor in reach."""

    def extend(texts: Iterable[str], name: str) -> Vectors:
        job = distill_job(replace(in_memory(texts), name=name), words=words)

        def build() -> Contents:
            contents = job.build()
            contents.facts[VARIATION] = True
            return contents

        return from_run(replace(job, build=build).run())

    return replace(VectorSource.of_job(EVERYDAY, distill_job(words=words)), extend=extend)


def everyday_run() -> Run | None:
    """The everyday vectors' run, which is made if it is missing; or None, with a warning, if it cannot be."""
    try:
        return distill_job(words=EVERYDAY_WORDS).run()
    except EncoderUnavailableError as error:
        warn(f"There are no everyday vectors. {error}")
        return None


def everyday_or_stand_in() -> VectorSource:
    """The hub is asked again each time, so a stand-in lasts no longer than the hub is out of reach."""
    return everyday(EVERYDAY_WORDS) if everyday_run() else stand_in()


def stand_in() -> VectorSource:
    """The common English words, each with a random vector. The corrector still works, and a word matches itself."""

    def load() -> Vectors:
        counts = everyday_counts(ENGLISH, STAND_IN_WORDS)
        words = counts.index.tolist()
        return Vectors(words, random_vectors(words, STAND_IN_DIM), counts.to_numpy())

    return VectorSource(STAND_IN, STAND_IN, load)


def stand_in_note(recipe: Recipe) -> str:
    """What must be said of a run that was made with the stand-in, and an empty string for any other run."""
    return STAND_IN_NOTE if STAND_IN in recipe.inputs.values() else ""


def warn_of_stand_in(run: Run) -> None:
    if stand_in_note(run.recipe):
        warn(STAND_IN_NOTE)


def subword() -> VectorSource:
    """What the thesis's word matchers start from: English vectors that train in seconds, with no download."""
    job = vectors_job(find_corpus(SUBWORD_CORPUS), configure("subword", **SUBWORD_SETTINGS), Resources.choose())
    return VectorSource.of_job("subword", job)
