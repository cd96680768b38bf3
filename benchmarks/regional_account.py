"""A made-up stairlift dealer's search-terms report, whose truth is known: one product, sold in five regions.

    python benchmarks/regional_account.py TERMS FILE.csv

Each region has a campaign with the same ad groups and keywords, so a common query runs in all of them. This dealer
earns money with repairs, used lifts and free quotes, which a stock list of negative keywords would block.
"""

import random
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from accounts import Intent, slip, write_export

from lab.spelling.language import frequencies

BRAND = "glidewell"
REGIONS = {"North": 0.3, "South": 0.25, "Midlands": 0.2, "Wales": 0.15, "Scotland": 0.1}  # their shares of the searches
PRODUCT = {"stairlift": 9, "stair lift": 6, "stairlifts": 4, "stair lifts": 2, "chair lift for stairs": 1}
AD_GROUPS = {  # the words that send a query to an ad group, and its keyword. Any other query goes to the last.
    "Repairs": ({"repair", "repairs", "servicing", "engineer"}, "stairlift repair"),
    "Prices": ({"price", "prices", "cost", "quote"}, "stairlift prices"),
    "Curved": ({"curved", "spiral"}, "curved stairlift"),
    "Outdoor": ({"outdoor", "garden"}, "outdoor stairlift"),
    "Stairlifts": (set(), "stairlift"),
}
KINDS = (
    "curved|straight|spiral|outdoor|garden|narrow|slim|compact|small|wide|heavy duty|folding|standing|electric|battery|"
    "wheelchair|platform|home|indoor|new|modern|quiet|safe|reliable|affordable|cheap|best|local|12 step|14 step"
)
TOWNS = (
    "london|leeds|bristol|manchester|glasgow|cardiff|york|oxford|brighton|liverpool|nottingham|sheffield|newcastle|"
    "edinburgh|swansea|derby|leicester|coventry|plymouth|exeter|norwich|aberdeen|dundee|bradford|wrexham|birmingham"
)
RIVALS = "stairo|liftz|ascendia|upstep|homeglide|rizeup|stepmaster|levanto"
INTENTS = {
    "jobs": Intent(0.02, 0.02, "{} installer jobs|{} sales careers|{} fitter salary|{} apprenticeship|{} vacancies"),
    "diy": Intent(0.03, 0.1, "how to fit {}|how to remove {}|diy {}|{} manual pdf|{} wiring diagram|homemade {}"),
    "free": Intent(0.025, 0.1, "free {}|{} for free|{} grants|{} charity|council {}"),
    "jokes": Intent(0.012, 0.0, "{} meme|{} gif|funny {}|{} cartoon|gremlins {}|{} prank"),
    "pets": Intent(0.012, 0.05, "{} for dogs|dog {}|cat {}|{} for pets|puppy {}"),
    "selling": Intent(0.015, 0.1, "sell my {}|{} scrap value|{} disposal|{} recycling|donate {}"),
    "retailers": Intent(0.02, 0.3, "{} amazon|{} ebay|argos {}|b&q {}|{} gumtree"),
    "rivals": Intent(0.06, 0.5, "|".join(f"{rival} {{}}" for rival in RIVALS.split("|"))),
    "foreign": Intent(0.004, 0.15, "treppenlift kaufen|monte escalier prix|silla salvaescaleras precio"),
    "repair": Intent(0.05, 1.0, "{} repair|{} repairs|{} servicing|{} engineer|fix {}"),
    "used": Intent(0.04, 1.0, "used {}|second hand {}|reconditioned {}|{} rental"),
    "quote": Intent(0.015, 1.5, "{} free quote|{} free survey|{} quote"),
    "price": Intent(0.14, 1.0, "{} prices|{} price|{} cost|how much is a {}"),
    "place": Intent(0.25, 1.0, "{} TOWN|{} in TOWN|{} near me|{} company TOWN"),
    "brand": Intent(0.005, 3.0, f"{BRAND} {{}}"),
    "neutral": Intent(0.3, 1.0, "{}|{}|{}|{}|buy {}|{} for sale|{} installation|{} for elderly|{} reviews|{} uk"),
}
RATE = 0.04  # conversions a click
STRAY = 0.03  # the chance that a query also runs in a second ad group of its campaign: a real overlap


