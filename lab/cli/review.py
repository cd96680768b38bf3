"""`lab ctr terms`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import lab
from lab.checks import check_range
from lab.cli.common import Json, print_frame, print_json, printable, setting
from lab.cli.ctr.options import Columns, DateFormat, Log, mapping

if TYPE_CHECKING:
    from lab.review.review import Review

commands = typer.Typer()
_OUT = "A workbook (.xlsx) or a web page (.html). A .csv, .tsv or .parquet file gets the words and variants."
_UPLOAD = "A .csv file for Google Ads Editor, with the recommended negatives and keywords."
_LONGEST = 44  # characters of a cell


@commands.command()
def terms(
    log: Log,
    out: Annotated[str | None, Option(metavar="FILE", help=_OUT)] = None,
    upload: Annotated[str | None, Option(metavar="FILE", help=_UPLOAD)] = None,
    top: Annotated[int, Option(help="Rows to print of each table.")] = 20,
    min_impressions: Annotated[int, Option(help="Rarer terms are left out.")] = 20,
    target_cpa: Annotated[float | None, setting("The cost per conversion to judge by.", "the account's own")] = None,
    target_roas: Annotated[float | None, setting("The return on spend to judge by: 4 for 400%.", "its own")] = None,
    vectors: Annotated[str | None, setting("A run or vector file, to make the themes.", "the everyday ones")] = None,
    no_vectors: Annotated[bool, Option("--no-vectors", help="Download and train none. No synonyms are known.")] = False,
    columns: Columns = None,
    date_format: DateFormat = None,
    as_json: Json = False,
) -> None:
    """Review an account's search terms: their themes, and what to exclude, to add and to untangle."""
    from lab.review.output.wording import summary, to_do

    check_range("top", top, 1, 10**9, whole=True)
    if no_vectors and vectors:
        raise lab.LabError("Give --vectors or --no-vectors, not both.")
    review = lab.review_ctr_terms(
        log,
        out,
        min_impressions=min_impressions,
        target_cpa=target_cpa,
        target_roas=target_roas,
        upload=upload,
        vectors=False if no_vectors else vectors,
        columns=mapping(columns),
        date_format=date_format,
    )
    things = [f"{number}. {command} {worth}" for number, (command, worth) in enumerate(to_do(review), start=1)]
    if as_json:
        tables = {name: table.to_dict("records") for name, table in review.tables.items()}
        return print_json(tables | {"simulated": review.simulated, "summary": summary(review), "to_do": things})
    print(*map(printable, filter(None, [" · ".join(review.facts.heading), *things, *summary(review)])), "", sep="\n")
    _print_negatives(review, top)
    _print_findings(review, top)
    _print_terms(review, top)
    print("Expected clicks come from the ad and where it was shown, learned on other queries. These are candidates for")
    print("review, not causes: a query counts toward each of its words.")
    print(printable(f"Wrote {out}.") if out else "For the map and examples, add --out review.html or review.xlsx.")
    print(
        printable(f"Wrote {upload}.")
        if upload
        else "For a file to import into Google Ads Editor, add --upload FILE.csv."
    )


def _print_negatives(review: "Review", top: int) -> None:
    from lab.review.output import wording
    from lab.review.output.figures import negative_rows

    recommended = wording.recommended(review)
    if len(recommended):
        rows = negative_rows(recommended[:top], review.facts).drop(columns=["what it would block", "example queries"])
        simulated = " (simulated clicks)" * review.simulated
        print_frame(f"Recommended negative keywords{simulated}: {len(recommended):,}", rows.map(_cut))
    print(wording.matching(review.facts), end="\n\n")


def _print_findings(review: "Review", top: int) -> None:
    from lab.review.output.figures import candidate_rows, result_rows
    from lab.review.output.wording import INTENTS, TITLES, main_exclusions
    from lab.review.review import TO_EXCLUDE

    simulated = " (simulated clicks)" * review.simulated
    found = {action: review.candidates_to(action) for action in TITLES} | {TO_EXCLUDE: main_exclusions(review)}
    for action, title in TITLES.items():
        if found[action].empty:
            print(f"{title}: none.\n")
            continue
        rows = candidate_rows(found[action][:top], action, review.facts)
        if action == TO_EXCLUDE and "blocked_converting_queries" in found[action]:
            rows["converting queries blocked"] = [f"{n:,}" for n in found[action]["blocked_converting_queries"][:top]]
        rows = rows.drop(columns=["what it would block", "example queries", "runs in"], errors="ignore")
        print_frame(f"{title}{simulated}: {len(found[action]):,}", rows.map(_cut), 1 + (action == TO_EXCLUDE))
    tables = {INTENTS: review.intents, "Themes": review.themes}
    for title, table in (tables | {"Campaigns": review.campaigns, "Match types": review.match_types}).items():
        if len(table):
            print_frame(f"{title}{simulated}: {len(table):,}", result_rows(table[:top], review.facts).map(_cut))


def _print_terms(review: "Review", top: int) -> None:
    from lab.review.output.figures import term_rows, verdicts
    from lab.review.output.wording import leading_terms

    tables = {"Words": review.words, "Groups of spelling variants": review.variants, "Phrases": review.phrases}
    for title, table in tables.items():
        title += " (simulated clicks)" * review.simulated
        if table.empty:
            print(f"{title}: none.\n")
            continue
        shown = leading_terms(table, review.facts)[:top]
        rows = term_rows(shown)
        is_marked = table["review"] != ""
        if review.facts.benchmark:
            rows.insert(list(rows).index("conversions") + 1, "result", verdicts(shown))
            is_marked |= table["evidence"] == "clear"
        counted = f"{title}: {is_marked.sum():,} of {len(table):,} to review"
        print_frame(counted, rows, text_columns=1 if table is review.phrases else 2)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
