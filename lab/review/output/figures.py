"""The account review's map, and its tables laid out for reading."""

import math
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import BLUE, RED
from lab.plotting.theme import finish, plain
from lab.review.advice.keywords import AS_TARGET
from lab.review.advice.negatives import EXACT
from lab.review.judging import CLEAR, LOOK, WORSE
from lab.review.review import TO_ADD, TO_EXCLUDE, Facts

_WIDTH, _HEIGHT = 900, 560  # of the map, in units that are about a pixel
_FILLED = 0.2  # the share of the map that the circles cover
_LABELLED = 32
_LETTER, _LINE = 7.2, 15  # a label's letters are so wide, and its lines so high
_NAMES = ("term", "theme", "keyword", "intent", "campaign", "match_type")  # a table's first such column names its rows
_TEXTS = {  # a column of text, and its heading
    "advice": "advice",
    "note": "what it would block",
    "ad_group": "best ad group",
    "now_in": "runs in",
    "examples": "example queries",
    "candidate": "part of",
    "words": "words",
}


def money(amount: float, currency: str, digits: int | None = None) -> str:
    """With cents below 100, unless `digits` says otherwise."""
    if digits is None:
        digits = 2 if abs(amount) < 100 else 0
    sign = "−" if round(amount, digits) < 0 else ""
    return f"{sign}{currency}{' ' * currency[-1:].isalpha()}{abs(amount):,.{digits}f}"


def count(value: float) -> str:
    """Conversions may be fractions."""
    return f"{value:,.{0 if value >= 1000 else 1 if value >= 1 else 2}f}".removesuffix(".00").removesuffix(".0")


def verdicts(table: pd.DataFrame) -> list[str]:
    pairs = zip(table["result"], table["evidence"], strict=True)
    return [f"{result}: {evidence}" if result else evidence for result, evidence in pairs]


def cost_per_conversion(row: Mapping[str, Any], currency: str) -> str:
    """With its 95% interval, which has no upper end where next to nothing converted."""
    value, low, high = (row[f"cost_per_conversion{end}"] for end in ("", "_low", "_high"))
    if math.isnan(low):
        return "no cost"
    digits = 2 if low < 10 else 0
    span = f"over {money(low, '', digits)}"
    if high < 1000 * low:
        span = f"{money(low, '', digits)} to {money(high, '', digits)}"
    return f"{'none' if math.isnan(value) else money(value, currency, digits)} ({span})"


def return_on_spend(row: Mapping[str, Any]) -> str:
    if math.isnan(row["roas"]):
        return "no cost"
    return f"{row['roas']:,.2f} ({row['roas_low']:,.2f} to {row['roas_high']:,.2f})"


def result_rows(table: pd.DataFrame, facts: Facts, *texts: str, stake: bool = True) -> pd.DataFrame:
    """Themes, terms or candidates as text: the name, the main numbers, the verdict, and the columns `texts`."""
    rows = table.to_dict("records")

    def each(form: Callable[[dict[str, Any]], str]) -> list[str]:
        return [form(row) for row in rows]

    name = table.columns.intersection(_NAMES)[0]
    shown = {name.replace("_", " "): table[name].tolist()}
    shown |= {column: table[column].tolist() for column in ("kind", "variants") if column in table}
    if "queries" in table:
        shown["queries"] = each(lambda row: f"{row['queries']:,}")
    if facts.benchmark:
        shown["cost"] = each(lambda row: money(row["cost"], facts.currency))
        shown["clicks"] = each(lambda row: f"{row['clicks']:,}")
        shown["conversions"] = each(lambda row: count(row["conversions"]))
        if facts.roas:
            shown["return on spend (95% interval)"] = each(return_on_spend)
        else:
            shown["cost per conversion (95% interval)"] = each(lambda row: cost_per_conversion(row, facts.currency))
        column = "expected_saving" if "expected_saving" in table else "excess_cost"
        at_stake = {column.replace("_", " "): each(lambda row: money(row[column], facts.currency, 0))}
    else:
        shown["impressions"] = each(lambda row: f"{row['impressions']:,}")
        shown["clicks"] = each(lambda row: f"{row['clicks']:,}")
        if "conversions" in table:
            shown["conversions"] = each(lambda row: count(row["conversions"]))
        shown["clicks over expected (95% interval)"] = each(
            lambda row: f"{row['ratio']:.2f} ({row['low']:.2f} to {row['high']:.2f})"
        )
        at_stake = {"missed clicks": each(lambda row: money(row["missed_clicks"], "", 0))}
    shown |= at_stake if stake else {}
    shown["evidence" if "advice" in table else "result"] = (
        table["evidence"].tolist() if "advice" in table else verdicts(table)
    )
    shown |= {_TEXTS[column]: table[column].tolist() for column in texts}
    return pd.DataFrame(shown, dtype=str)


