"""What an experiment gives: tidy tables, and notes on how to read them. A folder of CSV files holds one."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lab.errors import LabError
from lab.readers.tables.formulas import map_texts, unescaped
from lab.readers.tables.writing import write_table
from lab.storage.outputs import replacing

Tables = Mapping[str, pd.DataFrame]
Figures = dict[str, go.Figure]
ABOUT = "about.json"


@dataclass(frozen=True)
class Findings:
    tables: dict[str, pd.DataFrame]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    name: str
    title: str
    tables: dict[str, pd.DataFrame] = field(repr=False)
    notes: list[str]
    settings: dict[str, Any] = field(repr=False)  # the preset, and the versions of the libraries
    draw: Callable[[Tables], Figures] = field(repr=False)
    versions: dict[str, int] | None = field(default=None, repr=False)  # of the experiment and of all that it used
    outdated: str = ""  # a sentence, if the code has changed since; it is also the first of the notes

    @property
    def label(self) -> str:
        simulated = any("data" in table for table in self.tables.values())
        parts = ["simulated"] if simulated else []
        parts.append(f"{self.settings['name']} preset")
        if self.outdated:
            parts.append("older code")
        return ", ".join(parts)

    @property
    def figures(self) -> Figures:
        """Each one's title has the label, so that it survives a screenshot."""
        figures = self.draw(self.tables)
        for figure in figures.values():
            figure.layout.title.text += f" ({self.label})"
        return figures


def check_folder(folder: Path) -> None:
    if folder.exists() and not (folder / ABOUT).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise LabError(f"{folder} exists and holds no experiment's results, so it stays. Choose another --out.")


def save(outcome: Outcome, folder: Path, figures: bool) -> None:
    about = {
        "tables": list(outcome.tables),
        "notes": outcome.notes,
        "versions": outcome.versions,
        "settings": outcome.settings,
    }
    for name, table in outcome.tables.items():
        write_table(table.round(6), folder / f"{name}.csv")
    with replacing(folder / ABOUT) as draft:  # last, so that it marks a whole result
        draft.write_text(json.dumps(about, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    if figures:
        for name, figure in outcome.figures.items():
            figure.write_html(folder / f"{name}.html")


def load(folder: Path) -> tuple[Findings, dict[str, Any]]:
    """The findings, and their settings."""
    about = json.loads((folder / ABOUT).read_text(encoding="utf-8"))
    tables = {}
    for name in about["tables"]:
        saved = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
        table = tables[name] = map_texts(saved, unescaped)
        for column in {"verdict", "reason"} & set(table):
            table[column] = table[column].astype("str").fillna("")
    return Findings(tables, about["notes"]), about["settings"]


def load_versions(folder: Path) -> dict[str, int] | None:
    """None for a result of the first release, which recorded none."""
    return json.loads((folder / ABOUT).read_text(encoding="utf-8")).get("versions")
