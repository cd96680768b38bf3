"""Click results for the terminal: as tables, and as JSON."""

from typing import TYPE_CHECKING, Any

from lab.cli.common import print_frame, print_table
from lab.plotting.numbers import number
from lab.plotting.styles import title_of

if TYPE_CHECKING:
    from lab.ctr.evaluation.scoring import ClickResults


def as_record(results: "ClickResults") -> dict[str, Any]:
    summary, tables = results.summary.set_index("model"), results.tables
    names = {"cumulative_auc": "curves", "segments": "segments", "positions": "positions", "reliability": "reliability"}
    if len(results.tests):
        names |= {"tests": "tests", "lifts": "lifts"}
    return {
        "impressions": int(summary["impressions"].iloc[0]),
        "clicks": int(summary["clicks"].iloc[0]),
        "models": summary[["auc", "log_loss", "calibration"]].to_dict("index"),
        "auc_intervals": summary.filter(regex="^(low|high|difference.*|verdict)$").to_dict("index"),
        "simulated": results.simulated,
    } | {key: tables[name].to_dict("records") for key, name in names.items() if len(tables[name])}


def print_results(results: "ClickResults", curves: bool) -> None:
    from lab.ctr.evaluation import within_tests
    from lab.ctr.figures.score_tables import click_scores, scores_within_tests

    summary, simulated = results.summary, "simulated " if results.simulated else ""
    impressions, clicks = (int(summary[total].iloc[0]) for total in ("impressions", "clicks"))
    print_frame(f"{impressions:,} {simulated}impressions, {clicks:,} clicks", click_scores(summary))
    if len(results.tests):
        print_frame("Within tests, with 95% intervals", scores_within_tests(results.tests))
        print(within_tests.NOTE, end="\n\n")
    if clicks in (0, impressions):
        print("AUC is undefined: it needs impressions with a click and without one.\n")
    if summary["log_loss"].isna().any():
        print("Log loss and calibration are undefined for scores outside 0 to 1.\n")
    parts = [("AUC by position", "position", results.positions)] if len(results.positions) else []
    for title, column, table in [("AUC", "segment", results.segments), ("Cumulative AUC", "cut", results.curves)][
        : 1 + curves
    ]:
        groups = table.groupby("by", sort=False) if len(table) else ()
        parts += [(f"{title} by {by} frequency", column, rows) for by, rows in groups]
    for title, column, table in parts:
        rows = [
            (label, f"{point['impressions'].iloc[0]:,}", *(r.reason or number(r.auc) for r in point.itertuples()))
            for label, point in table.groupby(column, sort=False)
        ]
        print_table(title, [column, f"{simulated}impressions", *map(title_of, summary["model"])], rows)


def print_inputs(results: "ClickResults") -> None:
    """For the lab's own models: what made a user's scores is unknown."""
    from lab.ctr.figures import model_inputs

    title = model_inputs.TITLE + " (simulated clicks)" * results.simulated
    print_frame(title, model_inputs.inputs_and_scores(results.summary, results.positions), text_columns=2)
    print(model_inputs.how_to_read(results.positions), end="\n\n")
