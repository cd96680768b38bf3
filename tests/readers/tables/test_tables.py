import gzip
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lab
from lab.ctr.logs.click_table import open_table
from lab.readers import files
from lab.readers.tables.opening import read_table
from lab.readers.tables.writing import spreadsheet_csv, write_table

CLEAN = "query,title,clicks,impressions,position\ncafé crème,Größe,3,1200,1.5\nnull,Shoes,0,7,2\n007,n/a,1,9,1\n"
EXPECTED = [
    ["café crème", "Größe", "", "", 3, 1200, 2],
    ["null", "Shoes", "", "", 0, 7, 2],
    ["007", "n/a", "", "", 1, 9, 1],
]
SEMICOLONS = CLEAN.replace(",", ";").replace("1.5", "1,5").replace("1200", "1.200")
TABS = CLEAN.replace(",", "\t")


def read(content, name="log.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_table(name, **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        TABS.encode("utf-16"),
        b"\xfe\xff" + TABS.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("query,title", " Query ,TITLE"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("\n", ",\n"),
        "Search terms report\n1 March, 2026 - 2 March, 2026\n\n" + SEMICOLONS,
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(content):
    assert read(content).log("position").to_numpy().tolist() == EXPECTED


def test_other_containers_read_as_the_clean_one():
    Path("log.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile("log.zip", "w") as archive:
        archive.writestr("log.csv", CLEAN)
    for name in ("log.xlsx", "log.parquet", "log.tsv"):
        write_table(read(CLEAN).typed(), name)
    for name in ("log.csv.gz", "log.zip", "log.xlsx", "log.parquet", "log.tsv"):
        assert open_table(name).log("position").to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize("queries", [['tv 55"', 'tv 65"'], ['"best tv', 'tv 55"'], ['"best" tv', "tv"]])
def test_quotes_in_a_tsv_merge_no_rows(queries):
    table = read("query\ttitle\n" + "".join(f"{query}\tad\n" for query in queries), "log.tsv")
    assert table.text("query").tolist() == queries


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("aé日 ,;|\"'=", min_size=1), min_size=1), st.sampled_from(["t.csv", "t.tsv", "t.parquet"]))
def test_what_we_write_reads_back(queries, name):
    write_table(pd.DataFrame({"query": queries, "click": 1}), name)
    assert read_table(name, ["query", "click"])["query"].tolist() == queries


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "is a picture"),
        (TABS.encode("utf-16-le"), "Save it as UTF-8"),
        ("query,title\nสวัสดีครับ ภาษาไทย,โรงแรมราคาถูก\n".encode("cp874"), "Save it as UTF-8"),
        ("query,title,click\n", "no rows"),
        ("asked,banner,click\na,b,1\n", "no column 'query'. Its columns are: 'asked', 'banner', 'click'"),
        ("query,title,click,click\na,b,1,0\n", "2 columns named 'click'"),
        ("query,title,clicks\na,b,3\n", "no column 'impressions'"),
        ("query,title,click\na,b,1\n\na,b,2\n", "line 4: '2' in column 'click' is not 0 or 1"),
        ("query,title,click\na,b,\n", "line 2: an empty cell in column 'click'"),
        ("query,title,clicks,impressions\na,b,-1,5\n", "is not a count"),
        ("query,title,click\na,b, c,1\n", "line 2: 4 cells stand under a header of 3"),
        ('query,title,click\n"a,b,1\nc,d,0\n', "line 2: unexpected end of data"),
    ],
)
def test_bad_tables_name_the_cause(content, message):
    with pytest.raises(lab.LabError, match=message):
        read(content).log()


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    with pytest.raises(lab.LabError, match="more than 1 MB"):
        read(gzip.compress(b"a,b\n" * 1_000_000), "log.csv.gz")


def test_excess_clicks_are_clipped_and_counted():
    with pytest.warns(lab.LabWarning, match="1 row.* more clicks than impressions"):
        assert read("clicks,impressions\n5,3\n1,4\n").outcomes()["clicks"].tolist() == [3, 1]


def test_columns_can_be_mapped_and_joined():
    table = read(
        "Suche;H 1;H 2;Klick\nq;a;b;yes\n", columns={"query": "suche", "title": ["H 1", "H 2"], "click": "Klick"}
    )
    assert table.log().to_numpy().tolist() == [["q", "a b", "", "", 1, 1]]


def test_text_stays_text_in_a_spreadsheet():
    table = pd.DataFrame({"query": ["=1+1", "@x"], "value": [-1, 2]})
    assert spreadsheet_csv(table).decode("utf-8-sig").split() == ["query,value", "'=1+1,-1", "'@x,2"]
    write_table(table, "t.xlsx")
    cell = openpyxl.load_workbook("t.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize("totals", ["Total,,3,30\n", "Total: Search terms, --,3,30\nTotal: Account, --,9,90\n"])
def test_last_rows_of_totals_are_no_data_but_a_search_for_total_is(tmp_path, totals):
    (path := tmp_path / "log.csv").write_text("query,title,clicks,impressions\ngym,Gym,1,10\ntotal,Oil,2,20\n" + totals)
    with pytest.warns(lab.LabWarning, match="totals below the table, from line 4"):
        assert open_table(path).log()["query"].tolist() == ["gym", "total"]


def test_stray_spaces_make_no_other_query():
    log = pd.DataFrame({"query": ["red shoe", " red\u00a0 shoe "], "title": "Shoes", "click": [0, 1]})
    assert open_table(log).log()["query"].tolist() == ["red shoe"] * 2


def test_pounds_that_are_misread_name_the_encoding():
    with pytest.warns(lab.LabWarning, match="read as windows-1250"):
        table = read("query,cost\ntent,£12.50\n".encode("cp1252"))
    with pytest.raises(lab.LabError, match=r"line 2: .* its encoding was misread: save it as UTF-8"):
        table.amounts("cost")
