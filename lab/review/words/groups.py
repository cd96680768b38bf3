"""Named groups of queries. A word, a phrase and a theme are all such groups, so one judge serves them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from lab.readers.text.tokens import WORD, normalize
from lab.review.words.contacts import around_contacts

PHRASE_LENGTHS = (2, 3)
EXAMPLES = 3
_JOINT = r"&|(?<=\d)[.,/](?=\d)"  # `h&m` and `2.5` are one word each, as a negative keyword must have them
_WORD = regex.compile(rf"{WORD.pattern}(?:(?:{_JOINT}){WORD.pattern})*")
_TYPED_WORD = regex.compile(rf"{WORD.pattern}(?:(?:{_JOINT}|'){WORD.pattern})*|&")


@dataclass(frozen=True)
class Groups:
    names: pd.Index
    members: sparse.csr_array  # [groups, queries], 1 where the group holds the query

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def counts(self) -> pd.Series:
        """How many queries each group holds, by name."""
        return pd.Series(np.diff(self.members.indptr), self.names)

    def queries_of(self, row: int) -> np.ndarray:
        return self.members.indices[self.members.indptr[row] : self.members.indptr[row + 1]]

    def only(self, chosen: np.ndarray) -> "Groups":
        """`chosen` is a mask, or rows."""
        return Groups(self.names[chosen], self.members[chosen])

    def among(self, queries: np.ndarray) -> "Groups":
        """The same groups, with only those of their queries that are in a mask."""
        members = self.members.multiply(queries).tocsr()
        members.eliminate_zeros()
        return Groups(self.names, members)

    def merged(self, parts: Sequence[Iterable[str]], names: Sequence[str] | None = None) -> "Groups":
        """A group for each list of `parts`, which holds the queries of any of them."""
        members = incidence(parts, self.names) @ self.members
        return Groups(pd.Index(range(len(parts)) if names is None else names), members.sign())

    def examples(self, texts: pd.Index, weights: np.ndarray) -> list[str]:
        """Each group's weightiest queries."""
        every_text = texts.to_numpy()
        found = []
        for row in range(len(self)):
            queries = self.queries_of(row)
            first = queries[np.lexsort((queries, -weights[queries]))[:EXAMPLES]]
            found.append("; ".join(every_text[first]))
        return found


def incidence(lists: Sequence[Iterable[str]], names: pd.Index) -> sparse.csr_array:
    """[lists, names] 1 where a list holds a name. Its other items are passed over."""
    distinct = [list(dict.fromkeys(items)) for items in lists]
    rows = np.repeat(np.arange(len(distinct)), [len(items) for items in distinct]).astype(int)
    columns = names.get_indexer([item for items in distinct for item in items])
    found = columns >= 0
    return sparse.csr_array((np.ones(found.sum()), (rows[found], columns[found])), shape=(len(lists), len(names)))


def groups_of(terms: Sequence[Sequence[str]]) -> Groups:
    """From each query's terms, a group for each term, in alphabetical order."""
    names = pd.Index(sorted({term for own in terms for term in own}), dtype=str)
    return Groups(names, incidence(terms, names).T.tocsr())


def stacked(*groups: Groups) -> Groups:
    names = pd.Index([name for each in groups for name in each.names], dtype=object)
    return Groups(names, sparse.vstack([each.members for each in groups], format="csr"))


def _is_plain(text: str) -> bool:
    """Most queries are letters and spaces, which are far quicker to split."""
    return text.isascii() and text.replace(" ", "").isalpha()


def words_in(query: str) -> list[str]:
    """The pieces of an e-mail address or a phone number are no words, so no term or theme can give one away."""
    if _is_plain(query):
        return query.lower().split()
    return _WORD.findall(normalize(" ".join(around_contacts(query))))


def typed_words(text: str) -> list[str]:
    """The words that an ad platform sees. Here `men's` is one word, and so is the sign in `b & q`."""
    if _is_plain(text):
        return text.lower().split()
    return _TYPED_WORD.findall(normalize(text).replace("’", "'").replace("ʼ", "'"))


def phrases_in(query: str) -> list[str]:
    if _is_plain(query):
        return _phrases(query.lower().split())
    return [phrase for stretch in around_contacts(query) for phrase in _phrases(typed_words(stretch))]


def _phrases(words: list[str]) -> list[str]:
    runs = [words[start : start + n] for n in PHRASE_LENGTHS for start in range(len(words) - n + 1)]
    return [" ".join(run) for run in runs if run[0] != "&" and run[-1] != "&"]


def by_value(mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """Each value, with the keys that have it."""
    found: dict[str, list[str]] = {}
    for key, value in mapping.items():
        found.setdefault(value, []).append(key)
    return found
