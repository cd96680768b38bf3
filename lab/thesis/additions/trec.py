"""The click models on real clicks, which the user brings: those of TREC's Session track."""

from functools import partial
from typing import Any

from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import ClickResults
from lab.ctr.figures import score_charts
from lab.ctr.jobs import training_log
from lab.ctr.logs.click_table import open_table
from lab.ctr.logs.pairs import ad_copy
from lab.ctr.models.registry import CLICK_MODELS
from lab.readers import datasets
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe
from lab.thesis.chapter5.lineup import RANKED, SEED_NOTE
from lab.thesis.declaration import CLICK_COMPARISON, CLICK_SCORING, Experiment, Panel
from lab.thesis.demo.everyday_model import settle
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import start_source

TREC = "trec-session-2013"
TITLE = "Real clicks: TREC Session 2013"


def find(preset: Preset) -> Findings:
    from lab.ctr.evaluation.compare import VERSION, compare, depends_on

    (file,) = datasets.files(TREC, "*.xml")
    settle(preset)
    starts = {name: start for name in CLICK_MODELS if (start := start_source(preset, name))}

    def build() -> Contents:
        log = training_log(open_table(datasets.fetch([file])[0]))
        settings: dict[str, Any] = {"bands": Bands(), "seed": 1, "resources": Resources.choose(), "simulated": False}
        ads = ad_copy(log)
        pretrained = {name: partial(start.for_texts, ads, f"{TREC}-ads") for name, start in starts.items()}
        return compare(log, None, TREC, models=(), pretrained=pretrained, **settings).contents()

    inputs = {f"{name} vectors": start.identity for name, start in starts.items()}
    inputs |= {"log": file.sha256} | depends_on(())
    recipe = Recipe(TREC, RESULT, "compare", VERSION, {}, inputs)
    needs = [job for start in starts.values() for job in start.needs]
    results = ClickResults.load(Job(recipe, build, needs).run())
    about = "Real clicks on organic results, from a user study: this is `lab ctr compare` on the file."
    return Findings({"scores": results.summary}, [about, *results.notes, SEED_NOTE])


def draw(tables: Tables) -> Figures:
    return {"auc": score_charts.ranking(tables["scores"], TITLE)}


EXPERIMENT = Experiment(
    name="ctr-trec",
    title=TITLE,
    version=1,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING, CLICK_COMPARISON, *CLICK_MODELS],
    panels=[Panel("clicks", "Real data", {"auc": RANKED}, order=1)],
    lacks=partial(datasets.lacks, TREC),
)
