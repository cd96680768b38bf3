"""What the review says in words, the same in the terminal, the app, the page and the workbook."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lab.review.advice.blocking import rules_of
from lab.review.advice.savings import HOPELESS
from lab.review.judging import CLEAR, COSTS_MORE, WORSE
from lab.review.output.figures import count, money
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Facts, Review, by_stake

_WHOLE_ACCOUNT = re.compile(r"account|konto|compte|cuenta|conta|search$", re.IGNORECASE)


def to_do(review: Review) -> list[tuple[str, str]]:
    """The three things to do, each as a command and what it is worth. Savings come first, the larger before."""
    savings = sorted(filter(None, [_negatives(review), _bids(review)]), key=lambda thing: -thing[2])
    others = [_without_money(review), _keywords(review), _campaign(review), _overlaps(review)]
    return [*((command, worth) for command, worth, _ in savings), *filter(None, others)][:3]


def summary(review: Review) -> list[str]:
    """A few plain sentences, each a paragraph."""
    facts = review.facts
    sentences = [f"{_totals(facts, review.simulated)} {_coverage(facts)}", _benchmark(facts), _exclusions(review)]
    return list(filter(None, [*sentences, _best_themes(review)]))


def recommended(review: Review) -> pd.DataFrame:
    return review.negatives[review.negatives["recommended"]]


def to_weigh(review: Review) -> pd.DataFrame:
    return review.negatives[~review.negatives["recommended"]]


def main_exclusions(review: Review) -> pd.DataFrame:
    """Without the words that a theme among them already holds."""
    candidates = review.candidates_to(TO_EXCLUDE)
    return candidates[candidates["within"] == ""]


def leading_terms(table: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """Words, variants or phrases, with the most at stake first. `to`, or the product's name, is no finding."""
    ordered = by_stake(table, "excess_cost") if facts.benchmark else table
    says_nothing = [facts.function_words.issuperset(term.split()) for term in ordered["term"].tolist()]
    return ordered.iloc[np.argsort(says_nothing, kind="stable")]


def _of(number: float, singular: str, plural: str = "") -> str:
    return f"{count(number)} {singular if count(number) == '1' else plural or singular + 's'}"


def _listed(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in list(names)[:3]]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def _totals(facts: Facts, simulated: bool) -> str:
    totals = facts.totals
    covers = f"This review covers {_of(totals['queries'], 'ad' if facts.of_ads else 'search term')}."
    clicks = _of(totals["clicks"], "simulated click" if simulated else "click")
    if not facts.benchmark:
        return f"{covers} They got {clicks} from {totals['impressions']:,.0f} impressions."
    cost = money(totals["cost"], facts.currency)
    each = money(totals["cost"] / totals["conversions"], facts.currency)
    conversions = _of(totals["conversions"], "conversion")
    said = f"{covers} They cost {cost} for {clicks}, and brought {conversions} at {each} each."
    if facts.roas:
        value = totals["conversion_value"]
        said += f" Those were worth {money(value, facts.currency)}, or {value / totals['cost']:,.2f} times the spend."
    return said


def _coverage(facts: Facts) -> str:
    if not facts.covered:
        return "The file has no row of totals, so it does not tell what share of the account's clicks they cover."
    share, label = facts.covered
    if _WHOLE_ACCOUNT.search(label):
        return f"They cover {share:.0%} of the account's clicks, by the report's line “{label}”."
    return f"They cover {share:.0%} of the clicks in the report's line “{label}”, which may not be the whole account."


def _benchmark(facts: Facts) -> str:
    if not facts.benchmark:
        lacking = " and no ".join(name for name in ("cost", "conversions") if facts.totals.get(name, 0) <= 0)
        return f"The file has no {lacking}, so the review judges clicks, and cannot tell what pays."
    benchmark = _rate(facts.roas or facts.benchmark, facts)
    without = f"Searches such as “{facts.bargains}” pay far better than the rest, as a brand's do. " * bool(
        facts.bargains
    )
    if facts.misses_target and facts.goal.target:
        whole = "The rest as a whole" if facts.bargains else "The whole account"
        return (
            f"{without}{whole} misses your target of {_rate(facts.goal.target, facts)}, with {benchmark}. That is a "
            "matter of bids, ads or prices, which no negative keyword mends. So waste is judged against the account's "
            "own rate, while the keywords to add and the excess cost go by your target."
        )
    if facts.goal.target:
        return f"Everything is judged against your target of {benchmark}."
    if facts.bargains:
        return f"{without}So everything is judged against the rest, at {benchmark}."
    return "Everything is judged by its return on spend." * bool(facts.roas)


