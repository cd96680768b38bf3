"""A finished map, as `lab.map_vectors` gives it."""

from __future__ import annotations

from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lab.embeddings.maps.typos import summary
from lab.errors import LabError
from lab.storage.outputs import check_output_file, replacing
from lab.storage.paths import PathLike, as_path
from lab.storage.runs import Run

if TYPE_CHECKING:
    import plotly.graph_objects as go

NO_CLUSTER = -1
_PLAIN_NUMBER = r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?)?"  # or nothing. A code such as `007` is none.


class VectorMap:
    """Words or texts on a plane.

    points: a row for each word or text, in the order given: `label`, `x`, `y`, `cluster`, `cluster_name`,
        `neighbors_kept`, and the table's other columns. A text with no known word has no `x` and `y`, and cluster -1.
    clusters: `cluster`, `name`, `size`, and the `x` and `y` of its middle. The largest comes first.
    duplicates: the pairs of texts that are equal or nearly so.
    typos: for two models, the word `nearest` to each misspelling, and the `rank` of the word that was meant.
    figure: a plotly figure.
    notes: what was sampled or left out.
    """

    def __init__(
        self,
        run: Run,
        rows: pd.DataFrame,
        texts: pd.Series,
        model: str,
        noun: str,
        notes: list[str],
        show_offensive: bool,
    ) -> None:
        """`texts` holds each row's label as the run has it. Rows with one text share one of the run's `places`."""
        self.model, self.noun, self.notes, self.show_offensive = model, noun, notes, show_offensive
        self.typos: pd.DataFrame | None = None
        self.places = run.table("places")
        self.topics = run.table("topics")
        self.near_pairs = run.table("pairs")  # of places
        self.neighbors = run.array("neighbors")  # [places, k]
        self.cosines = run.array("cosines")  # [places, k]
        self.place_of_row = pd.Index(self.places["label"]).get_indexer(texts)  # [rows], -1 for a row without one
        self.columns = list(rows.columns[1:])  # that came with the labels

        placed = self.places.reindex(self.place_of_row).set_axis(rows.index)
        cluster = placed["cluster"].fillna(NO_CLUSTER).astype(int)
        self.clusters = run.table("clusters").rename_axis("cluster").reset_index()
        self.clusters["size"] = cluster.value_counts().reindex(self.clusters["cluster"]).to_numpy()
        self.points = rows[["label"]].assign(
            x=placed["x"],
            y=placed["y"],
            cluster=cluster,
            cluster_name=cluster.map(self.clusters["name"]),
            neighbors_kept=placed["neighbors_kept"],
        )
        self.points[self.columns] = rows[self.columns]

    @property
    def neighbors_kept(self) -> float:
        """The mean share of a point's ten nearest neighbors in the model that are its ten nearest in the picture."""
        return float(self.places["neighbors_kept"].mean())

    @cached_property
    def first_rows(self) -> np.ndarray:
        """[places] The position in `points` of each place's first row."""
        places, rows = np.unique(self.place_of_row, return_index=True)
        return rows[places >= 0]

    @cached_property
    def duplicates(self) -> pd.DataFrame:
        """`label`, `other`, how alike their `spelling` is, their `cosine`, and their `row` and `other_row` in `points`.

        A repeated text is paired with its first row. The most alike come first.
        """
        near = self.near_pairs
        near = near.assign(first=self.first_rows[near["first"]], second=self.first_rows[near["second"]])
        placed = np.flatnonzero(self.place_of_row >= 0)
        same = pd.DataFrame({"first": self.first_rows[self.place_of_row[placed]], "second": placed})
        same = same[same["first"] != same["second"]].assign(cosine=1.0, spelling=1.0)
        pairs = pd.concat([same, near]).sort_values(["spelling", "cosine"], ascending=False, kind="stable")
        first, second = self.points.iloc[pairs["first"]], self.points.iloc[pairs["second"]]
        columns = {"label": first["label"], "other": second["label"], "spelling": pairs["spelling"].round(3)}
        columns |= {"cosine": pairs["cosine"].round(3), "row": first.index, "other_row": second.index}
        return pd.DataFrame({name: cells.to_numpy() for name, cells in columns.items()})

    @property
    def title(self) -> str:
        if self.typos is not None:
            return f"Where {' and '.join(self.typos['model'].unique())} put the same typos"
        return f"{len(self.places):,} {self.noun}, as {self.model} sees them"

    @property
    def summary(self) -> list[str]:
        """A few sentences on what the map shows, and how far it can be trusted."""
        k = self.neighbors.shape[1]
        kept = f"The picture keeps {self.neighbors_kept:.0%} of each point's {k} nearest neighbors, on average."
        return [*([] if self.typos is None else [summary(self.typos)]), *([kept] if k > 1 else []), *self.notes]

    @property
    def figure(self) -> go.Figure:
        from lab.embeddings.maps import figures

        return figures.clusters_figure(self) if self.typos is None else figures.typos_figure(self, self.typos)

    def to_html(self) -> str:
        """The whole interactive page. It needs no network."""
        from lab.embeddings.maps.page import page_html

        return page_html(self)

    def to_atlas(self) -> pd.DataFrame:
        """The `points` that have a place, with `neighbors` as Embedding Atlas reads them: by position, from 0."""
        is_placed = self.place_of_row >= 0
        position = np.cumsum(is_placed) - 1  # [rows]
        ids = position[self.first_rows[self.neighbors]]  # [places, k]
        distances = 1 - self.cosines  # [places, k]
        neighbors = [{"ids": ids[place], "distances": distances[place]} for place in self.place_of_row[is_placed]]
        table = self.points[is_placed].reset_index(drop=True)
        mixed = [name for name in table if pd.api.types.infer_dtype(table[name]).startswith("mixed")]
        table = table.astype(dict.fromkeys(mixed, "str"))
        for name in self.columns:  # A CSV file's cells are text, and Atlas draws a histogram only of numbers.
            if isinstance(table[name].dtype, pd.StringDtype) and table[name].str.fullmatch(_PLAIN_NUMBER).all():
                table[name] = pd.to_numeric(table[name])
        return table.assign(neighbors=neighbors)

    def save(self, file: PathLike) -> Path:
        """Write the page as `.html`, or the table for Embedding Atlas as `.parquet`."""
        path = check_map_file(file)
        with replacing(path) as draft:
            if path.suffix.lower() == ".parquet":
                self.to_atlas().to_parquet(draft, index=False)
            else:
                draft.write_text(self.to_html(), encoding="utf-8")
        return path

    def __repr__(self) -> str:
        return f"<VectorMap: {len(self.points):,} {self.noun} in {len(self.clusters)} clusters>"

    def _repr_html_(self) -> str:
        attributes = 'sandbox="allow-scripts allow-downloads" style="width:100%; height:640px; border:0"'
        return f'<div><iframe {attributes} srcdoc="{escape(self.to_html())}"></iframe></div>'


def check_map_file(file: PathLike) -> Path:
    path = as_path(file)
    if path.suffix.lower() not in (".html", ".htm", ".parquet"):
        raise LabError(f"The name {path} must end in .html, for a page, or in .parquet, for Embedding Atlas.")
    check_output_file(path)
    return path
