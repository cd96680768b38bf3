"""Misspellings with their corrections: two columns, `wrong->right`, `right: wrong, wrong`, or `$right` and a list."""

import re
from collections.abc import Iterator

import pandas as pd

from lab.errors import LabError, warn
from lab.readers.lists import codespell, lines
from lab.readers.lists.lines import Lines, Rows, WordList, cell_at
from lab.readers.lists.named import MISSPELLINGS
from lab.readers.tables.opening import column_key
from lab.readers.text.tokens import is_word, normalize

WITHOUT_TOEFL = "-without-toefl"  # after a codespell part's name: less the misspellings that TOEFL-Spell has too
_WRONG = {"misspelling", "misspellings", "misspelled", "misspelt", "wrong", "typo", "typos", "error", "incorrect"}
_RIGHT = {"correction", "correct", "corrected", "right", "word", "expected", "intended", "target"}
_COLUMNS = ["misspelling", "correction"]
_TIMES = re.compile(r"\s*\*\s*\d+")  # `gitar*4` was seen four times
Pair = tuple[str, str]


def read_misspellings(given: WordList, *, keep_case: bool = False) -> pd.DataFrame:
    """Distinct `misspelling`, `correction` pairs of single words, in lower case as training needs them."""
    if lines.is_built_in(given, codespell.PARTS):
        return pd.DataFrame(codespell.part(str(given)), columns=_COLUMNS)
    if lines.is_built_in(given, [name + WITHOUT_TOEFL for name in codespell.PARTS]):
        part = read_misspellings(str(given).removesuffix(WITHOUT_TOEFL))
        toefl = read_misspellings("toefl-spell")
        return part[~part["misspelling"].isin(toefl["misspelling"])].reset_index(drop=True)

    name = lines.name_of(given)
    built_in = lines.is_built_in(given, MISSPELLINGS)
    pairs = list(_pairs(given, lines.read_lines(given, MISSPELLINGS)))
    if not built_in:  # a benchmark is of single words only
        pairs = [words for pair in pairs for words in _differing_words(*pair)]
    usable = [pair for pair in pairs if _is_usable(*pair)]
    if not usable:
        raise LabError(f"{name} is not a list of misspellings: it needs lines like `teh,the` or `teh->the`.")
    unusable = len(pairs) - len(usable)
    if unusable and not built_in:
        warn(f"{name}: left out {unusable:,} of {len(pairs):,} pairs that are not two different single words.")

    as_written: dict[Pair, Pair] = {}
    for wrong, right in usable:
        as_written.setdefault((normalize(wrong), normalize(right)), (wrong, right))
    reasons = {"not of two different single words": unusable, "repeated": len(usable) - len(as_written)}
    lines.log_counts(given, MISSPELLINGS, len(as_written), reasons, "pairs")
    return pd.DataFrame(list(as_written.values() if keep_case else as_written), columns=_COLUMNS)


def _is_usable(wrong: str, right: str) -> bool:
    return is_word(wrong) and is_word(right) and normalize(wrong) != normalize(right)


def _differing_words(typed: str, meant: str) -> list[Pair]:
    """`runing shoes` for `running shoes` gives one pair. Phrases of unequal length stay whole."""
    typed_words = _TIMES.sub("", typed).split()
    meant_words = meant.split()
    if len(typed_words) != len(meant_words):
        return [(typed, meant)]
    aligned = zip(typed_words, meant_words, strict=True)
    return [(wrong, right) for wrong, right in aligned if normalize(wrong) != normalize(right)] or [(typed, meant)]


def _pairs(given: WordList, numbered: Lines) -> Iterator[Pair]:
    texts = [line.strip() for _, line in numbered]

    def most_have(mark: str) -> bool:
        return 2 * sum(mark in text for text in texts) > len(texts)

    if most_have("->"):
        for match in _matches(given, numbered, r"(.*?)\s*->\s*(.*)", "`wrong->right`"):
            yield match[1], match[2].rstrip(", ")
    elif any(text.startswith("$") and is_word(text[1:]) for text in texts[:20]):
        yield from _under_headings(texts)
    elif most_have(":"):
        for match in _matches(given, numbered, r"(.*?)\s*:(.*)", "`right: wrong, wrong`"):
            right = match[1]
            separators = "," if " " in right else r"[,\s]"
            forms = re.split(separators, _TIMES.sub("", match[2]))
            yield from ((wrong.strip(), right) for wrong in forms if wrong.strip())
    else:
        yield from _two_columns(given, lines.split_cells(given, numbered, 2))


def _matches(given: WordList, numbered: Lines, pattern: str, form: str) -> Iterator[re.Match[str]]:
    """Titles may come first. After them, every line must match."""
    started = False
    for number, line in numbered:
        match = re.fullmatch(pattern, line.strip())
        if match:
            started = True
            yield match
        elif started:
            raise lines.malformed(given, number, form)


def _under_headings(texts: list[str]) -> Iterator[Pair]:
    right = None
    for text in texts:
        if text.startswith("$"):
            right = text[1:]
        elif right:
            yield re.sub(r"\s+\d+$", "", text), right  # a count may follow


def _two_columns(given: WordList, table: Rows) -> list[Pair]:
    """The misspelling first, unless a header says which column is which."""
    for at, (_, header) in enumerate(table[: lines.HEADER_WITHIN]):
        wrong = [i for i, cell in enumerate(header) if column_key(cell) in _WRONG]
        right = [i for i, cell in enumerate(header) if column_key(cell) in _RIGHT]
        if wrong and right:
            below = [cells for _, cells in table[at + 1 :] if cells != header]
            return [(cell_at(cells, wrong[0]), cell_at(cells, right[0])) for cells in below]

    def pair(cells: list[str]) -> list[str] | None:
        counted = len(cells) == 3 and cells[2].isdigit()
        return cells[:2] if len(cells) == 2 or counted else None

    found = lines.records(given, lines.without_index(table, 2), pair, "a misspelling and its correction")
    return [(typed, meant) for typed, meant in found.values()]
