"""The demo's shop: WordNet's everyday things as a catalog, with queries and judgments that are generated from it.

A product's title is its first name, and its description is its definition. A query asks for a product by that name or
by a synonym, which the catalog does not show, and every third query has a typo. The products of that name get grade 2,
and their kinds (a loafer is a kind of shoe) grade 1. No person judged anything here.
"""

import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

import pandas as pd

from lab.readers.lists.misspelling_lists import read_misspellings
from lab.readers.text import wordnet
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize
from lab.retrieval.files.judgments import Judgments, read_judgments
from lab.retrieval.jobs import IndexPlan, comparison_job, index_job
from lab.spelling.error_model import ErrorModel
from lab.storage.building import Job
from lab.thesis.demo.everyday_model import everyday_source
from lab.thesis.presets import Preset

VERSION = 1
NAME = "shop"
NOTE = "The shop is WordNet's everyday things. Its queries, typos and grades are generated, and no person judged them."

# The shop sells all kinds of the things and foods whose first name is one of these.
SOLD = (
    *("clothing", "footwear", "jewelry", "bag", "baggage", "spectacles", "umbrella", "timepiece", "toiletry"),
    *("furniture", "furnishing", "bedclothes", "lamp", "tableware", "kitchen utensil", "home appliance", "towel"),
    *("computer", "electronic equipment", "electronic device", "camera", "receiving system", "battery", "earphone"),
    *("tool", "fastener", "cleaning implement", "writing implement", "ladder", "tent", "plumbing fixture"),
    *("sports equipment", "game equipment", "plaything", "musical instrument", "bicycle", "motorcycle", "car"),
    *("baked goods", "edible fruit", "vegetable", "cheese", "dish", "dessert", "candy", "beverage", "condiment"),
)
NOT_SOLD = ("weapon", "drug", "alcohol", "undergarment")
_UNFIT = re.compile(r"weapon|ammunition|pistol|alcoholic|sexual|tortur|punish|slaughter")
_THINGS = ("06", "13")  # WordNet's files of artifacts and of foods


@cache
def _products(every: int) -> list[wordnet.Synset]:
    things = [synset for synset in wordnet.synsets("n") if synset.file in _THINGS]
    kinds = defaultdict(list)
    for synset in things:
        for hypernym in synset.hypernyms:
            kinds[hypernym].append(synset.offset)

    def below(offsets: list[str]) -> set[str]:
        return set(offsets).union(*(below(kinds[offset]) for offset in offsets))

    def named(names: tuple[str, ...]) -> list[str]:
        return [synset.offset for synset in things if synset.lemmas[0] in names]

    def is_fit(synset: wordnet.Synset) -> bool:
        text = " ".join([*synset.lemmas, synset.gloss])
        return not _UNFIT.search(text) and offensive_words().isdisjoint(tokenize(text))

    sold = below(named(SOLD)) - below(named(NOT_SOLD))
    return [synset for synset in things if synset.offset in sold and is_fit(synset)][::every]


def catalog(preset: Preset) -> pd.DataFrame:
    rows = [
        (product.offset, product.lemmas[0], product.gloss.split('; "')[0])  # without its examples
        for product in _products(preset.shop.every)
    ]
    return pd.DataFrame(rows, columns=["id", "title", "description"])


def judgments(preset: Preset) -> pd.DataFrame:
    products = _products(preset.shop.every)
    documents = catalog(preset)
    known = set(tokenize(" ".join(documents["title"] + " " + documents["description"])))
    by_name = defaultdict(list)
    kinds = defaultdict(list)
    for product in products:
        for name in product.lemmas:
            if known.issuperset(tokenize(name)) and len(name) > 3:  # so that only a typo makes a query misspelled
                by_name[name.lower()].append(product.offset)
        for hypernym in product.hypernyms:
            kinds[hypernym].append(product.offset)

    rng = random.Random(1)
    errors = ErrorModel(read_misspellings("codespell-test").itertuples(index=False))
    rows = []
    for number, name in enumerate(rng.sample(sorted(by_name), preset.shop.queries)):
        longest = max(name.split(), key=len)
        query = name if number % 3 else name.replace(longest, errors.misspell(longest, 1, rng)[0])
        grades = {kind: 1 for offset in by_name[name] for kind in kinds[offset]} | dict.fromkeys(by_name[name], 2)
        rows += [(query, offset, grade) for offset, grade in grades.items()]
    return pd.DataFrame(rows, columns=["query", "id", "relevance"])


def index_plan(preset: Preset) -> IndexPlan:
    def documents() -> pd.DataFrame:
        return catalog(preset).assign(attributes="")

    def judged() -> Judgments:
        return Judgments(read_judgments(judgments(preset), documents()).table, [NOTE])

    return IndexPlan(NAME, {"shop": f"{VERSION} {preset.shop}"}, documents, judged, everyday_source(preset))


def shop_index(preset: Preset) -> Job:
    return replace(index_job(index_plan(preset)), takes_name=False)


def shop_comparison(preset: Preset) -> Job:
    return replace(comparison_job(index_plan(preset)), takes_name=False)
