"""The list of the click models, and choosing one with its settings."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lab.checks import check_choice, check_range, flag
from lab.ctr.models.base import SEED, ClickModel, Trained
from lab.ctr.models.blends import BLEND_MODELS, SOFT_BLEND
from lab.ctr.models.encoder import EncoderModel
from lab.ctr.models.felr import FelrModel
from lab.ctr.models.matchers import MATCHER_MODELS
from lab.ctr.models.no_text import NoTextModel
from lab.ctr.models.production import ProductionModel
from lab.ctr.models.search2vec import Search2VecModel
from lab.ctr.models.soft_match import SoftMatchModel
from lab.errors import LabError
from lab.plotting.styles import STYLES
from lab.storage.runs import Run, reading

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
    if not isinstance(name, str):
        raise LabError(
            f"A click model's name, such as felr, is needed here, not a value of type {type(name).__name__}."
        )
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

    with reading(run.path):
        return declaration_of(run).load(run)


@dataclass(frozen=True)
class ClickSettings:
    """A click model together with checked values for its options."""

    model: ClickModel
    values: dict[str, Any]


def configure(name: str, **options: Any) -> ClickSettings:
    """From command-line options, None meaning the default. Another model's option is an error."""
    model = click_model(name)
    given = {option: value for option, value in options.items() if value is not None and value is not False}
    for option in sorted(given):
        _check_option(option, model)
    check_range(SEED.name, given.get(SEED.name, SEED.default), 0, 2**32 - 1, whole=True)
    return ClickSettings(model, model.settings(given))


def _check_option(option: str, model: ClickModel) -> None:
    if option in model.keywords:
        return
    owners = [other.name for other in CLICK_MODELS.values() if option in other.keywords]
    if not owners:
        raise LabError(f"There is no setting {option!r}.")
    raise LabError(f"{flag(option)} is a setting of {', '.join(owners)}, not of {model.name}.")
