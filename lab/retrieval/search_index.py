"""A searchable catalog, as `lab.load` gives it: an index, and a reranker if judgments taught it one."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from lab.checks import check_range
from lab.embeddings.pretrained.everyday import stand_in_note, warn_of_stand_in
from lab.errors import LabError, warn
from lab.plotting.summaries import summary_html
from lab.readers.text.tokens import tokenize
from lab.retrieval import rankers
from lab.retrieval.files.judgments import LONGEST_QUERY, Judgments
from lab.retrieval.index import Index, Pretrained
from lab.retrieval.rankers import Hits
from lab.retrieval.reranker import MOST_QUERIES, Example, Reranker, example
from lab.runtime.progress import bar
from lab.storage.runs import Contents, Run, open_run, reading

MOST_HITS = 10_000

BM25 = "BM25"
EDIT_DISTANCE = "BM25 + edit distance"
CORRECTOR = "BM25 + corrector"
BLEND = "blend"
RERANKER = "reranker"


@dataclass(frozen=True, repr=False)
class SearchIndex:
    index: Index
    reranker: Reranker | None
    vectors: str  # their name
    run: Run | None = None  # if it was saved

    @classmethod
    def of(
        cls, documents: pd.DataFrame, pretrained: Pretrained, name: str, judgments: Judgments | None
    ) -> "SearchIndex":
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

    def search(self, queries: str | Iterable[str], k: int = 10) -> pd.DataFrame:
        """Each `query`'s hits, the best first: `rank`, `id`, `title`, `score`, and the query as it was `corrected`.

        A query that finds nothing has no rows, and a warning says why.
        """
        check_range("k", k, 1, MOST_HITS, whole=True)
        asked = checked_queries(queries)
        if self.run:
            warn_of_stand_in(self.run)
        rows = []
        for query in dict.fromkeys(asked):
            hits = self.rank(query, k)
            if len(hits.rows) == 0:
                warn(why_no_hits(query))
            ranked = enumerate(zip(hits.rows, hits.scores.tolist(), strict=True), 1)
            rows += [(query, rank, row, score, " ".join(hits.words)) for rank, (row, score) in ranked]
        table = pd.DataFrame(rows, columns=["query", "rank", "row", "score", "corrected"])
        documents = self.index.documents.iloc[table.pop("row").astype(int)]
        table.insert(2, "id", documents["id"].to_numpy())
        table.insert(3, "title", documents["title"].to_numpy())
        return table

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """[texts, dim] A float32 unit vector for each text, by the index's word vectors."""
        return self.index.lexicon.vectors.encode(texts)

    @property
    def ranker(self) -> str:
        return RERANKER if self.reranker else BLEND

    @property
    def path(self) -> Path:
        assert self.run is not None
        return self.run.path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<SearchIndex: {len(self.index.documents):,} documents, ranked by the {self.ranker}>"

    def _repr_html_(self) -> str:
        facts = {"documents": f"{len(self.index.documents):,}", "ranked by": self.ranker, "vectors": self.vectors}
        if self.run and stand_in_note(self.run.recipe):
            facts["note"] = stand_in_note(self.run.recipe)
        first = self.index.documents[["id", "title"]].head(3)
        return summary_html("A search index", facts, first, '.search("a query", k=10)   .encode(texts)')

    @classmethod
    def load(cls, run: Run) -> "SearchIndex":
        """The last few stay in memory, so that only the first query waits."""
        return _loaded(run.path, run.id)

    def contents(self) -> Contents:
        contents = self.index.contents()
        contents.facts |= {"ranker": self.ranker, "vectors": self.vectors}
        if self.reranker:
            contents.include(RERANKER, self.reranker.contents())
        return contents


@lru_cache(maxsize=2)
def _loaded(path: Path, _id: str) -> SearchIndex:
    run = open_run(path)
    with reading(path):
        reranker = Reranker.load(run.part(RERANKER)) if RERANKER in run.facts else None
        return SearchIndex(Index.load(run), reranker, run.facts["vectors"], run)


def checked_queries(queries: str | Iterable[str]) -> list[str]:
    """A missing query is an empty one."""
    if isinstance(queries, pd.DataFrame | bytes) or not isinstance(queries, Iterable):
        raise LabError(f"A query is a text, and several are a list or a column. This is a {type(queries).__name__}.")
    given = [queries] if isinstance(queries, str) else list(queries)
    if not all(map(pd.api.types.is_scalar, given)):
        raise LabError("Each query must be one text, and not a list of words.")
    asked = ["" if pd.isna(query) else str(query) for query in given]
    if any(len(query) > LONGEST_QUERY for query in asked):
        raise LabError(f"A query can have {LONGEST_QUERY:,} characters, and one has {max(map(len, asked)):,}.")
    return asked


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
    with bar("reranker") as progress:
        for number, (query, own) in enumerate(grades.items()):
            progress(number / len(grades), "finding the judged queries' candidates")
            examples[query] = example(index, query, own)
        progress(1, f"{len(grades):,} queries")
    return examples