def candidate_rows(candidates: pd.DataFrame, action: str, facts: Facts) -> pd.DataFrame:
    """From `Review.candidates_to`."""
    if action == TO_EXCLUDE:
        return result_rows(candidates, facts, "advice", "note", "examples")
    paths = zip(candidates["campaign"], candidates["ad_group"], strict=True)
    placed = candidates.assign(ad_group=[" › ".join(filter(None, path)) for path in paths])
    texts = ["ad_group"] if action == TO_ADD else ["ad_group", "now_in"]
    texts *= bool(placed["ad_group"].any())
    texts += ["advice"] * bool((candidates["advice"] == AS_TARGET).any())
    rows = result_rows(placed, facts, *texts, stake=False)
    if action == TO_ADD:
        rows.insert(1, "tier", candidates["tier"].astype(str).to_numpy())
    return rows


def negative_rows(negatives: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """From `Review.negatives`. An exact match stands in brackets."""
    texts = negatives["keyword"].mask(negatives["criterion_type"] == EXACT, "[" + negatives["keyword"] + "]")
    rows = result_rows(negatives.assign(keyword=texts), facts, "candidate", "note", "examples")
    rows = rows.rename(columns={"keyword": "negative keyword"})
    if not facts.benchmark:
        return rows
    rows["result"] = [f"{min(chance, 0.99):.0%}" for chance in negatives["chance_of_waste"]]
    rows = rows.rename(columns={"result": "chance of waste"})
    return rows.drop(columns=[name for name in rows if name.endswith("interval)")])


def theme_map(themes: pd.DataFrame, facts: Facts, simulated: bool = False) -> go.Figure:
    """A circle for each theme. Its area is the theme's cost, or else its impressions, and its color the result."""
    sizes = themes["cost" if facts.benchmark else "impressions"].to_numpy(dtype=float).clip(min=0)
    radii = np.sqrt(_FILLED * _WIDTH * _HEIGHT * sizes / sizes.sum() / np.pi).clip(min=4)
    weight = sizes * themes["evidence"].map({CLEAR: 20, LOOK: 3}).fillna(1).to_numpy()
    is_labelled = weight >= np.sort(weight)[::-1][:_LABELLED].min()
    labels = [_label(name) if shown else [] for name, shown in zip(themes["theme"], is_labelled, strict=True)]

    # A label stands in its circle if it fits there, and else below it.
    label_sizes = np.array([[_LETTER * max(map(len, lines), default=0), _LINE * len(lines)] for lines in labels])
    is_inside = np.hypot(*label_sizes.T) <= 2 * radii
    below = np.where(is_inside, 0, label_sizes[:, 1])
    boxes = np.column_stack([np.maximum(2 * radii, label_sizes[:, 0]), 2 * radii + below]) + 6  # [themes, 2]
    x, middle = _apart(themes[["x", "y"]].to_numpy(), boxes).T
    y = middle + below / 2

    figure = go.Figure()
    hovers = _hovers(themes, facts)
    said = np.array(verdicts(themes))
    shades = [_shade(*pair) for pair in zip(themes["result"], themes["evidence"], strict=True)]
    is_clear = (themes["evidence"] == CLEAR).to_numpy()
    for verdict in sorted(set(said), key=lambda text: (not text, not text.startswith(WORSE), text)):
        rows = np.flatnonzero(said == verdict)
        turn = np.append(np.linspace(0, 2 * np.pi, 49), np.nan)  # a gap ends each circle
        figure.add_scatter(
            x=(x[rows, None] + radii[rows, None] * np.cos(turn)).ravel().round(1).tolist(),
            y=(y[rows, None] + radii[rows, None] * np.sin(turn)).ravel().round(1).tolist(),
            mode="none",
            fill="toself",
            fillcolor=shades[rows[0]],
            name=verdict or "within chance",
            hoverinfo="skip",
        )
    figure.add_scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"size": 2 * radii, "opacity": 0, "color": "#eee"},
        hovertext=hovers,
        hoverinfo="text",
        showlegend=False,
    )
    for rows, font in ((is_inside & is_clear, {"color": "white"}), (~(is_inside & is_clear), {})):
        figure.add_scatter(
            x=x[rows],
            y=np.where(is_inside, y, y - radii - below / 2)[rows],
            mode="text",
            text=["<br>".join(map(plain, labels[row])) for row in np.flatnonzero(rows)],
            textfont={"size": 12} | font,
            hoverinfo="skip",
            showlegend=False,
        )
    title = f"Themes, sized by {'spend' if facts.benchmark else 'impressions'}" + " (simulated clicks)" * simulated
    figure.update_xaxes(visible=False, range=[0, _WIDTH], fixedrange=True)
    figure.update_yaxes(visible=False, range=[0, _HEIGHT], fixedrange=True, scaleanchor="x")
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False}
    finished = finish(figure, title, _HEIGHT + 90)
    return finished.update_layout(showlegend=True, legend=legend, margin={"l": 0, "r": 0, "t": 40, "b": 50})


