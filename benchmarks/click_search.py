"""Choosing the settings of search after clicks: python benchmarks/click_search.py

It tests on the latest fifth of Best Buy's earlier period, and never sees the later one, on which the experiment
`bestbuy-xbox` tests. Our blend and its rival each get a grid. It needs Best Buy's files (see data/README.md).
"""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from common import print_machine, print_markdown

import lab
from lab.embeddings.pretrained.everyday import everyday_or_stand_in
from lab.retrieval.evaluation.results import MRR
from lab.retrieval.evaluation.scoring import JudgedQuery, score
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments
from lab.retrieval.jobs import IndexPlan
from lab.retrieval.learning import grades_by_query
from lab.retrieval.rankers import baselines, blend
from lab.retrieval.rankers.dense import by_two_towers
from lab.retrieval.rankers.hits import Ranker


def mrr(ranker: Ranker, queries: list[JudgedQuery]) -> list[str]:
    """Of all clicks, and of those after unseen queries."""
    scores, _ = score({"": ranker}, queries)
    return [f"{np.average(part[MRR], weights=part['clicks']):.3f}" for part in (scores, scores[~scores["seen"]])]


def main() -> None:
    folder = lab.fetch_data("bestbuy-xbox")[0]
    documents = read_catalog(folder / "products.csv")
    log = pd.read_csv(folder / "clicks.csv", dtype=str).sort_values("click_time")
    periods = read_judgments(log[: int(0.79 * len(log))], documents).periods
    assert periods is not None
    earlier, validation = periods
    plan = IndexPlan("bestbuy-xbox", {}, lambda: documents, lambda: None, everyday_or_stand_in())
    index, _, _ = plan.learner().taught(earlier)
    assert index.clicks is not None
    queries = []
    for query, clicks in grades_by_query(validation, "clicks").items():
        about = {"clicks": clicks.sum(), "seen": index.clicks.after(query).any()}
        queries.append(JudgedQuery(query, clicks.to_dict(), about, clicks.to_dict()))

    rows = [["two-tower", *mrr(partial(by_two_towers, index), queries)]]
    for weight in (0.25, 0.5, 1, 2, 4):
        baselines.POPULARITY_WEIGHT = weight
        rows.append([f"lookup, popularity {weight}", *mrr(baselines.Baselines(index).lookup, queries)])
    for words, prior_clicks in product((0.05, 0.15, 0.3), (2, 20)):
        blend.WEIGHTS_AFTER_CLICKS = {"stems": words / 2, "trigrams": words / 2, "two-tower": 1 - words}
        blend.PRIOR_CLICKS = prior_clicks
        rows.append([f"blend, BM25 {words}, m {prior_clicks}", *mrr(partial(blend.blend, index), queries)])
    print_markdown([MRR, "all", "unseen"], rows)


if __name__ == "__main__":
    print_machine()
    main()
