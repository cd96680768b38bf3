"""gensim's word2vec and FastText, given the same tokens and settings as our own engines."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import FastText, Word2Vec

from lab.embeddings.corpus.encoding import Corpus
from lab.embeddings.methods.baselines import GensimWord2Vec
from lab.embeddings.vectors import Trained, Vectors
from lab.errors import LabError
from lab.runtime.progress import Progress, silent


class _Sentences:
    """The corpus for gensim, once an epoch, reporting how far gensim has read.

    gensim's faster `corpus_file` mode gives no progress, and its FastText learns less in it.
    """

    def __init__(self, corpus: Corpus, epochs: int, progress: Progress) -> None:
        self.corpus = corpus
        self.progress = progress
        self.total = epochs * len(corpus.tokens)
        self.read = 0

    def __iter__(self) -> Iterator[list[str]]:
        for number, sentence in enumerate(self.corpus.sentences()):
            self.read += len(sentence)
            if number % 2000 == 0 or len(sentence) > 1000:
                self.progress(self.read / self.total, "")
            yield sentence


def untrained(corpus: Corpus, method: GensimWord2Vec, threads: int) -> Any:
    training = method.training
    settings = {
        "vector_size": training.dim,
        "window": training.window,
        "negative": training.negatives,
        "epochs": training.epochs,
        "min_count": 1,  # the corpus has dropped its rare words already
        "sample": training.sample if training.sample < 1 else 0,  # gensim reads 1 as a count
        "alpha": training.lr,
        "min_alpha": training.lr * 1e-4,
        "sg": int(not method.cbow),
        "seed": training.seed,
        "workers": threads,
    }
    if subwords := method.subwords:
        gensim_model = FastText(min_n=subwords.min_n, max_n=subwords.max_n, bucket=subwords.buckets, **settings)
    else:
        gensim_model = Word2Vec(**settings)
    gensim_model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    return gensim_model


def extract(gensim_model: Any, corpus: Corpus, method: GensimWord2Vec) -> Trained:
    learned = gensim_model.wv
    rows = [learned.key_to_index[word] for word in corpus.words]
    if not np.abs(learned.vectors).max() < 1e4:  # false for NaN too
        cause = f"Training diverged at a learning rate of {method.training.lr}, and nothing was saved."
        raise LabError(cause, "lr", "Lower --lr.")
    ngrams = (method.subwords, learned.vectors_ngrams) if method.subwords else None
    return Trained(Vectors(corpus.words, learned.vectors[rows], corpus.counts, ngrams), gensim_model.syn1neg[rows])


def train(corpus: Corpus, method: GensimWord2Vec, threads: int = 1, progress: Progress = silent) -> Trained:
    gensim_model = untrained(corpus, method, threads)
    epochs = method.training.epochs
    gensim_model.train(_Sentences(corpus, epochs, progress), total_words=len(corpus.tokens), epochs=epochs)
    return extract(gensim_model, corpus, method)
