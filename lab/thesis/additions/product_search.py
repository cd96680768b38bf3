"""Do learned vectors find more products? Our addition: `lab search evaluate` on Home Depot's real judgments."""

from functools import cache, partial

import pandas as pd

from lab.ctr.logs.studies import home_depot_table
from lab.embeddings.pretrained.encoder import DEFAULT_ENCODER
from lab.embeddings.pretrained.everyday import EVERYDAY
from lab.embeddings.sources import VectorSource
from lab.readers import datasets
from lab.retrieval import jobs
from lab.retrieval.evaluation.figures import finding, ranker_chart
from lab.retrieval.evaluation.results import CLEAN, MISSPELLED, NDCG, NO_HIT, SearchResults
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import Judgments, read_judgments
from lab.retrieval.rankers import hits
from lab.thesis.declaration import Claim, Evidence, Experiment, Panel
from lab.thesis.demo.everyday_model import everyday_or_stand_in, everyday_source, settle
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import embedding_jobs

HOME_DEPOT = "home-depot"
TITLE = "Search on Home Depot's products"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MODELS = ("subword", "moe", "retrofit")


def find(preset: Preset) -> Findings:
    (file,) = datasets.files(HOME_DEPOT)

    @cache
    def documents() -> pd.DataFrame:
        return read_catalog(home_depot_table(datasets.fetch([file])[0]))

    def judgments() -> Judgments:
        return read_judgments(home_depot_table(datasets.fetch([file])[0]), documents())

    settle(preset)
    plan = jobs.IndexPlan(HOME_DEPOT, {"file": file.sha256}, documents, judgments, everyday_source(preset))
    has_hub = plan.vectors.name == EVERYDAY
    trained = {name: embedding_jobs(preset)[name] for name in MODELS}
    if has_hub:
        trained[EVERYDAY] = everyday_or_stand_in(preset)
    models = {name: VectorSource.of_job(name, job) for name, job in trained.items()}
    transformers = (DEFAULT_ENCODER, CROSS_ENCODER) if has_hub else (None, None)
    results = SearchResults.load(jobs.comparison_job(plan, models, None, *transformers).run())
    about = (
        "People judged these products for real queries. Only the titles are searched. "
        f"The vectors subword, moe and retrofit were trained on {preset.corpus}, and not on the catalog."
    )
    if has_hub:
        about += " The sentence encoder is all-MiniLM-L6-v2, and the cross-encoder ms-marco-MiniLM-L6-v2."
    return Findings({"scores": results.summary, "rankers": results.rankers}, [finding(results), about, *results.notes])


def draw(tables: Tables) -> Figures:
    return {
        "ndcg": ranker_chart(tables["scores"], NDCG, TITLE),
        "no hit": ranker_chart(tables["scores"], NO_HIT, "Queries that find nothing"),
    }


def _against_baseline(model: str, *segments: str) -> list[Evidence]:
    return [
        Evidence(
            data=f"Home Depot, {segment} queries",
            measure=NDCG,
            model=model,
            against=hits.ANALYZED,
            rows=f"segment == '{segment}' and metric == '{NDCG}'",
        )
        for segment in segments
    ]


EXPERIMENT = Experiment(
    name="search",
    title=TITLE,
    version=2,
    find=find,
    draw=draw,
    uses=[jobs.INDEX, jobs.COMPARISON],
    panels=[
        Panel(
            "search",
            "Home Depot",
            {
                "ndcg": "Further right is better. The dotted line is BM25 with stems and a spell checker, and the "
                "bars are 95% intervals.",
                "no hit": "Further left is better, although a hit need not be a relevant one.",
            },
        )
    ],
    claims=[
        Claim(
            text="With judgments, our index finds better products than a shop's BM25",
            evidence=_against_baseline(hits.RERANKER, MISSPELLED, CLEAN),
            figure="ndcg",
            ours=True,
        ),
        Claim(
            text="From the catalog alone, our index finds better products than a shop's BM25",
            evidence=_against_baseline(hits.catalog_only(hits.BLEND), MISSPELLED, CLEAN),
            figure="ndcg",
            ours=True,
        ),
        Claim(
            text="Two-tower vectors alone search better than a shop's BM25",
            evidence=_against_baseline(hits.TWO_TOWER, MISSPELLED, CLEAN),
            figure="ndcg",
            ours=True,
        ),
        Claim(
            text="MOE's vectors alone search better than a shop's BM25",
            evidence=_against_baseline("vectors: moe", MISSPELLED),
            figure="ndcg",
            ours=True,
        ),
    ],
    lacks=partial(datasets.lacks, HOME_DEPOT),
)
