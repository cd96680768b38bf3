"""A comparison of rankers, as a figure and as tables to read."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.metrics.intervals import HIGHER, LOWER
from lab.plotting.numbers import difference, number, with_interval
from lab.plotting.styles import BLUE, GRAY, GREEN, ORANGE, PURPLE, RED, STYLES, Style
from lab.plotting.theme import bars, finish, trace_style
from lab.retrieval.evaluation.results import (
    ALL,
    CLEAN,
    JUDGED_NDCG,
    MISSPELLED,
    MRR,
    NDCG,
    NO_HIT,
    RECALL,
    SEEN,
    UNSEEN,
    SearchResults,
)
from lab.retrieval.rankers import hits

STYLES.update(
    {
        hits.BM25: Style(GRAY, "circle-open"),
        hits.EDIT_DISTANCE: Style(GRAY, "square-open"),
        hits.CORRECTOR: Style(GRAY, "diamond-open"),
        hits.ANALYZED: Style(GRAY, "circle"),
        hits.POPULARITY: Style(GRAY, "square"),
        hits.LOOKUP: Style(GRAY, "diamond"),
        hits.vectors_ranker("everyday"): Style(PURPLE, "pentagon"),
        hits.ENCODER: Style(ORANGE, "hexagon-open"),
        hits.ENCODER_HYBRID: Style(ORANGE, "hexagon"),
        hits.CROSS_ENCODER: Style(ORANGE, "hexagram"),
        hits.catalog_only(hits.TWO_TOWER): Style(GREEN, "triangle-up-open"),
        hits.TWO_TOWER: Style(GREEN, "triangle-up"),
        hits.catalog_only(hits.BLEND): Style(BLUE, "diamond-open"),
        hits.BLEND: Style(BLUE, "diamond"),
        hits.RERANKER: Style(RED, "star"),
    }
)
_DEFINITIONS = {
    NDCG: "nDCG@10 is 1 if the first ten hits are the best products in the best order, and 0 if none is relevant.",
    MRR: "MRR@10 is 1 if the first hit is relevant, a half if only the second is, and so on.",
    RECALL: "Recall@100 is the share of the relevant products that are among the first hundred hits.",
    NO_HIT: "“No hit” is the share of the queries that find nothing, so less is better.",
    JUDGED_NDCG: "nDCG@10 of judged hits skips the hits that nobody judged, instead of counting them as irrelevant.",
}
_MRR_OF_CLICKS = (
    "MRR@10 is 1 if the clicked product comes first, a half if it comes second, and so on, over all clicks."
)


def definition(results: SearchResults, metric: str) -> str:
    return _MRR_OF_CLICKS if metric == MRR and "clicks" in results.queries else _DEFINITIONS[metric]


def how_to_read(results: SearchResults, metric: str) -> str:
    """The caption of `ranker_chart`."""
    return f"{definition(results, metric)} The dotted line is “{results.baseline}”, and the bars are 95% intervals."


def main_rankers(results: SearchResults) -> list[str]:
    """The baseline, the two-tower vectors alone, and the index's ranker."""
    wanted = dict.fromkeys([results.baseline, hits.TWO_TOWER, results.followed])
    return [model for model in wanted if model in results.rankers["model"].tolist()]


def ranker_chart(summary: pd.DataFrame, metric: str, title: str) -> go.Figure:
    """A row a ranker, and a panel each for misspelled and clean queries; or after a later period, for seen and unseen.

    The line is the baseline's score.
    """
    has_periods = summary["segment"].isin([SEEN, UNSEEN]).any()
    shown = [SEEN, UNSEEN] if has_periods else [MISSPELLED, CLEAN]
    rows = summary[(summary["metric"] == metric) & summary["segment"].isin(shown)]
    segments = list(rows.groupby("segment", sort=False))
    titles = [f"{part['queries'].iloc[0]:,} {segment} queries" for segment, part in segments]
    figure = make_subplots(1, len(segments), shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.05)
    for column, (_, part) in enumerate(segments, 1):
        for model, row in part.groupby("model", sort=False):
            style = trace_style(model) | {"mode": "markers", "marker_size": 12, "hovertemplate": "%{x:.3f}"}
            figure.add_scatter(
                x=row["value"], y=[style["name"]], error_x=bars(row, "value"), row=1, col=column, **style
            )
        baseline = part.loc[part["model"] == part["against"], "value"].iloc[0]
        figure.add_vline(baseline, line={"color": GRAY, "dash": "dot"}, row=1, col=column)
        figure.update_xaxes(range=_span(part), row=1, col=column)
    figure.update_annotations(font_size=14)
    figure.update_xaxes(title=metric, tickformat=".1~%" if metric == NO_HIT else None)
    figure.update_yaxes(automargin=True, autorange="reversed")
    height = 170 + 26 * rows["model"].nunique()
    return finish(figure, title, height).update_layout(showlegend=False, margin_t=80 if title else 30)


