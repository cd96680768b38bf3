"""The assignments of notebooks 5 and 6, on clicks, and of notebook 7, on a user's own data."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from lab.course.assignments.marking import Assignment, Example


def _kernel_counts(
    cosines: Tensor,
    is_word: Tensor,
    centers: Tensor,
    width: float,
    *,
    masked: bool = True,
    zeroed: bool = False,
    twice: int = 2,
    power: int = 2,
    axis: int = 1,
) -> Tensor:
    if zeroed:
        cosines = cosines * is_word
    gaps = cosines[:, :, None] - centers  # [k, m, kernels]
    bumps = torch.exp(-gaps.square() / (twice * width**power))  # [k, m, kernels]
    if masked:
        bumps = bumps * is_word[:, None]
    return bumps.sum(axis)


def _grid(cosines: list, is_word: list[bool], centers: list[float], width: float) -> tuple[object, ...]:
    return torch.tensor(cosines), torch.tensor(is_word), torch.tensor(centers), width


KERNEL_COUNTS = Assignment(
    "kernel_counts",
    _kernel_counts,
    [
        Example(
            _grid([[1.0, 0.5]], [True, True], [1.0], 0.5),
            "A cosine at the center counts 1, and a cosine that is one width away counts exp(−1/2) = 0.61.",
        ),
        Example(
            _grid([[1.0, 0.2, 0.6], [0.1, 0.6, 0.7]], [True, True, True], [1.0, 0.6], 0.2),
            "The result has a row for each query word, and a column for each kernel. Add up over the ad's words.",
        ),
        Example(
            _grid([[0.9, 0.3, 0.0], [0.2, 0.5, 0.1]], [True, True, False], [0.8, 0.4, 0.1, -0.2], 0.2),
            "The ad's last place is padding, and must add nothing to any kernel.",
        ),
    ],
    {
        "The padding is counted as if it were a word, so short ads would look different. Multiply by is_word.": partial(
            _kernel_counts, masked=False
        ),
        "You set the padding's cosine to 0, but a kernel near 0 still counts that. Mask after the exp.": partial(
            _kernel_counts, masked=False, zeroed=True
        ),
        "Your bumps are too narrow. The divisor is 2 · width², with the 2.": partial(_kernel_counts, twice=1),
        "The width must be squared too: the divisor is 2 · width².": partial(_kernel_counts, power=1),
        "You add up over the query's words. Each query word keeps its row; add up over the ad's words.": partial(
            _kernel_counts, axis=0
        ),
    },
    trained=1,
)


def _past_rates(
    ads: list[str],
    clicks: list[int],
    prior: float,
    strength: float,
    *,
    own: bool = False,
    pooled: bool = False,
    prior_clicks: float | None = None,
) -> list[float]:
    shown: Counter[str] = Counter()
    clicked: Counter[str] = Counter()
    imagined = prior * strength if prior_clicks is None else prior_clicks
    rates = []
    for ad, click in zip(ads, clicks, strict=True):
        key = "" if pooled else ad
        rates.append((clicked[key] + own * click + imagined) / (shown[key] + own + strength))
        shown[key] += 1
        clicked[key] += click
    return rates


def _whole_log_rates(ads: list[str], clicks: list[int], prior: float, strength: float) -> pd.Series:
    by_ad = pd.Series(clicks).groupby(pd.Series(ads))
    return (by_ad.transform("sum") + prior * strength) / (by_ad.transform("size") + strength)


PAST_RATES = Assignment(
    "past_rates",
    _past_rates,
    [
        Example((["a"], [1], 0.2, 5), "An ad that was never shown before gets the prior."),
        Example(
            (["a", "a", "a"], [1, 0, 1], 0.2, 5),
            "The second row has 1 click in 1 impression behind it: (1 + 1) / (1 + 5).",
        ),
        Example((["a", "b", "a", "b", "c", "a"], [0, 1, 1, 1, 0, 0], 0.1, 4), "Each ad has counts of its own."),
    ],
    {
        "A row's own click is in its rate, so a model could read the answer. Take the rate first, then count.": (
            partial(_past_rates, own=True)
        ),
        "You count over the whole log, so a row knows its own click and the future. Count earlier rows only.": (
            _whole_log_rates
        ),
        "Every row gets the prior, because the rows are never counted. Add to the ad's counts in the loop.": (
            lambda ads, clicks, prior, strength: [prior] * len(ads)
        ),
        "All ads share one count. Each ad needs its own.": partial(_past_rates, pooled=True),
        "The prior is a rate. The imagined clicks are prior × strength.": lambda ads, clicks, prior, strength: (
            _past_rates(ads, clicks, prior, strength, prior_clicks=prior)
        ),
    },
)


def _top_ad(bids: np.ndarray, rates: np.ndarray, *, by_bid: bool = False, price: str = "least") -> tuple[int, float]:
    scores = bids * rates
    winner, runner_up = np.argsort(-(bids if by_bid else scores))[:2]
    prices = {
        "least": scores[runner_up] / rates[winner],
        "own bid": bids[winner],
        "next bid": bids[runner_up],
        "next score": scores[runner_up],
    }
    return int(winner), float(prices[price])


TOP_AD = Assignment(
    "top_ad",
    _top_ad,
    [
        Example(
            (np.array([1.0, 4.0]), np.array([0.5, 0.1])),
            "The scores are 0.5 and 0.4. Return the winner's index, and the bid at which its score would fall to 0.4.",
        ),
        Example(
            (np.array([2.0, 0.5, 3.0, 1.0]), np.array([0.1, 0.3, 0.2, 0.25])),
            "The price depends on the ad with the second highest score, wherever it stands in the list.",
        ),
    ],
    {
        "The winner pays its own bid, so it would always want to bid less. Charge the least bid that still wins.": (
            partial(_top_ad, price="own bid")
        ),
        "You charge the runner-up's bid, which may exceed the winner's. The click rates matter too.": partial(
            _top_ad, price="next bid"
        ),
        "The runner-up's score is a price for an impression. Divide it by the winner's click rate.": partial(
            _top_ad, price="next score"
        ),
        "You rank by bid alone, so an ad that nobody clicks could win. Rank by bid × click rate.": partial(
            _top_ad, by_bid=True
        ),
    },
)


def _word_rates(
    queries: list[str], clicks: list[int], impressions: list[int], *, once: bool = True, within: bool = False
) -> dict[str, float]:
    rates = {}
    for word in dict.fromkeys(" ".join(queries).split()):
        times = np.array([(query if within else query.split()).count(word) for query in queries])  # [queries]
        if once:
            times = times > 0
        rates[word] = float(times @ clicks / (times @ impressions))
    return rates


WORD_RATES = Assignment(
    "word_rates",
    _word_rates,
    [
        Example((["red shoes"], [2], [10]), "Each word of the query gets the query's clicks and impressions."),
        Example(
            (["red shoes", "free shoes"], [1, 10], [2, 998]),
            "Add up a word's clicks and its impressions over its queries, and divide once, at the end.",
        ),
        Example(
            (["bora bora hotel", "bora", "hot tub"], [8, 1, 3], [10, 30, 50]),
            "A query counts once for a word that it holds twice, and `hot` is no word of `hotel`.",
        ),
    ],
    {
        "You average the queries' rates, so a query with 2 impressions counts like one with 998. Add up the counts.": (
            lambda queries, clicks, impressions: _word_rates(
                queries, list(np.divide(clicks, impressions)), [1] * len(queries)
            )
        ),
        "A query that holds a word twice is counted twice. Loop over the set of its words.": partial(
            _word_rates, once=False
        ),
        "`word in query` also finds a word inside another, such as hot in hotel. Split the query first.": partial(
            _word_rates, within=True
        ),
    },
)
