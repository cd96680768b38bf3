"""A made-up furniture shop's search-terms report, laid out as Google Ads writes it, whose truth is known.

    python benchmarks/accounts.py ROWS FILE.csv

Its queries have typos, four other languages and rivals' names. Its brand converts cheaply, as brands do.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lab.readers.lists import codespell
from lab.spelling.language import frequencies

BRAND = "oakhollow"
PRODUCTS = {  # an ad group, and what people call its product
    "Sofas": "sofa|sofas|couch|settee|loveseat",
    "Sofa Beds": "sofa bed|futon|sleeper sofa|daybed",
    "Armchairs": "armchair|recliner|accent chair",
    "Office Chairs": "office chair|desk chair|swivel chair",
    "Dining Tables": "dining table|kitchen table|dining set",
    "Coffee Tables": "coffee table|side table",
    "Desks": "desk|standing desk|computer desk",
    "Beds": "bed|bed frame|bunk bed|headboard",
    "Mattresses": "mattress|mattresses|mattress topper",
    "Wardrobes": "wardrobe|closet|armoire",
    "Drawers": "chest of drawers|dresser|nightstand",
    "Shelves": "bookcase|bookshelf|shelves|shelving unit",
    "Cabinets": "cabinet|sideboard|cupboard",
    "Rugs": "rug|rugs|carpet|doormat",
    "Lamps": "lamp|floor lamp|chandelier|pendant light",
    "Mirrors": "mirror|wall mirror",
    "Curtains": "curtains|drapes|blinds",
    "Bedding": "duvet|pillow|blanket|quilt",
    "Garden": "garden bench|patio furniture|hammock",
    "Stools": "bar stool|footstool|ottoman",
}
STYLES = (
    "grey|white|black|blue|green|beige|pink|oak|pine|walnut|wooden|metal|glass|leather|velvet|linen|rattan|marble|small|"
    "large|narrow|tall|double|king size|modern|vintage|rustic|industrial|scandinavian|luxury|kids|folding|round|120cm"
)
NEUTRAL = "cheap {}|best {}|buy {}|{} for sale|{} online|{} uk|{} sale|{} near me|{} deals|{} for bedroom"
TOWNS = "london|leeds|bristol|manchester|glasgow|cardiff|york|oxford|belfast|brighton|liverpool|nottingham"
RIVALS = "ikea|wayfair|dunelm|sofology|argos|dfs|furnitureland|simba|leesa|saatva|tempur|sealy|lampenwelt|ruggable|bedz"
FOREIGN = {
    "es": ("colchón|lámpara|armario|alfombra|espejo|cortinas|silla|cama|gabinete", "{} barato|comprar {}|{} de madera"),
    "de": ("matratze|lampe|schrank|teppich|spiegel|bett|garderobe|kabinett", "{} kaufen|{} günstig|{} aus holz"),
    "fr": ("matelas|miroir|tapis|fauteuil|rideaux|canapé|étagère", "{} pas cher|acheter {}|{} en bois"),
    "pl": ("materac|lampa|szafa|dywan|lustro|biurko", "{} sklep|tanie {}|{} do salonu"),
}


@dataclass(frozen=True)
class Intent:
    share: float  # of the queries
    factor: float  # on the conversion rate
    patterns: str


INTENTS = {
    "jobs": Intent(0.025, 0.02, "{} jobs|{} sales careers|{} fitter salary|{} shop vacancies|{} factory hiring"),
    "diy": Intent(0.03, 0.1, "how to build {}|how to clean {}|diy {}|how to make {}|{} plans pdf|{} assembly tutorial"),
    "repair": Intent(0.015, 0.1, "{} repair|fix broken {}|{} repairs|{} restoration"),
    "games": Intent(0.01, 0.0, "minecraft {}|sims 4 {}|roblox {}|fortnite {}|skyrim {}"),
    "free": Intent(0.015, 0.1, "free {}|{} for free|{} giveaway"),
    "used": Intent(0.02, 0.25, "second hand {}|used {}|{} ebay|{} gumtree"),
    "rivals": Intent(0.05, 0.5, "|".join(f"{rival} {{}}" for rival in RIVALS.split("|"))),
    "foreign": Intent(0.025, 0.15, ""),
    "urgent": Intent(0.025, 2.2, "{} next day delivery|{} fast delivery|{} express shipping"),
    "brand": Intent(0.01, 3.0, f"{BRAND} {{}}"),
    "neutral": Intent(0.775, 1.0, NEUTRAL + "|{}" * 8 + "".join(f"|{{}} {town}" for town in TOWNS.split("|")[:6])),
}
RATE = 0.04  # conversions a click


def made_up_account(rows: int, seed: int = 0, differences: bool = True) -> pd.DataFrame:
    """The report, with each row's `intent` and the `typo` in it. Without `differences`, all queries convert alike."""
    table = _queries(rows, random.Random(seed))
    return with_results(table, seed, differences)


