"""Two real datasets that their owners hand out: the TREC Session track's clicks, and Home Depot's judgments."""

import html
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from lab.errors import LabError
from lab.readers.files import existing_file, opened, read_text
from lab.readers.tables.cells import numbers

GRADES = 6  # steps from relevance 1 to 3: three people's mean moves in thirds


def read_sessions(path: Path) -> pd.DataFrame:
    """One row a result shown. `time` counts within a session only, so the rows keep their order and have none."""
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise LabError(f"{path} is cut off or not XML ({error}). Fetch it again.") from error
    rows = []
    for session in root.iter("session"):
        for search in session.iter("interaction"):
            clicked = {rank.text and rank.text.strip() for rank in search.iterfind("clicked/click/rank")}
            for result in search.iterfind("results/result"):
                texts = search.findtext("query"), *map(result.findtext, ("title", "snippet", "url"))
                rank = result.get("rank", "")
                rows.append((session.get("num"), *(html.unescape(t or "") for t in texts), rank, int(rank in clicked)))
    if not rows:
        raise LabError(f"{path} holds no sessions of the TREC Session track, the only XML that is read as clicks.")
    columns = ["session", "query", "title", "description", "url", "position", "click"]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="result"), columns)


def home_depot_table(path: Path) -> pd.DataFrame:
    """The file is published in Latin-1. Some titles were garbled before that, so a guess would take it for Japanese."""
    with opened(existing_file(path)) as file:
        return pd.read_csv(file, encoding="latin_1", dtype=str, na_filter=False)


def read_judgments(path: Path) -> pd.DataFrame:
    """As a click log, which any click model can learn from: `clicks` of GRADES is the grade above 1."""
    table = home_depot_table(path)
    relevance = numbers(table["relevance"], str(path))
    texts = {"query": table["search_term"], "title": table["product_title"], "description": "", "url": ""}
    return pd.DataFrame(texts).assign(relevance=relevance, clicks=(relevance - 1) * GRADES / 2, impressions=GRADES)
