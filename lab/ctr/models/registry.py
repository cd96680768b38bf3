"""The list of the click models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lab.checks import check_choice
from lab.ctr.models.base import ClickModel, Trained
from lab.ctr.models.blends import BLEND_MODELS, SOFT_BLEND
from lab.ctr.models.encoder import EncoderModel
from lab.ctr.models.felr import FelrModel
from lab.ctr.models.matchers import MATCHER_MODELS
from lab.ctr.models.no_text import NoTextModel
from lab.ctr.models.production import ProductionModel
from lab.ctr.models.search2vec import Search2VecModel
from lab.ctr.models.soft_match import SoftMatchModel
from lab.plotting.styles import STYLES

if TYPE_CHECKING:
    from lab.storage.runs import Run

_DECLARED = (
    NoTextModel(),
    FelrModel(),
    Search2VecModel(),
    ProductionModel(),
    *MATCHER_MODELS,
    SoftMatchModel(),
    EncoderModel(),
    *BLEND_MODELS,
    SOFT_BLEND,
)
CLICK_MODELS: dict[str, ClickModel] = {model.name: model for model in _DECLARED}
STYLES.update({model.name: model.style for model in _DECLARED})

TITLES = {model.name: model.title for model in _DECLARED}
MATCHERS = tuple(model.name for model in MATCHER_MODELS)  # the thesis's four
BLENDS = {model.name: model.matcher.name for model in BLEND_MODELS}  # each one's matcher


def click_model(name: str) -> ClickModel:
    check_choice("click model", name, tuple(CLICK_MODELS))
    return CLICK_MODELS[name]


def versions(models: Iterable[ClickModel]) -> dict[str, str]:
    """For a recipe's inputs: the versions of some models and of their parts."""
    found = {}
    for model in models:
        found[f"{model.name} version"] = str(model.version)
        found |= versions(model.parts)
    return found


def declaration_of(run: Run) -> ClickModel:
    return click_model(run.recipe.method)


def load(run: Run) -> Trained:
    from lab.storage.runs import reading

    with reading(run.path):
        return declaration_of(run).load(run)
