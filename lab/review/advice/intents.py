"""Intents that waste money in most accounts. Their words are judged together, since each alone may be too rare.

The lists are English. They only raise a suspicion: an account's own results, and its own keywords, overrule them.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import wordfreq

from lab.review.advice.blocking import Blocking
from lab.review.words.groups import Groups, words_in
from lab.review.words.languages import Languages
from lab.spelling.common_typos import in_dictionary

RIVALS = "rivals and other names"
_LISTED = {
    "free": "free, freebie, freebies, giveaway, giveaways, freecycle",
    "jobs": (
        "job, jobs, career, careers, hiring, salary, salaries, wage, wages, vacancy, vacancies, employment, "
        "recruitment, apprentice, apprenticeship, apprenticeships, internship, internships, resume, glassdoor"
    ),
    "do-it-yourself": (
        "diy, how to, homemade, home made, do it yourself, your own, tutorial, tutorials, instructions, pdf, diagram, "
        "blueprint, blueprints, youtube"
    ),
    "retailers": (
        "amazon, ebay, etsy, walmart, costco, ikea, wayfair, home depot, lowes, lowe's, aliexpress, alibaba, temu, "
        "craigslist, gumtree, argos, b&q, screwfix, wickes, tesco, aldi, lidl, john lewis, currys, bunnings, kmart"
    ),
}
# A buyer writes these.
_HARMLESS = (
    "free shipping, free delivery, free returns, free quote, free quotes, free estimate, free estimates, free survey, "
    "free trial, free consultation, free installation, free standing, hands free, toll free, interest free, "
    "gluten free, sugar free, dairy free, bpa free, cruelty free, maintenance free, how to buy, how to order"
)
FEWEST_QUERIES = 3  # with a name
RARE = 3  # on the Zipf scale


@dataclass(frozen=True)
class Intents:
    groups: Groups
    words: list[list[str]]  # those of each intent that the account's queries hold
    is_harmless: np.ndarray  # [queries] those such as `free shipping`, which only look like one of the intents


def find_intents(words: Groups, known: Collection[str], languages: Languages, blocking: Blocking) -> Intents:
    """The `known` words are no rival's name: the account's own, and typos."""
    matcher = blocking.queries
    listed = {intent: text.split(", ") for intent, text in _LISTED.items()}
    taken = {*known, *languages.foreign, *(word for own in listed.values() for word in own)}
    frequent = words.counts[words.counts >= FEWEST_QUERIES].sort_values(ascending=False, kind="stable").index
    listed[RIVALS] = [word for word in frequent if word not in taken and _is_name(word, languages.main)]

    def is_typed(term: str) -> bool:
        return words_in(term)[0] in words.names and len(matcher.rows(term)) > 0

    present = {intent: list(filter(is_typed, own)) for intent, own in listed.items()}
    present = {intent: own for intent, own in present.items() if own}
    is_harmless = matcher.blocked([_HARMLESS.split(", ")]).members.toarray()[0] > 0
    found = matcher.blocked(list(present.values())).among(~is_harmless)
    groups = Groups(pd.Index(list(present), dtype=str), found.members)
    return Intents(groups, list(present.values()), is_harmless)


def _is_name(word: str, language: str) -> bool:
    return (
        word.isalpha() and len(word) > 2 and not in_dictionary(word) and wordfreq.zipf_frequency(word, language) < RARE
    )