def regional_account(terms: int, seed: int = 0, differences: bool = True) -> pd.DataFrame:
    """The report, with each row's `intent` and the `typo` in it. Without `differences`, all queries convert alike."""
    queries = _queries(terms, random.Random(seed))
    rng = np.random.default_rng(seed)
    # A query that was drawn often is a common one.
    searches = np.ceil(queries.pop("draws") ** 1.2 * rng.lognormal(1.8, 1.0, terms)).astype(int)
    factors = queries["intent"].map({name: intent.factor for name, intent in INTENTS.items()}) if differences else 1
    queries["rate"] = RATE * factors * rng.lognormal(-0.03, 0.25, terms)

    # A rare query is seen in one region, and a common one in all.
    shares = np.array(list(REGIONS.values()))
    local = rng.multinomial(1, shares, terms)  # [terms, regions]
    by_region = rng.multinomial(searches, np.where(searches.to_numpy()[:, None] < 20, local, shares))
    query, region = np.nonzero(by_region)
    rows = queries.iloc[query].assign(**{"Impr.": by_region[query, region]})
    rows["Campaign"] = np.array([f"Stairlifts - {name}" for name in REGIONS])[region]
    rows.loc[(rows["intent"] == "brand").to_numpy(), "Campaign"] = "Brand"
    strays = rows[(rng.random(len(rows)) < STRAY) & ~rows["Ad group"].isin(["Stairlifts", "Brand"])]
    rows = pd.concat([rows, strays.assign(**{"Ad group": "Stairlifts", "Keyword": "stairlift"})], ignore_index=True)

    clicks = rng.binomial(rows["Impr."], rng.lognormal(-2.7, 0.3, len(rows)))
    orders = rng.binomial(clicks, rows.pop("rate"))
    is_keyword = rows["Search term"] == rows["Keyword"]
    has_keyword = [keyword in term for keyword, term in zip(rows["Keyword"], rows["Search term"], strict=True)]
    columns = {
        "Match type": np.select([is_keyword, has_keyword], ["Exact match", "Phrase match"], "Broad match"),
        "Added/Excluded": np.select(
            [is_keyword, rows["Search term"].str.contains("meme")], ["Added", "Excluded"], "None"
        ),
        "Clicks": clicks,
        "Cost": (clicks * rng.lognormal(1, 0.25, len(rows))).round(2),
        "Conversions": orders.astype(float),
        "Conv. value": rng.gamma(4 * orders, 60).round(2),  # 240 an order, give or take half
    }
    return rows.assign(**columns)


def _queries(terms: int, rng: random.Random) -> pd.DataFrame:
    rare_words = [word for word in list(frequencies("en"))[3_000:60_000] if word.isalpha() and len(word) > 4]
    found: dict[str, list] = {}
    while len(found) < terms:
        intent = rng.choices(list(INTENTS), [each.share for each in INTENTS.values()])[0]
        kinds = rng.sample(KINDS.split("|"), rng.choices([0, 1, 2], [5, 4, 1])[0])
        if rng.random() < 0.06:
            kinds = [rare_words[int(len(rare_words) * rng.random() ** 3)]]  # as the names of villages and models are
        product = rng.choices(list(PRODUCT), list(PRODUCT.values()))[0]
        query = rng.choice(INTENTS[intent].patterns.split("|")).format(" ".join([*kinds, product]))
        query = query.replace("TOWN", rng.choice(TOWNS.split("|")))
        ad_group = next((name for name, (words, _) in AD_GROUPS.items() if words & set(query.split())), "Stairlifts")
        keyword = AD_GROUPS[ad_group][1]
        if intent == "brand":
            ad_group, keyword = "Brand", BRAND

        typo = ""
        word = rng.choice(query.split())
        if rng.random() < 0.04 and len(word) > 4 and intent != "foreign":
            typo = slip(word, rng)
            query = query.replace(word, typo)
        found.setdefault(query, [query, ad_group, keyword, intent, typo and f"{typo} {word}", 0])[-1] += 1
    return pd.DataFrame(found.values(), columns=["Search term", "Ad group", "Keyword", "intent", "typo", "draws"])


if __name__ == "__main__":
    write_export(regional_account(int(sys.argv[1])), Path(sys.argv[2]))
