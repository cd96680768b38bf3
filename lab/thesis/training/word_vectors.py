"""A preset's word vectors: every method with the same settings, and the variations that experiments ask for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from lab.embeddings.jobs import vectors_job
from lab.embeddings.methods import configure, edits
from lab.embeddings.pretrained.everyday import VARIATION
from lab.embeddings.retrofit.retrofitting import retrofit_job
from lab.embeddings.settings import Retrofitting
from lab.embeddings.vectors import Vectors, from_run
from lab.readers.text.corpora import find_corpus
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.runs import Contents, Run
from lab.thesis.presets import Preset

# name -> method and its own options, in the order of training
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "skipgram": ("skipgram", {}),
    "subword": ("subword", {}),
    "moe": ("moe", {}),
    "retrofit": ("retrofit", {}),
    "moe-contrastive": ("moe-contrastive", {}),
    "word2vec-pi": ("word2vec-pi", {}),
    "fasttext": ("fasttext", {}),
    "word2vec": ("word2vec", {}),
    "word2vec-cbow": ("word2vec", {"cbow": True}),
}


def model_job(preset: Preset, name: str, corpus: str | None = None, **changes: Any) -> Job:
    """One of `MODELS`. With other settings than the preset's, the run's name says which.

    `retrofit` is made of `subword`. So is `speller`, its neural rival, which only experiments ask for.
    """
    if name in ("retrofit", "speller"):
        return _retrofit_job(preset, name, corpus, **changes)
    method, options = MODELS[name]
    usual = configure(method, **preset.training, **options)
    chosen = usual.with_settings(**changes)
    if chosen.subwords and "buckets" not in changes:
        chosen = chosen.with_settings(buckets=preset.buckets)
    job = vectors_job(find_corpus(corpus or preset.corpus), chosen, Resources.choose(), preset.chapter4.fit)
    job = replace(job, takes_name=False)
    varied = [f"{key}-{value}" for key, value in sorted(changes.items()) if usual.settings().get(key) != value]
    return _as_variation(job, "-".join([job.recipe.name, *varied])) if varied else job


def _retrofit_job(preset: Preset, kind: str, corpus: str | None, **changes: Any) -> Job:
    base = model_job(preset, "subword", corpus, **changes)
    neural = None
    if kind == "speller":
        neural = Retrofitting(preset.chapter4.retrofit_steps, preset.buckets, changes.get("seed", 1))
    name = base.recipe.name.replace("subword", kind)
    job = retrofit_job(
        name, base.recipe.key, lambda: from_run(base.run()), neural, Resources.choose(), preset.chapter4.fit
    )
    job = replace(job, needs=[base], takes_name=False)
    return job if name == f"{preset.corpus}-retrofit" else _as_variation(job, name)


def _as_variation(job: Job, name: str) -> Job:
    def build() -> Contents:
        contents = job.build()
        contents.facts[VARIATION] = True
        return contents

    return replace(job, recipe=replace(job.recipe, name=name), build=build)


def runs_of(preset: Preset, name: str, seeds: Sequence[int], corpus: str | None = None, **changes: Any) -> list[Run]:
    """A run for each seed, trained if missing."""
    return [model_job(preset, name, corpus, seed=seed, **changes).run() for seed in seeds]


def embedding_jobs(preset: Preset) -> dict[str, Job]:
    if edits.any_patched():
        return {name: model_job(preset, name) for name in MODELS}  # a patched method must train again
    return _embedding_jobs(preset)


@cache
def _embedding_jobs(preset: Preset) -> dict[str, Job]:
    return {name: model_job(preset, name) for name in MODELS}


def trained_vectors(preset: Preset, *names: str) -> dict[str, Vectors]:
    """The named models, or all of them."""
    return {name: from_run(embedding_jobs(preset)[name].run()) for name in names or MODELS}
