"""The chart behind a verdict: the very differences that decided it."""

import textwrap

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.numbers import signed
from lab.plotting.styles import GRAY, color, title_of
from lab.plotting.theme import bars, finish, plain
from lab.thesis.report.claims import Judged

CAPTION = (
    "A ringed point is a difference that the verdict rests on, and its bar is the 95% interval. The vertical line is "
    "the baseline, so right of it is better. A gray cross is the simple rival, against the same baseline."
)
_ROW = 118  # pixels
_AXIS = 62  # pixels for an axis and its title
_RIVAL_BELOW = 0.16  # of a row
_LABEL_ABOVE = 0.22
_LINE = 50  # characters that fit a phone's width


def _label(row: pd.Series) -> str:
    compared = textwrap.wrap(f"{title_of(row['model'])} against {title_of(row['baseline'])}", _LINE)
    return "<br>".join([f"<b>{plain(row['data'])}</b>", *map(plain, compared)])


def _add_labels(figure: go.Figure, rows: pd.DataFrame, panel: int) -> None:
    """Each stands above its point, so that the chart fits any width."""
    for place, (_, row) in enumerate(rows.iterrows()):
        figure.add_annotation(
            text=_label(row),
            x=0,
            xref="x domain",
            xanchor="left",
            y=place - _LABEL_ABOVE,
            yanchor="bottom",
            xshift=4,
            align="left",
            font_size=13,
            showarrow=False,
            row=panel,
            col=1,
        )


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


def evidence(judged: Judged) -> go.Figure:
    """Each measure has a panel, so that no axis mixes units. The title says where the verdict comes from."""
    comparisons = judged.comparisons
    panels = [rows.reset_index(drop=True) for _, rows in comparisons.groupby("measure", sort=False)]
    height = _ROW * len(comparisons) + _AXIS * (len(panels) - 1)
    figure = make_subplots(len(panels), row_heights=[len(rows) for rows in panels], vertical_spacing=_AXIS / height)
    for panel, rows in enumerate(panels, 1):
        _add_differences(figure, rows, panel)
        _add_labels(figure, rows, panel)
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
        figure.update_yaxes(visible=False, range=[len(rows) - 0.62, -0.62], row=panel)
    finish(figure, plain(f"{judged.label} ({judged.outcome.label})"), height + 110)
    return figure.update_layout(showlegend=False, title_font_size=14, margin={"l": 10, "r": 30, "b": 60})
