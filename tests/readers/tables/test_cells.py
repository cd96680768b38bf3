import pandas as pd
import pytest

import lab
from lab.readers.tables.cells import numbers, times


def column(*cells):
    return pd.Series(cells, name="x")


@pytest.mark.parametrize(
    ("cells", "whole", "values"),
    [
        (["0.125", "1e-3", "-2"], False, [0.125, 0.001, -2]),
        (["0,125", "1,250"], False, [0.125, 1.25]),
        (["1.234", "2.500"], False, [1.234, 2.5]),
        (["1,234.5", "12.5%"], False, [1234.5, 0.125]),
        (["12,345", "7"], True, [12345, 7]),
        (["1.000", "7"], True, [1000, 7]),
        (["1.000", "0.000"], True, [1, 0]),
        (["1 200", "3.0", "TRUE"], True, [1200, 3, 1]),
    ],
)
def test_numbers(cells, whole, values):
    assert numbers(column(*cells), "f", whole=whole).tolist() == pytest.approx(values)


@pytest.mark.parametrize(
    ("cells", "whole", "message"),
    [
        (["1,234"], False, "two ways"),
        (["1.000"], True, "two ways"),
        (["0,5", "0.5"], False, "decimal comma"),
        (["nan"], False, "not a number"),
        (["1.5"], True, "not a count"),
    ],
)
def test_doubtful_numbers_are_refused(cells, whole, message):
    with pytest.raises(lab.LabError, match=message):
        numbers(column(*cells), "f", whole=whole)


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-04-03", "2026-04-13T00:00:00Z"],
        ["2026/04/03", "2026/4/13"],
        ["03/04/2026", "13/04/2026"],
        ["4/3/2026 12:00 AM", "4/13/2026 12:00 AM"],
        ["03.04.26", "13.04.26"],
        ["3 Apr 2026", "April 13, 2026"],
    ],
)
def test_dates(cells):
    assert times(column(*cells), "f").tolist() == [1775174400, 1776038400]


def test_a_date_that_can_be_read_two_ways_asks_for_the_format():
    cells = column("03/04/2026", "04/03/2026")
    with pytest.raises(lab.LabError, match="--date-format"):
        times(cells, "f")
    assert times(cells, "f", "%d/%m/%Y")[0] == 1775174400


def test_the_later_period_is_by_time_and_splits_no_moment():
    log = pd.DataFrame({"time": [3, 1, 2, 3, 1, 2, 1, 2, 1, 2], "click": 0})
    earlier, later = lab.split_ctr(log)
    assert later["time"].tolist() == [3, 3] and len(earlier) == 8


def test_without_times_whole_queries_are_held_out():
    with pytest.warns(lab.LabWarning, match="no forecast"):
        earlier, later = lab.split_ctr(pd.DataFrame({"query": [f"q{i % 50}" for i in range(500)], "click": 0}))
    assert len(later) == 100 and not set(later["query"]) & set(earlier["query"])
