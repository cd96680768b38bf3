"""Judgments and hits that name a query by its id, with the queries' texts in a second file: TREC's and BEIR's."""

import re
from itertools import dropwhile
from pathlib import Path

import pandas as pd

from lab.ctr.logs.click_table import Table
from lab.errors import LabError
from lab.readers.files import existing_file, read_text
from lab.readers.text.tokens import tidy
from lab.retrieval.files.feeds import read_xml
from lab.retrieval.files.sheets import Sheet, open_sheet
from lab.storage.paths import PathLike, as_path

_QREL = re.compile(r"\s*(\S+)\s+Q?\d+(?:\.\d)?\s+(\S+)\s+(-?\d+(?:\.\d+)?)\s*")  # query, round, document, relevance
_HIT = re.compile(r"\s*(\S+)\s+(?:[Qq]0|0)\s+(\S+)\s+\d+\s+([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s+\S+\s*")
_WHOLE_NUMBER = re.compile(r"^0*(\d+)(?:\.0+)?$")
_TOPIC = re.compile(r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", re.DOTALL)
_NUMBERED = re.compile(r"\s*([^\s:,;]*\d[^\s:,;]*)[\s:,;]+(.*)")
_SEVERAL_CELLS = re.compile(r"[\t,;|].*\w")


def read_qrels(path: Path) -> pd.DataFrame | None:
    """`query_id`, `id` and `relevance`; or None, if the file is not in TREC's form, which has no header."""
    form = "a line of qrels has a query's id, 0, a document's id and a grade"
    return _read_lines(path, _QREL, ["query_id", "id", "relevance"], form)


def read_run(path: Path) -> pd.DataFrame | None:
    """`query_id`, `id` and `score`; or None, if the file is not in TREC's form."""
    form = "a line of a run has a query's id, Q0, a document's id, a rank, a score and the run's name"
    return _read_lines(path, _HIT, ["query_id", "id", "score"], form)


def _read_lines(path: Path, pattern: re.Pattern[str], columns: list[str], form: str) -> pd.DataFrame | None:
    if path.suffix.lower() in (".xlsx", ".parquet"):
        return None
    lines = {number: line for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()}
    if not pattern.fullmatch(next(iter(lines.values()))):
        return None
    rows = []
    for number, line in lines.items():
        found = pattern.fullmatch(line)
        if not found:
            raise LabError(f"{path}, line {number}: {form}.")
        rows.append(found.groups())
    return pd.DataFrame(rows, pd.Index(lines, name="line"), columns)


def query_texts(sheet: Sheet, given: Table, queries: PathLike | None) -> pd.Series:
    """Each row's query in lower case: its own, or that of its id in `queries` or in a file beside `given`."""
    if queries is None:
        if sheet.has("query") or not sheet.has("query_id") or isinstance(given, pd.DataFrame):
            return sheet.text("query").str.lower()
        path = as_path(given).resolve()
        queries = queries_beside(beir_qrels(path)[0] if path.is_dir() else path)
    ids = sheet.text("query_id" if sheet.has("query_id") or not sheet.has("query") else "query")
    by_id = read_topics(existing_file(queries))
    by_number = {_WHOLE_NUMBER.sub(r"\1", key): text for key, text in by_id.items()}  # `051` and `51.0` are 51
    texts = {key: by_id.get(key, by_number.get(_WHOLE_NUMBER.sub(r"\1", key), "")) for key in ids.unique()}
    if any(texts.values()):
        return ids.map(texts).str.lower()
    # One file of queries serves all of a command's files, and some of those spell their queries out.
    if sheet.has("query") and not sheet.text("query").str.fullmatch(r"\S*\d\S*").all():
        return sheet.text("query").str.lower()
    raise LabError(f"{queries} has none of the query ids of {sheet.source}, such as '{ids.iloc[0][:40]}'.")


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
        raise LabError(f"{qrels} names each query by an id.", "queries", "Give the file of their texts with --queries.")
    return found[0]


def read_topics(path: Path) -> dict[str, str]:
    """Each query's text by its id: from TREC's topics, from lines of an id and a text, or from a table."""
    if path.suffix.lower() not in (".xlsx", ".parquet"):
        text = read_text(path)
        if "<num>" in text:
            return {number: tidy(title) for number, title in _TOPIC.findall(text)}
        if re.search(r"<topic[\s>]", text):
            return _xml_topics(path)
        filled = [line for line in text.split("\n") if _bare(line)]
        numbered = [_NUMBERED.fullmatch(line) for line in dropwhile(_is_title, filled)]
        if numbered and all(numbered):
            return {_bare(found[1]): _bare(found[2]) for found in numbered if found}
    sheet = open_sheet(path)
    ids = sheet.text("query_id" if sheet.has("query_id") else "id")
    texts = sheet.text(next((ours for ours in ("query", "description", "title") if sheet.has(ours)), "query"))
    return dict(zip(ids, texts, strict=True))


def _xml_topics(path: Path) -> dict[str, str]:
    """TREC's later tracks give a topic a short `query`, and a longer question or description."""
    texts = {}
    for topic in read_xml(path).iter("topic"):
        number = topic.get("number") or topic.get("id") or topic.findtext("number", "")
        wordings = (topic.findtext(name, "") for name in ("query", "title", "question", "summary", "description"))
        texts[number.strip()] = next(filter(None, map(tidy, wordings)), "")
    return texts


def _is_title(line: str) -> bool:
    """A line of several cells is a table's header instead."""
    return not _NUMBERED.fullmatch(line) and not _SEVERAL_CELLS.search(line)


def _bare(cell: str) -> str:
    """Without the quotes and trailing separators that a spreadsheet adds."""
    return tidy(cell).strip(' ",;').replace('""', '"')
