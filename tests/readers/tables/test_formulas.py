import csv
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from lab.readers.lists.lines import read_lines, split_cells
from lab.readers.tables.opening import read_table
from lab.readers.tables.writing import spreadsheet_csv, write_table
from lab.thesis.outcome import Outcome, load, save

TEXTS = ["=1+1", "+4930123", "-2+3", "@home", "'=quoted", "'tis", "a=b"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(
    st.lists(st.text("'=+-@1.a \",\\", min_size=1), min_size=1, max_size=5),
    st.sampled_from(["t.csv", "t.tsv", "t.csv.gz", "download.csv"]),
)
@example([*TEXTS, "'-1", "-1", "''@", "'", "\t=1"], "t.csv")
def test_the_reader_gives_back_what_was_written(texts, name):
    table = pd.DataFrame({"query": texts, "=click": -1})
    if name == "download.csv":
        Path(name).write_bytes(spreadsheet_csv(table))
    else:
        write_table(table, name)
    assert read_table(name, ["query", "click"]).to_dict("list") == {"query": texts, "=click": ["-1"] * len(texts)}


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_text_follows_an_apostrophe_and_negative_numbers_do_not(dtype):
    numbers = ["-1", "-1,5", "-1,200.50", "-3%", "-$4", "-1e-05", "7"]
    write_table(pd.DataFrame({"@query": pd.Series(TEXTS, dtype=dtype), "typed": numbers, "float": -0.5}), "t.csv")
    queries, typed, floats = zip(*csv.reader(Path("t.csv").read_text().splitlines()), strict=True)
    assert queries == ("'@query", "'=1+1", "'+4930123", "'-2+3", "'@home", "''=quoted", "'tis", "a=b")
    assert list(typed[1:]) == numbers and set(floats[1:]) == {"-0.5"}


def test_a_list_reads_back():
    write_table(pd.DataFrame({"misspelling": ["-ign"], "correction": ["-ing"]}), "t.csv")
    assert split_cells("t.csv", read_lines("t.csv", ()), 2)[1] == (2, ["-ign", "-ing"])


def test_an_experiment_reads_back():
    table = pd.DataFrame({"word": TEXTS, "gain": -0.25})
    Path("result").mkdir()
    save(Outcome("name", "Title", {"words": table}, [], {}, lambda _: {}), Path("result"), figures=False)
    assert "\n'=1+1,-0.25" in Path("result/words.csv").read_text()
    pd.testing.assert_frame_equal(load(Path("result"))[0].tables["words"], table)
