"""What a search run holds: an index, and a reranker if judgments taught it one."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd

from lab.errors import warn
from lab.readers.text.tokens import tokenize
from lab.retrieval import rankers
from lab.retrieval.files.judgments import Judgments
from lab.retrieval.index import Index, Pretrained
from lab.retrieval.rankers import Hits
from lab.retrieval.reranker import MOST_QUERIES, Example, Reranker, example
from lab.runtime.progress import bar
from lab.storage.runs import Contents, Run, open_run, reading

BM25 = "BM25"
EDIT_DISTANCE = "BM25 + edit distance"
CORRECTOR = "BM25 + corrector"
BLEND = "blend"
RERANKER = "reranker"


@dataclass(frozen=True)
class Engine:
    index: Index
    reranker: Reranker | None
    vectors: str  # their name

    @classmethod
    def of(cls, documents: pd.DataFrame, pretrained: Pretrained, name: str, judgments: Judgments | None) -> "Engine":
        index = Index.of(documents, pretrained)
        reranker = None
        if judgments:
            grades = list(grades_by_query(judgments).items())[:MOST_QUERIES]
            reranker, why_not = Reranker.learn(list(examples_of(index, dict(grades)).values()))
            if reranker is None:
                warn(f"{why_not} So this index ranks by the blend.")
        return cls(index, reranker, name)

    def rank(self, query: str, k: int) -> Hits:
        """By the best ranker that it has."""
        if self.reranker:
            return self.reranker.rank(self.index, query, k)
        return rankers.blend(self.index, query, k)

    def contents(self) -> Contents:
        contents = self.index.contents()
        contents.facts |= {"ranker": RERANKER if self.reranker else BLEND, "vectors": self.vectors}
        if self.reranker:
            contents.include(RERANKER, self.reranker.contents())
        return contents


def load(run: Run) -> Engine:
    """The last few stay in memory, so that only the first query waits."""
    return _loaded(run.path, run.id)


@lru_cache(maxsize=2)
def _loaded(path: Path, _id: str) -> Engine:
    run = open_run(path)
    with reading(path):
        reranker = Reranker.load(run.part(RERANKER)) if RERANKER in run.facts else None
        return Engine(Index.load(run), reranker, run.facts["vectors"])


def why_no_hits(query: str) -> str:
    if not tokenize(query):
        return "The query is empty: it has no letter or digit to search for."
    return f"Nothing in the catalog is like “{query[:60]}”, in its words, its spelling or its meaning."


def vectors_ranker(name: str) -> str:
    return f"vectors: {name}"


def query_number(query: str) -> int:
    """As good as random, and the same for queries of the same words."""
    return zlib.crc32(" ".join(tokenize(query)).encode(errors="replace"))


def grades_by_query(judgments: Judgments) -> dict[str, pd.Series]:
    """Each query's grades by row of the catalog. Any first few of the queries are a fair sample."""
    relevance = judgments.table.set_index("document")["relevance"]
    places = judgments.table.groupby("query").indices
    return {query: relevance.iloc[places[query]] for query in sorted(places, key=query_number)}


def examples_of(index: Index, grades: dict[str, pd.Series]) -> dict[str, Example]:
    examples = {}
    with bar("reranker") as report:
        for number, (query, own) in enumerate(grades.items()):
            report(number / len(grades), "finding the judged queries' candidates")
            examples[query] = example(index, query, own)
        report(1, f"{len(grades):,} queries")
    return examples
