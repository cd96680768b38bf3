"""The click models on the simulated marketplace: trained on the earlier period, scored on the later."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from lab.ctr.evaluation import scoring
from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import ClickResults, Scored
from lab.ctr.jobs import click_recipe, train_click_model
from lab.ctr.logs.click_table import CONTEXT, open_table
from lab.ctr.logs.pairs import ad_copy
from lab.ctr.logs.splits import Split, for_training, latest
from lab.ctr.market import simulator
from lab.ctr.models.registry import MATCHERS, click_model, configure, load
from lab.embeddings.pretrained.everyday import STAND_IN_NOTE, stand_in_note
from lab.embeddings.sources import VectorSource
from lab.plotting.styles import title_of
from lab.readers.files import table_checksum
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text.corpora import find_corpus
from lab.runtime.progress import bar
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe, Run
from lab.thesis.demo.everyday_model import everyday_source, settle
from lab.thesis.presets import PRESETS, Preset
from lab.thesis.training.word_vectors import embedding_jobs

VERSION = 2  # of the periods, and of the predictions for them
SEED = 1
TEST_SHARE = 0.2
# The demo's, in the order of training.
MODELS = ("deep-word-pos", "felr", "soft-match", "deep-word", "deep-char-pos", "deep-char")
STARTING_VECTORS = "subword"  # no worse than moe on the validation period, and ready sooner
CEILING = "ceiling"
POSITION_ALONE = "position alone"


@dataclass(frozen=True)
class Periods:
    earlier: pd.DataFrame  # for training and validation
    later: pd.DataFrame  # for testing
    true_ctr: np.ndarray  # of the later rows

    @property
    def split(self) -> Split:
        return for_training(self.earlier)


@cache
def log_job(preset: Preset) -> Job:
    settings = {"searches": preset.chapter5.searches, "seed": SEED}
    inputs = {"wordnet": find_corpus("demo").checksum, "typos": table_checksum(read_misspellings("codespell-test"))}

    def build() -> Contents:
        with bar("simulated log"):
            market = simulator.Marketplace(SEED)
            log = simulator.run_month(market, preset.chapter5.searches)
        ads = pd.DataFrame([asdict(ad) for ads in market.ads for ad in ads])
        return Contents({"popularity": np.array(market.popularity)}, {"log": log, "ads": ads})

    return Job(Recipe("simulated-log", RESULT, "simulator", simulator.VERSION, settings, inputs), build)


def market_after(preset: Preset) -> simulator.Marketplace:
    """The marketplace on the day after the log."""
    run = log_job(preset).run()
    market = simulator.Marketplace(SEED)
    market.ads = [
        [simulator.Ad(**ad) for ad in ads.to_dict("records")] for _, ads in run.table("ads").groupby("product")
    ]
    market.popularity = run.array("popularity").tolist()
    return market


@lru_cache(maxsize=1)
def periods(preset: Preset) -> Periods:
    rows = log_job(preset).run().table("log")
    log = open_table(rows).log(*CONTEXT)
    later, _ = latest(log, TEST_SHARE)
    return Periods(log[~later], log[later], rows["true_ctr"].to_numpy()[later])


def vectors_job(preset: Preset, name: str = STARTING_VECTORS) -> Job:
    return embedding_jobs(PRESETS[preset.chapter5.vectors])[name]


def start_source(preset: Preset, name: str, vectors: str = STARTING_VECTORS) -> VectorSource | None:
    """The vectors that a click model starts from in the experiments, if it takes any."""
    model = click_model(name)
    if not model.takes_vectors:
        return None
    return everyday_source(preset) if model.everyday else VectorSource.of_job(vectors, vectors_job(preset, vectors))


def model_job(
    preset: Preset, name: str, vectors: str = STARTING_VECTORS, part: tuple[float, float] = (0, 1), **changes: Any
) -> Job:
    """`part` is the stretch of the earlier period to learn from, as shares of its rows."""
    chapter = preset.chapter5
    options: dict[str, Any] = {}
    if name in MATCHERS:
        options = chapter.word_matchers if click_model(name).takes_vectors else chapter.character_matchers
    settings = configure(name, **options | changes)
    inputs = {"log": log_job(preset).recipe.key, "part": str(part)}
    start = start_source(preset, name, vectors)
    if start:
        inputs["vectors"] = start.identity

    def build() -> Contents:
        earlier = periods(preset).earlier
        split = for_training(earlier[int(part[0] * len(earlier)) : int(part[1] * len(earlier))])
        pretrained = partial(start.for_texts, ad_copy(earlier), "simulated-ads") if start else None
        return train_click_model(settings, split, pretrained, Resources.choose(), simulated=True)

    varied = "-varied" if changes or part != (0, 1) or vectors != STARTING_VECTORS else ""
    recipe = click_recipe(f"{chapter.vectors}-simulated{varied}", settings, inputs)
    return Job(recipe, build, needs=start.needs if start else [])


def model_run(preset: Preset, name: str) -> Run:
    if click_model(name).everyday:
        settle(preset)
    return model_job(preset, name).run()


def kept_rates(run: Run, name: str, rows: Callable[[], pd.DataFrame], **settings: Any) -> np.ndarray:
    """A model's click rates for some rows, worked out once. `name` and `settings` say which rows they are."""

    def build() -> Contents:
        return Contents({"predicted": load(run).predict(rows())})

    recipe = Recipe(f"{name}-rates", RESULT, f"{name}-rates", VERSION, settings, {"model": run.id})
    return Job(recipe, build).run().array("predicted")


def predictions(preset: Preset, run: Run, period: str = "test") -> np.ndarray:
    """A model's click rates for the test or the validation period."""

    def rows() -> pd.DataFrame:
        return periods(preset).later if period == "test" else periods(preset).split.validation

    return kept_rates(run, period, rows)


def scores_of(preset: Preset, names: Sequence[str]) -> dict[str, np.ndarray]:
    """The ceiling's, position's and the named models' click rates for the test period."""
    data = periods(preset)
    totals = data.earlier.groupby("position")[["clicks", "impressions"]].sum()
    position = data.later["position"].map(totals["clicks"] / totals["impressions"]).to_numpy()
    models = {name: predictions(preset, model_run(preset, name)) for name in names}
    return {CEILING: data.true_ctr, POSITION_ALONE: position} | models


def click_results(preset: Preset, names: Sequence[str] = MODELS) -> ClickResults:
    """The named models' results, after those of the ceiling and of position alone."""
    inputs = {"log": log_job(preset).run().id} | {name: model_run(preset, name).id for name in names}
    inputs["scoring version"] = str(scoring.VERSION)

    def build() -> Contents:
        data = periods(preset)
        scored = Scored(scores_of(preset, names), data.later)
        results = scored.results(data.earlier, Bands(), simulated=True)
        with_stand_in = [name for name in names if stand_in_note(model_job(preset, name).recipe)]
        notes = [f"{title_of(name)}: {STAND_IN_NOTE}" for name in with_stand_in]
        return replace(results, examples=scored.examples(data.earlier), notes=notes).contents()

    run = Job(Recipe("click-results", RESULT, "click-results", VERSION, {"order": list(names)}, inputs), build).run()
    return ClickResults.load(run)


def trained_models(preset: Preset) -> list[str]:
    return [name for name in MODELS if model_job(preset, name).done]
