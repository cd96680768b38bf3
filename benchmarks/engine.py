"""The lab's engines beside gensim and fastText on English Wikipedia: time, memory and quality.

    python benchmarks/engine.py [--keep FOLDER] [--plot docs/engine.png]

Each trainer is a process of its own, with the same tokenized file, the lab's default settings and 2 threads. Its
whole command runs from the text file to saved vectors; only numba's compiled kernel is cached. gensim and our
compiled engine each try the learning rates in RATES, and the one that does best on MEN is reported. gensim's word2vec
runs in its fastest mode, `corpus_file`. Its FastText learns less in that mode, so it runs in both. `fasttext` is the
program on PATH (Debian and conda-forge have it), and is only timed, for one epoch.

It takes about a quarter of an hour. With `--keep`, a second call goes on where the first one stopped.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
import timeit
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from common import measure, print_machine, print_markdown
from trainers import BUCKETS, END, START, THREADS

CHILD = (sys.executable, Path(__file__).with_name("trainers.py"))
FAMILIES = {"skipgram": "word2vec-pi", "subword": "moe"}  # each with the method that is built on it
RATES = (0.05, 0.1)
EPOCHS = 5


@dataclass(frozen=True)
class Trial:
    trainer: str  # compiled, torch, fastText, or gensim and its mode
    method: str
    text: str = "wikipedia"
    epochs: int = EPOCHS
    lr: float = RATES[0]
    dim: int = 100
    sample: float = 1e-4


@dataclass(frozen=True)
class Result:
    trial: Trial
    epoch: float  # seconds of training
    whole: float  # seconds
    gigabytes: float
    vectors: Path


def run(trial: Trial, folder: Path) -> Result:
    out = folder / "-".join(map(str, asdict(trial).values())).replace(" ", "").replace(".", "")
    record = out.with_suffix(".json")
    if not record.exists():
        record.write_text(json.dumps(_measure(trial, folder / f"{trial.text}.txt", out)))
    training, whole, gigabytes = json.loads(record.read_text())
    return Result(trial, training / trial.epochs, whole, gigabytes, out)


def _measure(trial: Trial, text: Path, out: Path) -> tuple[float, float, float]:
    if trial.trainer == "fastText":
        ngrams = f"-minn 3 -maxn 6 -bucket {BUCKETS}" if trial.method == "subword" else "-minn 0 -maxn 0 -bucket 0"
        settings = f"-dim {trial.dim} -t {trial.sample} -lr {trial.lr} -epoch {trial.epochs} -thread {THREADS} {ngrams}"
        whole = measure("fasttext", "skipgram", "-input", text, "-output", out, *settings.split())
        return whole.between("Progress", "100.0%"), whole.seconds, whole.gigabytes
    library, _, mode = trial.trainer.partition(", ")
    settings = json.dumps({"lr": trial.lr, "dim": trial.dim, "sample": trial.sample})
    if library == "gensim":
        whole = measure(*CHILD, "gensim", trial.method, text, out, trial.epochs, mode, settings)
    else:
        child = (*CHILD, "ours", trial.method, text, out, trial.epochs, 5, trial.trainer, settings)
        whole = measure("env", f"LAB_HOME={out}-home", *child)
    return whole.between(START, END), whole.seconds, whole.gigabytes


def trials(family: str) -> dict[str, list[Trial]]:
    """Those of each table. The fastest peer comes first."""
    peer = Trial("gensim, corpus_file", family)
    ours = Trial("compiled", family)
    tuned = [peer, ours] if family == "skipgram" else [replace(peer, trainer="gensim, sentences"), ours]
    main = [peer] if family == "subword" else []
    main += [replace(trial, lr=lr) for trial in tuned for lr in RATES]
    main += [replace(ours, method=FAMILIES[family], lr=lr) for lr in RATES]
    main += [Trial("torch", family), Trial("fastText", family, epochs=1)]
    return {
        "main": main,
        "300 dimensions": [replace(trial, dim=300, epochs=1) for trial in (peer, ours)],
        "30 words, --sample 0": [replace(trial, text="thirty", sample=0, epochs=1) for trial in (peer, ours)],
    }


def best_rates(results: list[Result]) -> list[Result]:
    """Each trainer at its best rate on MEN. The rate does not change the time, so the quicker run's times are kept."""
    import lab

    groups: dict[Trial, list[Result]] = {}
    for result in results:
        groups.setdefault(replace(result.trial, lr=0), []).append(result)
    chosen = []
    for group in groups.values():
        best = group[0]
        if len(group) > 1:
            scores = lab.evaluate([result.vectors for result in group], similarity="men")
            best = group[scores["value"].argmax()]
        chosen.append(replace(best, epoch=min(r.epoch for r in group), whole=min(r.whole for r in group)))
    return chosen


def quality(results: list[Result]) -> Any:
    """On the test items that all of them cover, with each one's difference from the peer that does best on MEN."""
    import lab

    models = {result.vectors.name: result.vectors for result in results if result.trial.epochs == EPOCHS}
    peers = [name for name in models if name.startswith("gensim")]
    on_men = lab.evaluate({name: models[name] for name in peers}, similarity="men")
    rival = peers[on_men["value"].argmax()]
    scores = lab.evaluate({rival: models[rival]} | models, similarity=["ws353", "rw"], analogies="google-analogies")
    return scores.query("metric != 'accuracy of all'").set_index("model")


