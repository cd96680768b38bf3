"""Do vectors that learn from clicks beat a lookup of those clicks? Our addition, on Best Buy's real searches."""

from functools import cache, partial

import pandas as pd

from lab.readers import datasets
from lab.retrieval import jobs
from lab.retrieval.evaluation.figures import finding, frequency_chart, ranker_chart
from lab.retrieval.evaluation.results import ALL, MRR, UNSEEN, SearchResults
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import Judgments, read_judgments
from lab.retrieval.rankers.hits import BLEND, LOOKUP, POPULARITY, TWO_TOWER
from lab.thesis.declaration import Claim, Evidence, Experiment, Panel
from lab.thesis.demo.everyday_model import everyday_source, settle
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset

BEST_BUY = "bestbuy-xbox"
TITLE = "Search on Best Buy's later clicks"


def find(preset: Preset) -> Findings:
    (clicks,) = datasets.files(BEST_BUY, "clicks.csv")
    (products,) = datasets.files(BEST_BUY, "products.csv")

    @cache
    def documents() -> pd.DataFrame:
        return read_catalog(datasets.fetch([products])[0])

    def judgments() -> Judgments:
        return read_judgments(datasets.fetch([clicks])[0], documents())

    settle(preset)
    identity = {"catalog": products.sha256, "judgments": clicks.sha256}
    plan = jobs.IndexPlan(BEST_BUY, identity, documents, judgments, everyday_source(preset))
    results = SearchResults.load(jobs.comparison_job(plan).run())
    tables = {"scores": results.summary, "frequency": results.by_frequency, "rankers": results.rankers}
    about = "Real searches for Xbox games in 2011, each with the product that was clicked. Only the names are searched."
    return Findings(tables, [finding(results), about, *results.notes])


def draw(tables: Tables) -> Figures:
    by_frequency = tables["frequency"].astype({"segment": str})
    return {
        "mrr": ranker_chart(tables["scores"], MRR, TITLE),
        "frequency": frequency_chart(by_frequency, [POPULARITY, LOOKUP, TWO_TOWER, BLEND], "By a query's frequency"),
    }


EXPERIMENT = Experiment(
    name=BEST_BUY,
    title=TITLE,
    version=1,
    find=find,
    draw=draw,
    uses=[jobs.INDEX, jobs.COMPARISON],
    panels=[
        Panel(
            "search",
            "Best Buy",
            {
                "mrr": "Further right is better: 1 means that the clicked product always comes first. The dotted line "
                "is a lookup of the query's past clicks, backed by BM25 with popularity. The bars are 95% intervals.",
                "frequency": "A lookup is hard to beat on frequent queries, and knows nothing of new ones.",
            },
            order=1,
        )
    ],
    claims=[
        Claim(
            text="Vectors that learn from clicks beat a lookup of those clicks",
            evidence=[
                Evidence(
                    data=f"Best Buy, {segment} queries",
                    measure=MRR,
                    model=BLEND,
                    against=LOOKUP,
                    rows=f"segment == '{segment}' and metric == '{MRR}'",
                )
                for segment in (ALL, UNSEEN)
            ],
            figure="mrr",
            ours=True,
        )
    ],
    lacks=partial(datasets.lacks, BEST_BUY),
)