def _rate(rate: float, facts: Facts) -> str:
    return f"{rate:,.2f} times the spend" if facts.roas else f"{money(rate, facts.currency)} a conversion"


def _exclusions(review: Review) -> str:
    """Only if there is nothing to do about waste."""
    is_clear = (main_exclusions(review)["evidence"] == CLEAR).any()
    if is_clear or len(recommended(review)):
        return ""
    return f"Nothing clearly {'wastes money' if review.facts.benchmark else 'loses clicks'}."


def _negatives(review: Review) -> tuple[str, str, float] | None:
    facts = review.facts
    rows = recommended(review)
    if rows.empty:
        return None
    saving = rows["expected_saving"].sum()
    return (
        f"Add {_of(len(rows), 'negative keyword')}, to save about {money(saving, facts.currency, 0)}.",
        f"That is {saving / facts.totals['cost']:.1%} of the spend, over a period like this report's. "
        f"{'The first are' if len(rows) > 3 else 'The list is'} {_listed(rows['keyword'])}. What they block cost "
        f"{money(facts.blocked['cost'], facts.currency)} and brought no conversion, and none of it is your keyword.",
        saving,
    )


def _bids(review: Review) -> tuple[str, str, float] | None:
    facts = review.facts
    if not facts.overpaid:
        return None
    saving = sum(facts.overpaid.values())
    more = f", and {len(facts.overpaid) - 3} more" * (len(facts.overpaid) > 3)
    return (
        f"Bid less on searches that clearly cost too much, to save up to {money(saving, facts.currency, 0)}.",
        f"They are those for {_listed(facts.overpaid)}{more}. Excluding them would block conversions or your keywords, "
        "so that is your decision. The saving is beyond that of the recommended negative keywords.",
        saving,
    )


def _without_money(review: Review) -> tuple[str, str] | None:
    candidates = main_exclusions(review)
    clear = candidates[candidates["evidence"] == CLEAR]
    if review.facts.benchmark or clear.empty:
        return None
    missed = _of(round(clear["missed_clicks"].iloc[0]), "click")
    return (
        f"Look at the searches for {_listed(clear['term'])}.",
        f"They clearly get fewer clicks than the same ads get elsewhere. The first alone misses {missed}.",
    )


def _keywords(review: Review) -> tuple[str, str] | None:
    facts = review.facts
    tiers = [rows for _, rows in review.candidates_to(TO_ADD).groupby("tier")]
    if not tiers:
        return None
    first = tiers[0]
    noun = "keyword" if first["tier"].iloc[0] == 1 else "search term"
    command = f"{'Add' if noun == 'keyword' else 'Consider as keywords'} {_of(len(first), noun)}"
    share = first["conversions"].sum() / facts.totals["conversions"]
    said = [f"That is {share:.0%} of all conversions, from searches that have no keyword and bid of their own."]
    for second in tiers[1:]:
        terms, conversions = _of(len(second), "term"), _of(second["conversions"].sum(), "conversion")
        said.append(f"A second tier of {terms} that converted once brought {conversions}.")
    if not facts.knows_keywords:
        said.append("The file has no column “Added/Excluded”, so some may be keywords after all.")
    cost = f" for {money(first['cost'].sum(), facts.currency, 0)}" if facts.benchmark else ""
    return f"{command}, which brought {_of(first['conversions'].sum(), 'conversion')}{cost}.", " ".join(said)


def _campaign(review: Review) -> tuple[str, str] | None:
    campaigns = review.campaigns
    worse = campaigns[(campaigns["evidence"] == CLEAR) & (campaigns["result"] == COSTS_MORE)]
    if worse.empty:
        return None
    worst = worse.loc[worse["excess_cost"].idxmax()]
    excess = money(worst["excess_cost"], review.facts.currency, 0)
    return f"Look at the campaign “{worst['campaign']}”.", f"It cost {excess} more than its results justify."


