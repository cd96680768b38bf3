from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.ctr.logs.click_table import CONTEXT, open_table
from lab.ctr.logs.splits import query_folds, thin
from lab.ctr.logs.studies import read_judgments

GOOGLE = """Search terms report
"1 March 2026 - 31 March 2026"
Search term,Match type,Added/Excluded,Campaign,Ad group,Keyword,Impr.,Clicks,CTR,Cost
red shoes,Exact match,None,Shop,Shoes,[red shoes],"12,345",30,0.24%,"1,020.50"
shoe shop,Phrase match,None,Shop,Shoes,\"\"\"shoes\"\"\",40,10,25.00%,$3.10
boots,Broad match,None,Shop,Boots, --,7,0,0.00%, --
Total: Search terms, --, --, --, --, --,"12,392",40,0.32%,"1,023.60"
Total: Account, --, --, --, --, --,"90,000",400,0.44%,"9,000.00"
Total: Search, --, --, --, --, --,"30,000",100,0.33%,"2,000.00"
"""
MICROSOFT = """"Report Name: Search terms"
"Report Time: 3/1/2026,3/31/2026"
"Rows: 3"

"SearchQuery","Keyword","AdGroupName","Impressions","Clicks","AveragePosition","Spend"
"red shoes","+red +shoes","Shoes","12345","30","1.40","1020.50"
"shoe shop","shoes","Shoes","40","10","2.60","3.10"
"boots","","Boots","7","0","1.00","0.00"

"A line of small print"
"""


@pytest.mark.parametrize(("text", "encoding"), [(GOOGLE, "utf-8"), (GOOGLE, "utf-16"), (MICROSOFT, "utf-8-sig")])
def test_a_search_terms_report_reads_as_it_is_downloaded(text, encoding):
    Path("report.csv").write_text(text, encoding=encoding)
    with pytest.warns(lab.LabWarning) as warnings:
        table = open_table("report.csv")
    assert table.log(*CONTEXT)[["query", "title", "ad_group", "clicks", "impressions"]].to_numpy().tolist() == [
        ["red shoes", "red shoes", "Shoes", 30, 12345],
        ["shoe shop", "shoes", "Shoes", 10, 40],
        ["boots", "Boots", "Boots", 0, 7],
    ]
    assert table.amounts("cost").tolist() == [1020.5, 3.1, 0]
    assert "'Keyword' stands for the ad" in (said := str(warnings[-1].message))
    assert ("40% of the clicks of 'Total: Search'" in said) == (text == GOOGLE)


def test_in_an_ad_report_the_ad_group_stands_for_the_query():
    lines = ["Ad group,Headline 1,Headline 2,Description,Avg. position,Clicks,Impressions"]
    lines += [
        "Shoes,Red shoes,On sale,Made to last,1.4,3,50",
        "Boots,Warm boots, --,Lined,2,1,9",
        "Hats,Hats,,, --,0,0",
    ]
    Path("ads.csv").write_text("\n".join(lines).replace(",", "\t"), encoding="utf-16")
    with pytest.warns(lab.LabWarning, match="stands for the query|1 row.* no impressions"):
        log = open_table("ads.csv").shown().log("position")
    assert log[["query", "title", "position"]].to_numpy().tolist() == [
        ["Shoes", "Red shoes On sale", 1],
        ["Boots", "Warm boots", 2],
    ]


def test_trec_sessions_are_a_click_table():
    results = "".join(f'<result rank="{r}"><url>u</url><title>A &amp;amp; B</title><snippet/></result>' for r in (1, 2))
    search = (
        f"<interaction><query>q</query><results>{results}</results><clicked><click><rank>2</rank></click></clicked>"
    )
    Path("s.xml").write_text(f'<track><session num="7">{search}</interaction></session></track>')
    log = open_table("s.xml").log(*CONTEXT)
    assert log[["title", "position", "clicks", "session"]].to_numpy().tolist() == [
        ["A & B", 1, 0, "7"],
        ["A & B", 2, 1, "7"],
    ]


def test_judgments_become_counts():
    text = '"id","product_title","search_term","relevance"\n1,"90° angle","bracket",2.5\n2,"Café table","tabel",1\n'
    Path("train.csv").write_text(text, encoding="cp1252")
    rows = read_judgments(Path("train.csv"))[["title", "clicks", "impressions"]]
    assert rows.to_numpy().tolist() == [["90° angle", 4.5, 6], ["Café table", 0, 6]]


def test_folds_hold_whole_queries_and_thinning_loses_nothing():
    rng = np.random.default_rng(0)
    log = pd.DataFrame(
        {"query": rng.choice([*"abcdefghij", "A"], 500), "impressions": 40, "clicks": rng.integers(9, size=500)}
    )
    folds = pd.Series(query_folds(log, 5))
    assert folds.groupby(log["query"].str.lower()).nunique().eq(1).all() and folds.nunique() == 5
    kept, taken = (part[["clicks", "impressions"]] for part in thin(log, 0.2, seed=1))
    assert (kept.add(taken, fill_value=0) == log[["clicks", "impressions"]]).all(axis=None)
    assert (taken.sum() / log[["clicks", "impressions"]].sum()).tolist() == pytest.approx([0.2, 0.2], abs=0.02)


