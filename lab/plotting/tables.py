"""Result tables laid out for reading."""

import pandas as pd

from lab.plotting.numbers import difference, number, with_interval, word_score
from lab.plotting.styles import title_of

_HEADINGS = {"auc": "AUC", "gain": "gain (%)", "change": "change (%)"}


def differences_of(rows: pd.DataFrame) -> list[str]:
    return [difference(row.difference, row.difference_low, row.difference_high) for row in rows.itertuples()]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Any experiment's table as text. A value stands with its 95% interval, and its seeds as a range."""

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return "" if pd.isna(cell) else f"{cell:,.0f}" if abs(cell) >= 1000 else f"{round(cell, 3):g}"
        return f"{cell:,}" if isinstance(cell, int) else title_of(str(cell))

    shown = table.astype(object).map(text)
    score = word_score if "scored" in table or "items" in table else with_interval
    for name in table:
        prefix = "" if name in ("value", "auc") else f"{name}_"
        if f"{prefix}low" in table:
            form = difference if name in ("difference", "gain", "change", "error_reduction") else score
            shown[name] = [form(*cells) for cells in table[[name, f"{prefix}low", f"{prefix}high"]].to_numpy(float)]
    if "seeds" in table:
        shown["seeds"] += [
            f": {number(r.seed_low)} to {number(r.seed_high)}" * (r.seeds > 1) for r in table.itertuples()
        ]
    if "against" in table:
        shown["against"] = shown["against"].where(table["model"] != table["against"], "")
    hidden = [name for name in shown if name.endswith(("low", "high")) or name == "data" or (shown[name] == "").all()]
    return shown.drop(columns=hidden).rename(columns=lambda name: _HEADINGS.get(name, name.replace("_", " ")))
