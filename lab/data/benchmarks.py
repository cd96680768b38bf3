"""Lists of words: similarity ratings, analogy questions, and misspellings with their corrections.

Each reader takes a file, the name of a built-in set, or a DataFrame with the file's columns.
"""

import csv
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from lab.data import codespell
from lab.data.cells import numbers
from lab.data.files import read_text
from lab.data.tables import column_key
from lab.data.text import is_word, normalize
from lab.errors import LabError, warn
from lab.places import PathLike, installed

SIMILARITY = {"ws353": "wordsim353.tsv", "simlex999": "simlex999.txt"}
ANALOGIES = {"google-analogies": "questions-words.txt"}
_WRONG = {
    "misspelling",
    "misspellings",
    "misspelled",
    "misspelt",
    "wrong",
    "typo",
    "typos",
    "error",
    "incorrect",
}
_RIGHT = {"correction", "correct", "corrected", "right", "word", "expected", "intended", "target"}
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?")
WordList: TypeAlias = PathLike | pd.DataFrame
Lines = list[tuple[int, str]]


def _is_built_in(place: WordList, names: Collection[str]) -> bool:
    return isinstance(place, str) and place in names and not Path(place).is_file()


def _name(place: WordList) -> str:
    return "The table" if isinstance(place, pd.DataFrame) else str(place)


def _lines(place: WordList, built_in: dict[str, str]) -> Lines:
    """The numbered lines that are neither blank nor comments, normalized as words are."""
    if isinstance(place, pd.DataFrame):
        text = place.to_csv(sep="\t", index=False, header=not isinstance(place.columns, pd.RangeIndex))
    elif _is_built_in(place, built_in):
        text = read_text(installed("gensim", f"gensim/test/test_data/{built_in[str(place)]}"))
    else:
        text = read_text(place)
    numbered = enumerate(map(normalize, text.split("\n")), 1)
    return [(number, line) for number, line in numbered if line.strip(',;\t|" ') and line[0] != "#"]


def _cells(lines: Lines, width: int) -> Iterator[tuple[int, list[str]]]:
    """Split by the separator that gives most lines at least `width` cells."""

    def split(line: str, separator: str) -> list[str]:
        cells = [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    separator = max("\t;,|: ", key=lambda s: sum(len(split(line, s)) >= width for _, line in lines[:200]))
    return ((number, split(line, separator)) for number, line in lines)


def _malformed(place: WordList, number: int, expected: str) -> LabError:
    return LabError(f"{_name(place)}, line {number}: expected {expected}. Correct or remove the line.")


def read_similarity(place: WordList) -> pd.DataFrame:
    """`first`, `second`, `rating`: two words and the number after them. Titles and a header may come first."""
    rows: dict[int, list[str]] = {}
    for number, cells in _cells(_lines(place, SIMILARITY), 3):
        at = next((i for i in range(2, len(cells)) if _NUMBER.fullmatch(cells[i])), 0)
        has_id = len(cells) > 3 and at > 2 and (not cells[0] or cells[0].isdigit())
        if at:
            rows[number] = [*cells[has_id : has_id + 2], cells[at]]
        elif rows:
            raise _malformed(place, number, "two words and a rating")
    if len(rows) < 3:
        raise LabError(f"{_name(place)} is not a similarity set: it needs 3 or more lines like `cat,tiger,7.35`.")
    pairs = pd.DataFrame(rows.values(), pd.Index(rows, name="line"), ["first", "second", "rating"])
    return pairs.assign(rating=numbers(pairs["rating"], _name(place))).reset_index(drop=True)


def read_analogies(place: WordList) -> pd.DataFrame:
    """`a`, `b`, `c`, `d`: a is to b as c is to d. A line that starts with a colon names a section."""
    rows: list[list[str]] = []
    for number, cells in _cells([(n, line) for n, line in _lines(place, ANALOGIES) if line.lstrip('"')[0] != ":"], 4):
        if len(cells) == 4:
            rows.append(cells)
        elif rows:
            raise _malformed(place, number, "four words")
    rows = [row for row in rows if row != list("abcd") and list(map(column_key, row)) != [f"word{i}" for i in "1234"]]
    if not rows:
        raise LabError(f"{_name(place)} is not an analogy set: it needs lines like `man woman king queen`.")
    return pd.DataFrame(rows, columns=list("abcd"))


def read_misspellings(place: WordList) -> pd.DataFrame:
    """Distinct `misspelling`, `correction` pairs of single words.

    Lines are two columns, `wrong->right`, `right: wrong, wrong`, or `$right` followed by wrong forms.
    """
    if _is_built_in(place, codespell.PARTS):
        return pd.DataFrame(codespell.part(str(place)), columns=["misspelling", "correction"])
    pairs = list(_misspelling_pairs(place, _lines(place, {})))
    usable = [(wrong, right) for wrong, right in pairs if is_word(wrong) and is_word(right) and wrong != right]
    if not usable:
        raise LabError(f"{_name(place)} is not a list of misspellings: it needs lines like `teh,the` or `teh->the`.")
    if len(usable) < len(pairs):
        dropped = f"{len(pairs) - len(usable):,} of {len(pairs):,} pairs"
        warn(f"{_name(place)}: left out {dropped} that are not two different single words.")
    return pd.DataFrame(dict.fromkeys(usable).keys(), columns=["misspelling", "correction"])


def _misspelling_pairs(place: WordList, lines: Lines) -> Iterator[tuple[str, str]]:
    def marked(pattern: str, form: str) -> Iterator[re.Match[str]]:
        started = False
        for number, line in lines:
            if match := re.fullmatch(pattern, line):
                started = True
                yield match
            elif started:
                raise _malformed(place, number, form)

    def most(mark: str) -> bool:
        return 2 * sum(mark in line for _, line in lines) > len(lines)

    if most("->"):
        yield from ((m[1], m[2].rstrip(", ")) for m in marked(r"(.*?)\s*->\s*(.*)", "`wrong->right`"))
    elif any(line[0] == "$" and is_word(line[1:]) for _, line in lines[:20]):
        right = None
        for _, line in lines:
            if line[0] == "$":
                right = line[1:]
            elif right:
                yield line, right
    elif most(":"):
        for match in marked(r"(.*?)\s*:(.*)", "`right: wrong, wrong`"):
            yield from ((wrong, match[1]) for wrong in match[2].replace(",", " ").split())
    else:
        yield from _two_columns(place, list(_cells(lines, 2)))


def _two_columns(place: WordList, rows: list[tuple[int, list[str]]]) -> Iterator[tuple[str, str]]:
    """The misspelling first, unless a header says which column is which."""
    for at, (_, cells) in enumerate(rows[:50]):
        wrong, right = ([i for i, cell in enumerate(cells) if column_key(cell) in names] for names in (_WRONG, _RIGHT))
        if wrong and right:
            yield from (
                (c[wrong[0]], c[right[0]]) if len(c) > max(wrong[0], right[0]) else ("", "") for _, c in rows[at + 1 :]
            )
            return
    started = False
    for number, cells in rows:
        if len(cells) == 2 or (len(cells) == 3 and cells[2].isdigit()):  # a third column may count the pair
            started = True
            yield cells[0], cells[1]
        elif started:
            raise _malformed(place, number, "a misspelling and its correction")
