"""Training vectors into a run. Planning one imports neither torch nor gensim."""

import secrets

import pandas as pd

from lab.embeddings.corpus import collocations
from lab.embeddings.corpus.cache import encoded
from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.engine.choice import choose_engine
from lab.embeddings.methods.baselines import GensimWord2Vec
from lab.embeddings.methods.declaration import Method
from lab.embeddings.methods.edits import code_checksum
from lab.embeddings.methods.skipgram import SkipGram
from lab.embeddings.vectors import Trained, to_contents
from lab.errors import LabError, warn
from lab.readers.files import table_checksum
from lab.readers.lists.lines import WordList
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import Source
from lab.runtime.progress import Progress, bar
from lab.runtime.resources import Resources
from lab.runtime.torchrun import Cluster
from lab.spelling import error_model
from lab.storage.building import Job
from lab.storage.runs import ONCE, VECTORS, Contents, Recipe

DEFAULT_MISSPELLINGS = "codespell-fit"


def vectors_job(
    source: Source,
    method: Method,
    resources: Resources,
    misspellings: WordList | None = None,
    cluster: Cluster | None = None,
    engine: str | None = None,
    phrases: bool = False,
) -> Job:
    if not isinstance(phrases, bool):
        raise LabError(f"`phrases` is True or False, and not {phrases!r:.40}.")
    if phrases:
        source = collocations.with_phrases(source, method.training.min_count)
    engine = choose_engine(method, resources.device, engine)
    inputs = {"corpus": source.checksum, "engine": engine} | resources.inputs
    code = code_checksum(method)
    inputs |= {"code": code} if code else {ONCE: str(secrets.randbits(63))}
    real_pairs = None
    if method.reads_misspellings:
        real_pairs = read_misspellings(DEFAULT_MISSPELLINGS if misspellings is None else misspellings)
        inputs["misspellings"] = table_checksum(real_pairs)
    settings = method.settings()
    name = f"{source.name}-{method.name}" + ("-cbow" if settings.get("cbow") else "") + ("-phrases" if phrases else "")
    recipe = Recipe(name, VECTORS, method.name, method.version, settings, inputs)
    return Job(recipe, lambda: _build(name, source, method, engine, resources, real_pairs, cluster, phrases))


def _build(
    name: str,
    source: Source,
    method: Method,
    engine: str,
    resources: Resources,
    real_pairs: pd.DataFrame | None,
    cluster: Cluster | None,
    phrases: bool,
) -> Contents:
    with bar(name) as progress:
        progress(0, "reading the corpus")
        corpus = encoded(source, method.training.min_count)
        method.check_size(len(corpus.words))
        _check_sampling(corpus, method.training.sample)
        generated = None
        if real_pairs is not None:
            progress(0, "misspelling the vocabulary")
            errors = error_model.ErrorModel(real_pairs.itertuples(index=False))
            generated = error_model.generate(errors, corpus.words, corpus.counts.tolist(), method.training.seed)
            if not generated:
                raise LabError(f"No word of {source.name} can be misspelled: MOE needs words with letters.")
        progress(0, "preparing")
        trained = _train(method, engine, corpus, generated, resources, progress, cluster)
        progress(1, f"{len(corpus.words):,} words")

    trained.vectors.has_phrases = phrases
    if phrases and not trained.vectors.phrases:
        warn(f"No words of {source.name} stand together often enough to be a phrase.")
    contents = to_contents(trained.vectors)
    contents.arrays["outputs"] = trained.outputs
    contents.facts |= {"title": method.title, "corpus": source.name, "tokens": len(corpus.tokens), **vars(resources)}
    contents.facts["engine"] = engine
    if generated:
        contents.tables["misspellings"] = pd.DataFrame(generated, columns=["misspelling", "row"])
    if trained.history is not None:
        contents.tables["history"] = trained.history
        contents.facts["mean_weight"] = round(float(trained.history["mean_weight"].mean()), 3)
    if cluster:
        contents.facts["processes"] = cluster.size
    return contents


def _train(
    method: Method,
    engine: str,
    corpus: Corpus,
    misspellings: list[tuple[str, int]] | None,
    resources: Resources,
    progress: Progress,
    cluster: Cluster | None,
) -> Trained:
    if isinstance(method, GensimWord2Vec):
        from lab.embeddings.engine import with_gensim

        return with_gensim.train(corpus, method, resources.threads, progress)

    assert isinstance(method, SkipGram)
    if engine == "compiled":
        from lab.embeddings.engine.compiled.engine import CompiledEngine

        progress(0, "loading the kernel, which takes some seconds the first time")
        return CompiledEngine(method, corpus, misspellings).train(resources.threads, progress, cluster)

    from lab.embeddings.engine.with_torch import TorchEngine

    return TorchEngine(method, corpus, misspellings, resources.device).train(resources.threads, progress, cluster)


def _check_sampling(corpus: Corpus, sample: float) -> None:
    kept = float(corpus.counts @ corpus.keep_probabilities(sample))
    cause = f"Subsampling at {sample:g} keeps {kept / len(corpus.tokens):.0%} of the {len(corpus.tokens):,} tokens"
    if kept < 2 and sample:
        raise LabError(f"{cause}, which leaves nothing to train on.", "sample", "For a small corpus, use --sample 0.")
    if kept < 0.2 * len(corpus.tokens):
        warn(f"{cause}, so the vectors may stay poor.", "sample", "For a small vocabulary, use --sample 0.")
