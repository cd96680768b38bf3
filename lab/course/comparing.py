"""A student's own runs and rankers, compared as the lab's experiments compare theirs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from tempfile import TemporaryDirectory

import pandas as pd

from lab.checks import check_choice
from lab.course import materials
from lab.errors import LabError, warn
from lab.retrieval.api import evaluate_search
from lab.retrieval.evaluation.results import summarize
from lab.retrieval.rankers.hits import ANALYZED, RERANKER
from lab.storage.paths import PathLike
from lab.storage.runs import VECTORS, open_run
from lab.thesis.demo import everyday_model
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
    """Score rankers on some of the shop's queries with `lab.evaluate_search`, against the lab's analyzed BM25.

    A ranker gives a query's hits as rows of the catalog, the best first. `beside` names more of the lab's own.
    Those that learn from judgments are scored on each fifth of these queries after learning from the other four.
    """
    catalog, judgments = materials.shop()
    asked = set(queries)
    if not asked or not asked <= set(judgments["query"]):
        raise LabError("Give some of the queries that course.shop() has judgments for, and no others.")
    judgments = judgments[judgments["query"].isin(asked)]
    judgments = judgments.assign(id=pd.Index(catalog["id"]).get_indexer(judgments["id"]))
    catalog = catalog.assign(id=range(len(catalog)))  # a row's number serves as its id

    preset = find_preset()
    everyday_model.settle(preset)
    stand_in = () if everyday_model.has_everyday(preset) else everyday_model.everyday_source(preset).load()
    with TemporaryDirectory() as folder:  # so that a student's attempts do not pile up among the saved runs
        scored = evaluate_search(catalog, judgments, folder, vectors=stand_in, rankers=rankers).queries

    by_ranker = dict(list(scored.groupby("model")))
    if RERANKER in beside and RERANKER not in by_ranker:
        warn("On these queries the lab could learn no reranker that beats its blend, so there is none to show.")
        beside = [name for name in beside if name != RERANKER]
    for name in beside:
        check_choice("ranker", name, tuple(by_ranker))
    shown = [by_ranker[name] for name in dict.fromkeys([ANALYZED, *beside, *rankers])]
    return summarize(pd.concat(shown, ignore_index=True), ANALYZED)
