"""The maps that the app's Map page opens on. The demo lays them out ahead, so that the page opens at once."""

from lab.embeddings.api.querying import source_of
from lab.embeddings.maps.jobs import vocabulary_job
from lab.storage.building import Job
from lab.thesis.demo.everyday_model import EVERYDAY, everyday_jobs
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import embedding_jobs

POINTS = 10_000
MODELS = (EVERYDAY, "subword")  # The page opens on the first that there is. The typos are shown on the second's map.


def map_jobs(preset: Preset) -> list[Job]:
    """For those of `MODELS` that are trained."""
    models = embedding_jobs(preset) | everyday_jobs(preset)
    trained = [models[name].recipe.path for name in MODELS if name in models and models[name].done]
    return [vocabulary_job(source_of(path), POINTS, show_offensive=False) for path in trained]
