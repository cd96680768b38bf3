"""Inside a click model: its stages, and what moved one prediction."""

import pandas as pd
import plotly.graph_objects as go

from lab.ctr.explaining.explanations import shortened
from lab.plotting.styles import BLUE, GRAY, RED
from lab.plotting.theme import finish, plain

LONGEST_NAME = 30  # of an ad in a title
LONGEST_PIECE = 16
_COLUMNS = {"query": (-1, "#DCEEF9"), "ad": (1, "#FBEBCB"), "both": (0, "#E3E3E3")}  # side -> x and fill


def diagram(stages: pd.DataFrame, title: str) -> go.Figure:
    """From `evaluation.anatomy.stages`: the two sides run down and join."""
    figure, last = go.Figure(), dict[str, tuple[int, int]]()
    for row in stages.itertuples():
        above = [last[row.side]] if row.side in last else list(last.values()) if row.side == "both" else []
        (x, fill), y = _COLUMNS[row.side], above[0][1] + 1 if above else 0
        for from_x, from_y in above:
            figure.add_scatter(x=[from_x, x], y=[from_y, y], mode="lines", line={"color": GRAY}, hoverinfo="skip")
        name = row.stage if above else f"{row.side}: {row.stage}"
        text = f"<b>{name}</b><br>→ {row.shape}" + (f", with {row.parameters:,} parameters" if row.parameters else "")
        figure.add_annotation(x=x, y=y, text=text, showarrow=False, bgcolor=fill, borderpad=5, font_color="#222")
        last[row.side] = x, y
    figure.update_xaxes(visible=False, range=[-2, 2]).update_yaxes(visible=False, range=[last["both"][1] + 0.5, -0.5])
    return finish(figure, title, 480).update_layout(showlegend=False, margin_b=10)


def explanation(effects: pd.DataFrame) -> go.Figure:
    """From `evaluation.explanations.explain`. Its `attrs` may name the `ad`."""
    places = list(range(len(effects)))
    colors = [BLUE if effect > 0 else RED for effect in effects["effect"]]
    figure = go.Figure(
        go.Bar(x=places, y=effects["effect"], marker_color=colors, hovertemplate="%{y:+.1%}<extra></extra>")
    )
    for name, rows in effects.reset_index(drop=True).groupby("field", sort=False):
        figure.add_vline(rows.index[0] - 0.5, line={"color": GRAY, "width": 1}, annotation_text=name)
    labels = [plain(shortened(piece, LONGEST_PIECE)) for piece in effects["piece"]]
    figure.update_xaxes(tickvals=places, ticktext=labels, autotickangles=[0, -45, -90], automargin=True)
    low, high = min(0, effects["effect"].min()), max(0, effects["effect"].max())
    span = [low - 0.05 * (high - low), high + 0.2 * (high - low)]  # with room for the fields' names
    figure.update_yaxes(title="rate lost without it", range=span, tickformat="+.2~%", zerolinecolor=GRAY)
    rate = f"{effects['predicted'].iloc[0]:.1%}"
    simulated = " (simulated)" if effects.attrs.get("simulated") else ""
    ad = plain(shortened(effects.attrs.get("ad") or "this ad", LONGEST_NAME))
    return finish(figure, f"Why “{ad}” gets {rate}{simulated}", 340)
