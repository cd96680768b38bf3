"""The demo's shop: what people buy today, as a catalog, with judged queries that are generated from it.

A language model wrote `data/shop`, which lists kinds of things and services. Each variant of a kind is a product of a
made-up brand. The catalog shows a kind's tags, but not its paraphrase, so some queries can be answered only by their
meaning. No person judged anything here.
"""

import random
import re
from dataclasses import replace
from functools import cache

import pandas as pd

from lab.embeddings.pretrained.everyday import stand_in_note
from lab.readers.files import table_checksum
from lab.readers.lists.misspelling_lists import read_misspellings
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import Judgments, read_judgments
from lab.retrieval.jobs import IndexPlan, comparison_job, index_job
from lab.spelling.error_model import ErrorModel
from lab.storage.building import Job
from lab.storage.paths import bundled
from lab.storage.runs import Contents
from lab.thesis.demo.everyday_model import everyday_source
from lab.thesis.presets import Preset

VERSION = 3
NAME = "shop"
NOTE = "The shop is model-written. Its queries, typos and grades are generated, and no person judged them."
EXAMPLE_QUERIES = ("runing sneakers", "wireles hedphones", "couch", "playstaion 5", "red dress", "plumer near me")

_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "with", "ft", "lb", "oz", "ml", "mm"}
_SHORTEST_MISSPELLED = 4  # letters


@cache
def all_kinds() -> pd.DataFrame:
    """One row for each kind of thing. `data/README.md` explains the columns."""
    folder = bundled("data") / "shop"
    listed = pd.read_csv(folder / "kinds.csv", keep_default_na=False)
    return listed.merge(pd.read_csv(folder / "brands.csv"), on="department", how="left")


def kinds(preset: Preset) -> pd.DataFrame:
    """The kinds that this preset's shop sells."""
    return all_kinds()[:: preset.shop.every].reset_index(drop=True)


def _products(preset: Preset) -> pd.DataFrame:
    """A kind's row for each of its variants, with an `id`, a `brand`, and a `name` such as `red midi dress`."""
    listed = kinds(preset)
    products = listed.assign(variant=listed["variants"].str.split(";")).explode("variant", ignore_index=True)
    names = []
    brands = []
    for number, product in enumerate(products.itertuples()):
        names.append(product.variant.replace("~", product.kind))
        of_department = product.brands.split(";")
        brands.append(of_department[number % len(of_department)])
    return products.assign(id=[f"P{1001 + number}" for number in products.index], name=names, brand=brands)


def _title_case(name: str) -> str:
    """A word that has a capital already, such as `mAh`, stays as it is."""
    words = name.split()
    return " ".join(word.capitalize() if word.islower() and word not in _SMALL_WORDS else word for word in words)


def catalog(preset: Preset) -> pd.DataFrame:
    """One row a product: `id`, `title`, `description`, `brand`, `department`, `category` (its kind) and `tags`."""
    products = _products(preset)
    return products.assign(
        title=products["brand"] + " " + products["name"].map(_title_case),
        category=products["kind"],
        tags=products["tags"].str.replace(";", ", "),
    )[["id", "title", "description", "brand", "department", "category", "tags"]]


def judgments(preset: Preset) -> pd.DataFrame:
    """`query`, `id` and `relevance`. Each query asks for another kind, and every third one has a typo."""
    rng = random.Random(1)
    errors = ErrorModel(read_misspellings("codespell-test").itertuples(index=False))
    by_kind = [products for _, products in _products(preset).groupby("kind")]
    rows = []
    for number, products in enumerate(rng.sample(by_kind, preset.shop.queries)):
        query, grades = rng.choice(_ways_to_ask(products, rng))
        query = query.lower()
        longest = max(re.findall("[a-z]+", query), key=len)
        if number % 3 == 0 and len(longest) >= _SHORTEST_MISSPELLED:
            query = query.replace(longest, errors.misspell(longest, 1, rng)[0])
        rows += [(query, product, grade) for product, grade in grades.items()]
    return pd.DataFrame(rows, columns=["query", "id", "relevance"])


def _ways_to_ask(products: pd.DataFrame, rng: random.Random) -> list[tuple[str, dict[str, int]]]:
    """Queries for one kind's products, each with its grades: 2 for what it asks for, and 1 for another variant."""
    one = products.iloc[rng.randrange(len(products))]
    whole_kind = dict.fromkeys(products["id"], 2)
    one_variant = dict.fromkeys(products["id"], 1) | {one["id"]: 2}
    one_brand = dict.fromkeys(products.loc[products["brand"] == one["brand"], "id"], 2)
    return [
        (one["kind"], whole_kind),
        (one["paraphrase"], whole_kind),
        (one["name"].replace(",", ""), one_variant),
        (f"{one['brand']} {one['paraphrase']}", one_brand),
    ]


@cache
def _checksum() -> str:
    return table_checksum(all_kinds())


def _index_plan(preset: Preset) -> IndexPlan:
    """It has no judgments. A reranker that learns from the generated ones does worse on what people type."""
    identity = {"shop": f"{VERSION} {preset.shop}", "kinds": _checksum()}
    return IndexPlan(NAME, identity, lambda: read_catalog(catalog(preset)), lambda: None, everyday_source(preset))


def shop_index(preset: Preset) -> Job:
    return replace(index_job(_index_plan(preset)), takes_name=False)


def shop_comparison(preset: Preset) -> Job:
    """The rankers of the shop's index on the judged queries."""
    indexing = shop_index(preset)

    def build() -> Contents:
        from lab.retrieval.evaluation.comparison import compare_untaught
        from lab.retrieval.search_index import SearchIndex

        found = SearchIndex.load(indexing.run())
        table = read_judgments(judgments(preset), found.index.documents).table
        notes = [note for note in (stand_in_note(indexing.recipe), NOTE) if note]
        return compare_untaught(found, Judgments(table, notes)).contents()

    return replace(comparison_job(_index_plan(preset)), build=build, needs=[indexing], takes_name=False)
