"""Judgments that name a query by its id, with the queries' texts in a second file: TREC's and BEIR's."""

import re
from itertools import dropwhile
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.readers.files import read_text
from lab.readers.text.tokens import tidy
from lab.retrieval.files.sheets import open_sheet

_QREL = re.compile(r"\s*(\S+)\s+Q?\d+(?:\.\d)?\s+(\S+)\s+(-?\d+(?:\.\d+)?)\s*")  # query, round, document, relevance
_TOPIC = re.compile(r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", re.DOTALL)
_NUMBERED = re.compile(r"\s*([^\s:,;]*\d[^\s:,;]*)[\s:,;]+(.*)")
_SEVERAL_CELLS = re.compile(r"[\t,;|].*\w")


def read_qrels(path: Path) -> pd.DataFrame | None:
    """`query_id`, `id` and `relevance`; or None, if the file is not in TREC's form, which has no header."""
    if path.suffix.lower() in (".xlsx", ".parquet"):
        return None
    lines = {number: line for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()}
    if not _QREL.fullmatch(next(iter(lines.values()))):
        return None
    rows = []
    for number, line in lines.items():
        found = _QREL.fullmatch(line)
        if not found:
            raise LabError(f"{path}, line {number}: a line of qrels has a query's id, 0, a document's id and a grade.")
        rows.append(found.groups())
    return pd.DataFrame(rows, pd.Index(lines, name="line"), ["query_id", "id", "relevance"])


def beir_qrels(folder: Path) -> list[Path]:
    files = sorted(folder.glob("qrels/*.tsv"))
    if not files:
        raise LabError(f"{folder} is a folder without BEIR's qrels/test.tsv. Name the file of judgments.")
    return files


def queries_beside(qrels: Path) -> Path:
    """The one file of queries or topics in its folder, or above BEIR's folder `qrels`."""
    folder = qrels.parent.parent if qrels.parent.name == "qrels" else qrels.parent
    found = [path for path in folder.iterdir() if re.search("queries|topics", path.name.lower()) and path != qrels]
    if len(found) != 1:
        raise LabError(f"{qrels} names each query by an id. Give the file of their texts with --queries.")
    return found[0]


def read_topics(path: Path) -> dict[str, str]:
    """Each query's text by its id: from TREC's topics, from lines of an id and a text, or from a table."""
    if path.suffix.lower() not in (".xlsx", ".parquet"):
        text = read_text(path)
        if "<num>" in text:
            return {number: tidy(title) for number, title in _TOPIC.findall(text)}
        filled = [line for line in text.split("\n") if _bare(line)]
        numbered = [_NUMBERED.fullmatch(line) for line in dropwhile(_is_title, filled)]
        if numbered and all(numbered):
            return {_bare(found[1]): _bare(found[2]) for found in numbered if found}
    sheet = open_sheet(path)
    ids = sheet.text("query_id" if sheet.has("query_id") else "id")
    texts = sheet.text(next((ours for ours in ("query", "description", "title") if sheet.has(ours)), "query"))
    return dict(zip(ids, texts, strict=True))


def _is_title(line: str) -> bool:
    """A line of several cells is a table's header instead."""
    return not _NUMBERED.fullmatch(line) and not _SEVERAL_CELLS.search(line)


def _bare(cell: str) -> str:
    """Without the quotes and trailing separators that a spreadsheet adds."""
    return tidy(cell).strip(' ",;').replace('""', '"')
