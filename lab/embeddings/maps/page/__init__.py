"""A map as one interactive HTML page, which serves as the file to send, in a notebook and in the app.

The page needs no network. Users' text reaches it only as JSON, and its scripts never read that text as markup.
"""

from __future__ import annotations

import json
from html import escape
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lab.embeddings.maps.looks import cluster_colors, hidden_words
from lab.embeddings.maps.page.colorings import colorings
from lab.embeddings.maps.typos import DRAWN, shares_on_word

if TYPE_CHECKING:
    from lab.embeddings.maps.vector_map import VectorMap

_SCRIPTS = ("model.js", "search.js", "drawing.js", "panel.js", "controls.js")
_LONGEST_CELLS = 200  # characters on average. A column of whole descriptions would make the file too large to send.


def page_html(found: VectorMap, in_app: bool = False) -> str:
    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text(encoding="utf-8")

    data = json.dumps(_data(found) | {"inApp": in_app}, separators=(",", ":"), allow_nan=False)
    return Template(read("map.html")).substitute(
        title=escape(found.title),
        style=read("map.css"),
        data=data.replace("<", "\\u003c"),  # so that no text can close the script's element
        script="\n".join(map(read, _SCRIPTS)),
    )


def page_columns(found: VectorMap) -> list[str]:
    """Those of the table's other columns that the page holds."""
    lengths = {name: _as_text(found.points[name]).str.len().mean() for name in found.columns}
    return [name for name in found.columns if lengths[name] <= _LONGEST_CELLS]


def _data(found: VectorMap) -> dict[str, Any]:
    """A *point* is a place in the picture. Several *rows* of the table share one if their text is the same."""
    places = found.places
    is_placed = found.place_of_row >= 0
    point_of_row = found.place_of_row[is_placed]
    table = found.points.loc[is_placed, page_columns(found)].reset_index(drop=True)
    columns = {name: _as_text(cells).tolist() for name, cells in table.items()}
    heights = places.groupby("cluster")["y"]
    clusters = found.clusters.assign(
        color=cluster_colors(found.clusters), top=heights.quantile(0.9), bottom=heights.quantile(0.1)
    )
    near_duplicates = found.near_pairs.sort_values("spelling", ascending=False, kind="stable")

    texts = [*places["label"], *columns, *(cell for cells in columns.values() for cell in cells)]
    if found.typos is not None:
        texts += found.typos["misspelling"].tolist()
    return {
        "title": found.title,
        "noun": found.noun,
        "summary": found.summary,
        "labels": places["label"].tolist(),
        "x": _rounded(places["x"], 5),
        "y": _rounded(places["y"], 5),
        "cluster": places["cluster"].tolist(),
        "kept": _rounded(places["neighbors_kept"], 2),
        "neighbors": found.neighbors.tolist(),
        "cosines": _rounded(found.cosines, 2),
        "clusters": clusters.to_dict("records"),
        "topics": found.topics.sort_values("size", ascending=False).to_dict("records"),
        "pointOfRow": point_of_row.tolist(),
        "columns": list(columns.items()),
        "colorings": colorings(places, clusters, table, point_of_row),
        "nearDuplicates": near_duplicates[["first", "second"]].to_numpy().tolist(),
        "typos": None if found.typos is None else _typos(found.typos, pd.Index(places["label"])),
        "hidden": [] if found.show_offensive else hidden_words(texts),
    }


def _typos(typos: pd.DataFrame, labels: pd.Index) -> dict[str, Any]:
    """A typo that has no vector is nearest to point -1, and has rank 0."""
    shares = shares_on_word(typos)
    models = []
    for name, rows in typos.groupby("model", sort=False):
        nearest = labels.get_indexer(rows["nearest"]).tolist()
        ranks = rows["rank"].fillna(0).astype(int).tolist()
        share = {"share": shares[name], "percent": f"{shares[name]:.0%}"}
        models.append({"name": name, "nearest": nearest, "ranks": ranks} | share)
    pairs = typos[: len(typos) // 2]
    meant = labels.get_indexer(pairs["correction"]).tolist()
    return {"spellings": pairs["misspelling"].tolist(), "meant": meant, "models": models, "drawn": DRAWN}


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype(str).fillna("")


def _rounded(values: pd.Series | np.ndarray, digits: int) -> list[Any]:
    return np.asarray(values, dtype=float).round(digits).tolist()
