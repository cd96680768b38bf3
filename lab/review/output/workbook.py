"""The review as a workbook with a sheet for each table, and as one flat table."""

import io
import math
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from lab.readers.tables.writing import check_fits_a_sheet
from lab.review.output import wording
from lab.review.output.handover import masked_review
from lab.review.review import OVERLAP, TO_ADD, TO_EXCLUDE, Review

FLAT_SHEET = "Sheet1"
_HEADINGS = {
    "cost_per_conversion_low": "95% interval from",
    "cost_per_conversion_high": "95% interval to",
    "expected": "Expected clicks",
    "ratio": "Clicks over expected",
    "low": "Clicks over expected, from",
    "high": "Clicks over expected, to",
    "estimated_ratio": "Estimated clicks over expected",
    "review": "Verdict on clicks",
    "note": "What it would block",
    "negatives": "Negative keywords",
    "within": "Already within the theme",
    "campaign": "Best campaign",
    "ad_group": "Best ad group",
    "now_in": "Runs in",
    "examples": "Example queries",
    "roas": "Return on spend",
    "roas_low": "Return on spend, from",
    "roas_high": "Return on spend, to",
    "estimated_roas": "Estimated return on spend",
}
_FIRST = (
    *("term", "intent", "match_type", "variants", "variant_of", "kind", "theme", "result", "evidence"),
    *("advice", "expected_saving", "campaign", "ad_group", "tier"),
)
_LAST = ("expected", "ratio", "low", "high", "review")  # where money leads
_NARROWEST, _WIDEST = 12, 48


def flat_table(review: Review) -> pd.DataFrame:
    """The words and the variants as one table. The columns about clicks keep the positions that programs rely on."""
    both = pd.concat([review.words.assign(kind="word"), review.variants.assign(kind="spelling variants")])
    both = both.fillna({"variants": "", "variant_of": ""})
    first = [*review.words.loc[:, :"review"], "kind", "variants", "variant_impressions", *["data"] * review.simulated]
    both = both.assign(data="simulated") if review.simulated else both
    return both[[*first, *both.columns.drop(first)]]


def sheets(review: Review) -> dict[str, pd.DataFrame]:
    to_exclude = review.candidates_to(TO_EXCLUDE)
    tables = {
        wording.TITLES[TO_EXCLUDE]: to_exclude.drop(columns=["result", "blocked_examples"], errors="ignore"),
        wording.RECOMMENDED: _negatives(wording.recommended(review)),
        wording.TO_WEIGH: _negatives(wording.to_weigh(review)),
        "Intents": review.intents,
        wording.TITLES[TO_ADD]: review.candidates_to(TO_ADD).drop(columns=["result", "advice"]),
        wording.TITLES[OVERLAP]: review.candidates_to(OVERLAP).drop(columns=["result", "advice"]),
        "Themes": review.themes.drop(columns=["x", "y"]),
        "Campaigns": review.campaigns.rename(columns={"campaign": "name"}),
        "Match types": review.match_types,
        "Words": wording.leading_terms(review.words, review.facts),
        "Variants": wording.leading_terms(review.variants, review.facts),
        "Phrases": wording.leading_terms(review.phrases, review.facts),
        "Queries": review.queries,
    }
    last = _LAST if review.facts.benchmark else ()
    for name, table in tables.items():
        first = [] if "keyword" in table or "name" in table else [column for column in _FIRST if column in table]
        order = [*first, *(column for column in table if column not in last)]
        table = table[list(dict.fromkeys([*order, *table]))].round(4)  # fewer digits are quicker to write
        tables[name] = table.assign(data="simulated") if review.simulated else table
    return tables


def _negatives(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.rename(columns={"note": "what_the_candidate_would_block"})
    first = ["keyword", "criterion_type", "its_evidence", "candidate", "what_the_candidate_would_block"]
    rows = rows[[*first, *rows.columns.drop(first)]]
    return rows.drop(columns=["recommended", "blocked_queries", "blocked_examples"], errors="ignore")


def render(review: Review) -> bytes:
    """It opens at the summary. A hidden first sheet holds the flat table, for programs that read just that one."""
    review = masked_review(review)
    flat = flat_table(review)
    tables = sheets(review)
    for table in (flat, *tables.values()):
        check_fits_a_sheet(table)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        hidden = _add_table(book, FLAT_SHEET, flat, list(flat), "")
        _add_summary(book, review).activate()
        hidden.hide()
        for name, table in tables.items():
            headings = [_HEADINGS.get(column, column.replace("_", " ").capitalize()) for column in table]
            _add_table(book, name, table, headings, review.facts.currency)
    return file.getvalue()


def _add_summary(book: Workbook, review: Review) -> Any:
    sheet = book.add_worksheet("Summary")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 120)
    title = book.add_format({"bold": True, "font_size": 15})
    bold = book.add_format({"bold": True})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    lines = [(f"Search term review: {review.facts.name}", title), (" · ".join(review.facts.heading), wrapped)]
    for number, (command, worth) in enumerate(wording.to_do(review), start=1):
        lines += [(f"{number}. {command}", bold), (worth, wrapped)]
    lines += [("", None), *((said, wrapped) for said in [*wording.summary(review), wording.matching(review.facts)])]
    lines += [("", None), ("How to read the sheets", bold)]
    lines += [(f"{wording.TITLES.get(name, name)}: {lead}", wrapped) for name, lead in wording.LEADS.items()]
    lines += [(f"{term}: {said}", wrapped) for term, said in wording.glossary(review.facts).items()]
    for row, (text, style) in enumerate(lines):
        sheet.write_string(row, 0, text, style)
        sheet.set_row(row, 7 + 15 * math.ceil(max(1, len(text)) / 120))  # Excel does not fit a row to wrapped text
    return sheet


def _add_table(book: Workbook, name: str, table: pd.DataFrame, headings: list[str], currency: str) -> Any:
    sheet = book.add_worksheet(name)
    header = {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E8EEF2"}
    sheet.write_row(0, 0, headings, book.add_format(header))
    sheet.set_row(0, 46)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), len(headings) - 1)
    for place, (column, cells) in enumerate(table.items()):
        if pd.api.types.is_numeric_dtype(cells):
            style = book.add_format({"num_format": _number_format(str(column), currency)})
            sheet.set_column(place, place, _NARROWEST + 1, style)
            sheet.write_string(0, place, headings[place], book.add_format(header | {"align": "right"}))
            for row, number in enumerate(cells.astype(float).tolist(), start=1):
                if math.isfinite(number):
                    sheet.write_number(row, place, number, style)
        else:
            texts = cells.fillna("").tolist()
            width = max(map(len, texts[:200]), default=0) + 2
            sheet.set_column(place, place, min(max(width, _NARROWEST), _WIDEST))
            for row, text in enumerate(texts, start=1):
                if text:
                    sheet.write_string(row, place, text)  # `=1+1` is somebody's text, and no formula
    return sheet


def _number_format(column: str, currency: str) -> str:
    if column == "chance_of_waste":
        return "0%"
    if "cost" in column or column in ("expected_saving", "conversion_value"):
        return f'"{currency}{" " * currency[-1:].isalpha()}"#,##0.00' if currency else "#,##0.00"
    return "#,##0" if column.endswith(("queries", "impressions", "clicks", "tier")) else "#,##0.00"