def test_totals_are_found_in_any_column_order_and_other_scripts_stay_whole():
    Path("log.csv").write_text(
        "Clicks,Keyword,Search term,Impr.\n1,a,悔氨揭暗,5\n1, --,Total: Search terms,5\n", encoding="utf-8"
    )
    with pytest.warns(lab.LabWarning):
        assert open_table("log.csv").log()["query"].tolist() == ["悔氨揭暗"]


def report(text, **options):
    Path("report.csv").write_text(text, encoding="utf-8")
    return open_table("report.csv", **options)


@pytest.mark.parametrize(
    ("header", "row", "texts"),
    [
        ("Top queries,Clicks,Impressions", "tent,2,9", ["tent", ""]),
        ("Search term,Clicks,Searches", "tent,2,9", ["tent", ""]),
        ("Headline,Clicks,Impr.", "Tents,2,9", ["", "Tents"]),
        ("Keyword,Clicks,Impr.", "[tent],2,9", ["tent", ""]),
        ("Keyword,Ad group,Clicks,Impr.", "+tent,Camp,2,9", ["tent", "Camp"]),
        ("Customer Search Term,Targeting,Clicks,Impressions", "tent,camp,2,9", ["tent", "camp"]),
        ("Search Term,Keyword,Taps,Impressions", "tent,camp,2,9", ["tent", "camp"]),
        ("Ad,Headline 1,Clicks,Impr.", "Old, --,2,9", ["", "Old"]),
        ("Ad,Headline 1,Clicks,Impr.", "Old,New,2,9", ["", "New"]),
    ],
)
def test_each_kind_of_report_gives_its_texts(header, row, texts):
    log = report(f"{header}\n{row}\n").log()
    assert log[["query", "title", "clicks", "impressions"]].to_numpy().tolist() == [[*texts, 2, 9]]


@pytest.mark.parametrize(
    "costs", [("$1,200.50", "$3"), ("1.200,50 €", "3 €"), ("CHF 1'200.50", "CHF 3"), ("1 200,50 zł", "3,00 zł")]
)
def test_what_an_analyst_acts_on_is_kept(costs):
    table = report(
        "Search term;Search keyword;Ad group name;Added/Excluded;Spend (local);14 Day Total Orders (#)\n"
        f"tent;[tents];Camp;Added;{costs[0]};0,25\nrope; --;Climb;None;{costs[1]};n/a\nmap;maps;Hike;Excluded; --;2\n"
    )
    assert table.amounts("cost").tolist() == [1200.5, 3, 0]
    assert table.amounts("conversions").tolist() == [0.25, 0, 2]
    assert table.text("keyword").tolist() == ["tents", "", "maps"]
    assert table.text("ad_group").tolist() == ["Camp", "Climb", "Hike"]
    assert table.text("added_excluded").tolist() == ["Added", "None", "Excluded"]


def test_an_amount_with_another_unit_is_refused_and_mixed_currencies_are_named():
    with pytest.raises(lab.LabError, match="'2k' in column 'cost' is not a number"):
        report("query,cost\ntent,2k\n").amounts("cost")
    with pytest.warns(lab.LabWarning, match=r"mixes \$, €"):
        report("query,cost\ntent,$2\nrope,3 €\n").amounts("cost")


def test_hours_count_and_weekdays_are_no_times():
    hourly = report("TimePeriod,SearchQuery\n1970-01-02|0,tent\n1970-01-02|13,rope\n")
    assert hourly.times().tolist() == [24 * 3600, 37 * 3600]
    with pytest.warns(lab.LabWarning, match="weekdays or hours"):
        assert not report("TimePeriod,SearchQuery\n1,tent\n7,rope\n").has("time")
    assert report("Day,query\n1,tent\n7,rope\n").times().tolist() == [1, 7]


def test_an_optional_column_may_have_gaps_or_be_switched_off():
    text = "query,Avg. position,Day,click\ntent,1.6,2026-06-01,1\nrope, --,,0\n"
    with pytest.warns(lab.LabWarning, match="1 row.* no position"):
        assert report(text).positions().tolist() == [2, 0]
    with pytest.raises(lab.LabError, match=r"line 3: an empty cell .* --column time="):
        report(text).times()
    assert not {"position", "time"} & set(report(text, columns={"position": None, "time": []}).log(*CONTEXT))
    with pytest.warns(lab.LabWarning, match="no values"):
        assert not report(text.replace("1.6", "--")).has("position")


def test_an_empty_side_gets_a_warning():
    with pytest.warns(lab.LabWarning, match="'title' is empty in every row"):
        report("query,title,click\ntent,,1\nrope, ,0\n")
