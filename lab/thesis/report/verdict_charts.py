"""The chart behind a verdict: the very differences that decided it."""

import textwrap

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.numbers import signed
from lab.plotting.styles import GRAY, color, title_of
from lab.plotting.theme import bars, finish, plain

CAPTION = (
    "A ringed point is a difference that the verdict rests on, and its bar is the 95% interval. The vertical line is "
    "the baseline, so right of it is better. A gray cross is the simple rival, against the same baseline."
)
_ROW = 78  # pixels
_AXIS = 62  # pixels for an axis and its title
_RIVAL_BELOW = 0.27  # of a row


def _label(row: pd.Series) -> str:
    lines = textwrap.wrap(row["data"], 44)
    compared = textwrap.wrap(f"{title_of(row['model'])} against {title_of(row['baseline'])}", 44)
    return "<br>".join([*(f"<b>{plain(line)}</b>" for line in lines), *map(plain, compared)])


def _add_differences(figure: go.Figure, rows: pd.DataFrame, panel: int) -> None:
    unit = rows["unit"].iloc[0]
    figure.add_scatter(
        x=rows["difference"],
        y=rows.index,
        error_x=bars(rows, "difference") | {"color": GRAY, "thickness": 2},
        mode="markers+text",
        text=[f"<b>{signed(value, unit)}</b>" for value in rows["difference"]],
        textposition="top center",
        cliponaxis=False,
        marker={"color": rows["model"].map(color), "size": 14, "line": {"color": GRAY, "width": 3}},
        hovertext=rows["finding"],
        hovertemplate="%{text}: %{hovertext}<extra></extra>",
        name="claimed",
        row=panel,
        col=1,
    )
    rivals = rows.dropna(subset="rival_difference")
    figure.add_scatter(
        x=rivals["rival_difference"],
        y=rivals.index + _RIVAL_BELOW,
        error_x=bars(rivals, "rival_difference") | {"color": GRAY, "thickness": 0.7},
        mode="markers+text",
        text=[plain(title_of(name)) for name in rivals["rival"]],
        textposition="bottom center",
        textfont={"color": GRAY, "size": 12},
        cliponaxis=False,
        marker={"color": GRAY, "symbol": "x", "size": 8},
        hovertext=[signed(value, unit) for value in rivals["rival_difference"]],
        hovertemplate="%{text}: %{hovertext}<extra></extra>",
        name="simple rival",
        row=panel,
        col=1,
    )


def evidence(comparisons: pd.DataFrame, title: str) -> go.Figure:
    """From `claims.judge`. Each measure has a panel, so that no axis mixes units."""
    panels = [rows.reset_index(drop=True) for _, rows in comparisons.groupby("measure", sort=False)]
    height = _ROW * len(comparisons) + _AXIS * (len(panels) - 1)
    figure = make_subplots(len(panels), row_heights=[len(rows) for rows in panels], vertical_spacing=_AXIS / height)
    for panel, rows in enumerate(panels, 1):
        _add_differences(figure, rows, panel)
        measure = rows["measure"].iloc[0]
        unit = rows["unit"].iloc[0]
        figure.update_xaxes(
            title=f"change in {measure}" if unit else f"difference in {measure}",
            title_standoff=6,
            ticksuffix=unit,
            tickformat="+~g",
            rangemode="tozero",
            zeroline=True,
            zerolinecolor=GRAY,
            zerolinewidth=2,
            row=panel,
        )
        figure.update_yaxes(
            tickvals=rows.index,
            ticktext=[_label(row) for _, row in rows.iterrows()],
            range=[len(rows) - 0.4, -0.45],
            showgrid=False,
            zeroline=False,
            automargin=True,
            ticklabelstandoff=24,
            row=panel,
        )
    finish(figure, plain(title), height + 110)
    return figure.update_layout(showlegend=False, title_xref="container", title_x=0.005, margin_r=60, margin_b=60)