def _overlaps(review: Review) -> tuple[str, str] | None:
    overlaps = review.candidates_to(OVERLAP)
    if overlaps.empty:
        return None
    clicks = _of(overlaps["clicks"].sum(), "click")
    return f"Untangle {_of(len(overlaps), 'overlap')}.", f"Several ad groups compete for their {clicks}."


def matching(facts: Facts) -> str:
    """Whose rules say what a negative keyword would block."""
    if not facts.platform:
        return "The file does not tell its ad platform, so a negative is taken to block its plurals and typos too."
    rules = rules_of(facts.platform)
    plurals = "blocks its plurals too" if rules.plurals else "does not block its plurals"
    typos = "It does block its typos." if rules.typos else "Each typo needs its own."
    return f"Negative keywords follow the matching of {facts.platform}, where one {plurals}. {typos}"


def _best_themes(review: Review) -> str:
    themes = review.themes[::-1]
    best = themes[(themes["evidence"] == CLEAR) & ~themes["result"].isin(WORSE)]
    if best.empty:
        return ""
    how = "pay better" if review.facts.benchmark else "get more clicks"
    return f"Searches for {_listed(best['theme'])} clearly {how} than the rest."


def glossary(facts: Facts) -> dict[str, str]:
    terms = {
        "Clear": "Chance is an unlikely cause, even though thousands of terms were examined. "
        "At most about one clear finding in twenty is false.",
        "Worth a look": "It would be unusual on its own, but among so many terms some look like this by chance. "
        "Read its queries before you act.",
        "Theme": "Search terms whose telling words mean much the same, misspellings included. Each term has one theme.",
    }
    if facts.benchmark:
        benchmark = _rate(facts.goal.target or facts.roas or facts.benchmark, facts)
        if facts.roas:
            terms["Return on spend"] = "The conversions' value over their cost, with a 95% interval for chance."
        terms["Chance of waste"] = (
            f"The probability that these searches will go on paying {HOPELESS} times worse than the benchmark. "
            "It rests on the word's own results, and on those of the words that it is listed with."
        )
        terms["Expected saving"] = (
            "The spend that excluding would save over a period like this report's, less what the lost conversions "
            "would cost elsewhere. It allows for findings that are luck. The recommended negatives' savings add up."
        )
        terms["Cost per conversion"] = (
            "Its 95% interval allows for chance. Where nothing converted, the interval has only a lower end."
        )
        terms["Excess cost"] = (
            f"The spend beyond what the conversions justify at {benchmark}. Most terms have no conversion by "
            "chance alone, so a small count is first pulled toward its theme's rate, and that toward the account's."
        )
    else:
        terms["Clicks over expected"] = "Expected clicks are what the same ads got in the same places on other queries."
        terms["Missed clicks"] = "The expected clicks that did not come. A small count is pulled toward its theme."
    terms["Overlapping rows"] = (
        "A query counts toward each of its words and phrases, so their rows do not add up. Themes do add up."
    )
    terms["Limits"] = (
        "Conversions that arrive after the report was made are missing. What a negative keyword would block is "
        "counted on this report's terms. It is a phrase match, unless it stands in [brackets] as an exact match."
    )
    return terms


TITLES = {TO_EXCLUDE: "Candidates to exclude", TO_ADD: "Candidates to add", OVERLAP: "Overlaps"}
RECOMMENDED, TO_WEIGH, INTENTS = "Negative keywords", "Negatives to weigh", "Intents that usually waste money"
LEADS = {
    TO_EXCLUDE: "Themes, words and phrases that do far worse than the account, with the most to gain first.",
    TO_ADD: "Search terms that convert and are not keywords yet, each with the ad group that fits it best. "
    "Those of tier 2 converted only once, so they are not recommended for upload.",
    OVERLAP: "Search terms with clicks in several ad groups that compete. Campaigns that repeat each other, as those "
    "of regions do, are no rivals. Keep each term in one ad group, with an exact negative in the others. "
    "The evidence is clear where one ad group does better. Elsewhere, the best one is the nearest in meaning.",
    RECOMMENDED: "These probably waste money, and block no converting query and none of your keywords.",
    TO_WEIGH: "These are not recommended: they would block a conversion or a keyword, or their waste is not sure.",
    INTENTS: "All searches of each intent together, whether or not any one word stands out.",
}
MAP_LEAD = "Each circle is a theme, and themes with like words tend to lie together. Point at one for its numbers."