def _shade(result: str, evidence: str) -> str:
    if not result:
        return "rgba(136, 136, 136, 0.3)"
    red, green, blue = bytes.fromhex((RED if result in WORSE else BLUE)[1:])
    return f"rgba({red}, {green}, {blue}, {1 if evidence == CLEAR else 0.35})"


def _label(name: str) -> list[str]:
    """As many of the name's parts as fit two short lines."""
    parts = name.partition(": ")[0].split(", ")
    while len(parts) > 1 and len(textwrap.wrap(", ".join(parts), 14)) > 2:
        parts.pop()
    return textwrap.wrap(", ".join(parts), 14, max_lines=2, placeholder="…")


def _hovers(themes: pd.DataFrame, facts: Facts) -> list[str]:
    hovers = []
    for row in result_rows(themes, facts, "examples", stake=False).to_dict("records"):
        name = row.pop("theme")
        lines = [plain(f"{heading}: {cell}"[:110]) for heading, cell in row.items() if cell]
        hovers.append("<br>".join([f"<b>{plain(name)}</b>", *lines]))
    return hovers


def _apart(coordinates: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """[items, 2] centers near `coordinates`, at which boxes of these sizes lie on the map and overlap little."""
    frame = np.array([_WIDTH, _HEIGHT])
    ranks = (coordinates.argsort(axis=0).argsort(axis=0) + 0.5) / len(coordinates)  # spread evenly, in the same order
    centers = ranks * frame
    for _ in range(400):
        offsets = centers[:, None] - centers[None]  # [items, items, 2]
        depths = (boxes[:, None] + boxes[None]) / 2 - np.abs(offsets)  # [items, items, 2]
        overlap = (depths > 0).all(axis=2, keepdims=True)
        is_way_out = depths == depths.min(axis=2, keepdims=True)
        centers += 0.55 * (np.sign(offsets) * depths * is_way_out * overlap).sum(axis=1)
        centers = centers.clip(boxes / 2, frame - boxes / 2)
    return centers


def term_rows(terms: pd.DataFrame) -> pd.DataFrame:
    """A table of words or phrases, laid out for reading."""
    shown = terms.loc[:, :"expected"].map(
        lambda cell: cell if isinstance(cell, str) else f"{cell:,.{2 * isinstance(cell, float)}f}"
    )
    shown[shown.columns[1]] = [text if len(text) <= 40 else f"{text[:39]}…" for text in shown.iloc[:, 1]]
    shown["clicks over expected (95% interval)"] = [
        f"{r.ratio:.2f} ({r.low:.2f} to {r.high:.2f})" for r in terms.itertuples()
    ]
    return shown.assign(review=terms["review"]).rename(columns=lambda name: name.replace("_", " "))
