"""The child processes of `engine.py` and `growth.py`. Each imports only what its own work needs."""

import json
import sys
from pathlib import Path

THREADS, BUCKETS = 2, 200_000
START, END = "training starts", "training ends"


def text(file: str, copies: str = "1") -> None:
    """The first 5.2 million tokens of English Wikipedia, tokenized, so that every trainer gets the same words."""
    from lab.readers.text.corpora import find_corpus
    from lab.readers.text.tokens import tokenize

    lines = "".join(" ".join(words) + "\n" for words in map(tokenize, find_corpus("wikipedia-en-5m").lines()) if words)
    with Path(file).open("w", encoding="utf-8") as out:
        out.writelines([lines] * int(copies))


def large_log(file: str, impressions: str) -> None:
    """The demo's simulated month again and again, with new clicks. So that distinct pairs keep growing, as in a
    real log, one search in twenty gets a random number added to its query."""
    import numpy as np
    import pyarrow.parquet

    from lab.thesis.presets import PRESETS
    from lab.thesis.training.click_models import log_job, vectors_job

    vectors_job(PRESETS["demo"]).run()
    month, rng = log_job(PRESETS["demo"]).run().table("log"), np.random.default_rng(0)
    with pyarrow.parquet.ParquetWriter(file, pyarrow.Schema.from_pandas(month, preserve_index=False)) as writer:
        for first in range(0, int(impressions), len(month)):
            numbers = rng.integers(2_000_000, size=len(month) // 4).repeat(4)
            rows = month.assign(
                query=month["query"].mask(numbers < 100_000, month["query"] + " " + numbers.astype(str)),
                click=(rng.random(len(month)) < month["true_ctr"]).astype(month["click"].dtype),
                time=month["time"] + first // len(month) * np.timedelta64(30, "D"),
            )
            writer.write_table(pyarrow.Table.from_pandas(rows[: int(impressions) - first], preserve_index=False))


def ours(
    method: str, file: str, out: str, epochs: str, min_count: str = "5", engine: str = "compiled", settings: str = "{}"
) -> None:
    import lab
    from lab.runtime.progress import listening

    def listen(done: float, note: str) -> None:
        if note == "training":
            print(START, flush=True)
        elif done == 1:
            print(END, flush=True)
        elif note in ("reading the corpus", "preparing"):
            print(note, flush=True)

    chosen = json.loads(settings) | {"epochs": int(epochs), "min_count": int(min_count)}
    with listening(listen):
        lab.train(method, file, out, engine=engine, threads=THREADS, **chosen)


def gensim(method: str, file: str, out: str, epochs: str, mode: str, settings: str) -> None:
    from gensim.models import FastText, Word2Vec
    from gensim.models.word2vec import LineSentence

    chosen = json.loads(settings)  # gensim's other defaults are ours
    options = {"sg": 1, "alpha": chosen["lr"], "vector_size": chosen["dim"], "sample": chosen["sample"]}
    options["workers"] = THREADS
    model = FastText(bucket=BUCKETS, **options) if method == "subword" else Word2Vec(**options)
    corpus = {"corpus_file": file} if mode == "corpus_file" else {"corpus_iterable": LineSentence(file)}
    model.build_vocab(**corpus)
    print(START, flush=True)
    model.train(**corpus, total_words=model.corpus_total_words, epochs=int(epochs))
    print(END, flush=True)
    model.wv.save_word2vec_format(out, binary=True)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
