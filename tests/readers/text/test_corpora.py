from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab

SMALL = {"dim": 8, "sample": 0, "epochs": 1, "threads": 1}


def test_texts_from_python_and_from_a_column_train_like_the_file(topic_file):
    lines = topic_file.read_text().splitlines()[:100]
    Path("text.txt").write_text("\n".join(lines))
    table = pd.DataFrame({"id": range(101), "Text": [*lines, None]})
    table.to_csv("table.csv", sep=";", index=False)
    table.to_excel("table.xlsx", index=False)
    expected = lab.load(lab.train("skipgram", "text.txt", "run", **SMALL))
    given = [
        lines,
        iter(lines),
        [line.split() for line in lines],
        table["Text"],
        np.array(lines),
        table,
        "table.csv",
        "table.xlsx",
    ]
    for number, corpus in enumerate(given):
        vectors = lab.load(lab.train("skipgram", corpus, "run", column="text" if number > 4 else None, **SMALL))
        assert vectors.words == expected.words and np.array_equal(vectors.matrix, expected.matrix)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [(["a.txt", "b.txt"], "a.txt does not exist"), ([b"bytes"], "text mode"), (iter(()), "No corpus")],
)
def test_what_is_no_text_is_never_trained_on(corpus, message):
    with pytest.raises(lab.LabError, match=message):
        lab.train("skipgram", corpus, **SMALL)


def test_a_reader_says_what_it_used_and_what_it_dropped(cli, topic_run):
    Path("log.csv").write_text("query,clicks,impressions,p\na,1,5,.1\nb,0,0,\nc,1,2,.3\nTotal: Account,2,7,\n")
    assert (
        "log.csv: used 2 rows, and dropped 1 of totals, 1 with no impressions."
        in cli("ctr", "evaluate", "log.csv", "--score", "p")[2]
    )
    Path("typos.txt").write_text("gitar->guitar\ngitar->guitar\na lot->alot\n")
    said = cli("evaluate", topic_run, "--misspellings", "typos.txt")[2]
    assert "used 1 pairs, and dropped 1 not of two different single words, 1 repeated." in said
    Path("text.txt").write_text("a b a b c " + "x" * 200)
    said = cli("train", "skipgram", "text.txt", "--min-count", 2, "--sample", 0)[2]
    assert "used 4 tokens, and dropped 1 below the minimum count, 1 of over 100 characters." in said
