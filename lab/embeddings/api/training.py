"""Train word vectors, or distill them from a pretrained encoder."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lab.embeddings.jobs import vectors_job
from lab.embeddings.methods import MethodLike, configure
from lab.embeddings.pretrained.distilling import WORDS, distill_job
from lab.errors import LabError
from lab.readers.lists.lines import WordList
from lab.readers.text.corpora import Texts, find_corpus
from lab.runtime.resources import Resources
from lab.runtime.torchrun import launched, run_together
from lab.storage.paths import PathLike


def train(
    method: MethodLike,
    corpus: Texts,
    out: PathLike | None = None,
    *,
    column: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    engine: str | None = None,
    misspellings: WordList | None = None,
    phrases: bool = False,
    **settings: Any,
) -> Path:
    """Train vectors and return the run's folder. `settings` are `lab train`'s options: `min_count=2`.

    `method` is a name, or an instance of `lab.SkipGram` or of a subclass, such as one of your own.
    `corpus` is paths or names, an iterable of texts or of lists of words, or tables with the text in `column`.
    `engine` is "compiled", the default for the built-in methods on a CPU, or "torch", which runs the method's class.
    With `phrases`, words that belong together become one entry, such as `blu_ray`.
    Without `out`, the run goes under the lab's home, and an equal one already there is reused.
    A class of your own trains every time.
    """
    chosen = configure(method, misspellings=misspellings, **settings)
    if "gensim" in chosen.engines and launched():
        raise LabError(f"gensim's {chosen.name} trains in one process. Leave out torchrun, or use a torch method.")
    resources = Resources.choose(threads, device)
    source = find_corpus(corpus, column)
    plan = partial(vectors_job, source, chosen, resources, misspellings, engine=engine, phrases=phrases)
    return run_together(plan, out, device)


def distill(
    encoder: PathLike | None = None,
    out: PathLike | None = None,
    *,
    language: str = "en",
    words: int = WORDS,
    corpus: Texts | None = None,
    column: str | None = None,
    threads: int | None = None,
) -> Path:
    """Word vectors from a pretrained sentence encoder, as a run. Returns its folder.

    `encoder` is a name on the Hugging Face hub, or a folder. By default it is all-MiniLM-L6-v2 for English, and a
    multilingual one otherwise. The vocabulary is the `words` most frequent ones of `language`, and every word of
    `corpus`, which is given as to `train`.
    """
    if column is not None and corpus is None:
        raise LabError("--column names a column of the corpus. Give the table with --corpus.")
    source = None if corpus is None else find_corpus(corpus, column)
    job = distill_job(source, encoder=encoder, language=language, words=words, threads=threads)
    return replace(job, takes_name=True).run(out).path
