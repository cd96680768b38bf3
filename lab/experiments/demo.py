"""Everything that the dashboard shows, as steps in the order that fills its pages soonest."""

from collections.abc import Callable
from dataclasses import dataclass

from lab.experiments import clicks
from lab.experiments.embeddings import embedding_jobs
from lab.experiments.misspellings import preset_ranks
from lab.experiments.presets import Preset


@dataclass(frozen=True)
class Step:
    name: str
    done: Callable[[], bool]
    run: Callable[[], object]


def steps(preset: Preset) -> list[Step]:
    vectors = [_vectors_step(preset, name) for name in embedding_jobs(preset)]
    scores = [_clicks_step(preset, name) for name in (clicks.POSITION_ALONE, *clicks.MODELS)]
    return [
        *vectors[:3],
        *scores[:2],
        *vectors[3:],
        *scores[2:],
    ]  # a first result on every page, then the rest


def _vectors_step(preset: Preset, name: str) -> Step:
    return Step(name, lambda: embedding_jobs(preset)[name].done, lambda: preset_ranks(preset, name))


def _clicks_step(preset: Preset, name: str) -> Step:
    label = "simulated marketplace" if name == clicks.POSITION_ALONE else name
    return Step(label, lambda: clicks.is_scored(preset, name), lambda: clicks.scores_job(preset, name).run())
