"""A student's own runs and rankers, compared as the lab's experiments compare theirs."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from lab.checks import check_choice
from lab.errors import LabError
from lab.retrieval.evaluation.results import SearchResults, summarize
from lab.retrieval.evaluation.scoring import JudgedQuery, score
from lab.retrieval.learning import grades_by_query
from lab.retrieval.rankers.hits import EDIT_DISTANCE, Hits, Ranker
from lab.storage.paths import PathLike
from lab.storage.runs import VECTORS, open_run
from lab.thesis.demo import everyday_model, shop
from lab.thesis.presets import find_preset
from lab.thesis.training.word_scores import scores_on


def compare_seeds(runs: Mapping[str, Sequence[PathLike]], benchmarks: Sequence[str]) -> pd.DataFrame:
    """Each model's mean over its runs, one a seed, and its difference from the first model's, with 95% intervals.

    A `verdict` needs the interval clear of zero, and every seed's difference on the same side.
    """
    if not runs or not all(isinstance(seeds, list | tuple) and seeds for seeds in runs.values()):
        raise LabError("Give each model a list of runs from lab.train, one a seed: {'mine': [run_1, run_2]}.")
    opened = {name: [open_run(place, VECTORS) for place in seeds] for name, seeds in runs.items()}
    reference = next(iter(opened))
    tables = []
    for benchmark in [benchmarks] if isinstance(benchmarks, str) else benchmarks:
        table = scores_on(benchmark, opened).table(reference)
        table.insert(0, "benchmark", benchmark)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def compare_rankers(
    rankers: Mapping[str, Callable[[str], Iterable[int]]], queries: Iterable[str], beside: Sequence[str] = ()
) -> pd.DataFrame:
    """Score rankers on some of the shop's queries, against the lab's BM25 after edit distance.

    A ranker gives a query's hits as rows of the catalog, the best first. `beside` names more of the lab's own.
    """
    preset = find_preset()
    everyday_model.settle(preset)
    scored = SearchResults.load(shop.shop_comparison(preset).run()).queries
    judgments = shop.index_plan(preset).judgments()
    assert judgments is not None
    grades = grades_by_query(judgments)

    asked = set(queries)
    if not asked or not asked <= set(grades):
        raise LabError("Give some of the queries that course.shop() has judgments for, and no others.")
    scored = scored[scored["query"].isin(asked)]
    labs = dict(list(scored.groupby("model")))  # each in the same order of queries
    for name in beside:
        check_choice("ranker", name, tuple(labs))

    tables = {name: labs[name] for name in (EDIT_DISTANCE, *beside)}
    segments = labs[EDIT_DISTANCE][["query", "segment"]].itertuples(index=False)
    tested = [JudgedQuery(query, grades[query].to_dict(), {"segment": segment}) for query, segment in segments]
    for name, ranker in rankers.items():
        if name in tables:
            raise LabError(f"The lab has a ranker called {name!r} too. Give yours another name.")
        tables[name], _ = score({name: _as_ranker(name, ranker)}, tested)
    return summarize(pd.concat(tables.values(), ignore_index=True), EDIT_DISTANCE)


def _as_ranker(name: str, function: Callable[[str], Iterable[int]]) -> Ranker:
    def ranker(query: str, k: int) -> Hits:
        rows = np.array(list(function(query)))[:k]
        if len(rows) and (rows.ndim != 1 or rows.dtype.kind not in "iu" or len(set(rows.tolist())) < len(rows)):
            raise LabError(
                f"The ranker {name!r} must return row numbers of the catalog, each once, such as [17, 4, 230]."
            )
        return Hits(query.split(), rows, np.zeros(len(rows)))

    return ranker
