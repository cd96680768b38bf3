"""A Google Ads search-terms report of any length: Home Depot's real queries, with made-up keywords and counts."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from lab.ctr.logs.studies import read_judgments
from lab.readers import datasets

MODIFIERS = {  # how each multiplies the click rate
    "{}": 1.0,
    "buy {}": 1.6,
    "{} near me": 1.4,
    "best {}": 1.1,
    "cheap {}": 0.9,
    "{} for sale": 1.3,
    "{} prices": 1.0,
    "{} reviews": 0.6,
    "used {}": 0.5,
    "how to install {}": 0.3,
}
CAMPAIGNS = 12
KEYWORD_QUERIES = 4  # so many queries must end in a phrase before it is worth a keyword


def _keywords(queries: list[str]) -> dict[str, str]:
    """Each query's last two words if that phrase is common, or else its last word."""
    endings = {query: " ".join(query.split()[-2:]) for query in queries}
    uses = Counter(endings.values())
    return {query: end if uses[end] >= KEYWORD_QUERIES else end.split()[-1] for query, end in endings.items()}


def write_report(path: Path, rows: int, clicks: int) -> None:
    """About so many `clicks` in all. Most terms are shown a few times, and a few thousands of times."""
    rng = np.random.default_rng(0)
    (judgments,) = datasets.fetch(datasets.files("home-depot"))
    queries = sorted(set(read_judgments(judgments)["query"].str.lower()))
    keyword_of = _keywords(queries)
    terms = pd.merge(pd.DataFrame({"query": queries}), pd.DataFrame({"pattern": list(MODIFIERS)}), how="cross")
    chances = np.where(terms["pattern"] == "{}", 12.0, 1.0)
    terms = terms.iloc[rng.choice(len(terms), rows, replace=False, p=chances / chances.sum())]

    term = np.array([pattern.format(query) for query, pattern in terms.itertuples(index=False)])
    keyword = terms["query"].map(keyword_of).to_numpy()
    group_number, groups = pd.factorize(np.array([text.split()[-1] for text in keyword]))
    is_exact = term == keyword
    match_type = np.where(is_exact, "Exact match", rng.choice(["Phrase match", "Broad match"], rows))

    group_effect = rng.lognormal(0, 0.4, len(groups))[group_number]
    term_effect = rng.lognormal(0, 0.3, rows) * terms["pattern"].map(MODIFIERS).to_numpy()
    rate = np.minimum(0.04 * group_effect * term_effect * np.where(is_exact, 1.8, 1), 0.6)
    demand = rng.lognormal(0, 1.7, rows) * np.where(is_exact, 8, 1)
    impressions = 1 + rng.poisson(demand * (clicks - rate.sum()) / (demand @ rate))
    clicked = rng.binomial(impressions, rate)

    report = {
        "Search term": term,
        "Match type": match_type,
        "Added/Excluded": np.where(is_exact, "Added", "None"),
        "Campaign": [f"Search {number % CAMPAIGNS + 1}" for number in group_number],
        "Ad group": [group.title() for group in groups[group_number]],
        "Keyword": keyword,
        "Impr.": impressions,
        "Clicks": clicked,
        "Cost": (clicked * rng.lognormal(0, 0.4, rows)).round(2),
        "Conversions": rng.binomial(clicked, 0.04),
    }
    heading = "Search terms report (all numbers are made up)\n1 March 2026 - 31 March 2026\n"
    path.write_text(heading + pd.DataFrame(report).to_csv(index=False), encoding="utf-8")
