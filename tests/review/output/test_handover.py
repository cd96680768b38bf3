"""What a file for somebody else may show of users' queries."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.plotting.html_page import as_html
from lab.review.words.contacts import masked
from lab.storage.paths import bundled

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
CONTACTS = " zoe.quill@postbox.example \u202e(415) 555-0188"
PIECES = re.compile(r"\bzoe\b|quill|postbox|\b0188|\u202e|\\u202e")


@pytest.mark.parametrize(
    "number",
    [
        *("415-555-0123", "(415) 555 0123", "1-800-555-0199", "4155550123", "415.555.0123", "555 123 4567"),
        *("+1 (415) 555-0123", "+44 20 7946 0958", "020 7946 0958", "07700900123", "06 12 34 56 78"),
        *("0049 30 1234567", "0151 12345678", "98765 43210", "415\u2011555\u20110123"),
    ],
)
def test_a_phone_number_is_masked(number):
    assert masked(f"who is {number}; 2 sofas") == "who is [phone]; 2 sofas"


def test_an_address_is_masked_and_so_is_a_short_number_to_call():
    assert masked("Zoë.o'neil+shop@mail.example.co.uk login, call 555-0123") == "[e-mail] login, call [phone]"


@pytest.mark.parametrize(
    "text",
    [
        *("milwaukee 2767-20", "dcd771c2", "wd-415-555-0123", "rtx 4090 24gb", "205/55 r16", "1920 1080", "4k@60hz"),
        *("120 x 200 x 30", "0.5 0.75 1.25 2.5", "golf 2018 2019 2020", "phone 2023 2024", "01-02-2024"),
        *("9780306406157", "012345678905", "iphone 15 256", "part 920-008400"),
    ],
)
def test_model_numbers_sizes_and_years_stay(text):
    assert masked(text) == text


def test_right_to_left_text_stands_apart_from_its_neighbors():
    assert as_html("“ספה 3”, “כיסא” \u202e<b>") == "“<bdi>ספה 3</bdi>”, “<bdi>כיסא</bdi>” &lt;b&gt;"


@pytest.mark.slow
def test_the_reviews_page_and_workbook_hold_no_piece_of_a_contact():
    rows = pd.read_csv(bundled("data") / "search-terms.csv", skiprows=2, thousands=",")[:-2]
    rows.loc[rows["Search term"].str.contains("jobs|shipping"), "Search term"] += CONTACTS
    review = lab.review_ctr_terms(rows, "review.html", vectors=False)
    lab.review_ctr_terms(rows, "review.xlsx", vectors=False)
    page = Path("review.html").read_text(encoding="utf-8").partition("<body><h1>")[2]
    sheets = pd.read_excel("review.xlsx", sheet_name=None, dtype=str)
    cells = json.dumps([sheet.to_numpy().tolist() for sheet in sheets.values()])
    for shown in (page, cells):
        assert "[e-mail] [phone]" in shown and not PIECES.search(re.sub(r"\d\.\d+", "", shown))
    assert review.queries["term"].str.contains("zoe.quill@").any()  # the analyst's own tables are whole


def test_the_reports_queries_are_masked():
    log = pd.DataFrame({"query": [f"sofa {n}{CONTACTS}" for n in range(100)], "title": "sofas"})
    log = log.assign(impressions=20, clicks=log.index % 4, date=pd.date_range("2024-01-01", periods=100))
    run = lab.compare_ctr(log, models=["no-text"], folds=1).path
    page = lab.write_report("report.html", runs=[run], queries=True, thesis=False).read_text(encoding="utf-8")
    tables = "".join(re.findall(r"<table.*?</table>", page.partition("<body><h1>")[2], flags=re.DOTALL))
    assert "[e-mail] [phone]" in tables and not PIECES.search(tables)
