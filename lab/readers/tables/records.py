"""JSON Lines, or a JSON list of records, as a table of strings."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from lab.errors import LabError

JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.(gz|bz2|xz|zip))?$", re.IGNORECASE)
_SPACE = re.compile(r"\s*")


def is_json(path: Path, text: str) -> bool:
    return bool(_JSON_NAME.search(path.name) or JSON_START.match(text))


def read_records(path: Path, text: str) -> pd.DataFrame:
    """A row a record. A nested field is the column `outer.inner`, and a list of words is one text."""
    try:
        rows = [dict(_cells(record)) for record in _records(text)]
    except json.JSONDecodeError as error:
        raise LabError(f"{path}, line {error.lineno}: the JSON is cut off or damaged ({error.msg}).") from error
    except RecursionError as error:
        raise LabError(f"{path} nests its JSON too deeply. Save it with one flat record a line.") from error
    if not any(rows):
        raise LabError(f"{path} is JSON, but no list of records. Save it with one record a line.")
    return pd.DataFrame(rows, index=pd.RangeIndex(1, len(rows) + 1, name="row"), dtype=str).fillna("")


def _records(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    position = 0
    while True:
        space = _SPACE.match(text, position)
        start = space.end() if space else position
        if start == len(text):
            return
        value, position = decoder.raw_decode(text, start)
        yield from value if isinstance(value, list) else [value]


def _cells(record: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    """A list of anything but words and numbers fits no cell, and is left out."""
    fields = record.items() if isinstance(record, dict) else ()
    for name, value in fields:
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            yield prefix + name, "" if value is None else str(value)
        elif all(isinstance(item, str) for item in value):
            yield prefix + name, " ".join(value)
