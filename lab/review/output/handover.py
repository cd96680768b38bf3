"""Users' text in a file that goes to somebody else: without contacts, and unable to reorder the text around it."""

from dataclasses import replace
from html import escape

import pandas as pd
import regex

from lab.review.review import Review
from lab.review.words.contacts import masked

_OWN_NAMES = ("campaign", "ad_group", "now_in")  # the account named these, and a long number in one is no phone's
_MARKS = regex.compile(r"\p{Bidi_Control}")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}][^;,:.“”()<>&\n]*")


def unmarked(text: str) -> str:
    """Without the invisible marks of direction, one of which can turn the rest of a sentence around."""
    return _MARKS.sub("", text)


def isolated(html: str) -> str:
    """Each Hebrew or Arabic stretch reads from the right by itself, and leaves its neighbors in their order."""
    return _RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", unmarked(html))


def as_html(text: str) -> str:
    return isolated(escape(text))


def masked_table(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, cells in table.items():
        if not pd.api.types.is_numeric_dtype(cells):
            shown = {text: unmarked(text) for text in cells.dropna().unique()}
            if name not in _OWN_NAMES:
                shown = {text: masked(bare) for text, bare in shown.items()}
            columns[str(name)] = cells.map(shown).astype(cells.dtype)
    return table.assign(**columns)


def masked_review(review: Review) -> Review:
    facts = review.facts
    facts = replace(
        facts,
        name=unmarked(facts.name),
        heading=[unmarked(line) for line in facts.heading],
        bargains=masked(unmarked(facts.bargains)),
    )
    return replace(review, facts=facts, **{name: masked_table(table) for name, table in review.tables.items()})
