"""codespell's real misspellings, split by correction so that no word is in two parts."""

import zlib
from functools import cache

from lab.readers.text.tokens import is_word, normalize
from lab.storage.paths import installed

# name -> the tenths of all corrections that it holds
PARTS = {"codespell-fit": range(0, 7), "codespell-dev": range(7, 8), "codespell-test": range(8, 10)}


@cache
def part(name: str) -> list[tuple[str, str]]:
    """(misspelling, correction) for the single words with a single correction."""
    lines = installed("codespell", "codespell_lib/data/dictionary.txt").read_text(encoding="utf-8")
    pairs = (normalize(line).split("->") for line in lines.splitlines())
    return [
        (wrong, right)
        for wrong, right in pairs
        if zlib.crc32(right.encode()) % 10 in PARTS[name] and is_word(wrong) and is_word(right) and wrong != right
    ]
