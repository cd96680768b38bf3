"""A comparison of rankers for a shop's manager: the decision in plain words, and then its evidence, as HTML."""

from collections.abc import Callable, Iterator

import pandas as pd

from lab.metrics.intervals import HIGHER, LOWER, NEITHER
from lab.plotting.html_page import as_html, chart, note, table
from lab.plotting.numbers import signed
from lab.retrieval.evaluation import figures
from lab.retrieval.evaluation.results import ALL, CLEAN, JUDGED_NDCG, MISSPELLED, SEEN, SHOWN, UNSEEN, SearchResults
from lab.retrieval.rankers import hits

STYLE = ".scores td {white-space: nowrap}"
LISTED = 10  # queries that gain, and as many that lose
Mask = Callable[[pd.DataFrame], pd.DataFrame]

_BASELINES = {
    hits.EDIT_DISTANCE: "keyword search with a spell checker but no stems, so it is weaker than most shops' search",
    hits.ANALYZED: "keyword search with stems and a spell checker, as most shops run it",
    hits.LOOKUP: "what people clicked after the same query, and then keyword search that favors popular products",
}
_SEGMENTS = {
    MISSPELLED: "misspelled queries",
    CLEAN: "correctly spelled queries",
    SEEN: "queries that were seen in the earlier period",
    UNSEEN: "new queries, unseen in the earlier period",
}
_MEANINGS = {HIGHER: "a clear gain", LOWER: "a clear loss", NEITHER: "which chance may explain"}


def sections(results: SearchResults, name: str, mask: Mask | None = None) -> Iterator[str]:
    """Queries are listed only if there is a `mask`, which takes what is private out of a table."""
    simulated = " (simulated clicks)" if results.simulated else ""
    yield f"<h2>Search on {as_html(name)}{simulated}</h2>"
    headline, reason, *details = decision(results)
    yield f"<p style='font-size:1.4rem;margin:.5rem 0'><b>{as_html(headline)}</b></p><p>{as_html(reason)}</p>"
    yield f"<ul>{''.join(f'<li>{as_html(detail)}</li>' for detail in details)}</ul>"

    scores = chart(figures.ranker_chart(results.summary, results.metric, ""))
    how_to_read = note(figures.how_to_read(results, results.metric))
    yield f"<section><h3>Every ranker{simulated}</h3><p>{as_html(figures.finding(results))}</p>"
    yield f"{scores}{how_to_read}</section>"
    by_frequency = results.by_frequency
    if len(by_frequency):
        curves = chart(figures.frequency_chart(by_frequency, figures.main_rankers(results), ""))
        yield f"<section><h3>From new queries to frequent ones{simulated}</h3>{curves}</section>"
    for segment, count in results.summary.groupby("segment", sort=False)["queries"].first().items():
        numbers = table(figures.ranker_scores(results.summary, str(segment)))
        yield f"<section class='scores'><h3>{str(segment).capitalize()} queries ({count:,})</h3>{numbers}</section>"
    yield note(*(figures.definition(results, metric) for metric in results.summary["metric"].unique()))
    yield f"<section><h3>Cost</h3>{table(figures.ranker_costs(results.rankers))}</section>"
    if mask:
        yield from _changed_queries(results, mask)
    yield "<h3>How it was measured</h3>" + note(*(sentence.replace("`", "") for sentence in results.notes))


def decision(results: SearchResults) -> list[str]:
    """A headline, its reason, and the details.

    The ranker in question is the index's. The best of many would owe a part of its lead to having been picked.
    """
    own = results.summary[results.summary["model"] == results.followed]
    by_segment = own[own["metric"] == results.metric].set_index("segment")
    overall = by_segment.loc[ALL]
    before = overall["value"] - overall["difference"]
    share = f" That is {signed(100 * overall['difference'] / before, '%')} of the baseline's score." if before else ""
    reason = (
        f"On {overall['queries']:,} test queries, the lab's “{results.followed}” scores {overall['value']:.3f} and "
        f"the baseline {before:.3f}, where 1 is a perfect ranking ({results.metric}). "
        f"The difference is {_gap(overall)}.{share}"
    )
    segments = [
        f"On {about} ({by_segment.loc[segment, 'queries']:,}), the difference is {_gap(by_segment.loc[segment])}."
        for segment, about in _SEGMENTS.items()
        if segment in by_segment.index
    ]
    headline = _headline(results, overall["verdict"])
    return [headline, reason, _baseline(results), *segments, _cost(results), _caveat(results)]


def _headline(results: SearchResults, verdict: str) -> str:
    ours, baseline = f"“{results.followed}”", f"“{results.baseline}”"
    headline = {
        HIGHER: f"Switch to the lab's {ours}: it ranks better than {baseline}.",
        LOWER: f"Stay with {baseline}: {ours} ranks worse.",
        NEITHER: f"Stay with {baseline} for now: this test cannot tell {ours} from it.",
    }.get(verdict, f"Stay with {baseline} for now: there are too few queries to decide.")
    return (
        f"{headline} The clicks are simulated, so this says nothing of a real shop." if results.simulated else headline
    )


def _gap(row: pd.Series) -> str:
    if row["verdict"] not in _MEANINGS:
        return f"{signed(row['difference'])}, from too few queries to trust"
    interval = f"95% interval {signed(row['difference_low'])} to {signed(row['difference_high'])}"
    return f"{signed(row['difference'])} ({interval}), {_MEANINGS[row['verdict']]}"


def _baseline(results: SearchResults) -> str:
    if results.baseline not in _BASELINES:
        return f"The baseline, “{results.baseline}”, is your own engine."
    return (
        f"The baseline, “{results.baseline}”, is {_BASELINES[results.baseline]}. "
        "It stands in for your own engine, which was not measured."
    )


def _cost(results: SearchResults) -> str:
    """The user's own engine may have been a file of its hits, whose time says nothing."""
    times = results.rankers.set_index("model")["milliseconds"]
    against = f", against the baseline's {times[results.baseline]:.1f} ms" if results.baseline in _BASELINES else ""
    return f"A typical query costs {times[results.followed]:.1f} ms on the machine that ran this test{against}."


def _caveat(results: SearchResults) -> str:
    unjudged = results.rankers.set_index("model")["unjudged"].fillna(0)
    shares = (
        f"{unjudged[results.followed]:.0%} of the first {SHOWN} hits of “{results.followed}”, "
        f"and {unjudged[results.baseline]:.0%} of the baseline's"
    )
    if "clicks" in results.queries:
        return (
            f"Nobody clicked {shares}. They count as wrong, but people can only click what the shop showed them. "
            "A live A/B test would settle it."
        )
    caveat = f"Nobody judged {shares}. They count as wrong although some may be right, so the true gap may differ."
    rows = results.summary.set_index(["segment", "metric", "model"])
    judged_only = (ALL, JUDGED_NDCG, results.followed)
    if judged_only in rows.index:
        caveat += f" Over judged hits alone, the difference is {_gap(rows.loc[judged_only])}."
    return caveat


def _changed_queries(results: SearchResults, mask: Mask) -> Iterator[str]:
    changes = results.changes
    lists = {"gain": changes[changes["gain"] > 0], "lose": changes[changes["gain"] < 0][::-1]}
    for verb, listed in lists.items():
        if len(listed):
            # A ranker reads an address as separate words, which no mask would recognize. So its reading is left out.
            shown = mask(figures.query_changes(listed[:LISTED]).drop(columns="read as"))
            about = note(f"{results.metric} before, with “{results.baseline}”, and after, with “{results.followed}”.")
            yield f"<section><h3>The queries that {verb} most</h3>{table(shown)}{about}</section>"
