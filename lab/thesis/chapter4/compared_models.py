"""The models that chapter 4 compares, and the error model that misspells its test items."""

from functools import cache

from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE
from lab.embeddings.methods.moe import MOE
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.spelling.error_model import ErrorModel
from lab.storage.runs import Run
from lab.thesis.declaration import Evidence
from lab.thesis.presets import Preset
from lab.thesis.training.word_vectors import runs_of

REFERENCE = "subword"  # MOE at α = 0, on the same engine
CONTRASTIVE = "moe-contrastive"  # our addition, which only the experiment `contrastive` compares
EDIT_DISTANCE_NOTE = "`edit distance` corrects a word first, and then looks it up in `subword`."
RETROFIT_NOTE = (
    "`retrofit` is our addition: it keeps `subword`'s words, and gives an unknown spelling the mean vector of the "
    "words that it may stand for, weighted by their probabilities."
)
SPELLER_NOTE = "`speller` keeps the same words, and trains a neural network from spellings to vectors. It has one seed."
GENERATED_NOTE = (
    "The test errors are generated, by an error model fitted on other pairs of codespell than the training one. "
    "Both come from one list, which favors `moe` and `retrofit`."
)


def main_models(preset: Preset) -> dict[str, list[Run]]:
    runs = {name: runs_of(preset, name, preset.seeds) for name in (REFERENCE, "moe", "retrofit")}
    return runs | {"fasttext": runs_of(preset, "fasttext", preset.seeds[:1])}


def by_alpha(preset: Preset) -> dict[float, tuple[str, list[Run]]]:
    """α -> the model's name and runs, in rising order."""
    main = main_models(preset)
    found = {0: (REFERENCE, main[REFERENCE]), MOE.alpha: ("moe", main["moe"])}
    for alpha in preset.chapter4.alphas:
        found[alpha] = (f"moe, α {alpha:g}", runs_of(preset, "moe", preset.sweep_seeds, alpha=alpha))
    return dict(sorted(found.items()))


def all_models(preset: Preset) -> dict[str, list[Run]]:
    return dict(by_alpha(preset).values()) | main_models(preset)


def slow_rivals(preset: Preset) -> dict[str, list[Run]]:
    return {name: runs_of(preset, name, preset.seeds[:1]) for name in preset.chapter4.slow_rivals}


def rival_notes(preset: Preset) -> list[str]:
    return [RETROFIT_NOTE, SPELLER_NOTE] if "speller" in preset.chapter4.slow_rivals else [RETROFIT_NOTE]


@cache
def held_out_errors() -> ErrorModel:
    return ErrorModel(read_misspellings("codespell-test").itertuples(index=False))


def beats_subword(data: str, measure: str, rows: str, model: str = "moe", table: str = "scores") -> Evidence:
    return Evidence(
        data=data, measure=measure, table=table, rows=rows, model=model, against=REFERENCE, rival=EDIT_DISTANCE
    )
