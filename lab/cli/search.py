"""`lab search index`, `query` and `evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import lab
from lab.cli.common import Device, Json, RunOut, Threads, print_frame, print_json, print_table, printable, setting
from lab.cli.ctr.options import mapping

if TYPE_CHECKING:
    from lab.retrieval.evaluation.results import SearchResults

commands = typer.Typer(help="Search a catalog, and compare rankers on it.", no_args_is_help=True)
Catalog = Annotated[str, Argument(help="A table with id, title and maybe description; or a BEIR folder.")]
JUDGMENTS = "A table with query, id and relevance; a click log; TREC qrels; or a BEIR folder."
Queries = Annotated[str | None, Option(metavar="FILE", help="For qrels: each query's id and text.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="OURS=YOURS", help='Map a column, as in title="Product name".')
]
JudgmentColumns = Annotated[
    list[str] | None,
    Option("--judgment-column", metavar="OURS=YOURS", help="Map a column of the judgments alone, as in id=Article."),
]
Irrelevant = Annotated[float | None, Option(metavar="N", help="Grades up to N count as irrelevant.")]
Language = Annotated[str | None, setting("The stemmer's language, such as de.", "that of the catalog's words")]
EVERYDAY = "everyday vectors with the catalog's words"
HITS = "Your own engine's hits: a TREC run, or a table of query, id and rank. The first becomes the baseline."
ENCODER = "Also score a sentence encoder, alone and in a hybrid, such as all-MiniLM-L6-v2."
CROSS_ENCODER = "Also score a cross-encoder, such as cross-encoder/ms-marco-MiniLM-L6-v2."
LISTED = 5  # queries that gain most, and as many that lose most
LONGEST_TITLE = 90  # characters that are printed


@commands.command()
def index(
    catalog: Catalog,
    judgments: Annotated[str | None, Option(metavar="FILE", help=f"To learn from. {JUDGMENTS}")] = None,
    out: RunOut = None,
    vectors: Annotated[
        str | None, setting("Pretrained vectors, which add synonyms: a run or a file.", EVERYDAY)
    ] = None,
    queries: Queries = None,
    columns: Columns = None,
    judgment_columns: JudgmentColumns = None,
    irrelevant: Irrelevant = None,
    language: Language = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Index a catalog, train two-tower vectors on it, and print the run's folder."""
    path = lab.index_catalog(
        catalog,
        out,
        judgments=judgments,
        vectors=vectors,
        queries=queries,
        columns=mapping(columns),
        judgment_columns=mapping(judgment_columns),
        irrelevant=irrelevant,
        language=language,
        threads=threads,
        device=device,
    )
    print_json({"run": str(path)}) if as_json else print(path)


@commands.command()
def query(
    run: Annotated[str, Argument(help="An index's folder, or its name in `lab runs`.")],
    queries: Annotated[list[str], Argument(metavar="QUERY...", help="Each in quotes.")],
    k: Annotated[int, Option("-k", "--k", help="Hits for each query.")] = 10,
    as_json: Json = False,
) -> None:
    """Give each query's hits, and the correction that was made."""
    from lab.readers.text.tokens import tokenize
    from lab.retrieval.lexical.analysis import words

    table = lab.search(run, queries, k)
    if as_json:
        return print_json(table.to_dict("records"))
    for asked in dict.fromkeys(queries):
        hits = table[table["query"] == asked]
        if hits.empty:
            print(printable(f"“{asked}”: no hits.\n"))
            continue
        corrected = hits["corrected"].iloc[0]
        read_as = f", read as “{corrected}”" if corrected.split() not in (tokenize(asked), words(asked)) else ""
        rows = [(str(hit.rank), str(hit.id), _short(hit.title), f"{hit.score:.3f}") for hit in hits.itertuples()]
        print_table(f"“{asked}”{read_as}", ["rank", "id", "title", "score"], rows, text_columns=3)


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_TITLE else f"{text[: LONGEST_TITLE - 1]}…"


@commands.command()
def evaluate(
    catalog: Catalog,
    judgments: Annotated[str | None, Argument(help=f"{JUDGMENTS}  [default: CATALOG itself]")] = None,
    out: RunOut = None,
    vectors: Annotated[
        list[str] | None, setting("Repeat it to score several models. The first serves the blend too.", EVERYDAY)
    ] = None,
    queries: Queries = None,
    columns: Columns = None,
    judgment_columns: JudgmentColumns = None,
    later: Annotated[str | None, Option(metavar="FILE", help="A later click log to test on.")] = None,
    hits: Annotated[list[str] | None, Option(metavar="FILE", help=HITS)] = None,
    encoder: Annotated[str | None, Option(metavar="NAME", help=ENCODER)] = None,
    cross_encoder: Annotated[str | None, Option(metavar="NAME", help=CROSS_ENCODER)] = None,
    unjudged: Annotated[str | None, Option(metavar="FILE", help="Write the unjudged first hits, to grade.")] = None,
    graded: Annotated[list[str] | None, Option(metavar="FILE", help="Such a sheet, once you have graded it.")] = None,
    irrelevant: Irrelevant = None,
    language: Language = None,
    threads: Threads = None,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Compare BM25, two-tower vectors, their blend, a reranker and your own engine on held-out queries."""
    if unjudged is not None:
        _check_sheet(unjudged)
    results = lab.evaluate_search(
        catalog,
        [judgments or catalog, *graded] if graded else judgments,
        out,
        vectors=vectors or (),
        queries=queries,
        columns=mapping(columns),
        judgment_columns=mapping(judgment_columns),
        later=later,
        hits=hits or (),
        encoder=encoder,
        cross_encoder=cross_encoder,
        irrelevant=irrelevant,
        language=language,
        threads=threads,
        device=device,
    )
    if unjudged is not None:
        from lab.readers.tables.writing import write_table

        write_table(results.unjudged, unjudged)
    changes = results.changes
    tables = {
        "summary": results.summary,
        "rankers": results.rankers,
        "gain": changes[changes["gain"] > 0].head(LISTED),
        "lose": changes[changes["gain"] < 0][::-1].head(LISTED),
    }
    if as_json:
        records = {name: table.to_dict("records") for name, table in tables.items()}
        leaders = results.standings.query("ties").index.tolist()
        about = {"leaders": leaders, "indexed": results.indexed, "notes": results.notes, "run": str(results.path)}
        return print_json(records | about)

    from lab.retrieval.evaluation.figures import finding, query_changes

    _print_scores(results)
    for verb in ("gain", "lose"):
        if len(tables[verb]):
            title = f"The queries that {verb} most: {results.metric} by {results.baseline}, then by {results.followed}"
            print_frame(title, query_changes(tables[verb]).map(_short), text_columns=2)
    print(printable("\n".join([finding(results), *results.notes])))
    print(f"Saved as {results.path}. For single queries, run: lab app" + (f" --run {out}" if out else ""))


def _check_sheet(name: str) -> None:
    from lab.readers.tables.writing import check_writable

    if check_writable(name).exists():
        raise lab.LabError(f"{name} exists, and may hold your grades. Give --unjudged another name.")


def _print_scores(results: "SearchResults") -> None:
    from lab.retrieval.evaluation.figures import ranker_costs, ranker_scores

    for segment, count in results.summary.groupby("segment", sort=False)["queries"].first().items():
        print_frame(f"{str(segment).capitalize()} queries: {count:,}", ranker_scores(results.summary, str(segment)))
    print_frame("Time, and hits without a judgment", ranker_costs(results.rankers))
