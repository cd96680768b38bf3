"""The versions of what a result depends on, and whether a saved result is older than any of it."""

from collections.abc import Iterable

from lab.ctr.evaluation import compare, scoring
from lab.ctr.market import simulator
from lab.ctr.models.registry import CLICK_MODELS
from lab.embeddings.benchmarks import scores
from lab.embeddings.methods import METHODS
from lab.embeddings.pretrained import distilling
from lab.embeddings.retrofit import retrofitting
from lab.retrieval import jobs
from lab.storage.runs import RESULT, Recipe
from lab.thesis.declaration import CLICK_COMPARISON, CLICK_SCORING, WORD_SCORING, Experiment
from lab.thesis.training import click_models

Versions = dict[str, int]
ITSELF = "experiment"
SIMULATOR = "simulator"
PREDICTION = "click prediction"  # of the simulated log's later period


def current(experiment: Experiment) -> Versions:
    """Today's version of the experiment, and of everything that an experiment can use."""
    methods = {name: method.version for name, method in METHODS.items()}
    methods["retrofit"] = retrofitting.VERSION
    methods[distilling.METHOD] = distilling.VERSION
    models = {name: model.version for name, model in CLICK_MODELS.items()}
    steps = {
        ITSELF: experiment.version,
        SIMULATOR: simulator.VERSION,
        PREDICTION: click_models.VERSION,
        WORD_SCORING: scores.VERSION,
        CLICK_SCORING: scoring.VERSION,
        CLICK_COMPARISON: compare.VERSION,
    }
    return methods | models | jobs.VERSIONS | steps


def used_by(experiment: Experiment, recipes: Iterable[Recipe]) -> Versions:
    """What the experiment declares, and the models among the `recipes` of the Jobs that it ran.

    Its other Jobs only keep the results of the simulator or of a scoring step, which it declares.
    """
    declared = [ITSELF, *experiment.uses]
    if experiment.simulated:
        declared += [SIMULATOR, PREDICTION]
    today = current(experiment)
    models = {recipe.method: recipe.method_version for recipe in recipes if recipe.kind != RESULT}
    return {name: today[name] for name in declared} | dict(sorted(models.items()))


def outdated(experiment: Experiment, recorded: Versions | None, preset: str) -> str:
    """A sentence for a saved result that cannot pass as current, and an empty string for one that can."""
    remedy = f"`lab experiment {experiment.name} --preset {preset}` repeats it"
    if recorded is None:
        return f"This result may be out of date, since it does not record the versions that made it; {remedy}."
    today = current(experiment)
    changed = [name for name, version in recorded.items() if today.get(name, version) != version]
    if not changed:
        return ""
    *others, last = ["the experiment itself" if name == ITSELF else name for name in changed]
    subject = f"{', '.join(others)} and {last} have" if others else f"{last} has"
    return f"This result is out of date, as {subject} changed since it was made; {remedy}."
