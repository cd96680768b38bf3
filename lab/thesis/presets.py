"""How large the experiments are.

`tiny` takes seconds and is for tests. `demo` trains only on what pip installs, and distills one pretrained
encoder if the hub is in reach. `full` downloads its corpora and benchmarks, and repeats its main comparisons
over seeds.
"""

import os
from dataclasses import dataclass, field
from typing import Any

from lab.checks import check_choice

DEMO_PRESETS = ("demo", "tiny")  # those that `lab demo` and the app take


@dataclass(frozen=True)
class Language:
    corpus: str
    benchmarks: tuple[str, ...]


@dataclass(frozen=True)
class Chapter3:
    """Each sweep starts with its default."""

    corpus: str  # of the final comparison; the sweeps use the preset's own
    temperatures: tuple[float, ...]
    caps: tuple[float, ...]
    rates: tuple[float, ...] = (0.05, 0.035)
    tunes: bool = False  # whether the sweeps choose the final settings, or only show their effect
    development: tuple[str, ...] = ("simlex999",)
    test: tuple[str, ...] = ("ws353", "google-analogies")
    languages: dict[str, Language] = field(default_factory=dict)  # besides English


@dataclass(frozen=True)
class Chapter4:
    alphas: tuple[float, ...]  # besides 0 and the default
    retrofit_steps: int | None = None
    fit: str = "codespell-fit"  # the pairs of the error model that trains MOE and the retrofit
    test: tuple[str, ...] = ("codespell-test",)
    similarity: tuple[str, ...] = ("ws353", "simlex999")
    treebank: str | None = None  # without one, the small example file
    other_language: str | None = None
    other_test: tuple[str, ...] = ()  # real misspellings in that language
    slow_rivals: tuple[str, ...] = ()  # models that are measured with one seed


@dataclass(frozen=True)
class Chapter5:
    searches: int  # simulated, four impressions each
    vectors: str  # the preset whose word vectors the matchers start from
    word_matchers: dict[str, Any]
    character_matchers: dict[str, Any]
    trial_searches: int  # of the A/B test
    judged_searches: int  # whose ads are graded for the relevance model
    seeds: tuple[int, ...] = (1,)  # of the main comparison; variants and learning curves have the first


@dataclass(frozen=True)
class Shop:
    every: int = 1  # it sells one of so many of the kinds in data/shop
    queries: int = 300  # judged ones


@dataclass(frozen=True)
class Preset:
    name: str
    corpus: str
    training: dict[str, Any]  # for every embedding method alike
    buckets: int
    chapter3: Chapter3
    chapter4: Chapter4
    chapter5: Chapter5
    seeds: tuple[int, ...] = (1,)
    sweep_seeds: tuple[int, ...] = (1,)
    everyday_words: int = 40_000  # of the pretrained model; with 0 there is none, and the hub is never asked
    shop: Shop = field(default_factory=Shop)

    def __hash__(self) -> int:
        return hash(self.name)


PRESETS = {
    "tiny": Preset(
        "tiny",
        corpus="tiny",
        training={"dim": 24, "epochs": 2, "sample": 1e-3},
        buckets=20_000,
        chapter3=Chapter3("tiny", temperatures=(3, 1), caps=(2, 1)),
        chapter4=Chapter4(alphas=(0.25,), retrofit_steps=150),
        chapter5=Chapter5(1_500, "tiny", {"filters": 8, "epochs": 2}, {"filters": 8, "epochs": 1}, 600, 300),
        everyday_words=0,
        shop=Shop(every=8, queries=60),
    ),
    "demo": Preset(
        "demo",
        corpus="demo",
        training={"epochs": 7},
        buckets=200_000,
        chapter3=Chapter3("demo", temperatures=(3, 1, 10), caps=(2, 1, 4)),
        chapter4=Chapter4(alphas=(0.25,), retrofit_steps=3_000),
        chapter5=Chapter5(150_000, "demo", {"epochs": 4}, {"epochs": 2}, 30_000, 5_000),
    ),
    "full": Preset(
        "full",
        corpus="wikipedia-en-5m",
        training={"epochs": 3},
        buckets=200_000,
        seeds=(1, 2, 3, 4, 5),
        chapter3=Chapter3(
            "wikipedia-en",
            temperatures=(3, 1, 2, 5, 10),
            caps=(2, 1, 1.5, 4),
            rates=(0.05, 0.025, 0.035, 0.07, 0.1, 0.14),
            tunes=True,
            development=("men", "mturk287", "simlex999"),
            test=("ws353", "rw", "rg65", "google-analogies"),
            languages={
                "German": Language(
                    "wikipedia-de", ("ws353-de", "simlex-de", "men-de", "gur65", "gur350", "zg222", "analogy-de")
                ),
                "Spanish": Language("eltec-es", ("ws353-es", "simlex-es", "analogy-es")),
                "Italian": Language("eltec-it", ("ws353-it", "simlex-it", "analogy-it")),
            },
        ),
        chapter4=Chapter4(
            alphas=(0.01, 0.25, 0.5),
            fit="codespell-fit-without-toefl",
            test=("codespell-test", "toefl-spell"),
            similarity=("ws353", "rw"),
            treebank="ud-ewt",
            other_language="German",
            other_test=("falko-merlin",),
            slow_rivals=("speller",),
        ),
        chapter5=Chapter5(150_000, "demo", {"epochs": 4}, {"epochs": 5}, 100_000, 10_000, seeds=(1, 2, 3)),
    ),
}


def find_preset(name: str | None = None, among: tuple[str, ...] = tuple(PRESETS)) -> Preset:
    """The preset of that name; without one, that of `LAB_PRESET`, or else `demo`."""
    name = name or os.environ.get("LAB_PRESET") or "demo"
    check_choice("preset", name, among)
    return PRESETS[name]
