"""Analogy questions: four words a line, or as in BATS, two words a line, from which the questions are made."""

from itertools import permutations

import pandas as pd

from lab.errors import LabError, warn
from lab.readers.lists import lines
from lab.readers.lists.lines import Lines, Rows, WordList, cell_at
from lab.readers.lists.named import ANALOGIES
from lab.readers.tables.opening import column_key
from lab.readers.text.tokens import normalize

MOST_PAIRS = 300  # of a list of pairs, which gives the square of that in questions
_WORD_NAMES = (
    {"a", "word1", "w1", "worda"},
    {"b", "word2", "w2", "wordb"},
    {"c", "word3", "w3", "wordc"},
    {"d", "word4", "w4", "wordd", "target", "answer", "expected"},
)
_SECTION_NAMES = {"section", "category", "type", "relation"}


def alternatives(answer: str) -> list[str]:
    """`buses/busses` is two answers. `/c/en/bus` is one word."""
    parts = answer.split("/")
    return parts if all(parts) else [answer]


def read_analogies(given: WordList) -> pd.DataFrame:
    """`a`, `b`, `c`, `d`: a is to b as c is to d. Their `section` is a line that starts with a colon, or a column."""
    numbered, sections = _take_sections(lines.read_lines(given, ANALOGIES))
    table = lines.split_cells(given, numbered, 2)
    if 2 * sum(len(cells) == 2 and " " not in "".join(cells) for _, cells in table) > len(table):
        found = lines.records(given, table, _two_words, "two words")
        questions = _from_pairs(given, found, sections)
    else:
        found = _four_words(given, lines.split_cells(given, numbered, 4))
        questions = [[*record[:4], cell_at(record, 4) or sections[number]] for number, record in found.items()]
    if not questions:
        raise LabError(f"{lines.name_of(given)} is not an analogy set: it needs lines like `man woman king queen`.")
    lines.log_counts(given, ANALOGIES, len(found), {"above or below the questions": len(numbered) - len(found)}, "rows")
    return pd.DataFrame(questions, columns=[*"abcd", "section"])


def _take_sections(numbered: Lines) -> tuple[Lines, dict[int, str]]:
    """The lines that name no section, and the section of each by its number."""
    others = []
    sections = {}
    section = ""
    for number, line in numbered:
        if line.lstrip('",;\t ').startswith(":"):
            section = normalize(line.strip('":,;\t '))
        else:
            others.append((number, line))
            sections[number] = section
    return others, sections


def _named_columns(cells: list[str]) -> list[int] | None:
    """If this is a header: the columns of the four words, and then that of the section, if it has one."""
    keys = [column_key(cell) for cell in cells]
    found = [[i for i, key in enumerate(keys) if key in names] for names in (*_WORD_NAMES, _SECTION_NAMES)]
    return [columns[0] for columns in found if columns] if all(found[:4]) else None


def _four_words(given: WordList, table: Rows) -> dict[int, list[str]]:
    for at, (_, header) in enumerate(table[: lines.HEADER_WITHIN]):
        columns = _named_columns(header)
        if columns:
            below = [(number, cells) for number, cells in table[at + 1 :] if cells != header]
            chosen = [(number, [cell_at(cells, column) for column in columns]) for number, cells in below]
            return lines.records(given, chosen, lambda cells: cells if all(cells[:4]) else None, "four words")

    def question(cells: list[str]) -> list[str] | None:
        return cells if len(cells) == 4 and all(cells) else None

    return lines.records(given, lines.without_index(table, 4), question, "four words")


def _two_words(cells: list[str]) -> list[str] | None:
    return cells if len(cells) == 2 and all(cells) else None


def _from_pairs(given: WordList, pairs: dict[int, list[str]], sections: dict[int, str]) -> list[list[str]]:
    """Each pair is asked about with each other pair of its section."""
    questions = []
    for section in dict.fromkeys(sections.values()):
        members = [pair for number, pair in pairs.items() if sections[number] == section]
        if len(members) > MOST_PAIRS:
            raise LabError(
                f"{lines.name_of(given)} has {len(members):,} pairs of one relation, past the limit of {MOST_PAIRS}. "
                "Divide them with lines like `: plurals`, or write four words a line."
            )
        for (a, b), (c, d) in permutations(members, 2):
            questions.append([a, alternatives(b)[0], c, d, section])
    if questions:
        warn(f"{lines.name_of(given)} has two words a line, so every two of its pairs make a question.")
    return questions
