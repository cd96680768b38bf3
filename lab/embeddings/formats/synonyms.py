"""The synonyms file of Solr and Elasticsearch: a rule `typed => meant` on each line. It holds no vectors."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from lab.errors import LabError
from lab.readers.text.tokens import tokenize
from lab.storage.outputs import replacing

SUFFIX = ".txt"
HEADER = "# Misspellings and their corrections, in Solr's synonyms format. Written by `lab export`.\n"
# Lucene's `EnglishAnalyzer.ENGLISH_STOP_WORDS_SET`, which Elasticsearch calls `_english_`.
STOP_WORDS = frozenset(
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they "  # noqa: SIM905
    "this to was will with".split()
)


def write_synonyms(pairs: Iterable[tuple[str, str]], path: Path) -> list[Path]:
    rules = "".join(rule(*pair) + "\n" for pair in pairs)
    with replacing(path) as draft:
        draft.write_text(HEADER + _checksum_line(rules) + rules, encoding="utf-8", newline="\n")
    return [path]


def check_replaceable(path: Path) -> None:
    """Nobody's work is lost if the file is missing, empty, or just as `write_synonyms` left it."""
    if not path.exists() or path.stat().st_size == 0:
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        is_unedited = file.readline(len(HEADER)) == HEADER and file.readline() == _checksum_line(file.read())
    if not is_unedited:
        raise LabError(
            f"{path} may hold rules of your own, and writing would replace them. Choose another name, or add --force."
        )


def _checksum_line(rules: str) -> str:
    checksum = hashlib.sha256(rules.encode()).hexdigest()[:16]
    return f"# Once you edit this file, `lab export` replaces it only with --force. Checksum: {checksum}\n"


def can_hold(typed: str, meant: str) -> bool:
    """A stop filter leaves a hole where a rule has a stop word, and Lucene 8 throws on a query with such a hole."""
    return STOP_WORDS.isdisjoint(tokenize(f"{typed} {meant}"))


def rule(typed: str, meant: str) -> str:
    """A rule replaces its left side. Documents may have either `lawn mower` or `lawnmower`, so then both stay."""
    only_spaces_differ = "".join(typed.split()) == "".join(meant.split())
    searched = [typed, meant] if only_spaces_differ else [meant]
    return f"{_escaped(typed)} => {', '.join(map(_escaped, searched))}"


def _escaped(text: str) -> str:
    """Lucene's parser splits a line at `=>` and at commas, and skips one that starts with `#`."""
    return re.sub(r"[\\,=#]", r"\\\g<0>", " ".join(text.split()))
