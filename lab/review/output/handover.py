"""Users' text in a file that goes to somebody else: without contacts, marks of direction or control characters."""

import re
from dataclasses import replace

import pandas as pd

from lab.plotting.html_page import unmarked
from lab.review.review import Review
from lab.review.words.contacts import masked

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OWN_NAMES = ("campaign", "ad_group", "now_in")  # the account named these, and a long number in one is no phone's


def _bare(text: str) -> str:
    """Without what nobody can see. A workbook cannot hold a control character."""
    return text if text.isprintable() else _CONTROL.sub("", unmarked(text))


def masked_table(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, cells in table.items():
        if not pd.api.types.is_numeric_dtype(cells):
            shown = {text: _bare(text) for text in cells.dropna().unique()}
            if name not in _OWN_NAMES:
                shown = {text: masked(bare) for text, bare in shown.items()}
            columns[str(name)] = cells.map(shown).astype(cells.dtype)
    return table.assign(**columns)


def masked_review(review: Review) -> Review:
    facts = review.facts
    facts = replace(
        facts,
        name=_bare(facts.name),
        heading=[_bare(line) for line in facts.heading],
        bargains=masked(_bare(facts.bargains)),
    )
    return replace(review, facts=facts, **{name: masked_table(table) for name, table in review.tables.items()})
