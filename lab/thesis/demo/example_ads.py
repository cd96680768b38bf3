"""The everyday ads that the playground opens on, and those among which the overview finds a query's best."""

from functools import cache

import pandas as pd

from lab.ctr.explaining.explanations import as_rows
from lab.ctr.models.base import Trained
from lab.storage.paths import bundled
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import trained_models

OPENING_MODEL = "soft-match"
QUERY = "where can i buy a gutar"
ADS = """\
Acoustic guitars | Spruce tops, free delivery
Violins and cellos | String instruments for beginners
Thin and light laptops | All-day battery
Fresh pizza | Hot at your door in 30 minutes"""


def offered_models(preset: Preset) -> list[str]:
    """The demo's trained click models, with the one to open on first."""
    return sorted(trained_models(preset), key=lambda name: name != OPENING_MODEL)


def typed_texts(query: str, ads: str) -> pd.DataFrame:
    """One row an ad. `ads` has a line for each: its title, and after a bar its description."""
    lines = [line.partition("|") for line in ads.splitlines() if line.strip()]
    parts = [(title.strip(), description.strip()) for title, _, description in lines]
    return pd.DataFrame(parts, columns=["title", "description"]).assign(query=query)


@cache
def _everyday_ads() -> pd.DataFrame:
    return pd.read_csv(bundled("data") / "everyday-ads.csv", usecols=["title", "description"])


def ranked_ads(model: Trained, query: str) -> pd.DataFrame:
    """Every everyday ad with its `predicted` click rate at the top position, the best first."""
    rows = as_rows(model, _everyday_ads().assign(query=query), position=1)
    return rows.assign(predicted=model.predict(rows)).sort_values("predicted", ascending=False, kind="stable")
