"""The maps that the app's Map page opens on. The demo lays them out ahead, so that the page opens at once."""

from lab.embeddings.api.querying import source_of
from lab.embeddings.maps.api import text_map
from lab.embeddings.maps.jobs import vocabulary_job
from lab.embeddings.maps.texts import read_texts
from lab.embeddings.maps.vector_map import VectorMap
from lab.embeddings.sources import VectorSource
from lab.storage.building import Job
from lab.thesis.demo import shop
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


def shop_map(preset: Preset, model: VectorSource, limit: int, show_offensive: bool) -> VectorMap:
    """The titles lose their made-up brands, which would name every cluster. It takes seconds, so it is no step."""
    catalog = shop.catalog(preset)
    names = [f"{row.title.removeprefix(row.brand).strip()} ({row.department})" for row in catalog.itertuples()]
    rows = read_texts(catalog.assign(title=names), "title", ["id", "department", "brand", "category"])
    found = text_map(model, rows, limit, show_offensive)
    found.notes.append("The shop is model-written. Each text is a product's name and its department.")
    return found
