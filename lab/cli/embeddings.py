"""`lab export`, `lab neighbors` and `lab evaluate`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

import lab
from lab.cli.common import MODEL, FirstWords, Json, Model, print_json, print_table
from lab.plotting.numbers import difference, number, word_score

commands = typer.Typer()


class _ExportCommand(TyperCommand):
    """Its help lists the formats. They are imported only then, since they would slow down every `lab --help`."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from lab.embeddings.formats.registry import export_help

        self.epilog = export_help()
        super().format_help(ctx, formatter)


@commands.command(cls=_ExportCommand)
def export(
    model: Model,
    file: Annotated[str, Argument(help="The file to write.")],
    first_words: FirstWords = None,
    queries: Annotated[str | None, Option(metavar="FILE", help="Include the misspellings in these queries.")] = None,
    column: Annotated[str | None, Option(help="The column of --queries that holds them.")] = None,
    spellings: Annotated[
        int | None,
        Option(
            metavar="N", help="Include the N likeliest misspellings.  [default: 10000 in .txt, or all of --queries]"
        ),
    ] = None,
    confidence: Annotated[float, Option(help="How sure the correction of an included misspelling must be.")] = 0.8,
    force: Annotated[bool, Option("--force", help="Replace a .txt file that you wrote or edited.")] = False,
    documents: Annotated[
        bool, Option("--documents", help="An index's documents and their vectors, as .parquet.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write vectors or a synonyms file for another tool, and print the files."""
    written = lab.export(
        model,
        file,
        words=first_words,
        queries=queries,
        column=column,
        spellings=spellings,
        confidence=confidence,
        force=force,
        documents=documents,
    )
    files = [str(path) for path in written]
    print_json(files) if as_json else print(*files, sep="\n")


@commands.command()
def neighbors(
    model: Model,
    words: Annotated[list[str], Argument(help="Any words, misspelled or not.")],
    k: Annotated[int, Option("--k", "-k", help="How many neighbors.")] = 10,
    first_words: FirstWords = None,
    as_json: Json = False,
) -> None:
    """Show the nearest words by cosine."""
    vectors = lab.load(model, words=first_words)
    found = {
        query: {"status": status, "neighbors": rows[["word", "similarity"]].dropna().to_dict("records")}
        for (query, status), rows in lab.neighbors(vectors, words, k).groupby(["query", "status"], sort=False)
    }
    if as_json:
        return print_json(found)
    for query, result in found.items():
        if result["status"] == "unknown":
            print(f"{query} (unknown): {vectors.why_unknown(query)}.\n")
        else:
            rows = [(near["word"], number(near["similarity"])) for near in result["neighbors"]]
            print_table(f"{query} ({result['status']})", ["word", "similarity"], rows)


@commands.command()
def evaluate(
    models: Annotated[list[str], Argument(help=f"{MODEL} Differences are from the first.")],
    similarity: Annotated[list[str] | None, Option(metavar="F", help="Rated word pairs, or a name: ws353.")] = None,
    analogies: Annotated[list[str] | None, Option(metavar="F", help="Four words a line, or google-analogies.")] = None,
    misspellings: Annotated[list[str] | None, Option(metavar="F", help="Pairs, codespell-test or toefl-spell.")] = None,
    first_words: FirstWords = None,
    as_json: Json = False,
) -> None:
    """Score vectors on similarity, analogies and misspellings.

    With no option, on all the built-in English sets. Each option may be repeated.
    """
    scores = lab.evaluate(
        models,
        similarity=similarity or (),
        analogies=analogies or (),
        misspellings=misspellings or (),
        words=first_words,
    )
    if as_json:
        return print_json(scores.to_dict("records"))
    for benchmark, table in scores.groupby("benchmark", sort=False):
        rows = [
            (
                row.metric,
                row.model,
                word_score(row.value, row.low, row.high),
                difference(row.difference, row.difference_low, row.difference_high),
                f"{row.scored:,}",
                f"{row.covered:,}",
            )
            for row in table.itertuples()
        ]
        header = ["metric", "model", "value (95% interval)", "difference from the first", "scored", "covered"]
        print_table(f"{benchmark}: {table['asked'].iloc[0]:,} items", header, rows, text_columns=2)
