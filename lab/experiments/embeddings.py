"""Every embedding method on one corpus, with the same settings."""

from functools import cache

from lab.data.corpora import find_corpus
from lab.embeddings.jobs import vectors_job
from lab.embeddings.settings import Resources, configure
from lab.embeddings.vectors import Vectors, from_run
from lab.experiments.presets import Preset
from lab.runs import Job

# name -> method and its own options, in the order of training
MODELS = {
    "skipgram": ("skipgram", {}),
    "subword": ("subword", {}),
    "moe": ("moe", {}),
    "word2vec-pi": ("word2vec-pi", {}),
    "fasttext": ("fasttext", {}),
    "word2vec": ("word2vec", {}),
    "word2vec-cbow": ("word2vec", {"cbow": True}),
}


@cache
def embedding_jobs(preset: Preset) -> dict[str, Job]:
    source, jobs = find_corpus(preset.corpus), {}
    for name, (method, options) in MODELS.items():
        buckets = preset.buckets if method in ("subword", "moe", "fasttext") else None
        model = configure(method, buckets=buckets, **preset.training, **options)
        jobs[name] = vectors_job(source, model, Resources.choose())
    return jobs


def trained_vectors(preset: Preset, *names: str) -> dict[str, Vectors]:
    """The named models, or all of them."""
    return {name: from_run(embedding_jobs(preset)[name].run()) for name in names or MODELS}
