"""Rows that a report puts around its data: totals above or below it, and small print at its end.

Somebody may search for `total`, so a label alone proves nothing. A row of totals also lacks a cell that every
row of data has, or holds the sums of their counts. That second test works in any language.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

Row = list[str]

_ENGLISH = re.compile(r"(grand |sub)?totals?\s*([:–—-].*)?|sum", re.IGNORECASE)
_HEADED = re.compile(r"([^\d:：]{2,30})(: |：).+")  # Gesamt: Konto
_COUNT = re.compile(r"\d{1,15}|\d{1,3}([,.\s'’]\d{3}){1,4}")
_SUMMED_COLUMNS = 2  # one column may add up by chance
_TERMS_IF_LABELLED = 2
_TERMS_IF_UNLABELLED = 5  # 1 + 2 = 3 is no evidence


def says_total(cell: str) -> bool:
    return _ENGLISH.fullmatch(cell.strip()) is not None


def is_filled(cell: str) -> bool:
    return bool(cell.strip(" -"))


def label(row: Row) -> str:
    """The cell that would name a row of totals."""
    cells = [cell.strip() for cell in row]
    english = [cell for cell in cells if says_total(cell)]
    headed = [cell for cell in cells if _HEADED.fullmatch(cell)]
    worded = [cell for cell in cells if any(map(str.isalpha, cell))]
    return next(iter(english + headed + worded), "")


def count_small_print(rows: list[Row]) -> int:
    """How many last rows fill only their first cell, below rows that all fill two more."""
    end = len(rows)
    while end > 0 and not any(map(is_filled, rows[end - 1][1:])):
        end -= 1
    if end in (0, len(rows)):
        return 0
    others = range(1, len(rows[0]))
    always_filled = sum(all(is_filled(row[i]) for row in islice(rows, end)) for i in others)
    return len(rows) - end if always_filled >= 2 else 0


def count_closing_totals(rows: list[Row]) -> int:
    """How many last rows are totals. They share the form of their label, and there may be one for each day."""
    if len(rows) < 2:
        return 0
    form = _form(rows[-1])
    first = len(rows) - 1
    while form and first > 1 and _form(rows[first - 1]) == form:
        first -= 1
    data = rows[:first]
    least_terms = _TERMS_IF_LABELLED if form else _TERMS_IF_UNLABELLED
    for start in range(first, len(rows)):
        row = rows[start]
        name = label(row)
        has_gap = _lacks_a_cell(row, data)
        if says_total(name) and (has_gap or _sums_every_count(row, data)):
            return len(rows) - start
        if _holds_sums([row], data, least_terms, exactly=True):
            return len(rows) - start
        if form and (has_gap or (says_total(name) and ":" in name)):
            # An account's totals also count the searches that the report does not list.
            return len(rows) - start if _holds_sums(rows[start:], data, least_terms, exactly=False) else 0
        data.append(row)
    return 0


def opens_with_total(rows: list[Row]) -> bool:
    data = rows[1:]
    if not data or not _lacks_a_cell(rows[0], data):
        return False
    return says_total(label(rows[0])) or _holds_sums(rows[:1], data, _TERMS_IF_UNLABELLED, exactly=True)


def _form(row: Row) -> str:
    """What the labels of one report's totals have in common, or nothing if the row has no such label."""
    name = label(row)
    if says_total(name):
        return "total"
    headed = _HEADED.fullmatch(name)
    return headed[1] if headed else ""


def _lacks_a_cell(row: Row, data: Sequence[Row]) -> bool:
    gaps = [i for i, cell in enumerate(row) if not is_filled(cell)]
    return any(all(is_filled(other[i]) for other in data) for i in gaps)


def _sums_every_count(row: Row, data: Sequence[Row]) -> bool:
    """A small table may have only one column of counts. A search for `total` seldom has a capital and the sum too."""
    counts = {i: count for i, cell in enumerate(row) if (count := _count(cell))}
    if not counts or label(row).islower():
        return False
    return all(sum(_terms_within(count, (other[i] for other in data))) == count for i, count in counts.items())


def _holds_sums(totals: Sequence[Row], data: Sequence[Row], least_terms: int, exactly: bool) -> bool:
    """Whether the `totals` together count as much as the `data`, or with `exactly` off, at least as much."""
    summed = 0
    for i in range(len(totals[0])):
        total = sum(_count(row[i]) or 0 for row in totals)
        terms = _terms_within(total, (row[i] for row in data))
        if len(terms) >= least_terms and (sum(terms) == total or not exactly):
            summed += 1
    return summed >= _SUMMED_COLUMNS


def _terms_within(total: int, cells: Iterable[str]) -> list[int]:
    """A column's counts above zero. There are none if it holds anything else, or adds up to more than `total`."""
    terms = []
    for cell in cells:
        count = _count(cell)
        if count is None or count > total:
            return []
        total -= count
        if count:
            terms.append(count)
    return terms


def _count(cell: str) -> int | None:
    return int(re.sub(r"\D", "", cell)) if _COUNT.fullmatch(cell.strip()) else None
