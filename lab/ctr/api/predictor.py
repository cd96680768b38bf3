"""Using a trained click model: its predictions, and the words behind one of them."""

from functools import cached_property

import pandas as pd

from lab.checks import check_choice, check_range
from lab.ctr import jobs
from lab.ctr.api.logs import check_outputs
from lab.ctr.explaining.explanations import UNIT_PATTERNS, as_rows, explain, reading_notes, replacement_notes
from lab.ctr.logs.click_table import ColumnMap, Table, open_table
from lab.ctr.logs.column_names import SIDES
from lab.ctr.models.base import Trained
from lab.ctr.models.registry import declaration_of, load
from lab.embeddings.pretrained.everyday import (
    STAND_IN_NOTE,
    stand_in_note,
    warn_of_stand_in,
)
from lab.errors import LabError, warn
from lab.plotting.summaries import summary_html
from lab.readers.tables.writing import write_table
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, Run, open_run


class ClickPredictor:
    """A trained click model, as `lab.load` opens it. It serves wherever its run does."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.path = run.path
        self.declaration = declaration_of(run)

    @cached_property
    def trained(self) -> Trained:
        return load(self.run)

    def predict(
        self,
        table: Table,
        out: PathLike | None = None,
        *,
        name: str = "predicted_ctr",
        columns: ColumnMap | None = None,
    ) -> pd.DataFrame:
        """The table's rows in their order, with the predicted click rate in a new column `name`."""
        _check_texts(name=name)
        check_outputs([out], table)
        warn_of_stand_in(self.run)
        opened = open_table(table, columns)
        if opened.has(name):
            raise LabError(f"{opened.source} already has a column '{name}'. Call the new one otherwise, with --name.")
        if opened.checksum == self.run.recipe.inputs["log"]:
            warn(
                "The model was trained on these rows, so scores on them flatter it. "
                "`lab ctr split` makes a test period."
            )
        rows = table if isinstance(table, pd.DataFrame) else opened.typed()
        readable = jobs.rows_to_predict(opened, self.trained, jobs.sides_read_by(self.run))
        predicted = rows.assign(**{name: self.trained.predict(readable)})
        if out is not None:
            write_table(predicted, out)
        return predicted

    def explain(
        self, query: str, title: str, description: str = "", url: str = "", *, position: int = 1, by: str | None = None
    ) -> pd.DataFrame:
        """Which words or characters move one prediction. `lab.explain_ctr` describes the result."""
        texts = {"query": query, "title": title, "description": description, "url": url}
        _check_texts(**{field: text for field, text in texts.items() if text is not None})
        check_range("position", position, 0, 10**6, whole=True)
        by = by or "words"
        check_choice("--by", by, tuple(UNIT_PATTERNS))
        row = as_rows(self.trained, pd.DataFrame([texts]), position)
        effects = explain(self.trained, row, by)
        notes = reading_notes(self.declaration, self.trained, row) + replacement_notes(effects)
        if stand_in_note(self.run.recipe):
            notes.append(STAND_IN_NOTE)
        effects.attrs = {"simulated": self.run.facts["simulated"], "ad": title, "notes": notes}
        return effects

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        simulated = ", trained on simulated clicks" if self.run.facts["simulated"] else ""
        return f"<ClickPredictor {self.declaration.title}{simulated}: {self.path}>"

    def _repr_html_(self) -> str:
        facts = self.run.facts
        simulated = " (simulated)" if facts["simulated"] else ""
        texts = [SIDES[side] for side in jobs.sides_read_by(self.run)]
        columns = [column.replace("_", " ") for column in self.trained.columns]
        auc = facts.get("validation_auc")
        shown = {
            "What it is": self.declaration.description,
            "What it sees": ", ".join(texts + columns) or "nothing, so it predicts one rate",
            "Trained on": f"{facts['training_impressions']:,} impressions{simulated}",
            "Validation AUC": "undefined" if auc is None else f"{auc:.3f}{simulated}",
            "Run": self.path,
        }
        if stand_in_note(self.run.recipe):
            shown["Note"] = STAND_IN_NOTE
        hint = ".predict(table)   .explain(query, title)"
        return summary_html(f"Click model: {self.declaration.title}", shown, hint=hint)


def _check_texts(**given: object) -> None:
    for name, value in given.items():
        if not isinstance(value, str):
            raise LabError(f"`{name}` must be a text, not a value of type {type(value).__name__}.")


def predict_ctr(
    run: PathLike,
    table: Table,
    out: PathLike | None = None,
    *,
    name: str = "predicted_ctr",
    columns: ColumnMap | None = None,
) -> pd.DataFrame:
    """The table's rows in their order, with the predicted click rate in a new column `name`."""
    return ClickPredictor(open_run(run, CLICK_MODEL)).predict(table, out, name=name, columns=columns)


def explain_ctr(
    run: PathLike,
    query: str,
    title: str,
    description: str = "",
    url: str = "",
    *,
    position: int = 1,
    by: str | None = None,
) -> pd.DataFrame:
    """Each `piece` of the texts, the click rate `without` it, and its `effect` on the `predicted` one.

    `by` is words, the default, or characters. `.attrs["notes"]` says what the model corrected, never learned or cut.
    """
    predictor = ClickPredictor(open_run(run, CLICK_MODEL))
    return predictor.explain(query, title, description, url, position=position, by=by)
