"""What an index learns: two-tower vectors from its catalog, and more from judgments or from a click log."""

import copy
import time
import zlib
from dataclasses import replace

import pandas as pd

from lab.retrieval.files.judgments import Judgments
from lab.retrieval.index import Index, full_texts
from lab.retrieval.lexical.analysis import plain
from lab.retrieval.past_clicks import PastClicks, query_key
from lab.retrieval.rankers.reranker import MOST_QUERIES, Example, Reranker, example
from lab.retrieval.two_tower.examples import Pairs
from lab.retrieval.two_tower.training import Trainer
from lab.retrieval.two_tower.vocabulary import Vocabulary
from lab.runtime.devices import find_device, torch_threads
from lab.runtime.progress import Progress, bar
from lab.runtime.resources import Resources

FEWEST_FOR_THREADS = 2_000  # documents. The steps of a smaller catalog are so short that threads mostly wait.

Grades = dict[str, pd.Series]  # a query -> its grades, by row of the catalog


def query_number(query: str) -> int:
    """As good as random, and the same for queries of the same words."""
    return zlib.crc32(query_key(query).encode(errors="replace"))


def grades_by_query(judgments: Judgments, column: str = "relevance") -> Grades:
    """Any first few of the queries are a fair sample."""
    values = judgments.table.set_index("document")[column]
    rows = judgments.table.groupby("query").indices
    return {query: values.iloc[rows[query]] for query in sorted(rows, key=query_number)}


class Learner:
    """It learns from the catalog once. From there it can learn from any judgments, such as those of each fold."""

    def __init__(self, index: Index, resources: Resources) -> None:
        self.threads = resources.threads if len(index.documents) >= FEWEST_FOR_THREADS else 1
        started = time.perf_counter()
        with bar("two-tower") as progress, torch_threads(self.threads):
            vocabulary = Vocabulary.of(map(plain, full_texts(index.documents)), index.analyzer.stem)
            self.trainer = Trainer(vocabulary, find_device(resources.device))
            self.trainer.learn_catalog(progress)
            self.index = replace(index, towers=self.trainer.vectors())
        self.seconds = time.perf_counter() - started
        self._examples: dict[str, Example] = {}  # under the catalog's own vectors

    def taught(self, judgments: Judgments) -> tuple[Index, Reranker | None, str]:
        """The index after these judgments, its reranker, and why it has none if it could have had one."""
        trainer = copy.deepcopy(self.trainer)
        size = len(self.index.documents)
        with bar("clicks" if judgments.are_clicks else "judgments") as progress, torch_threads(self.threads):
            if judgments.are_clicks:
                trainer.learn_pairs(Pairs.of(judgments, size), progress=progress)
                return (
                    replace(self.index, towers=trainer.vectors(), clicks=PastClicks.of(judgments.table, size)),
                    None,
                    "",
                )

            # The reranker must see the cosines of queries that the towers have not learned, as it will in service.
            # So the towers learn from the other queries first, and from the reranker's own only afterwards.
            grades = grades_by_query(judgments)
            held_back = list(grades)[:MOST_QUERIES]
            others = judgments.table[~judgments.table["query"].isin(held_back)]
            pause = 1 - len(held_back) / max(1, len(grades))
            trainer.learn_pairs(Pairs.of(replace(judgments, table=others), size), (0, pause), _part(progress, 0))
            examples = self._examples_of({query: grades[query] for query in held_back}, trainer, _part(progress, 1))
            trainer.learn_pairs(Pairs.of(judgments, size), (pause, 1), _part(progress, 2))
            progress(0.9, "the reranker")
            return replace(self.index, towers=trainer.vectors()), *Reranker.learn(examples)

    def _examples_of(self, grades: Grades, trainer: Trainer, progress: Progress) -> list[Example]:
        index, known = (
            (replace(self.index, towers=trainer.vectors()), {}) if trainer.has_gates else (self.index, self._examples)
        )
        for number, (query, own) in enumerate(grades.items()):
            progress(number / len(grades), "finding the judged queries' candidates")
            if query not in known:
                known[query] = example(index, query, own)
        return [known[query] for query in grades]


def _part(progress: Progress, number: int) -> Progress:
    """The progress of one of three parts, which share nine tenths of the bar."""
    return lambda done, note: progress(0.3 * (number + done), note)
