from pathlib import Path

import openpyxl
import pytest

import lab
from lab.ctr.logs.click_table import open_table
from lab.readers.tables.opening import read_table
from lab.readers.text.query_files import read_queries

QUERIES = ["tent", "stove", "rope", "map", "total"]
HEADER = "query,title,clicks,impressions\n"
ROWS = "".join(f"{query},Camp,{i},{100 * i}\n" for i, query in enumerate(QUERIES, 1))  # 15 clicks of 1,500


def read(text):
    Path("log.csv").write_text(text, encoding="utf-8")
    return open_table("log.csv")


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS + "Totale: termini,,15,1.500\nTotale: account,,40,9.000\n",
        HEADER + ROWS + "Razem: konto, --,40,9 000\n",
        HEADER + ROWS + "合計：アカウント,,40,9000\n",
        HEADER + ROWS + "Summe,,15,1500\n",
        HEADER + ROWS + ",,15,1500\n",
        HEADER + ROWS + "Total,-,15,1500\n© The platform,,,\n",
        HEADER + ",,15,1500,Grand total\n" + ROWS,
        HEADER + "Totals,,15,1500\n" + ROWS,
        (HEADER + ROWS).replace("title,", "").replace("Camp,", "") + "Total: Account,40,9000\n",
        (HEADER + ROWS).replace("title,", "").replace("Camp,", "") + "Gesamt,15,1500\n",
    ],
)
def test_totals_are_no_data_in_any_language_or_place(text):
    with pytest.warns(lab.LabWarning) as said:
        log = read(text).log()
    assert "of totals" in str(said[0].message)
    assert log["query"].tolist() == QUERIES and log["impressions"].sum() == 1500


@pytest.mark.parametrize("last", ["dune: part two,,9,90", "boots,,900,9000", "boots,Sale: boots,900,9000"])
def test_a_last_row_that_only_resembles_a_total_stays(last):
    assert len(read(HEADER + ROWS + last).raw) == 6


@pytest.mark.parametrize("overall", ["", ",Total: Account, --,60,6000\n"])
def test_there_may_be_a_total_for_each_day(overall):
    rows = "".join(f"2026-06-01,{row}\n" for row in ROWS.splitlines())
    days = "".join(f"2026-06-{day:02},Total: Account, --,2,200\n" for day in range(1, 31))
    with pytest.warns(lab.LabWarning):
        table = read(f"Day,{HEADER}{rows}{overall}{days}")
    assert table.text("query").tolist() == QUERIES
    assert "25% of the clicks" in table.coverage()


def test_stray_quotes_join_no_rows_but_a_cell_may_have_two_lines():
    with pytest.warns(lab.LabWarning, match="lines 2 to 4"):
        table = read('query,title,click\n"big pan,A,1\nwok,B,0\npan 12",A,1\nlid,"Two\nlines, too",0\n')
    assert table.text("query").tolist() == ['"big pan', "wok", 'pan 12"', "lid"]
    assert table.raw.index.tolist() == [2, 3, 4, 5]
    with pytest.warns(lab.LabWarning, match="lines 2 to 3: quotes make these one row"):
        read('query,title\n"big pan,A\npan 12",B\n')


@pytest.mark.parametrize("stray", ["XFD1", "XFD3"])
def test_a_workbook_reads_as_without_its_stray_cell_and_small_print(stray):
    workbook = openpyxl.Workbook()
    for row in [["query", "clicks", "impressions"], ["tent", 1.0, 10], ["rope", 2, 20], [], ["© The platform"]]:
        workbook.active.append(row)
    workbook.active[stray] = "x"
    workbook.save("log.xlsx")
    with pytest.warns(lab.LabWarning, match="notes below the table, from line 5"):
        table = read_table("log.xlsx", ["query"])
    assert table.to_numpy().tolist() == [["tent", "1", "10"], ["rope", "2", "20"]]


@pytest.mark.parametrize(("last", "kept"), [("Total,7", []), ("Total,9", ["Total"]), ("total,7", ["total"])])
def test_a_total_of_one_column_is_no_query(last, kept):
    Path("queries.csv").write_text(f"query,clicks\ntent,3\nrope,4\n{last}\n")
    assert read_queries("queries.csv") == ["tent", "rope", *kept]
