"""A simulated search-advertising marketplace (our reconstruction: the thesis's logs are private).

    P(click) = examine[position] · σ(match + intent + offer + brand + the ad's own effect)

Models see the text, the position and the outcome, and none of the terms above. The probability
itself is kept as `true_ctr`, the ceiling for any model.

Prototypes of the matchers were scored on a marketplace of this design before these settings were
fixed. Change the models, never this file, to close a gap; a test pins the log.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

import pandas as pd

from lab.checks import check_range
from lab.ctr.market.products import choose_products
from lab.readers.lists import codespell
from lab.spelling.keyboard import slip

VERSION = 1
MAX_SEARCHES = 2_000_000
FIRST_DAY, DAYS = pd.Timestamp("2026-03-02"), 30

EXAMINE = (1.0, 0.6, 0.4, 0.3)
SAME_PRODUCT, SIBLING, UNRELATED = -0.3, -2.0, -4.0
MEDIAN_DWELL = {SAME_PRODUCT: 90.0, SIBLING: 30.0, UNRELATED: 8.0}  # seconds
BRANDS, BRAND_SD, AD_SD, RANKING_SD = 120, 0.4, 0.2, 3.0
ZIPF, MODIFIED, MISSPELLED = 0.9, 0.5, 0.12
SOURCES = (0.35, 0.30, 0.15, 0.20)  # of a page's ads: the product's, a sibling's, one sharing a word, any
ANOTHER_SEARCH = 0.4  # that a session goes on, within the same family
RETIREMENT, DRIFT_SD = 1 / 60, 0.1  # a day: that an ad gives way to a new one; of log popularity

OFFERS = {
    "free shipping": 0.4,
    "half price": 0.35,
    "on sale": 0.25,
    "top rated": 0.15,
    "in stock": 0.05,
    "shop now": 0.0,
    "new range": -0.1,
    "catalog": -0.25,
    "wholesale": -0.4,
    "request quote": -0.5,
}
INTENTS = {
    "buy {}": 0.6,
    "{} for sale": 0.5,
    "cheap {}": 0.4,
    "{} price": 0.3,
    "{} online": 0.2,
    "best {}": 0.1,
    "used {}": -0.2,
    "{} review": -0.5,
    "free {}": -0.7,
    "{} pictures": -1.0,
    "{} history": -1.2,
    "{} definition": -1.4,
}


@dataclass(frozen=True)
class Ad:
    id: str
    product: int
    brand: str
    title: str
    description: str
    url: str
    bid: float
    appeal: float  # offer + brand + the ad's own effect


class Marketplace:
    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.products = choose_products(rng)
        self.brands: dict[str, float] = {}
        while len(self.brands) < BRANDS:
            name = "".join(rng.choice("bdfklmnprstvz") + rng.choice("aeiou") for _ in range(3))
            self.brands[name] = rng.gauss(0, BRAND_SD)

        self.ads_made = 0
        self.ads = [[self.new_ad(p) for _ in range(rng.randint(1, 3))] for p in range(len(self.products))]
        ranks = rng.sample(range(1, len(self.products) + 1), len(self.products))
        self.popularity = [rank**-ZIPF for rank in ranks]

        self.families, users = defaultdict(list), defaultdict(set)
        words = [set(" ".join(product.lemmas).split()) for product in self.products]
        for p, product in enumerate(self.products):
            self.families[product.family].append(p)
            for word in words[p]:
                users[word].add(p)
        self.sources = []  # for each product, the products behind each of SOURCES
        everything = list(range(len(self.products)))
        for p, product in enumerate(self.products):
            family = self.families[product.family]
            namesakes = sorted({other for word in words[p] for other in users[word]} - set(family))
            self.sources.append([[p], [s for s in family if s != p], namesakes or everything, everything])

        self.real_misspellings = defaultdict(list)
        for wrong, right in codespell.part("codespell-test"):
            self.real_misspellings[right].append(wrong)

    def new_ad(self, p: int) -> Ad:
        rng, product = self.rng, self.products[p]
        lemma, offer, brand = (
            rng.choice(product.lemmas),
            rng.choice(list(OFFERS)),
            rng.choice(list(self.brands)),
        )
        self.ads_made += 1
        return Ad(
            id=f"ad{self.ads_made:05d}",
            product=p,
            brand=brand,
            title=f"{lemma} - {offer} - {brand}",
            description=product.gloss,
            url=f"{brand}.example/{lemma.replace(' ', '-')}",
            bid=round(rng.lognormvariate(-0.5, 0.5), 2),
            appeal=OFFERS[offer] + self.brands[brand] + rng.gauss(0, AD_SD),
        )

    def next_day(self) -> None:
        rng = self.rng
        self.popularity = [weight * rng.lognormvariate(0, DRIFT_SD) for weight in self.popularity]
        self.ads = [[self.new_ad(a.product) if rng.random() < RETIREMENT else a for a in ads] for ads in self.ads]

    def query(self, p: int) -> tuple[str, float]:
        """What a shopper types for a product, and how much that intent adds to the logit."""
        rng = self.rng
        pattern = rng.choice(list(INTENTS)) if rng.random() < MODIFIED else "{}"
        words = rng.choice(self.products[p].lemmas).split()
        if rng.random() < MISSPELLED:
            i = rng.randrange(len(words))
            real = self.real_misspellings.get(words[i])
            words[i] = rng.choice(real) if real else slip(words[i], rng)
        return pattern.format(" ".join(words)), INTENTS.get(pattern, 0.0)

    def match(self, p: int, ad: Ad) -> float:
        if ad.product == p:
            return SAME_PRODUCT
        return SIBLING if self.products[ad.product].family == self.products[p].family else UNRELATED

    def page(self, p: int) -> list[Ad]:
        rng = self.rng
        ads: list[Ad] = []
        while len(ads) < len(EXAMINE):
            ad = rng.choice(self.ads[rng.choice(rng.choices(self.sources[p], SOURCES)[0])])
            if ad not in ads:
                ads.append(ad)
        return sorted(ads, key=lambda ad: -(self.match(p, ad) + ad.appeal + rng.gauss(0, RANKING_SD)))

    def search(self, p: int) -> list[tuple[object, ...]]:
        rng, rows = self.rng, list[tuple[object, ...]]()
        query, intent = self.query(p)
        for position, (ad, examine) in enumerate(zip(self.page(p), EXAMINE, strict=True), start=1):
            match = self.match(p, ad)
            true_ctr = examine / (1 + math.exp(-(match + intent + ad.appeal)))
            click = rng.random() < true_ctr
            dwell = round(MEDIAN_DWELL[match] * rng.lognormvariate(0, 0.8), 1) if click else 0.0
            rows.append(
                (
                    query,
                    ad.title,
                    ad.description,
                    ad.url,
                    ad.id,
                    ad.brand,
                    position,
                    int(click),
                    dwell,
                    true_ctr,
                )
            )
        return rows


def simulate(searches: int, seed: int) -> pd.DataFrame:
    """One row an impression, four a search, in order of time."""
    check_range("searches", searches, 1, MAX_SEARCHES, whole=True)
    check_range("seed", seed, 0, 2**32 - 1, whole=True)
    return run_month(Marketplace(seed), searches)


def run_month(market: Marketplace, searches: int) -> pd.DataFrame:
    """The log. Afterwards, `market` has the ads and the popularity of the day after it."""
    rng, rows, done, session = market.rng, [], 0, 0
    for day in range(DAYS):
        quota = searches * (day + 1) // DAYS
        cumulative = list(accumulate(market.popularity))
        while done < quota:
            session += 1
            second = 86_400 * day + rng.randrange(82_800)
            p = rng.choices(range(len(cumulative)), cum_weights=cumulative)[0]
            while True:
                rows += [(second, session, *row) for row in market.search(p)]
                done += 1
                if done == quota or rng.random() >= ANOTHER_SEARCH:
                    break
                second += rng.randint(10, 180)
                family = market.families[market.products[p].family]
                p = rng.choices(family, [market.popularity[member] for member in family])[0]
        market.next_day()
    columns = "time session query title description url ad_id advertiser position click dwell true_ctr"
    log = pd.DataFrame(rows, columns=columns.split())
    log["time"] = FIRST_DAY + pd.to_timedelta(log["time"], unit="s")
    return log.sort_values(["time", "session", "position"], ignore_index=True)
