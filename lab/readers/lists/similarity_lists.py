"""Pairs of words with people's ratings. Columns are found by a header's names, or else by what most rows hold."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from lab.errors import LabError, warn
from lab.readers.lists import lines
from lab.readers.lists.lines import Rows, WordList, cell_at, is_number
from lab.readers.lists.named import SIMILARITY
from lab.readers.tables.cells import numbers
from lab.readers.tables.opening import column_key

_WORD_NAME = re.compile(r"(word|wort|term|lemma|concept|w)(\d|[ab])")
_ID_NAME = re.compile(r"(pair|row)?(id|index|no|nr|number)")
_RATING_NAMES = (re.compile(r"mean|average|avg|gold"), re.compile(r"score|rating|^sim|similarity|relatedness"))
_SPREAD_NAME = re.compile(r"^sd|sd$|std|dev|variance")
_PART_OF_SPEECH = r"[nvajr]|(noun|verb|adj|adjective|adv|adverb)s?"
_TAGGED = re.compile(rf"(.+)[-_/.|]({_PART_OF_SPEECH})", re.IGNORECASE)


def read_similarity(given: WordList) -> pd.DataFrame:
    """`first`, `second`, `rating`. With a column for each rater and none for their mean, the rating is that mean."""
    name = lines.name_of(given)
    not_a_set = LabError(f"{name} is not a similarity set: it needs 3 or more lines like `cat,tiger,7.35`.")
    numbered = lines.read_lines(given, SIMILARITY)
    table = lines.split_cells(given, numbered, 3)
    text_columns, number_columns = _columns(table)
    if len(text_columns) < 2 or not number_columns:
        raise not_a_set
    header, table = _take_header(name, table, text_columns, number_columns)
    first, second = _word_columns(name, header, table, text_columns)
    raters = _rating_columns(name, header, table, number_columns, second)

    def rated_pair(cells: list[str]) -> list[str] | None:
        words = [cell_at(cells, first), cell_at(cells, second)]
        ratings = [cell_at(cells, column) for column in raters]
        rated = any(ratings) and all(is_number(rating) for rating in ratings if rating)
        return words + ratings if all(words) and rated else None

    found = lines.records(given, table, rated_pair, "two words and a rating")
    if len(found) < 3:
        raise not_a_set
    lines.log_counts(given, SIMILARITY, len(found), {"above or below the pairs": len(numbered) - len(found)}, "rows")
    cells = pd.DataFrame(found.values(), pd.Index(found, name="line"))
    pairs = _without_tags(pd.DataFrame({"first": cells[0], "second": cells[1]}))
    given = pd.concat([cells[column] for column in cells.columns[2:]]).rename("rating")
    given = given[given != ""]  # a rater may skip a pair
    ratings = pd.Series(numbers(given, name), given.index).groupby("line").mean()
    return pairs.assign(rating=ratings).reset_index(drop=True)


def _columns(table: Rows) -> tuple[list[int], list[int]]:
    """The columns that mostly hold text, and those that mostly hold numbers."""
    rated = [cells for _, cells in table[:200] if len(cells) >= 3 and any(map(is_number, cells))]
    text_columns = []
    number_columns = []
    for column in range(max(map(len, rated), default=0)):
        filled = [cells[column] for cells in rated if cell_at(cells, column)]
        if 2 * sum(map(is_number, filled)) > len(filled):
            number_columns.append(column)
        elif 2 * len(filled) > len(rated):
            text_columns.append(column)
    return text_columns, number_columns


def _take_header(name: str, table: Rows, text_columns: list[int], number_columns: list[int]) -> tuple[list[str], Rows]:
    """The columns' names, if any, and the rows below them. A header may number its raters, and so look like a pair."""
    for at, (number, cells) in enumerate(table[: lines.HEADER_WITHIN]):
        keys = [column_key(cell) for cell in cells]
        values = [cell_at(cells, column) for column in number_columns if cell_at(cells, column)]
        if not values or sum(bool(cell_at(cells, column)) for column in text_columns) < 2:
            continue  # a title
        names_words = sum(_WORD_NAME.fullmatch(key) is not None for key in keys) >= 2
        names_rating = any(pattern.search(column_key(value)) for pattern in _RATING_NAMES for value in values)
        names_raters = len(values) > 1 and not any(map(is_number, values))
        if names_words or names_rating or names_raters:
            return keys, [row for row in table[at + 1 :] if row[1] != cells]  # pasted files repeat it
        counted = [value for value in values if is_number(value)]
        if len(counted) > 1 and counted == [str(i + 1) for i in range(len(counted))]:
            warn(f"{name}, line {number} counts 1, 2, … across its columns, so it is taken as a header.")
            return keys, table[at + 1 :]
        if all(map(is_number, values)):
            break  # the first pair
    return [], table


