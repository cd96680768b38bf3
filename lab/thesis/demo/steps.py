"""Everything that the dashboard shows, as steps in the order that fills its pages soonest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lab.storage.building import Job
from lab.thesis.demo import baselines, everyday_model, maps, shop
from lab.thesis.demo.typo_ranks import preset_ranks
from lab.thesis.presets import Preset
from lab.thesis.training import click_models
from lab.thesis.training.word_vectors import embedding_jobs

MARKETPLACE = "simulated marketplace"
SHOP = "shop's search"
RANKERS = "shop's rankers"
MAP = "map"


@dataclass(frozen=True)
class Step:
    name: str
    done: Callable[[], bool]
    run: Callable[[], object]
    skipped: Callable[[], str] = str  # why it was, if so. A skipped step counts as done.


def steps(preset: Preset) -> list[Step]:
    vectors = [_vectors_step(preset, name) for name in embedding_jobs(preset) if name not in baselines.NAMES]
    scores = [_clicks_step(preset, name) for name in (MARKETPLACE, *click_models.MODELS)]
    return [
        *vectors[:2],
        *([_everyday_step(preset)] if preset.everyday_words else []),
        _shop_step(preset, SHOP, shop.shop_index),
        _map_step(preset),
        vectors[2],
        *scores[:2],
        *vectors[3:],
        _shop_step(preset, RANKERS, shop.shop_comparison),
        *scores[2:],
        *(_vectors_step(preset, name) for name in baselines.NAMES),
    ]  # a first result on every page, then the rest


def _vectors_step(preset: Preset, name: str) -> Step:
    return Step(name, lambda: embedding_jobs(preset)[name].done, lambda: preset_ranks(preset, name))


def _everyday_step(preset: Preset) -> Step:
    skipped = partial(everyday_model.why_skipped, preset)

    def done() -> bool:
        return everyday_model.has_everyday(preset) or bool(skipped())

    return Step(everyday_model.EVERYDAY, done, partial(everyday_model.settle, preset), skipped)


def _map_step(preset: Preset) -> Step:
    def done() -> bool:
        jobs = maps.map_jobs(preset)
        return bool(jobs) and all(job.done for job in jobs)

    return Step(MAP, done, lambda: [job.run() for job in maps.map_jobs(preset)])


def _shop_step(preset: Preset, name: str, job: Callable[[Preset], Job]) -> Step:
    return Step(name, lambda: job(preset).done, lambda: job(preset).run())


def _clicks_step(preset: Preset, name: str) -> Step:
    def job() -> Job:
        return click_models.log_job(preset) if name == MARKETPLACE else click_models.model_job(preset, name)

    def run() -> None:
        job().run()
        click_models.click_results(preset, click_models.trained_models(preset))

    return Step(name, lambda: job().done, run)
