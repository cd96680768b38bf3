"""What the review says in words, the same in the terminal, the app, the page and the workbook."""

import re

import pandas as pd

from lab.review.exclusions import EXCLUDE
from lab.review.judging import CLEAR, LOOK, WORSE
from lab.review.output.figures import count, money
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Facts, Review, by_stake

_WHOLE_ACCOUNT = re.compile(r"account|konto|compte|cuenta|conta|search$", re.IGNORECASE)


def summary(review: Review) -> list[str]:
    """A few plain sentences, each a paragraph."""
    facts = review.facts
    sentences = [f"{_totals(facts, review.simulated)} {_coverage(facts)}", _benchmark(facts), _exclusions(review)]
    return list(filter(None, [*sentences, _best_themes(review), _keywords(review)]))


def main_exclusions(review: Review) -> pd.DataFrame:
    """Without the words that a theme among them already holds."""
    candidates = review.candidates_to(TO_EXCLUDE)
    return candidates[candidates["within"] == ""]


def leading_terms(table: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    """Words, variants or phrases, with the most at stake first. A word such as `to` comes last: it is no finding."""
    ordered = by_stake(table, "excess_cost") if facts.benchmark else table
    return ordered.sort_values("term", key=lambda terms: terms.isin(facts.function_words), kind="stable")


def _of(number: float, singular: str, plural: str = "") -> str:
    return f"{count(number)} {singular if count(number) == '1' else plural or singular + 's'}"


def _listed(names: pd.Series) -> str:
    quoted = [f"“{name}”" for name in names[:3]]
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
    return f"{covers} They cost {cost} for {clicks}, and brought {conversions} at {each} each."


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
    benchmark = money(facts.benchmark, facts.currency)
    if facts.is_target:
        return f"Everything is judged against your target of {benchmark} a conversion."
    if facts.bargains:
        return (
            f"Searches such as “{facts.bargains}” convert far more cheaply than the rest, as a brand's do. "
            f"Without them a conversion costs {benchmark}, and everything is judged against that."
        )
    return ""


def _exclusions(review: Review) -> str:
    facts = review.facts
    candidates = main_exclusions(review)
    clear = candidates[candidates["evidence"] == CLEAR]
    sure = clear[clear["advice"] == EXCLUDE]
    said = []
    if len(sure):
        wasted = facts.wasted
        names = f"{len(sure)} themes, words and phrases, led by " * (len(sure) > 3) + _listed(sure["term"])
        said.append(f"The evidence is clear for excluding {names}.")
        if facts.benchmark:
            share = wasted["cost"] / facts.totals["cost"]
            brought = _of(wasted["conversions"], "conversion") if wasted["conversions"] else "no conversion"
            cost = money(wasted["cost"], facts.currency)
            said.append(f"Those searches cost {cost}, {share:.0%} of the spend, and brought {brought}.")
        else:
            clicks = _of(wasted["clicks"], "click")
            said.append(f"Those searches got {clicks}, where the same ads would get {wasted['expected']:,.0f}.")
        if sure["queries"].sum() > wasted["queries"]:
            said.append("A search that falls under several of them counts once here, so their rows add up to more.")
    others = clear[clear["advice"] != EXCLUDE]
    if len(others):
        said.append(
            f"Results are clearly poor for {_listed(others['term'])}{' and more' * (len(others) > 3)}, but excluding "
            "would block conversions or keywords, so look at the bids first."
        )
    if clear.empty:
        said.append(f"Nothing clearly {'wastes money' if facts.benchmark else 'loses clicks'}.")
    doubtful = int((candidates["evidence"] == LOOK).sum())
    if doubtful:
        more = "more " * bool(len(clear))
        said.append(f"{_of(doubtful, f'{more}candidate is', f'{more}candidates are')} worth a look, but may be chance.")
    return " ".join(said)


def _best_themes(review: Review) -> str:
    themes = review.themes[::-1]
    best = themes[(themes["evidence"] == CLEAR) & ~themes["result"].isin(WORSE)]
    if best.empty:
        return ""
    how = "convert more cheaply" if review.facts.benchmark else "get more clicks"
    return f"Searches for {_listed(best['theme'])} clearly {how} than the rest."


def _keywords(review: Review) -> str:
    to_add, overlaps = review.candidates_to(TO_ADD), review.candidates_to(OVERLAP)
    said = []
    if len(to_add):
        terms = _of(len(to_add), "converting search term is", "converting search terms are")
        clear = int((to_add["evidence"] == CLEAR).sum())
        better = f", and the evidence is clear for {clear:,} of them" if clear else ""
        said.append(f"{terms} not among the keywords yet{better}.")
        if not review.facts.knows_keywords:
            said.append("The file has no column “Added/Excluded”, so some of them may be keywords after all.")
    if len(overlaps):
        said.append(f"Several ad groups compete for {_of(len(overlaps), 'search term')}.")
    return " ".join(said)


def glossary(facts: Facts) -> dict[str, str]:
    terms = {
        "Clear": "Chance is an unlikely cause, even though thousands of terms were examined. "
        "At most about one clear finding in twenty is false.",
        "Worth a look": "It would be unusual on its own, but among so many terms some look like this by chance. "
        "Read its queries before you act.",
        "Theme": "Search terms whose telling words mean much the same, misspellings included. Each term has one theme.",
    }
    if facts.benchmark:
        benchmark = money(facts.benchmark, facts.currency)
        terms["Cost per conversion"] = (
            "Its 95% interval allows for chance. Where nothing converted, the interval has only a lower end."
        )
        terms["Excess cost"] = (
            f"The spend beyond what the conversions justify at {benchmark} each. Most terms have no conversion by "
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
        "counted on this report's terms, as a phrase match."
    )
    return terms


TITLES = {TO_EXCLUDE: "Candidates to exclude", TO_ADD: "Candidates to add", OVERLAP: "Overlaps"}
LEADS = {
    TO_EXCLUDE: "Themes, words and phrases that do far worse than the account, with the most at stake first.",
    TO_ADD: "Search terms that convert and are not keywords yet, each with the ad group that fits it best.",
    OVERLAP: "Search terms with clicks in several ad groups. Keep each in one, with an exact negative in the others. "
    "The evidence is clear where one ad group does better. Elsewhere, the best one is the nearest in meaning.",
}
MAP_LEAD = "Each circle is a theme, and themes with like words tend to lie together. Point at one for its numbers."
