"""Does typo robustness find more products? Our addition: `lab search evaluate` on Home Depot's real judgments."""

from functools import cache, partial

import pandas as pd

from lab.data import catalog
from lab.data.clicks.studies import home_depot_table
from lab.data.search.catalogs import read_catalog
from lab.data.search.judgments import Judgments, read_judgments
from lab.embeddings.pretrained import EVERYDAY
from lab.embeddings.sources import VectorSource
from lab.evaluation.search.results import CLEAN, MISSPELLED, NDCG, NO_HIT, SearchResults
from lab.experiments import searching
from lab.experiments.declaration import Claim, Evidence, Experiment, Panel
from lab.experiments.embeddings import embedding_jobs
from lab.experiments.everyday import everyday_or_stand_in, everyday_source, settle
from lab.experiments.outcome import Figures, Findings, Tables
from lab.experiments.presets import Preset
from lab.figures.search import finding, ranker_chart

HOME_DEPOT = "home-depot"
TITLE = "Search on Home Depot's products"
MODELS = ("subword", "moe", "retrofit")


def find(preset: Preset) -> Findings:
    (file,) = catalog.files(HOME_DEPOT)

    @cache
    def documents() -> pd.DataFrame:
        return read_catalog(home_depot_table(catalog.fetch([file])[0]))

    def judgments() -> Judgments:
        return read_judgments(home_depot_table(catalog.fetch([file])[0]), documents())

    settle(preset)
    material = searching.Material(HOME_DEPOT, {"file": file.sha256}, documents, judgments)
    start = everyday_source(preset)
    jobs = {name: embedding_jobs(preset)[name] for name in MODELS}
    if start.name == EVERYDAY:
        jobs[start.name] = everyday_or_stand_in(preset)
    models = {name: VectorSource.of_job(name, job) for name, job in jobs.items()}
    results = SearchResults.load(searching.comparison_job(material, start, models).run())
    about = (
        "People judged these products for real queries. Only the titles are searched. "
        f"The vectors subword, moe and retrofit were trained on {preset.corpus}, and not on the catalog."
    )
    return Findings({"scores": results.summary, "rankers": results.rankers}, [finding(results), about, *results.notes])


def draw(tables: Tables) -> Figures:
    return {
        "ndcg": ranker_chart(tables["scores"], NDCG, TITLE),
        "no hit": ranker_chart(tables["scores"], NO_HIT, "Queries that find nothing"),
    }


def _against_edit_distance(model: str, *segments: str) -> list[Evidence]:
    return [
        Evidence(
            data=f"Home Depot, {segment} queries",
            measure=NDCG,
            model=model,
            against="BM25 + edit distance",
            rows=f"segment == '{segment}' and metric == '{NDCG}'",
        )
        for segment in segments
    ]


EXPERIMENT = Experiment(
    name="search",
    title=TITLE,
    version=1,
    find=find,
    draw=draw,
    uses=[searching.INDEX, searching.COMPARISON],
    panels=[
        Panel(
            "search",
            "Home Depot",
            {
                "ndcg": "Further right is better. The dotted line is BM25 after an edit-distance corrector, and the "
                "bars are 95% intervals.",
                "no hit": "Further left is better, although a hit need not be a relevant one.",
            },
        )
    ],
    claims=[
        Claim(
            text="A reranker finds better products than BM25 with a spell checker",
            evidence=_against_edit_distance("reranker", MISSPELLED, CLEAN),
            figure="ndcg",
            ours=True,
        ),
        Claim(
            text="MOE's vectors alone search better than BM25 with a spell checker",
            evidence=_against_edit_distance("vectors: moe", MISSPELLED),
            figure="ndcg",
            ours=True,
        ),
    ],
    lacks=partial(catalog.lacks, HOME_DEPOT),
)
