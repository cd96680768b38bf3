"""The shop's ads, as the Playground takes them."""

import pandas as pd

from lab.thesis.demo import shop
from lab.thesis.presets import Preset
from lab.thesis.training.click_models import trained_models

OPENING_MODEL = "soft-match"
QUERY = "where can i buy a gutar"
_OPENING_KINDS = ["acoustic guitar", "violin", "smartphone", "sofa"]


def as_typed(kinds: pd.DataFrame) -> str:
    """The ads of some rows of `shop.kinds`, in the form that `typed_texts` reads."""
    return "\n".join(kinds["ad"] + " | " + kinds["description"])


ADS = as_typed(shop.all_kinds().set_index("kind").loc[_OPENING_KINDS])


def offered_models(preset: Preset) -> list[str]:
    """The demo's trained click models, with the one to open on first."""
    return sorted(trained_models(preset), key=lambda name: name != OPENING_MODEL)


def typed_texts(query: str, ads: str) -> pd.DataFrame:
    """One row an ad. `ads` has a line for each: its title, and after a bar its description."""
    lines = [line.partition("|") for line in ads.splitlines() if line.strip()]
    parts = [(title.strip(), description.strip()) for title, _, description in lines]
    return pd.DataFrame(parts, columns=["title", "description"]).assign(query=query)
