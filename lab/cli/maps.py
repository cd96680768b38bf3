"""`lab map`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import lab
from lab.cli.common import Json, Model, print_json, print_table, printable
from lab.errors import LabError

if TYPE_CHECKING:
    from lab.embeddings.maps.vector_map import VectorMap

_LISTED_DUPLICATES = 5

commands = typer.Typer()


@commands.command("map")
def map_vectors(
    model: Model,
    out: Annotated[str, Option(metavar="FILE", help="An offline page as .html, or Embedding Atlas's .parquet.")],
    texts: Annotated[str | None, Option(metavar="FILE", help="A table, or a file with one text a line.")] = None,
    column: Annotated[str | None, Option(help="The column of --texts that holds them.")] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Another column that the map holds. Repeat it for more.  [default: all]"),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Show where MODEL and this second one put the same typos.")
    ] = None,
    typos: Annotated[
        str | None, Option(metavar="FILE", help="The misspellings for --against.  [default: codespell-test]")
    ] = None,
    limit: Annotated[
        int, Option(metavar="N", help="The most points: the most frequent words, or a sample of the rows.")
    ] = 50_000,
    show_offensive: Annotated[bool, Option("--show-offensive", help="Show offensive words too.")] = False,
    as_json: Json = False,
) -> None:
    """Lay out a model's vocabulary, an index's catalog or a table's texts as a map with named clusters."""
    from lab.embeddings.maps.vector_map import check_map_file

    path = check_map_file(out)
    for given in filter(None, (model, texts, against, typos)):
        if path.exists() and Path(given).expanduser().exists() and path.samefile(Path(given).expanduser()):
            raise LabError(f"--out {out} is a file that this command reads, so it stays. Choose another name.")
    found = lab.map_vectors(
        model,
        texts,
        column=column,
        keep=keep or None,
        limit=limit,
        against=against,
        typos=typos,
        show_offensive=show_offensive,
    )
    found.save(path)
    if as_json:
        tables = {"clusters": found.clusters, "duplicates": found.duplicates}
        facts = {"file": str(path), "points": len(found.places), "neighbors_kept": found.neighbors_kept}
        return print_json(facts | {"notes": found.summary} | {name: t.to_dict("records") for name, t in tables.items()})
    _print_map(found, path)


def _print_map(found: "VectorMap", path: Path) -> None:
    from lab.embeddings.maps.looks import shown
    from lab.embeddings.maps.page import page_columns

    print_table(found.title, ["cluster", "size"], [(row.name, f"{row.size:,}") for row in found.clusters.itertuples()])
    if found.noun == "texts" and len(found.duplicates):
        pairs = found.duplicates[["label", "other"]].drop_duplicates()[:_LISTED_DUPLICATES]
        rows = pairs.map(lambda label: shown(label, found.show_offensive)[:70]).to_numpy().tolist()
        print_table(f"Near-duplicates: {len(found.duplicates):,}", ["text", "other"], rows, text_columns=2)
    lines = found.summary
    is_table = path.suffix.lower() == ".parquet"
    columns = found.columns if is_table else page_columns(found)
    if found.noun == "texts" and columns:
        lines.append(f"Whoever gets the file can read these columns too: {', '.join(columns)}. --keep chooses them.")
    if is_table:
        lines.append("Open it with: embedding-atlas FILE --text label --x x --y y --neighbors neighbors")
    print(*map(printable, lines), path, sep="\n")
