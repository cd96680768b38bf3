"""A searchable catalog, as `lab.load` gives it: an index, and a reranker if judgments taught it one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from lab.checks import check_range
from lab.embeddings.pretrained.everyday import stand_in_note, warn_of_stand_in
from lab.errors import LabError, warn
from lab.plotting.summaries import summary_html
from lab.readers.text.tokens import tokenize
from lab.retrieval.files.judgments import LONGEST_QUERY
from lab.retrieval.index import Index
from lab.retrieval.rankers import hits
from lab.retrieval.rankers.baselines import Baselines
from lab.retrieval.rankers.blend import blend
from lab.retrieval.rankers.dense import by_pretrained, by_two_towers
from lab.retrieval.rankers.hits import Hits, Ranker
from lab.retrieval.rankers.reranker import Reranker
from lab.storage.runs import Contents, Run, open_run, reading

MOST_HITS = 10_000


@dataclass(frozen=True, repr=False)
class SearchIndex:
    index: Index
    reranker: Reranker | None
    vectors: str  # the name of the pretrained ones
    run: Run | None = None  # if it was saved

    def rank(self, query: str, k: int) -> Hits:
        """By the best ranker that it has."""
        if self.reranker:
            return self.reranker.rank(self.index, query, k)
        return blend(self.index, query, k)

    def search(self, queries: str | Iterable[str], k: int = 10) -> pd.DataFrame:
        """Each `query`'s hits, the best first: `rank`, `id`, `title`, `score`, and the query as it was `corrected`.

        A query that finds nothing has no rows, and a warning says why.
        """
        check_range("k", k, 1, MOST_HITS, whole=True)
        asked = _checked_texts(queries)
        if any(len(query) > LONGEST_QUERY for query in asked):
            raise LabError(f"A query can have {LONGEST_QUERY:,} characters, and one has {max(map(len, asked)):,}.")
        if self.run:
            warn_of_stand_in(self.run)
        rows = []
        for query in dict.fromkeys(asked):
            found = self.rank(query, k)
            if len(found.rows) == 0:
                warn(why_no_hits(query))
            ranked = enumerate(zip(found.rows, found.scores.tolist(), strict=True), 1)
            rows += [(query, rank, row, score, " ".join(found.words)) for rank, (row, score) in ranked]
        table = pd.DataFrame(rows, columns=["query", "rank", "row", "score", "corrected"])
        documents = self.index.documents.iloc[table.pop("row").astype(int)]
        table.insert(2, "id", documents["id"].to_numpy())
        table.insert(3, "title", documents["title"].to_numpy())
        return table

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """[texts, dim] A float32 unit vector for each text as a query, or [dim] for one string."""
        if self.index.towers is None:
            return self.index.pretrained.vectors.encode(texts, weighted=False)
        if isinstance(texts, str):
            return self.encode([texts])[0]
        return self.index.towers.encode(_checked_texts(texts))

    def rankers(self) -> dict[str, Ranker]:
        """Every ranker that it can run, by name. Its own comes last."""
        index = self.index
        baselines = Baselines(index)
        named: dict[str, Ranker] = {
            hits.BM25: baselines.bm25,
            hits.EDIT_DISTANCE: baselines.after_edit_distance,
            hits.CORRECTOR: baselines.after_corrector,
        }
        if index.stems:
            named[hits.ANALYZED] = baselines.analyzed
        if index.clicks:
            named |= {hits.POPULARITY: baselines.with_popularity, hits.LOOKUP: baselines.lookup}
        named[hits.vectors_ranker(self.vectors)] = partial(by_pretrained, index)
        if index.towers:
            named[hits.TWO_TOWER] = partial(by_two_towers, index)
        named[hits.BLEND] = partial(blend, index)
        return named | {self.ranker: self.rank}

    @property
    def baseline(self) -> str:
        """The strongest of its rankers that a shop would run without this lab."""
        if self.index.clicks:
            return hits.LOOKUP
        return hits.ANALYZED if self.index.stems else hits.EDIT_DISTANCE

    @property
    def ranker(self) -> str:
        return hits.RERANKER if self.reranker else hits.BLEND

    @property
    def path(self) -> Path:
        assert self.run is not None
        return self.run.path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<SearchIndex: {len(self.index.documents):,} documents, ranked by the {self.ranker}>"

    def _repr_html_(self) -> str:
        facts = {
            "documents": f"{len(self.index.documents):,}",
            "ranked by": self.ranker,
            "pretrained vectors": self.vectors,
        }
        facts["language"] = self.index.analyzer.language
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
            contents.include(hits.RERANKER, self.reranker.contents())
        return contents


@lru_cache(maxsize=2)
def _loaded(path: Path, _id: str) -> SearchIndex:
    run = open_run(path)
    with reading(path):
        reranker = Reranker.load(run.part(hits.RERANKER)) if hits.RERANKER in run.facts else None
        return SearchIndex(Index.load(run), reranker, run.facts["vectors"], run)


def _checked_texts(texts: str | Iterable[str]) -> list[str]:
    """A missing text is an empty one."""
    if isinstance(texts, pd.DataFrame | bytes) or not isinstance(texts, Iterable):
        raise LabError(f"A query is a text, and several are a list or a column. This is a {type(texts).__name__}.")
    given = [texts] if isinstance(texts, str) else list(texts)
    if not all(map(pd.api.types.is_scalar, given)):
        raise LabError("Each query must be one text, and not a list of words.")
    return ["" if pd.isna(text) else str(text) for text in given]


def why_no_hits(query: str) -> str:
    if not tokenize(query):
        return "The query is empty: it has no letter or digit to search for."
    return f"Nothing in the catalog is like “{query[:60]}”, in its words, its spelling or its meaning."
