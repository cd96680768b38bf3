"""Judging claims. Each piece of a claim's evidence is one row of an experiment's table, with its interval."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.errors import UndefinedVariableError

from lab.metrics.intervals import HIGHER, LOWER
from lab.thesis import registry
from lab.thesis.declaration import Claim, Evidence
from lab.thesis.outcome import Outcome

HOLDS = "holds"
PARTLY = "partly"
FAILS = "doesn't hold"
INCONCLUSIVE = "inconclusive"
VERDICTS = (HOLDS, PARTLY, INCONCLUSIVE, FAILS)
OURS = "Our additions, which the thesis does not claim"
SECTIONS = {
    "chapter3": "The thesis's chapter 3: which neighbors a word should learn from",
    "chapter4": "The thesis's chapter 4: vectors for misspelled words",
    "chapter5": "The thesis's chapter 5: predicting clicks from text",
}

Find = Callable[[str], Outcome | None]
"""An experiment's result by its name, if there is one."""


@dataclass(frozen=True)
class Judged:
    key: str  # names it in a link
    section: str
    claim: Claim
    outcome: Outcome
    comparisons: pd.DataFrame  # one row for each piece of evidence that the outcome has

    @property
    def verdict(self) -> str:
        return verdict_of(self.comparisons["finding"])

    @property
    def label(self) -> str:
        """The verdict as a reader sees it. What holds on simulated clicks says so."""
        if not registry.named(self.outcome.name).simulated:
            return self.verdict
        return {HOLDS: "holds in simulation", PARTLY: "partly, in simulation"}.get(self.verdict, self.verdict)


def verdict_of(findings: Iterable[str]) -> str:
    found = set(findings)
    if HOLDS in found:
        return HOLDS if len(found) == 1 else PARTLY
    return FAILS if FAILS in found else INCONCLUSIVE


def _rows_of(evidence: Evidence, outcome: Outcome) -> pd.DataFrame | None:
    """None if older code made the result, and gave it other tables or columns."""
    try:
        table = outcome.tables[evidence.table]
        rows = table.query(evidence.rows) if evidence.rows else table
    except (KeyError, UndefinedVariableError):
        if outcome.outdated:
            return None
        raise
    rows = rows.rename(columns={"auc": "value"})
    return evidence.reshape(rows) if evidence.reshape else rows


def _last(rows: pd.DataFrame, model: str | None, column: str) -> Any:
    found = rows.loc[rows["model"] == model, column]
    return found.iloc[-1] if len(found) else np.nan


def compare(evidence: Evidence, outcome: Outcome) -> dict[str, Any] | None:
    """None if this outcome lacks the row, as the demo lacks other languages."""
    rows = _rows_of(evidence, outcome)
    if rows is None:
        return None
    rows = rows[rows["against"] == evidence.against]
    stated = rows[rows["model"] == evidence.model]
    if stated.empty:
        return None
    row = stated.iloc[-1]
    finding = INCONCLUSIVE
    if row["verdict"].startswith(HIGHER):
        finding = HOLDS
    elif row["verdict"].startswith(LOWER):
        finding = FAILS
    differences = ("difference", "difference_low", "difference_high")
    return {
        "data": evidence.data.format(**outcome.settings),
        "measure": evidence.measure,
        "model": evidence.model,
        "score": row["value"],
        "baseline": evidence.against,
        "baseline_score": _last(rows, evidence.against, "value"),
        **{column: row[column] for column in differences},
        "unit": "%" if evidence.percent else "",
        "seeds": int(row.get("seeds", 1)),
        "finding": finding,
        "rival": evidence.rival or "",
        "rival_score": _last(rows, evidence.rival, "value"),
        **{f"rival_{column}": _last(rows, evidence.rival, column) for column in differences},
    }


def judge(claim: Claim, outcome: Outcome) -> pd.DataFrame:
    found = [compare(evidence, outcome) for evidence in claim.evidence]
    return pd.DataFrame([comparison for comparison in found if comparison])


def scorecard(find: Find) -> list[Judged]:
    """Every claim for which `find` has evidence: the thesis's by chapter, and then ours."""
    card = []
    for chapter, experiments in registry.CHAPTERS.items():
        for experiment in experiments:
            outcome = find(experiment.name) if experiment.claims else None
            if outcome is None:
                continue
            for number, claim in enumerate(experiment.claims, 1):
                comparisons = judge(claim, outcome)
                section = OURS if claim.ours else SECTIONS[chapter]
                if len(comparisons):
                    card.append(Judged(f"{experiment.name}-{number}", section, claim, outcome, comparisons))
    return sorted(card, key=lambda judged: judged.claim.ours)


def by_section(card: Sequence[Judged]) -> dict[str, list[Judged]]:
    sections: dict[str, list[Judged]] = {}
    for judged in card:
        sections.setdefault(judged.section, []).append(judged)
    return sections


def count_verdicts(card: Sequence[Judged]) -> Counter[tuple[str, str]]:
    """How many claims have each verdict and label, from the best verdict to the worst."""
    found = [(judged.verdict, judged.label) for judged in card]
    return Counter(sorted(found, key=lambda pair: (VERDICTS.index(pair[0]), pair[1])))


def as_table(card: Sequence[Judged]) -> pd.DataFrame:
    """One row a comparison, for a spreadsheet."""
    parts = []
    for judged in card:
        about = {"section": judged.section, "claim": judged.claim.text, "verdict": judged.label}
        about |= {"experiment": judged.outcome.name, "outdated": judged.outcome.outdated}
        parts.append(pd.DataFrame(about, index=judged.comparisons.index).join(judged.comparisons))
    return pd.concat(parts, ignore_index=True)


def footnote(find: Find, preset: str) -> str:
    """What the mark † means. It is empty if every result with a claim is current."""
    outcomes = [find(name) for name, experiment in registry.experiments().items() if experiment.claims]
    names = [outcome.name for outcome in outcomes if outcome and outcome.outdated]
    if not names:
        return ""
    listed = names[0] if len(names) == 1 else f"one of {', '.join(names)}"
    return (
        "† Older code made this result, so its verdict may be out of date, and some of its claims may be missing. "
        f"`lab experiment NAME --preset {preset}` repeats it, where NAME is {listed}."
    )
