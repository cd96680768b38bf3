"""`lab retrofit`, `lab correct` and `lab misspell`."""

import difflib
import os
import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import FirstWords, Json, Model, RunOut, Threads, as_paths, print_frame, print_json, setting
from lab.embeddings.settings import Retrofitting
from lab.errors import LabError

_FILE_NAME = re.compile(
    r"(~|\.\.?)[/\\].+|.*\S\.(txt|csv|tsv|xlsx?|parquet|jsonl?|ndjson|gz|bz2|xz|zip)", re.IGNORECASE
)

commands = typer.Typer()
Pairs = Annotated[str | None, setting("Real pairs to fit the error model on.", "codespell-fit")]
Seed = Annotated[int, Option(help="Random seed.")]


@commands.command()
def retrofit(
    model: Model,
    out: RunOut = None,
    misspellings: Pairs = None,
    speller: Annotated[str | None, setting("attention or neural.", "attention, without --steps or --buckets")] = None,
    steps: Annotated[int | None, setting("Neural: batches.", f"one a word, up to {Retrofitting.MOST_STEPS:,}")] = None,
    buckets: Annotated[int, Option(help="Neural: rows that the spelling patterns hash to.")] = Retrofitting.buckets,
    seed: Seed = 1,
    threads: Threads = None,
    first_words: FirstWords = None,
    as_json: Json = False,
) -> None:
    """Make vectors robust to misspellings, and print the new run's folder.

    Known words keep their vectors exactly.
    """
    path = lab.retrofit(
        model,
        out,
        misspellings=misspellings,
        steps=steps,
        buckets=buckets,
        seed=seed,
        threads=threads,
        words=first_words,
        speller=speller,
    )
    print_json({"run": str(path)}) if as_json else print(path)


@commands.command()
def correct(
    model: Model,
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Queries, each in quotes; or files of them.")],
    column: Annotated[str | None, setting("A table's column with the queries.", "the one named so")] = None,
    out: Annotated[str | None, Option(metavar="FILE", help="Write a table (.csv, .tsv, .parquet, .xlsx).")] = None,
    as_json: Json = False,
) -> None:
    """Correct whole queries against a model's vocabulary.

    It also splits and joins words. A doubtful change is not made, but listed among the alternatives.
    """
    from lab.readers.tables.writing import check_writable, write_table

    files = _as_files(texts)
    target = check_writable(out) if out else None
    if target and target.resolve() in [file.resolve() for file in files]:
        raise LabError(f"{out} is named twice, and writing would replace it. Choose another name.")
    table = lab.correct(model, files or texts, column=column)
    readable = table.assign(alternatives=table["alternatives"].map(_listed))
    if target:
        write_table(readable, target)
        changed = int((table["text"] != table["corrected"]).sum())
        if as_json:
            return print_json({"file": out, "texts": len(table), "corrected": changed})
        return print(f"Corrected {changed:,} of {len(table):,} texts, and wrote them all to {out}.")
    if as_json:
        return print_json(table.to_dict("records"))
    shown = readable.assign(confidence=table["confidence"].map(_percent))
    print_frame("Corrections", shown, text_columns=4)


def _as_files(texts: list[str]) -> list[Path]:
    """The arguments are all files or all queries, so that a mistyped name is never corrected as a query."""
    are_files = list(map(os.path.isfile, texts))  # pathlib's own check fails on a long sentence
    if not all(are_files) and not any(map(_is_named_like_a_file, texts)):
        return []
    files = [Path(os.path.expanduser(text)) for text in texts]  # noqa: PTH111 (pathlib fails on `~nobody`)
    for file in files:
        if not os.path.exists(file):  # noqa: PTH110
            raise LabError(f"{file!s:.200} does not exist. Give either files or queries, and not both.")
    return files


def _is_named_like_a_file(text: str) -> bool:
    """As `terms.csv` and `./terms` are, or `logs/terms` if that folder exists, or `terms.cvs` beside `terms.csv`."""
    folder, name = os.path.split(text)
    is_in_a_folder = bool(name) and os.path.isdir(folder)  # noqa: PTH112
    names_here = [path.name for path in Path.cwd().iterdir()] if "." in text else []
    is_nearly_a_name = bool(difflib.get_close_matches(text, names_here, cutoff=0.85))
    return bool(_FILE_NAME.fullmatch(text)) or is_in_a_folder or is_nearly_a_name


def _percent(chance: float) -> str:
    """Rounding must not turn a small doubt into none."""
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _listed(alternatives: list[tuple[str, float]]) -> str:
    return "; ".join(f"{text} ({chance:.0%})" for text, chance in alternatives)


@commands.command()
def misspell(
    corpus: Annotated[list[str], Argument(help="Text files, folders of them, or `demo`. With --share, one file.")],
    out: Annotated[str, Option(metavar="FILE", help="A table (.csv, .tsv, .parquet, .xlsx); with --share, text.")],
    share: Annotated[float | None, Option(help="Write a copy with this share of the words misspelled.")] = None,
    misspellings: Pairs = None,
    min_count: Annotated[int | None, setting("For a set: rarer words get no misspellings.", 1)] = None,
    seed: Seed = 1,
    as_json: Json = False,
) -> None:
    """Write generated misspellings of a text's words, or a corrupted copy of it."""
    if share is None:
        least = 1 if min_count is None else min_count
        rows = len(lab.misspell(as_paths(corpus), out, misspellings=misspellings, min_count=least, seed=seed))
        return (
            print_json({"file": out, "pairs": rows}) if as_json else print(f"Wrote {rows:,} generated pairs to {out}.")
        )
    if corpus[1:] or min_count is not None:
        raise LabError("--share makes a copy of one file, and takes no --min-count.")
    lab.misspell_text(corpus[0], out, share=share, misspellings=misspellings, seed=seed)
    print_json({"file": out}) if as_json else print(f"Wrote a copy with generated misspellings to {out}.")
