"""How time and memory grow with the data, and how quickly a command starts.

    python benchmarks/growth.py [corpus] [clicks] [start] [vec] [cluster] [matcher]

corpus   one epoch of `skipgram` on Wikipedia's 5.2 million tokens, and on ten copies with the same vocabulary
clicks   `lab ctr shard`, one epoch of DeepWordPosMatch and `lab ctr score`, on 50 million simulated impressions
start    `lab --help`, and `lab neighbors` on the demo's MOE
vec      `lab neighbors` on a .vec file of a million words by 300 numbers, the first time and again
cluster  one process against two under torchrun, on loopback, each with one thread: `skipgram`, with three seeds
matcher  the same for DeepWordPosMatch, with one seed

`clicks`, `start` and `matcher` use the demo's runs under LAB_HOME, and make them if they are missing.
"""

import json
import random
import socket
import statistics
import sys
import tempfile
from pathlib import Path

from common import LAB, Measured, measure, print_machine, print_markdown
from trainers import END, START

CHILD = (sys.executable, Path(__file__).with_name("trainers.py"))
IMPRESSIONS = 50_000_000
SEEDS = (3, 4, 5)  # the merge was tuned with 1 and 2


def facts(run: Path) -> dict[str, int]:
    return json.loads((run / "run.json").read_text(encoding="utf-8"))["facts"]


def cost(measured: Measured) -> tuple[str, str]:
    return f"{measured.seconds:,.0f} s", f"{measured.gigabytes:.2f} GB"


def corpus(folder: Path) -> None:
    rows = []
    for copies in (1, 10):
        measure(*CHILD, "text", text := folder / f"{copies}.txt", copies)
        command = ("env", f"LAB_HOME={folder}", *CHILD, "ours", "skipgram", text, run := folder / "run", 1, 5 * copies)
        first, again = measure(*command), measure(*command)
        reading, cached = (measured.between("reading the corpus", "preparing") for measured in (first, again))
        tokens = facts(run)["tokens"]
        times = f"{reading:.1f} s ({tokens / reading / 1e6:.1f}M tokens a second)", f"{cached:.2f} s"
        rows.append([f"{tokens:,}", *times, f"{first.between(START, END):.1f} s", *cost(first)])
    print_markdown(["tokens", "reading", "reading again", "training", "whole command", "memory"], rows)


def clicks(folder: Path) -> None:
    log, shards, run = folder / "log.parquet", folder / "shards", folder / "run"
    measure(*CHILD, "large_log", log, IMPRESSIONS)
    commands = [
        ("shard", log, "--out", shards),
        ("train", "deep-word-pos", shards, "--epochs", 1, "--out", run),
        ("score", shards, run, "--json"),
    ]
    measured = {f"lab ctr {command[0]}": measure(*LAB, "ctr", *command) for command in commands}
    print_markdown(
        [f"{IMPRESSIONS:,} simulated impressions", "time", "memory"], [(n, *cost(m)) for n, m in measured.items()]
    )
    print(*(line for _, line in measured["lab ctr shard"].lines[-7:]), sep="")
    printed = "".join(line for _, line in measured["lab ctr score"].lines)
    print(*json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0]["models"].values(), "\n")


def start(folder: Path) -> None:
    measure(*LAB, "train", "moe", "demo", "--epochs", 7)
    commands = [("--help",), ("neighbors", "demo-moe", "resturant")]
    seconds = [statistics.median(measure(*LAB, *command).seconds for _ in range(5)) for command in commands]
    print_markdown(
        ["", "median of five"], [(f"lab {' '.join(c)}", f"{s:.2f} s") for c, s in zip(commands, seconds, strict=True)]
    )


def vec(folder: Path) -> None:
    rng = random.Random(0)
    vectors = [" ".join(f"{rng.gauss(0, 0.1):.4f}" for _ in range(300)) for _ in range(1009)]  # as fastText writes them
    file = folder / "million.vec"
    with file.open("w", encoding="utf-8") as out:
        out.write("1000000 300\n")
        out.writelines(f"word{i} {vectors[i % len(vectors)]}\n" for i in range(1_000_000))
    command = "env", f"LAB_HOME={folder / 'home'}", *LAB, "neighbors", file, "word7"
    print_markdown(["", "time", "memory"], [(turn, *cost(measure(*command))) for turn in ("first", "again")])


def one_and_two(folder: Path, *job: object) -> list[Path]:
    """The runs of one process and of two."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={free.getsockname()[1]}"
    launchers = {"one": LAB, "two": (sys.executable, "-m", "torch.distributed.run", *options, "-m", "lab")}
    for name, launcher in launchers.items():
        print(f"{name}: {measure(*launcher, *job, '--threads', 1, '--out', folder / name).seconds:.0f} s", flush=True)
    return [folder / name for name in launchers]


def cluster(folder: Path) -> None:
    import lab
    from lab.embeddings.benchmarks.scores import Scores, answered
    from lab.embeddings.benchmarks.similarity import cosines
    from lab.readers.lists.similarity_lists import read_similarity

    job = "train", "skipgram", "wikipedia-en-5m", "--epochs", 3
    runs = [one_and_two(folder / str(seed), *job, "--seed", seed) for seed in SEEDS]
    models = {"one": [lab.load(one) for one, _ in runs], "two": [lab.load(two) for _, two in runs]}
    for benchmark in ("ws353", "rw"):
        pairs = read_similarity(benchmark)
        found = {name: [cosines(vectors, pairs) for vectors in seeds] for name, seeds in models.items()}
        scores = Scores.of_cosines(found, pairs["rating"].to_numpy())
        print(benchmark, scores.table("one").round(3).to_string(), f"{answered(found).sum()} pairs\n", sep="\n")
    first_seed = {name: seeds[0] for name, seeds in models.items()}
    print(lab.evaluate(first_seed, analogies="google-analogies").round(3).to_string(), "\n")


def matcher(folder: Path) -> None:
    measure(*LAB, "ctr", "simulate", "--out", folder / "log.parquet")
    measure(*LAB, "ctr", "shard", folder / "log.parquet", "--out", shards := folder / "shards")
    runs = one_and_two(folder, "ctr", "train", "deep-word-pos", shards, "--epochs", 2)
    printed = measure(*LAB, "ctr", "score", shards, *runs).lines
    print("".join(line for _, line in printed).partition("AUC by position")[0].replace(f"{folder}/", ""))


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (corpus, clicks, start, vec, cluster, matcher)}
    if not set(sys.argv[1:]) <= PARTS.keys():
        raise SystemExit(__doc__)
    print_machine()
    for chosen in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[chosen](Path(scratch))
