"""Negatives and keywords as a CSV file for Google Ads Editor.

Its help page "CSV file columns" (support.google.com/google-ads/editor/answer/57747) names the columns. One of them,
`Criterion Type`, holds a keyword's match type, or else says that the row is a campaign's negative. So a negative's
match type is written as Google Ads writes it everywhere: "phrase" or [exact].
"""

import re

import pandas as pd

from lab.readers.tables.formulas import escaped
from lab.readers.tables.platform_reports import GOOGLE
from lab.review.advice.keywords import EXACT_KEYWORD, is_accepted
from lab.review.advice.negatives import EXACT, PHRASE
from lab.review.review import Review

_FORMS = {PHRASE: '"{}"', EXACT: "[{}]", EXACT_KEYWORD: "{}"}
# Editor takes a changed name for a new ad group. So `+red +sofa` stays, and only what could run as a formula does not.
_FORMULA = re.compile(r"[=@]|[+-].*[(|!]")


def uploadable(placements: pd.DataFrame) -> pd.DataFrame:
    """Without Amazon's product targets, and the texts that Google refuses as keywords."""
    is_known = placements["criterion_type"].isin(_FORMS)
    return placements[is_known & placements["keyword"].map(is_accepted).astype(bool)]


def render(placements: pd.DataFrame) -> bytes:
    """From some rows of `Review.placements`."""
    rows = [
        (
            _name(row.campaign),
            _name(row.ad_group),
            _FORMS[row.criterion_type].format(row.keyword),
            EXACT_KEYWORD if row.criterion_type == EXACT_KEYWORD else "Campaign negative",
        )
        for row in uploadable(placements).itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Campaign", "Ad Group", "Keyword", "Criterion Type"])
    return table.to_csv(index=False).encode("utf-8-sig")


def _name(text: str) -> str:
    return escaped(text) if _FORMULA.match(text) else text


def caveats(review: Review) -> list[str]:
    """What the analyst must know before the recommended rows are imported."""
    recommended = review.placements[review.placements["recommended"]]
    rows = uploadable(recommended)
    keywords = rows[rows["criterion_type"] == EXACT_KEYWORD]
    left_out = recommended.loc[recommended.index.difference(rows.index), "keyword"].nunique()
    said = {
        "Without cost and conversions, no row is known to be safe, so none is recommended.": not review.facts.benchmark,
        f"The report is from {review.facts.platform}, and the file to upload has the columns of Google Ads Editor.": (
            review.facts.platform not in ("", GOOGLE)
        ),
        "The report names no campaign or no ad group for some rows. Choose one when you import them.": (
            (rows["campaign"] == "").any() or (keywords["ad_group"] == "").any()
        ),
        f"{left_out:,} recommended term(s) cannot be keywords in Google Ads, and are not in the file.": left_out > 0,
        "A name that a spreadsheet would run as a formula has an apostrophe before it. Remove that in Editor.": any(
            map(_FORMULA.match, {*rows["campaign"], *rows["ad_group"]})
        ),
    }
    return [sentence for sentence, applies in said.items() if applies]
