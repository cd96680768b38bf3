"""A simulated A/B test of new query-ad pairs, in a second-price position auction (our reconstruction).

Each search falls at random into one of two arms. In both, the ads that the marketplace already matches
to the query compete. In the treatment arm, so does one more ad of a treated advertiser, if the model
predicts a good click rate for it. The model's simple rival proposes the best text match instead, for as
many searches. In every arm, ads rank by bid · quality, where quality is the model's click rate at the top
position, and a click costs the least bid that would have kept its place:

    price_i = max(bid_(i+1) · quality_(i+1), reserve) / quality_i

Clicks are drawn from the marketplace's true probabilities, which the model never sees.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from lab.ctr.market.simulator import EXAMINE, Ad, Marketplace
from lab.ctr.models.search2vec import TextMatch

RESERVE = 0.005  # The reserve price applies to bid · quality.
GOOD_ENOUGH = 0.1  # the predicted click rate that a new pair needs
RETRIEVED = 8  # treated ads that a text match proposes to the model, for each query
MODEL = "model"
TEXT_MATCH = "text match"
NEW_AD = {MODEL: -2, TEXT_MATCH: -1}  # who proposes it -> its place among a search's candidates

Predict = Callable[[pd.DataFrame], np.ndarray]


def auction(bids: np.ndarray, quality: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For [searches, ads]: which ad takes each position, and its price for a click (NaN where none is shown)."""
    order = np.argsort(-bids * quality, axis=1, kind="stable")
    score = np.take_along_axis(bids * quality, order, axis=1)
    quality = np.take_along_axis(quality, order, axis=1)
    next_score = np.pad(score[:, 1:], ((0, 0), (0, 1)))  # 0 below the last ad
    to_beat = np.maximum(next_score, RESERVE)
    prices = to_beat / np.maximum(quality, 1e-12)
    prices[score < RESERVE] = np.nan
    positions = len(EXAMINE)
    return order[:, :positions], prices[:, :positions]


def texts(queries: list[str], ads: list[Ad]) -> pd.DataFrame:
    rows = [(query, ad.title, ad.description, ad.url, 1) for query, ad in zip(queries, ads, strict=True)]
    return pd.DataFrame(rows, columns=["query", "title", "description", "url", "position"])


class Trial:
    """The searches of one test, each with its candidates: the four matched ads, then each proposer's."""

    def __init__(self, market: Marketplace, predict: Predict, searches: int) -> None:
        treated = set(sorted(market.brands)[::2])
        stock = [ad for ads in market.ads for ad in ads if ad.brand in treated]
        products = market.rng.choices(range(len(market.products)), market.popularity, k=searches)
        typed, intents = zip(*map(market.query, products), strict=True)
        self.queries, distinct = pd.factorize(np.array(typed, dtype=object))

        stock_texts = TextMatch([f"{ad.title} {ad.description}" for ad in stock])
        proposed, cosines = stock_texts.nearest(list(distinct), RETRIEVED)  # [distinct queries, retrieved]
        queries = list(distinct.repeat(proposed.shape[1]))
        rates = predict(texts(queries, [stock[i] for i in proposed.flat]))
        rates = rates.reshape(proposed.shape)
        pages = [market.page(p) for p in products]
        text_scores = np.zeros(searches)  # the cosine of each search's best text match
        for search, (page, query) in enumerate(zip(pages, self.queries, strict=True)):
            is_new = np.array([stock[i] not in page for i in proposed[query]])  # [retrieved]
            by_model = np.where(is_new, rates[query], -1).argmax()
            by_text = np.where(is_new, cosines[query], -1).argmax()
            page += [stock[proposed[query, by_model]], stock[proposed[query, by_text]]]
            text_scores[search] = cosines[query, by_text]

        ads = [ad for page in pages for ad in page]
        queries = [query for query in typed for _ in pages[0]]
        self.quality = predict(texts(queries, ads)).reshape(searches, -1)
        too_poor = self.quality[:, NEW_AD[MODEL]] < GOOD_ENOUGH  # [searches]
        least_alike = np.argsort(text_scores, kind="stable")[: too_poor.sum()]
        self.quality[too_poor, NEW_AD[MODEL]] = 0
        self.quality[least_alike, NEW_AD[TEXT_MATCH]] = 0
        self.bids = np.reshape([ad.bid for ad in ads], (searches, -1))
        self.treated = np.reshape([ad.brand in treated for ad in ads], (searches, -1))
        logits = [[market.match(p, ad) + ad.appeal for ad in page] for p, page in zip(products, pages, strict=True)]
        self.attraction = expit(np.array(logits) + np.array(intents)[:, None])

    def run(self, treatment_by: str | None, control_by: str | None, seed: int) -> pd.DataFrame:
        """One row a search and a `scope`. Each arm names who proposes its new ads, if anybody does.

        The marketplace's scope is all ads, on the searches where a treated ad could show in any arm. That is
        known before the auction, so no arm chooses its own searches, and every test has the same ones.
        """
        rng = np.random.default_rng(seed)
        quality = self.quality.copy()
        treatment = rng.random(len(quality)) < 0.5
        for proposer, column in NEW_AD.items():
            quality[:, column] *= np.where(treatment, treatment_by == proposer, control_by == proposer)
        order, prices = auction(self.bids, quality)
        shown = ~np.isnan(prices)
        treated = np.take_along_axis(self.treated, order, axis=1)
        attraction = np.take_along_axis(self.attraction, order, axis=1)
        clicked = shown & (rng.random(order.shape) < EXAMINE * attraction)
        reached = (self.treated & (self.bids * self.quality >= RESERVE)).any(axis=1)
        scopes = []
        for scope, counted in {"treated advertisers": shown & treated, "marketplace": shown}.items():
            rows = pd.DataFrame({"scope": scope, "query": self.queries, "treatment": treatment})
            rows["impressions"] = counted.sum(axis=1)
            rows["clicks"] = (counted & clicked).sum(axis=1)
            rows["revenue"] = np.where(counted & clicked, prices, 0).sum(axis=1)
            scopes.append(rows[reached])
        return pd.concat(scopes, ignore_index=True)