def with_results(table: pd.DataFrame, seed: int, differences: bool) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    length = table["Search term"].str.count(" ").to_numpy()
    is_brand = (table["intent"] == "brand").to_numpy() & differences
    popularity = 5.2 - 1.0 * length - 1.5 * (table["typo"] != "").to_numpy() + 0.8 * is_brand
    impressions = np.ceil(rng.lognormal(popularity.clip(min=1.5), 1.2)).astype(int)
    clicks = rng.binomial(impressions, (rng.lognormal(-2.9, 0.3, len(table)) * (1 + 2 * is_brand)).clip(max=0.9))
    cost = clicks * rng.lognormal(0, 0.25, len(table)) * np.where(is_brand, 0.3, 1)
    factor = table["intent"].map({name: intent.factor for name, intent in INTENTS.items()}) if differences else 1
    orders = rng.binomial(clicks, RATE * factor * rng.lognormal(-0.03, 0.25, len(table)))
    conversions = orders * np.where(rng.random(len(table)) < 0.5, 1, rng.uniform(0.3, 1, len(table)))  # shared credit
    results = {"Impr.": impressions, "Clicks": clicks, "Cost": cost.round(2), "Conversions": conversions.round(2)}
    return table.assign(**results)


def _queries(rows: int, rng: random.Random) -> pd.DataFrame:
    real_typos: dict[str, list[str]] = {}
    for typo, word in codespell.part("codespell-test"):
        real_typos.setdefault(word, []).append(typo)
    rare_words = [word for word in list(frequencies("en"))[3_000:60_000] if word.isalpha() and len(word) > 4]
    found: dict[tuple[str, str], tuple[str, ...]] = {}
    while len(found) < rows:
        intent = rng.choices(list(INTENTS), [each.share for each in INTENTS.values()])[0]
        ad_group = rng.choices(list(PRODUCTS), [1 / rank for rank in range(3, 3 + len(PRODUCTS))])[0]
        names = PRODUCTS[ad_group].split("|")
        product = names[min(rng.randrange(len(names)), rng.randrange(len(names)))]
        styles = rng.sample(STYLES.split("|"), rng.choices([0, 1, 2], [3, 5, 2])[0])
        if rng.random() < 0.1:
            styles = [rare_words[int(len(rare_words) * rng.random() ** 3)]]  # as the names of ranges are
        query = rng.choice(INTENTS[intent].patterns.split("|")).format(" ".join([*styles, product]))
        if intent == "foreign":
            nouns, patterns = rng.choice(list(FOREIGN.values()))
            size = rng.choice(["", f" {rng.randrange(6, 24)}0", f" {rng.randrange(6, 24)}0x200"])
            query = rng.choice(patterns.split("|")).format(rng.choice(nouns.split("|"))) + size

        typo = ""
        word = rng.choice(query.split())
        if rng.random() < 0.06 and len(word) > 4 and intent != "foreign":
            typo = rng.choice(real_typos[word]) if word in real_typos else slip(word, rng)
            query = query.replace(word, typo)
        campaign, keyword = "Search - Products", product if product in names[:2] else names[0]
        if intent == "brand":
            campaign, ad_group, keyword = "Search - Brand", "Brand", BRAND
        elif rng.random() < 0.08:
            campaign, ad_group, keyword = "Search - Generic", "Furniture", "furniture"
        status = "Added" if query == keyword else "None"
        match = "Exact match" if query == keyword else "Phrase match" if keyword in query else "Broad match"
        found[query, ad_group] = (query, match, status, campaign, ad_group, keyword, intent, typo and f"{typo} {word}")
    columns = ["Search term", "Match type", "Added/Excluded", "Campaign", "Ad group", "Keyword", "intent", "typo"]
    return pd.DataFrame(found.values(), columns=columns)


def slip(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return rng.choice([before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]])


def write_export(table: pd.DataFrame, path: Path) -> None:
    """With a title, currency signs and the rows of totals."""
    table = table.drop(columns=["intent", "typo"])
    sums = table[["Impr.", "Clicks", "Cost", "Conversions"]].sum()
    labels = {"Total: Search terms": 1, "Total: Account": 1.4}
    totals = pd.DataFrame([{"Search term": label, **(times * sums).round(2)} for label, times in labels.items()])
    table = pd.concat([table, totals]).fillna(" --")
    for name, form in {"Impr.": "{:,.0f}", "Clicks": "{:,.0f}", "Cost": "£{:,.2f}", "Conversions": "{:.2f}"}.items():
        table[name] = table[name].map(form.format)
    title = "Search terms report (all numbers are made up)\n1 July 2026 - 30 September 2026\n"
    path.write_text(title + table.to_csv(index=False), encoding="utf-8")


if __name__ == "__main__":
    write_export(made_up_account(int(sys.argv[1])), Path(sys.argv[2]))
