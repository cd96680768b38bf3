"""What a negative keyword would block, by the rules of the platform that wrote the report.

A negative is a phrase match, which blocks the queries that hold its words in a row. One in [brackets] is an exact
match, which blocks only the query that it spells.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from lab.readers.tables.platform_reports import AMAZON, GOOGLE, MICROSOFT
from lab.review.account import Account
from lab.review.words.groups import Groups, typed_words

_ASIN = re.compile(r"b0[a-z0-9]{8}")  # Amazon's number for a product


@dataclass(frozen=True)
class Rules:
    """What a platform's negative keywords block besides their own spelling."""

    plurals: bool
    typos: bool


_RULES = {
    GOOGLE: Rules(plurals=False, typos=True),
    MICROSOFT: Rules(plurals=False, typos=False),
    AMAZON: Rules(plurals=True, typos=True),
}


def rules_of(platform: str) -> Rules:
    """An unknown platform gets the widest rules, so that no harm goes unseen."""
    return _RULES.get(platform, Rules(plurals=True, typos=True))


def is_product(term: str, platform: str) -> bool:
    """Amazon lists the product pages that showed an ad among the search terms. They are targets, and no keywords."""
    return platform == AMAZON and _ASIN.fullmatch(term) is not None


@cache
def _without_plural(word: str) -> str:
    """One spelling for a word and its plural, though it may be neither: `batteri`."""
    word = re.sub(r"'s$|(?<=..[^s])s$", "", word)
    word = re.sub(r"(?<=[sxzhoi])e$", "", word)
    return re.sub(r"y$", "i", word)


class Matcher:
    """Finds the texts that a negative keyword blocks. `meant` maps typos to their words."""

    def __init__(self, texts: pd.Index, rules: Rules, meant: Mapping[str, str]) -> None:
        self.texts = texts
        self.rules = rules
        readings = []  # a text with a typo has two: as typed, and then as meant
        for text in texts.tolist():
            words = typed_words(text)
            if rules.typos and not meant.keys().isdisjoint(words):
                words = [*words, "|", *(meant.get(word, word) for word in words)]
            readings.append(self._folded(words))
        self.with_word: dict[str, list[int]] = {}
        for row, words in enumerate(readings):
            for word in set(words):
                self.with_word.setdefault(word, []).append(row)
        self.found: dict[str, np.ndarray] = {}
        self.lines = [f"| {' '.join(words)} |" for words in readings]

    def _folded(self, words: list[str]) -> list[str]:
        return [_without_plural(word) for word in words] if self.rules.plurals else words

    def rows(self, negative: str) -> np.ndarray:
        if negative not in self.found:
            words = self._folded(typed_words(negative))
            with_rarest = min((self.with_word.get(word, []) for word in words), key=len, default=[])
            wanted = f"| {' '.join(words)} |" if negative.startswith("[") else f" {' '.join(words)} "
            self.found[negative] = np.array([row for row in with_rarest if wanted in self.lines[row]], dtype=int)
        return self.found[negative]

    def blocked(self, lists: Sequence[Sequence[str]]) -> Groups:
        """A group for each list of negative keywords."""
        rows = [np.unique(np.concatenate([self.rows(negative) for negative in own])) for own in lists]
        starts = np.cumsum([0, *map(len, rows)])
        columns = np.concatenate([np.zeros(0, dtype=int), *rows])
        members = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(lists), len(self.texts)))
        return Groups(pd.RangeIndex(len(lists)), members)


class Blocking:
    """What negative keywords would block of an account's queries, and of its own keywords."""

    def __init__(self, account: Account, meant: Mapping[str, str]) -> None:
        self.account = account
        self.rules = rules_of(account.platform)
        self.queries = Matcher(account.queries.index, self.rules, meant)
        self.keywords = Matcher(pd.Index(account.keywords["keyword"].unique()), self.rules, meant)
        self.excluded = {" ".join(typed_words(text)) for text in account.excluded_terms}

    def is_new(self, negative: str) -> bool:
        """Whether it is not excluded already, and blocks some query that still runs."""
        return negative.strip("[]") not in self.excluded and self.account.is_running[self.queries.rows(negative)].any()

    def is_advertised(self, negative: str) -> bool:
        """Whether it would block a keyword of the account."""
        return len(self.keywords.rows(negative)) > 0

    def is_safe(self, negative: str) -> bool:
        converts = self.account.is_converting[self.queries.rows(negative)].any()
        return not converts and not self.is_advertised(negative)

    def consequences(self, lists: Sequence[Sequence[str]]) -> pd.DataFrame:
        """A row for each list of negative keywords, with a `note` that says it in words."""
        account = self.account
        blocked = self.queries.blocked(lists)
        converting = blocked.among(account.is_converting)
        keywords = self.keywords.texts
        table = pd.DataFrame(
            {
                "blocked_queries": blocked.counts.to_numpy(),
                "blocked_converting_queries": converting.counts.to_numpy(),
                "blocked_conversions": converting.members @ account.conversions,
                "blocked_examples": converting.examples(account.queries.index, account.conversions),
                "blocked_keywords": self.keywords.blocked(lists).examples(keywords, np.zeros(len(keywords))),
            }
        )
        knows_conversions = "conversions" in account.queries
        table.insert(0, "note", [_note(row, knows_conversions) for row in table.to_dict("records")])
        unknown = ["blocked_converting_queries", "blocked_conversions", "blocked_examples"]
        return table if knows_conversions else table.drop(columns=unknown)


def _note(row: dict, knows_conversions: bool) -> str:
    count = row["blocked_converting_queries"]
    if not knows_conversions:
        said = "The log does not say which of its queries convert."
    elif count:
        queries = "1 converting query" if count == 1 else f"{count:,} converting queries"
        conversions = f"{row['blocked_conversions']:,.2f}".rstrip("0").rstrip(".")
        plural = "s" * (conversions != "1")
        said = f"Would block {queries} ({conversions} conversion{plural}): {row['blocked_examples']}."
    else:
        said = "Blocks no converting query."
    return said + (f" Would block your keyword: {row['blocked_keywords']}." if row["blocked_keywords"] else "")
