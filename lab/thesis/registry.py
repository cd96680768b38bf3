"""The list of experiments, and running, saving and opening one by its name."""

from dataclasses import asdict
from pathlib import Path

from lab.checks import check_choice, flag
from lab.embeddings.pretrained.everyday import STAND_IN_NOTE, stand_in_note
from lab.errors import LabError
from lab.plotting.styles import STYLES
from lab.storage.building import library_versions, recording
from lab.storage.paths import bundled, home
from lab.storage.runs import reading
from lab.thesis import versions
from lab.thesis.additions import (
    click_search,
    everyday_pairs,
    headlines,
    home_depot,
    matcher_options,
    product_search,
    serving,
    trec,
)
from lab.thesis.chapter3 import coverage, offsets, other_languages, policy, policy_subwords, sentence, sweeps
from lab.thesis.chapter4 import (
    contrastive_loss,
    misspelled_analogies,
    misspelled_similarity,
    neighborhood_segments,
    neighborhood_validity,
    noisy_tagging,
    other_language,
    robustness,
    transformer,
)
from lab.thesis.chapter5 import (
    blend_gains,
    frequency,
    learning,
    marketplace,
    model_scores,
    position,
    relevance,
    starting_vectors,
)
from lab.thesis.declaration import Experiment, Panel
from lab.thesis.outcome import ABOUT, Outcome, load, load_versions, save
from lab.thesis.presets import Preset
from lab.thesis.variant_styles import VARIANT_STYLES

STYLES.update(VARIANT_STYLES)

CHAPTERS = {
    "chapter3": [
        offsets.EXPERIMENT,
        sweeps.RATE,
        sweeps.WINDOWS,
        sweeps.TEMPERATURE,
        sweeps.CAP,
        sentence.EXPERIMENT,
        policy.EXPERIMENT,
        policy_subwords.EXPERIMENT,
        other_languages.EXPERIMENT,
        coverage.EXPERIMENT,
    ],
    "chapter4": [
        neighborhood_validity.EXPERIMENT,
        neighborhood_segments.EXPERIMENT,
        misspelled_similarity.EXPERIMENT,
        misspelled_analogies.EXPERIMENT,
        robustness.EXPERIMENT,
        contrastive_loss.EXPERIMENT,
        noisy_tagging.EXPERIMENT,
        other_language.EXPERIMENT,
        transformer.EXPERIMENT,
    ],
    "chapter5": [
        model_scores.EXPERIMENT,
        frequency.EXPERIMENT,
        position.EXPERIMENT,
        blend_gains.EXPERIMENT,
        learning.TRAINING_SIZE,
        learning.MORE_DATA,
        learning.AGE,
        matcher_options.EXPERIMENT,
        starting_vectors.EXPERIMENT,
        relevance.EXPERIMENT,
        marketplace.EXPERIMENT,
        serving.EXPERIMENT,
        headlines.EXPERIMENT,
        trec.EXPERIMENT,
        home_depot.EXPERIMENT,
        everyday_pairs.EXPERIMENT,
    ],
    "additions": [product_search.EXPERIMENT, click_search.EXPERIMENT],
}


def experiments() -> dict[str, Experiment]:
    return {experiment.name: experiment for chapter in CHAPTERS.values() for experiment in chapter}


def groups() -> dict[str, list[str]]:
    """The names in each chapter, and in `all`."""
    chapters = {chapter: [experiment.name for experiment in listed] for chapter, listed in CHAPTERS.items()}
    return chapters | {"all": list(experiments())}


def views(page: str) -> dict[str, dict[str, Panel]]:
    """A page's views that show experiments: view -> an experiment's name -> its panel there."""
    panels = [(name, panel) for name, experiment in experiments().items() for panel in experiment.panels]
    found: dict[str, dict[str, Panel]] = {}
    for name, panel in sorted(panels, key=lambda named: named[1].order):
        if panel.page == page:
            found.setdefault(panel.view, {})[name] = panel
    return found


def named(name: str) -> Experiment:
    check_choice("experiment", name, tuple(experiments()))
    return experiments()[name]


def run(name: str, preset: Preset, **options: str | None) -> Outcome:
    experiment = named(name)
    given = {key: value for key, value in options.items() if value is not None}
    for option in given:
        _check_option(experiment, option)
    with recording() as recipes:
        found = experiment.find(preset, **given)
    tables = found.tables
    if experiment.simulated:
        tables = {title: table.assign(data="simulated") for title, table in tables.items()}
    settings = asdict(preset) | given | {"libraries": library_versions()}
    used = versions.used_by(experiment, recipes)
    notes = list(found.notes)
    if any(map(stand_in_note, recipes)) and STAND_IN_NOTE not in notes:
        notes.append(STAND_IN_NOTE)
    outcome = Outcome(name, experiment.title, tables, notes, settings, experiment.draw, used)
    if not given:
        save(outcome, _own_folder(name, preset), figures=False)  # for the app and the report
    return outcome


def _check_option(experiment: Experiment, option: str) -> None:
    if option == experiment.option:
        return
    for other in experiments().values():
        if other.option == option:
            raise LabError(f"{flag(option)} is a setting of the experiment {other.name}, not of {experiment.name}.")
    raise LabError(f"No experiment has a setting named {option}.")


def _own_folder(name: str, preset: Preset) -> Path:
    return home() / "experiments" / preset.name / name


def _reference_folder(name: str) -> Path:
    return bundled("data") / "reference" / name


def _open(experiment: Experiment, folder: Path) -> Outcome:
    with reading(folder):
        found, settings = load(folder)
        recorded = load_versions(folder)
        outdated = versions.outdated(experiment, recorded, settings["name"])
    notes = [outdated, *found.notes] if outdated else found.notes
    return Outcome(
        experiment.name, experiment.title, found.tables, notes, settings, experiment.draw, recorded, outdated
    )


def saved_at(name: str, preset: Preset) -> float | None:
    """When the user last ran this experiment."""
    about = _own_folder(name, preset) / ABOUT
    return about.stat().st_mtime if about.is_file() else None


def saved(name: str, preset: Preset) -> Outcome | None:
    return _open(named(name), _own_folder(name, preset)) if saved_at(name, preset) else None


def has_reference(name: str) -> bool:
    """An experiment that has just been added has none."""
    return (_reference_folder(name) / ABOUT).is_file()


def shipped(name: str) -> Outcome | None:
    """The result of the `full` preset that comes with the lab, if one does."""
    experiment = named(name)
    return _open(experiment, _reference_folder(name)) if has_reference(name) else None


def reference(name: str) -> Outcome:
    outcome = shipped(name)
    if outcome is None:
        raise LabError(f"No reference result of {name} comes with the lab. Run it: lab experiment {name}")
    return outcome