def label(trial: Trial) -> str:
    return f"`{trial.method}`, {trial.trainer}" if trial.trainer in ("compiled", "torch") else trial.trainer


def print_family(results: list[Result], scores: Any) -> None:
    from lab.plotting.numbers import difference

    peer = min(result.epoch for result in results if result.trial.trainer not in ("compiled", "torch"))
    rows = []
    for r in results:
        cells = [""] * 5
        if r.trial.epochs == EPOCHS:
            cells = [f"{r.whole:.1f} s", f"{r.gigabytes:.2f} GB"]
            for s in scores.loc[r.vectors.name].itertuples():
                gap = difference(s.difference, s.difference_low, s.difference_high)
                cells.append(f"{s.value:.3f}<br>{gap}".removesuffix("<br>"))
        rows.append([label(r.trial), r.trial.lr, f"{r.epoch:.2f} s", f"{peer / r.epoch:.1f}×", *cells])
    print_markdown(
        ["trainer", "rate", "an epoch", "speed", "whole command", "memory", "WS353", "RW", "analogies"], rows
    )


def print_misspellings(results: list[Result]) -> None:
    import lab

    models = {r.trial.method: r.vectors for r in results if r.trial.trainer == "compiled"}
    scores = lab.evaluate(models, misspellings="toefl-spell").query("metric.str.contains('MRR')")
    print(scores.round(3).to_string(index=False), "\n")


def print_product_share(result: Result, text: Path) -> None:
    """A center takes part in three products. Only its own window and the negatives count, not the band's zeros."""
    import numpy as np
    from threadpoolctl import threadpool_limits

    from lab.embeddings.corpus.encoding import encode
    from lab.embeddings.engine.blocks import SHARED_NEGATIVES
    from lab.embeddings.settings import Training

    corpus = encode(text.read_text(encoding="utf-8").splitlines(), Training.min_count)
    centers = corpus.counts @ corpus.keep_probabilities(Training.sample)
    operations = centers * 3 * 2 * (2 * Training.window + SHARED_NEGATIVES) * Training.dim
    ours = operations / result.epoch / 1e9
    matrix = np.ones((2048, 2048), dtype=np.float32)
    with threadpool_limits(THREADS):
        peak = 2 * 2048**3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=5)) / 1e9
    print(f"{len(corpus.tokens):,} tokens, {len(corpus.words):,} words.")
    print(f"skipgram's products: {ours:.0f} GFLOP/s, {ours / peak:.0%} of a large product's {peak:.0f}.\n")


def plot(families: dict[str, list[Result]], file: Path) -> None:
    import pandas as pd
    import plotly.express as px

    x = "seconds an epoch"
    rows = [(name, label(r.trial).replace("`", ""), r.epoch) for name, results in families.items() for r in results]
    table = pd.DataFrame(rows, columns=["model", "trainer", x]).sort_values(x, ascending=False)
    table["color"] = table["trainer"].str.contains("compiled").map({True: "#0072B2", False: "#9AA3AD"})
    title = "Training time on 5.2 million tokens and two cores"
    figure = px.bar(table, x, "trainer", color="color", facet_col="model", title=title, text_auto=".1f")
    figure.for_each_trace(lambda bars: bars.update(marker_color=bars.name, textposition="outside", cliponaxis=False))
    figure.for_each_annotation(lambda heading: heading.update(text=heading.text.partition("=")[2]))
    figure.update_yaxes(matches=None, showticklabels=True, title=None, categoryorder="total descending")
    figure.update_layout(template="plotly_white", showlegend=False, xaxis_domain=[0, 0.38], xaxis2_domain=[0.62, 1])
    figure.write_image(file, width=900, height=380, scale=1.5)


def prepare(folder: Path) -> None:
    measure(*CHILD, "text", folder / "wikipedia.txt")
    rng = random.Random(0)
    words = [f"word{i}" for i in range(30)]
    (folder / "thirty.txt").write_text("".join(" ".join(rng.choices(words, k=20)) + "\n" for _ in range(50_000)))
    run(Trial("compiled", "skipgram", "thirty", epochs=2, sample=0), folder)  # so that the kernel is compiled


def report(folder: Path, picture: Path | None) -> None:
    prepare(folder)
    measured = {
        family: {table: [run(trial, folder) for trial in some] for table, some in trials(family).items()}
        for family in FAMILIES
    }
    best = {family: best_rates(tables.pop("main")) for family, tables in measured.items()}
    for results in best.values():
        print_family(results, quality(results))
    rows = [
        [table, family, f"{peer.epoch:.2f} s", f"{ours.epoch:.2f} s", f"{peer.epoch / ours.epoch:.1f}×"]
        for family, tables in measured.items()
        for table, (peer, ours) in tables.items()
    ]
    print_markdown(["an epoch with", "method", "gensim", "compiled", "speed"], rows)
    print_misspellings(best["subword"])
    print_product_share(best["skipgram"][1], folder / "wikipedia.txt")
    if picture:
        plot(best, picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep", type=Path, help="a folder for the vectors and their times")
    parser.add_argument("--plot", type=Path, help="a PNG file; it needs Chromium")
    options = parser.parse_args()
    if not shutil.which("fasttext"):
        parser.error("the program `fasttext` is not on PATH")
    print_machine()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        report(folder, options.plot)


if __name__ == "__main__":
    main()
