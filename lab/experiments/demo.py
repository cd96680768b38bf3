"""Everything that the dashboard shows, as steps in the order that fills its pages soonest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lab.experiments import clicks, everyday, shop
from lab.experiments.embeddings import embedding_jobs
from lab.experiments.misspellings import preset_ranks
from lab.experiments.presets import Preset
from lab.runs import Job

MARKETPLACE = "simulated marketplace"
SHOP = "shop's search"
RANKERS = "shop's rankers"


@dataclass(frozen=True)
class Step:
    name: str
    done: Callable[[], bool]
    run: Callable[[], object]
    skipped: Callable[[], str] = str  # why it was, if so. A skipped step counts as done.


def steps(preset: Preset) -> list[Step]:
    vectors = [_vectors_step(preset, name) for name in embedding_jobs(preset)]
    scores = [_clicks_step(preset, name) for name in (MARKETPLACE, *clicks.MODELS)]
    return [
        *vectors[:3],
        *scores[:2],
        *([_everyday_step(preset)] if preset.everyday_words else []),
        _shop_step(preset, SHOP, shop.shop_index),
        _shop_step(preset, RANKERS, shop.shop_comparison),
        *vectors[3:],
        *scores[2:],
    ]  # a first result on every page, then the rest


def _vectors_step(preset: Preset, name: str) -> Step:
    return Step(name, lambda: embedding_jobs(preset)[name].done, lambda: preset_ranks(preset, name))


def _everyday_step(preset: Preset) -> Step:
    skipped = partial(everyday.why_skipped, preset)

    def done() -> bool:
        return everyday.has_everyday(preset) or bool(skipped())

    return Step(everyday.EVERYDAY, done, partial(everyday.settle, preset), skipped)


def _shop_step(preset: Preset, name: str, job: Callable[[Preset], Job]) -> Step:
    return Step(name, lambda: job(preset).done, lambda: job(preset).run())


def _clicks_step(preset: Preset, name: str) -> Step:
    def job() -> Job:
        return clicks.log_job(preset) if name == MARKETPLACE else clicks.model_job(preset, name)

    def run() -> None:
        job().run()
        clicks.click_results(preset, clicks.trained_models(preset))

    return Step(name, lambda: job().done, run)
