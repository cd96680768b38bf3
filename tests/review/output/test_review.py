"""The review as the analyst gets it: in the terminal, as a workbook and as a page."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lab
from lab.review.output import wording
from lab.review.output.figures import theme_map
from lab.storage.paths import bundled

pytestmark = pytest.mark.filterwarnings("ignore::lab.LabWarning")
EXAMPLE = bundled("data") / "search-terms.csv"
RELEASED = [
    "term",
    "variant_of",
    "queries",
    "impressions",
    "cost",
    "conversions",
    "clicks",
    "expected",
    "ratio",
    "low",
    "high",
    "review",
    "kind",
    "variants",
    "variant_impressions",
]
review_of = partial(lab.review_ctr_terms, vectors=False)


def example_rows():
    return pd.read_csv(EXAMPLE, skiprows=2, thousands=",")[:-2]


def test_the_example_shows_every_part_of_the_review_and_says_that_it_is_made_up(cli):
    code, printed, _ = cli("ctr", "terms", EXAMPLE, "--out", "review.html")
    assert code == 0 and ": none." not in printed and "made up" in printed
    page = Path("review.html").read_text(encoding="utf-8")
    body = re.sub(r"<script.*?</script>", "", page, flags=re.DOTALL)
    opening = body[: body.index("<h2")]
    assert "all numbers are made up" in opening and "56% of the account&#x27;s clicks" in opening
    assert opening.count("<li><b>") == 3 and opening.index("negative keywords, to save") < opening.index("This review")
    assert "matching of Google Ads" in body
    assert f"cost {example_rows()['Cost'].sum():,.0f}" in opening
    assert "<p>None.</p>" not in body and "thesis" not in body
    assert "<script src" not in page and "<link " not in page and "Plotly.newPlot" in page


def test_the_workbook_has_a_sheet_for_each_table_and_opens_at_the_summary():
    review = review_of(EXAMPLE, "review.xlsx")
    sheets = pd.read_excel("review.xlsx", sheet_name=None)
    for name in ("Themes", "Words", "Variants", "Phrases", "Queries"):
        assert sheets[name]["Cost"].sum() == pytest.approx(review.tables[name.lower()]["cost"].sum())
    assert sum(len(sheets[title]) for title in wording.TITLES.values()) == len(review.candidates)
    for name in ("Campaigns", "Match types"):
        assert sheets[name]["Cost"].sum() == pytest.approx(example_rows()["Cost"].sum())
    assert "jobs" in sheets["Negative keywords"]["Keyword"].tolist()
    assert openpyxl.load_workbook("review.xlsx").active.title == "Summary"


@pytest.mark.parametrize(("name", "read"), [("terms.xlsx", pd.read_excel), ("terms.csv", pd.read_csv)])
def test_a_program_that_reads_one_table_finds_the_released_columns_in_their_places(name, read):
    review = review_of(EXAMPLE, name)
    table = read(name)
    assert list(table)[: len(RELEASED)] == RELEASED and len(table) == len(review.words) + len(review.variants)


def test_currency_signs_and_decimal_commas_change_no_number(cli):
    rows = example_rows()
    european = rows.assign(
        Cost=rows["Cost"].map("{:.2f} €".format).str.replace(".", ","),
        Conversions=rows["Conversions"].map("{:.2f}".format).str.replace(".", ","),
    )
    european.to_csv("log.csv", sep=";", index=False)
    result = json.loads(cli("ctr", "terms", "log.csv", "--json", "--no-vectors")[1])
    themes = review_of(rows).themes
    assert (rows["Conversions"] % 1 != 0).any()
    assert [theme["excess_cost"] for theme in result["themes"]] == pytest.approx(themes["excess_cost"].tolist())
    assert "They cost €" in result["summary"][0] and "no row of totals" in result["summary"][0]


@pytest.mark.slow
def test_a_users_text_stays_text():
    rows = example_rows()
    rows["Search term"] = "=1+1 </script><b>x " + rows["Search term"]
    rows["Ad group"] = "{=2+2}<i>" + rows["Ad group"]
    in_notebook = review_of(rows, "review.html")._repr_html_()
    assert "per conversion" in in_notebook and "&lt;b&gt;x" in in_notebook and "<b>x " not in in_notebook
    page = Path("review.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x" in page and "<b>x " not in page and "}<i>" not in page
    review_of(rows, "review.xlsx")
    cells = [cell for sheet in openpyxl.load_workbook("review.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith(("=", "{="))} == {"s"}


@pytest.mark.parametrize(
    "kept",
    [
        ["Search term"],
        ["Search term", "Cost"],
        ["Search term", "Campaign", "Conversions"],
        ["Search term", "Cost", "Conversions"],
        ["Keyword", "Ad group", "Cost", "Conversions"],
    ],
)
@pytest.mark.slow
def test_a_report_with_fewer_columns_is_reviewed_as_far_as_it_can_be(cli, kept):
    example_rows()[[*kept, "Impr.", "Clicks"]].assign(Note="").to_csv("log.csv", index=False)
    code, printed, said = cli("ctr", "terms", "log.csv", "--out", "review.html", "--no-vectors")
    assert code == 0, said
    assert ("judges clicks" in printed) != ({"Cost", "Conversions"} <= set(kept))
    review = review_of("log.csv", "review.xlsx")
    assert len(pd.read_excel("review.xlsx", "Queries")) == len(review.queries)


def test_a_bad_name_or_target_is_refused_before_the_work(cli):
    assert ".html" in cli("ctr", "terms", "missing.csv", "--out", "review.pdf")[2]
    assert "--target-cpa must be" in cli("ctr", "terms", "missing.csv", "--target-cpa", "0")[2]
    assert "not both" in cli("ctr", "terms", "missing.csv", "--target-cpa", "9", "--target-roas", "4")[2]
    assert "must end in .csv" in cli("ctr", "terms", "missing.csv", "--upload", "rows.xlsx")[2]
    assert "named twice" in cli("ctr", "terms", "missing.csv", "--upload", "missing.csv")[2]
    assert "named twice" in cli("ctr", "terms", "missing.csv", "--upload", "a.csv", "--out", "a.csv")[2]
    assert "not both" in cli("ctr", "terms", "missing.csv", "--vectors", "mine", "--no-vectors")[2]


@pytest.mark.parametrize("wrong", [{"log": 3}, {"log": None}, {"out": 3}, {"vectors": 3}, {"columns": "query"}])
def test_a_wrong_kind_of_argument_is_refused(wrong):
    with pytest.raises(lab.LabError):
        review_of(**{"log": EXAMPLE} | wrong)


def test_the_maps_circles_have_areas_as_the_spend_and_do_not_overlap():
    review = review_of(EXAMPLE)
    (points,) = (trace for trace in theme_map(review.themes, review.facts).data if trace.mode == "markers")
    radii = np.array(points.marker.size) / 2
    assert radii**2 / (radii**2).sum() == pytest.approx(review.themes["cost"] / review.themes["cost"].sum(), abs=1e-3)
    centers = np.column_stack([points.x, points.y])
    gaps = np.linalg.norm(centers[:, None] - centers, axis=2) - (radii[:, None] + radii)
    assert gaps[np.triu_indices(len(radii), k=1)].min() > -1


def test_the_first_thing_to_do_agrees_with_the_file_to_upload(cli):
    result = json.loads(cli("ctr", "terms", EXAMPLE, "--json", "--no-vectors", "--upload", "upload.csv")[1])
    upload = pd.read_csv("upload.csv", keep_default_na=False)
    assert list(upload) == ["Campaign", "Ad Group", "Keyword", "Criterion Type"]
    negatives = upload[upload["Criterion Type"] == "Campaign negative"]
    keywords = upload.drop(negatives.index)
    rows = example_rows()
    assert (negatives["Ad Group"] == "").all() and set(negatives["Campaign"]) <= set(rows["Campaign"])
    assert set(keywords["Criterion Type"]) == {"Exact"}
    assert len(
        keywords.merge(rows[["Campaign", "Ad group"]].drop_duplicates().set_axis(list(upload)[:2], axis=1))
    ) == len(keywords)

    marked = "[ " + rows["Search term"] + " ]"
    patterns = [f" {text[1:-1]} " if text[0] == '"' else f"[ {text[1:-1]} ]" for text in set(negatives["Keyword"])]
    blocked = rows[marked.map(lambda query: any(pattern in query for pattern in patterns))]
    assert blocked["Conversions"].sum() == 0
    assert result["to_do"][0].startswith(f"1. Add {len(patterns)} negative keywords")
    assert f"What they block cost {blocked['Cost'].sum():,.0f} " in result["to_do"][0]


def test_a_control_character_does_not_stop_the_workbook():
    rows = example_rows().replace({"Search term": {"buy guitar": "buy\x08 guitar"}, "Campaign": {"Music": "Mu\x01sic"}})
    review_of(rows, "review.xlsx")
    sheets = pd.read_excel("review.xlsx", sheet_name=["Queries", "Campaigns"])
    assert "buy guitar" in set(sheets["Queries"]["Term"]) and "Music" in set(sheets["Campaigns"]["Name"])
