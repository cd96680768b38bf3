"""What the simulated marketplace sells: WordNet nouns, in families under one hypernym."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass

from lab.readers.text import wordnet

PRODUCTS = 1000
FAMILY_SIZES = (4, 16)  # larger families are thinned, so that no one of them fills the shop
_SOLD = {
    "03051540": "clothing",
    "03380867": "footwear",
    "03405725": "furniture",
    "03800933": "musical instruments",
    "04451818": "tools",
    "03621049": "kitchen utensils",
    "04381994": "tableware",
    "03528263": "home appliances",
    "03278248": "electronic equipment",
    "04285146": "sports equipment",
    "07622061": "baked goods",
    "07705931": "fruit",
    "07707451": "vegetables",
    "07850329": "cheese",
}
_NOT_SOLD = {"04565375": "weapons", "03247620": "drugs", "07884567": "alcohol"}
_NOT_SOLD_GLOSS = re.compile(r"weapon|ammunition|pistol|alcoholic")  # those that WordNet files as tools or belts


@dataclass(frozen=True)
class Product:
    family: int
    lemmas: list[str]
    gloss: str


def choose_products(rng: random.Random) -> list[Product]:
    nouns = wordnet.synsets("n")
    hyponyms = defaultdict(list)
    for synset in nouns:
        for hypernym in synset.hypernyms:
            hyponyms[hypernym].append(synset.offset)

    def below(offsets: list[str]) -> set[str]:
        return set(offsets).union(*(below(hyponyms[offset]) for offset in offsets))

    sold = below(list(_SOLD)) - below(list(_NOT_SOLD)) - set(_SOLD)
    members = defaultdict(list)
    for synset in nouns:
        if synset.offset not in sold or _NOT_SOLD_GLOSS.search(synset.gloss):
            continue
        lemmas = [lemma.lower() for lemma in synset.lemmas if re.fullmatch(r"[A-Za-z -]{3,}", lemma)]
        definition = synset.gloss.split('; "')[0]  # without its examples
        if lemmas:
            members[synset.hypernyms[0]].append((lemmas, definition))

    smallest, largest = FAMILY_SIZES
    families = [family for family in members.values() if len(family) >= smallest]
    rng.shuffle(families)
    products: list[Product] = []
    for number, family in enumerate(families):
        if len(products) >= PRODUCTS:
            break
        products += [Product(number, *member) for member in rng.sample(family, min(len(family), largest))]
    return products
