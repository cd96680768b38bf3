"""The torch engine against gensim on English Wikipedia: training time and quality.

    python benchmarks/engine.py [--seeds 2]

Both get the same tokens, the default settings, 3 epochs and 2 threads. The time runs from an
encoded corpus to finished vectors. gensim runs in its fastest mode, `corpus_file`. Its
FastText learns less in that mode, so it also runs as `lab train` runs it, from an iterable.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_machine, print_markdown

import lab
from lab.data.corpora import find_corpus
from lab.embeddings import baselines
from lab.embeddings.engine import Engine
from lab.embeddings.settings import Model, configure
from lab.embeddings.vectors import Trained
from lab.embeddings.vocabulary import Corpus, encode
from lab.figures.numbers import difference

EPOCHS, THREADS = 3, 2


def from_file(text: Path, corpus: Corpus, model: Model) -> Trained:
    gensim_model = baselines.untrained(corpus, model, THREADS)
    gensim_model.train(corpus_file=str(text), total_words=len(corpus.tokens), epochs=EPOCHS)
    return baselines.extract(gensim_model, corpus, model)


def compare(ours: str, theirs: str, corpus: Corpus, text: Path, seeds: int) -> None:
    trainers: dict[str, tuple[str, Callable[[Corpus, Model], Trained]]] = {
        f"gensim {theirs}, corpus_file": (theirs, partial(from_file, text)),
        f"gensim {theirs}, iterable": (theirs, partial(baselines.train, threads=THREADS)),
        ours: (ours, lambda corpus, model: Engine(corpus, model).train(THREADS)),
    }
    if theirs == "word2vec":
        del trainers["gensim word2vec, iterable"]
    seconds: dict[str, list[float]] = {name: [] for name in trainers}
    tables = []
    for seed in range(1, seeds + 1):
        models = {}
        for name, (method, train) in trainers.items():
            started = time.perf_counter()
            models[name] = train(corpus, configure(method, epochs=EPOCHS, seed=seed)).vectors
            seconds[name].append(time.perf_counter() - started)
        tables.append(lab.evaluate(models, similarity=["ws353", "men"], analogies="google-analogies"))

    scores = pd.concat(tables).query("metric != 'accuracy of all'").drop(columns="metric")
    scores = scores.groupby(["model", "benchmark"], sort=False).mean()
    reference = np.median(next(iter(seconds.values())))
    rows = [
        [
            name,
            f"{np.median(times):.1f} ({min(times):.1f} to {max(times):.1f})",
            f"{reference / np.median(times):.1f}×",
            *(
                f"{s.value:.3f} {difference(s.difference, s.difference_low, s.difference_high)}".strip().replace(
                    " ", "<br>", 1
                )
                for s in scores.loc[name].itertuples()
            ),
        ]
        for name, times in seconds.items()
    ]
    print_markdown(["trainer", "seconds", "speed", "WS353", "MEN", "analogies"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=2)
    seeds = parser.parse_args().seeds
    corpus = encode(find_corpus("wikipedia-en-5m").lines(), min_count=5)
    print_machine()
    print(f"{len(corpus.tokens):,} tokens, {len(corpus.words):,} words, {seeds} seeds\n")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "corpus.txt"
        text.write_text("".join(" ".join(words) + "\n" for words in corpus.sentences()), encoding="utf-8")
        compare("skipgram", "word2vec", corpus, text, seeds)
        compare("subword", "fasttext", corpus, text, seeds)


if __name__ == "__main__":
    main()
