"""The spelling losses: what they cost in CPU seconds, and whether both engines give MOE the same robustness.

Everything runs on one thread, on `wikipedia-en-5m` or on its start.
"""

import time

import numpy as np

from lab.embeddings.benchmarks.neighborhoods import rank_corrections, validity_scores
from lab.embeddings.corpus.cache import encoded
from lab.embeddings.corpus.encoding import Corpus, encode
from lab.embeddings.engine.compiled.engine import CompiledEngine
from lab.embeddings.engine.with_torch import TorchEngine
from lab.embeddings.methods import configure
from lab.embeddings.methods.skipgram import SkipGram
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.spelling.error_model import ErrorModel, generate

SMALL_TOKENS = 500_000


def misspellings_of(corpus: Corpus) -> list[tuple[str, int]]:
    errors = ErrorModel(read_misspellings("codespell-fit").itertuples(index=False))
    return generate(errors, corpus.words, corpus.counts.tolist(), seed=1)


def start_of(corpus: Corpus) -> Corpus:
    rows, lines = corpus.stream[:SMALL_TOKENS].T
    words = np.array(corpus.words, dtype=object)[rows]
    line_starts = np.flatnonzero(np.diff(lines)) + 1
    return encode((" ".join(line) for line in np.split(words, line_starts)), min_count=5)


def print_times(corpus: Corpus) -> None:
    misspellings = misspellings_of(corpus)
    for name in ("subword", "moe-contrastive"):
        method = configure(name, epochs=1)
        assert isinstance(method, SkipGram)
        engine = CompiledEngine(method, corpus, misspellings)
        start = time.process_time()
        engine.train()
        print(f"{name}: {time.process_time() - start:.1f} CPU seconds an epoch", flush=True)


def print_engines(corpus: Corpus) -> None:
    misspellings = misspellings_of(corpus)
    pairs = read_misspellings("codespell-dev")
    ranks = {}
    for name, engine in {"compiled": CompiledEngine, "torch": TorchEngine}.items():
        trained = engine(configure("moe", alpha=0.25, epochs=3), corpus, misspellings).train()
        ranks[name] = [rank_corrections(trained.vectors, pairs)]
    print("MRR@10 of moe at α = 0.25 on codespell-dev")
    print(validity_scores(ranks, "MRR", 10).table("compiled").round(3).to_string(index=False), flush=True)


if __name__ == "__main__":
    wikipedia = encoded(find_corpus("wikipedia-en-5m"), 5)
    print_times(wikipedia)
    print_engines(start_of(wikipedia))