def frequency_chart(by_frequency: pd.DataFrame, models: list[str], title: str) -> go.Figure:
    """A curve for each of the `models`, over bands of how often a query was clicked before."""
    metric = by_frequency["metric"].iloc[0]
    rows = by_frequency[by_frequency["metric"] == metric]
    figure = go.Figure()
    for model in models:
        own = rows[rows["model"] == model]
        bands = [f"{band}<br>{count:,} queries" for band, count in zip(own["segment"], own["queries"], strict=True)]
        figure.add_scatter(x=bands, y=own["value"], error_y=bars(own, "value"), **trace_style(model))
    figure.update_xaxes(title="the query's clicks in the earlier period", type="category")
    span = _span(rows[rows["model"].isin(models)])
    figure.update_yaxes(title=metric, range=span, tickformat=".1~%" if metric == NO_HIT else None)
    return finish(figure, title, 420)


def _span(rows: pd.DataFrame) -> list[float]:
    """An axis for scores from 0 to 1. Around equal scores, plotly would draw one that runs a whole unit each way."""
    ends = rows[["value", "low", "high"]]
    low = max(0, ends.min(axis=None) - 0.02)
    high = min(1, ends.max(axis=None) + 0.02)
    margin = 0.05 * (high - low)  # for a marker at either end
    return [low - margin, high + margin]


def ranker_scores(summary: pd.DataFrame, segment: str) -> pd.DataFrame:
    """A row a ranker: the first metric with its interval and its difference from the baseline, then the others."""
    metrics = list(summary[summary["segment"] == segment].groupby("metric", sort=False))
    name, first = metrics[0]
    columns = {
        "ranker": first["model"].tolist(),
        f"{name} (95% interval)": [with_interval(row.value, row.low, row.high) for row in first.itertuples()],
        f"against {first['against'].iloc[0]}": [
            difference(row.difference, row.difference_low, row.difference_high) for row in first.itertuples()
        ],
    }
    for name, rows in metrics[1:]:
        columns[name] = [f"{value:.1%}" if name == "no hit" else number(value) for value in rows["value"]]
    return pd.DataFrame(columns)


def ranker_costs(rankers: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "ranker": rankers["model"],
        "a query takes": ["" if pd.isna(time) else f"{time:.1f} ms" for time in rankers["milliseconds"]],
        "hits that nobody judged": ["" if pd.isna(share) else f"{share:.0%}" for share in rankers["unjudged"]],
    }
    if "seconds" in rankers:
        columns["preparing the catalog takes"] = [
            "" if pd.isna(time) else f"{time:,.0f} s" for time in rankers["seconds"]
        ]
    return pd.DataFrame(columns)


def query_changes(changes: pd.DataFrame) -> pd.DataFrame:
    """From `SearchResults.changes`."""
    columns = {
        "query": changes["query"],
        "read as": changes["read_as"],
        "before": changes["before"].map("{:.2f}".format),
        "after": changes["after"].map("{:.2f}".format),
    }
    return pd.DataFrame(columns)


def finding(results: SearchResults) -> str:
    """Which ranker won on all queries, or which ones tie, and how the index's own ranker did."""
    return "These clicks are simulated. " * results.simulated + f"{_winner(results)} {_indexed(results)}"


def _winner(results: SearchResults) -> str:
    standings = results.standings
    best, second = standings.iloc[0], standings.iloc[1]
    metric = "share of queries with no hit" if results.metric == NO_HIT else results.metric
    if standings["value"].nunique() == 1:
        return f"Every ranker has the same {metric}, {best['value']:.3f}."
    if pd.isna(second["difference_low"]):
        return (
            f"“{best.name}” has the best {metric}, {best['value']:.3f}, but there are too few queries "
            f"({results.queries['query'].nunique()}) to tell the rankers apart."
        )
    *others, last = [f"“{name}” ({value:.3f})" for name, value in standings.loc[standings["ties"], "value"].items()]
    if others:
        return f"The best {metric} is a tie of {', '.join(others)} and {last}: chance may explain their order."
    ends = sorted(-results.sign * second[["difference_low", "difference_high"]])
    lead = difference(abs(second["difference"]), *ends)
    article = "an" if results.metric in (NDCG, MRR, JUDGED_NDCG) else "a"
    return (
        f"“{best.name}” wins, with {article} {metric} of {best['value']:.3f}. Its lead over “{second.name}” is {lead}."
    )


def _indexed(results: SearchResults) -> str:
    if results.indexed is None:
        return (
            "An index ranks by the reranker if that does as well as the blend on held-out queries, else by the blend."
        )
    uses = f"An index of these files ranks by the {results.indexed}"
    if results.indexed not in results.standings.index:
        return f"{uses}, which could not be scored: it needs more of the judged queries than a test leaves it."
    own = results.summary.set_index(["segment", "metric", "model"]).loc[(ALL, results.metric, results.indexed)]
    if pd.isna(own["difference_low"]):
        return f"{uses}."
    behind = "" if results.standings.loc[results.indexed, "ties"] else f", consistently worse than “{results.best}”"
    if own["difference"] == 0:
        return f"{uses}, which scores {own['value']:.3f}{behind}, as “{own['against']}” does."
    better, worse = (HIGHER, LOWER) if results.sign > 0 else (LOWER, HIGHER)
    meaning = {better: "a clear gain", worse: "a clear loss"}.get(own["verdict"], "which chance may explain")
    gap = difference(own["difference"], own["difference_low"], own["difference_high"])
    return f"{uses}, which scores {own['value']:.3f}{behind}. Against “{own['against']}”, that is {gap}, {meaning}."
