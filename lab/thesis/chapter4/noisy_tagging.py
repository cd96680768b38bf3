"""Part-of-speech tagging over frozen vectors, with the training and the test text partly misspelled."""

import random
from functools import partial

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.scores import Scores
from lab.embeddings.benchmarks.spellcheck import EDIT_DISTANCE, with_spellcheck
from lab.embeddings.vectors import Vectors
from lab.plotting.comparisons import curves
from lab.readers import datasets
from lab.readers.files import read_text
from lab.readers.text import conllu
from lab.readers.text.conllu import Sentence
from lab.runtime.progress import bar
from lab.spelling.corruption import corrupt
from lab.storage.paths import bundled
from lab.thesis.chapter4.compared_models import (
    EDIT_DISTANCE_NOTE,
    GENERATED_NOTE,
    REFERENCE,
    beats_subword,
    held_out_errors,
)
from lab.thesis.declaration import WORD_SCORING, Claim, Experiment, Panel
from lab.thesis.outcome import Figures, Findings, Tables
from lab.thesis.presets import Preset
from lab.thesis.training.word_scores import leading, saved
from lab.thesis.training.word_vectors import model_job

VERSION = 1  # the taggers' saved answers are named after it too
SHARES = (0, 0.1, 1)  # of the words that are misspelled
EPOCHS = 3
CAPTION = "Parts of speech from frozen vectors. A flat line is a tagger that misspellings do not hurt."


def _treebank(name: str | None) -> tuple[list[Sentence], list[Sentence]]:
    """The training and the test sentences."""
    if name is None:
        sentences = conllu.sentences(read_text(bundled("data") / "tagged.conllu"), "tagged.conllu")
        return [sentence for i, sentence in enumerate(sentences) if i % 4], sentences[::4]
    paths = (datasets.fetch(datasets.files(name, f"*-{part}.conllu"))[0] for part in ("train", "test"))
    train, test = (conllu.sentences(read_text(path), str(path)) for path in paths)
    return train, test


def _misspelled(sentences: list[Sentence], share: float, seed: int) -> list[Sentence]:
    errors = held_out_errors()
    rng = random.Random(seed)
    return [Sentence([corrupt(errors, word, share, rng) for word in s.words], s.tags) for s in sentences]


def _right(model: str, train: list[Sentence], tests: list[list[Sentence]], vectors: Vectors) -> np.ndarray:
    """[tests, words] whether each word got its tag."""
    from lab.embeddings.benchmarks.tagging import train_tagger

    if model == EDIT_DISTANCE:
        vectors = with_spellcheck(vectors)
    with bar(f"tagger on {model}") as progress:
        tagger = train_tagger(vectors, train, EPOCHS, progress)
        return np.array([np.concatenate(tagger.tag(test)) == np.concatenate([s.tags for s in test]) for test in tests])


def find(preset: Preset) -> Findings:
    train, test = _treebank(preset.chapter4.treebank)
    tests = [_misspelled(test, share, seed=2) for share in SHARES]
    scores = []
    runs = {name: model_job(preset, name).run() for name in (REFERENCE, "moe", "retrofit")}
    sentence_of = np.repeat(np.arange(len(test)), [len(sentence.words) for sentence in test])
    for share in SHARES:
        noisy = _misspelled(train, share, seed=1)
        items = pd.DataFrame({"text": [" ".join(s.words + s.tags) for part in (noisy, *tests) for s in part]})
        right = {
            name: saved(f"tags-{VERSION}-{name}", run, items, partial(_right, name, noisy, tests))
            for name, run in (runs | {EDIT_DISTANCE: runs[REFERENCE]}).items()
        }
        for i, test_share in enumerate(SHARES):
            table = Scores.of_means({name: [found[i]] for name, found in right.items()}, sentence_of).table(REFERENCE)
            scores.append(table.assign(training=f"{share:.0%} misspelled", test=f"{test_share:.0%}"))
    source = (
        f"Trained and tested on {preset.chapter4.treebank}."
        if preset.chapter4.treebank
        else "This preset uses a few model-labelled example sentences: a check of the code, and no result."
    )
    return Findings(
        {"scores": leading(pd.concat(scores), "training", "test")},
        [
            f"{source} F1 is micro-averaged over words; intervals resample sentences.",
            GENERATED_NOTE,
            EDIT_DISTANCE_NOTE,
        ],
    )


def draw(tables: Tables) -> Figures:
    scores = tables["scores"].assign(panel="training: " + tables["scores"]["training"])
    return {
        "tagging": curves(scores, "test", "panel", "Tagging with generated misspellings", "test text misspelled", "F1")
    }


EXPERIMENT = Experiment(
    name="tagging",
    title="Part-of-speech tagging of misspelled text",
    version=VERSION,
    find=find,
    draw=draw,
    uses=[WORD_SCORING],
    panels=[Panel("misspellings", "Tagging", {"tagging": CAPTION}, order=1)],
    claims=[
        Claim(
            text="MOE tags misspelled text better",
            evidence=[
                beats_subword(
                    f"generated errors, in {share:.0%} of the training text",
                    "F1",
                    f"training == '{share:.0%} misspelled' and test == '100%'",
                )
                for share in SHARES
            ],
            figure="tagging",
        )
    ],
)