def _word_columns(name: str, header: list[str], table: Rows, text_columns: list[int]) -> list[int]:
    named = [column for column in text_columns if _WORD_NAME.fullmatch(cell_at(header, column))]
    if len(named) == 2:
        return named

    def holds_words(column: int) -> bool:
        """And not ids, parts of speech or sentences."""
        cells = [cell_at(row, column) for _, row in table[-200:]]
        tags = sum(re.fullmatch(_PART_OF_SPEECH, cell.lower()) is not None for cell in cells)
        sentences = sum(cell.count(" ") > 3 for cell in cells)
        return 2 * (tags + sentences) <= len(cells) and not _ID_NAME.fullmatch(cell_at(header, column))

    likely = [column for column in text_columns if holds_words(column)]
    if len(likely) > 2:
        warn(f"{name} has {len(likely)} columns of words, and the first two are read. Head others word1 and word2.")
    return likely[:2] if len(likely) >= 2 else text_columns[:2]


def _rating_columns(name: str, header: list[str], table: Rows, number_columns: list[int], last_word: int) -> list[int]:
    """The one that is named as a rating; or else the first after the words, and its series if it is `rater 1`."""
    keys = {column: cell_at(header, column) for column in number_columns}
    stems = {column: key.rstrip("0123456789") for column, key in keys.items() if key[-1:].isdigit()}
    sizes = Counter(stems.values())
    series = {column: stem for column, stem in stems.items() if sizes[stem] > 1}
    for pattern in _RATING_NAMES:
        for column, key in keys.items():
            if pattern.search(key) and column not in series and not _SPREAD_NAME.search(key):
                return [column]

    candidates = [column for column, key in keys.items() if not _ID_NAME.fullmatch(key)]
    if not candidates:
        raise LabError(f"{name} has no column of ratings. Head it `rating`.")
    after = [column for column in candidates if column > last_word]
    chosen = after[0] if after else candidates[-1]
    if chosen in series:
        return [column for column, stem in series.items() if stem == series[chosen]]
    if len(after) > 1 and not _first_is_the_mean(table, after):
        warn(
            f"{name} has {len(after)} columns of numbers, and the first is read as the rating. Head the right one "
            "`rating`, or for their mean, head them `rater 1`, `rater 2` and so on."
        )
    return [chosen]


def _first_is_the_mean(table: Rows, columns: list[int]) -> bool:
    """Of the other columns, up to rounding to whole numbers."""
    cells = [[cell_at(row, column) for column in columns] for _, row in table[:200]]
    values = [[float(cell.replace(",", ".")) for cell in row] for row in cells if all(map(is_number, row))]
    return all(abs(row[0] - np.mean(row[1:])) <= 0.5 for row in values)


def _without_tags(pairs: pd.DataFrame) -> pd.DataFrame:
    """`guitar-n` becomes `guitar`, if every word ends in a part of speech."""
    if all(_TAGGED.fullmatch(word) for word in pairs.to_numpy().ravel()):
        return pairs.map(lambda word: _TAGGED.sub(r"\1", word))
    return pairs
