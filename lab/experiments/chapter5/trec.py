"""The click models on real clicks, which the user brings: those of TREC's Session track."""

from functools import partial
from typing import Any

from lab.compute.resources import Resources
from lab.ctr.jobs import training_log
from lab.ctr.models.registry import CLICK_MODELS
from lab.ctr.pairs import ad_copy
from lab.data import catalog
from lab.data.clicks.table import open_table
from lab.evaluation.clicks.frequencies import Bands
from lab.evaluation.clicks.scoring import ClickResults
from lab.experiments.chapter5.lineup import RANKED, SEED_NOTE
from lab.experiments.clicks import start_source
from lab.experiments.declaration import CLICK_COMPARISON, CLICK_SCORING, Experiment, Panel
from lab.experiments.everyday import settle
from lab.experiments.outcome import Figures, Findings, Tables
from lab.experiments.presets import Preset
from lab.figures import clicks
from lab.runs import RESULT, Contents, Job, Recipe

TREC = "trec-session-2013"
TITLE = "Real clicks: TREC Session 2013"


def find(preset: Preset) -> Findings:
    from lab.evaluation.clicks.compare import VERSION, compare, depends_on

    (file,) = catalog.files(TREC, "*.xml")
    settle(preset)
    starts = {name: start for name in CLICK_MODELS if (start := start_source(preset, name))}

    def build() -> Contents:
        log = training_log(open_table(catalog.fetch([file])[0]))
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
    return {"auc": clicks.ranking(tables["scores"], TITLE)}


EXPERIMENT = Experiment(
    name="ctr-trec",
    title=TITLE,
    version=1,
    find=find,
    draw=draw,
    uses=[CLICK_SCORING, CLICK_COMPARISON, *CLICK_MODELS],
    panels=[Panel("clicks", "Real data", {"auc": RANKED}, order=1)],
    lacks=partial(catalog.lacks, TREC),
)
