"""The misspellings in a file of learners' corrected sentences, in the M2 format.

A line `S` holds a sentence's tokens. Each line `A start end|||type|||correction|||…` below it corrects some of them.
"""

import pandas as pd


def spelling_errors(text: str) -> pd.DataFrame:
    pairs = []
    tokens: list[str] = []
    for line in text.splitlines():
        if line.startswith("S "):
            tokens = line[2:].split(" ")
        elif line.startswith("A "):
            span, kind, correction, *_ = line[2:].split("|||")
            start, end = map(int, span.split())
            if kind == "R:SPELL":
                pairs.append((" ".join(tokens[start:end]), correction))
    return pd.DataFrame(pairs, columns=["misspelling", "correction"])
