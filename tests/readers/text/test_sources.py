"""Tables and folders as corpora."""

import gzip
import json
import lzma
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.readers.text.corpora import find_corpus
from lab.readers.text.text_columns import ColumnNeededError

TEXTS = ["Crème brûlée, twice, and tea", "It isn’t far", "Rain, again", "We walked home"]
REVIEWS = pd.DataFrame({"email": [f"{name}@example.org" for name in "abcd"], "review": TEXTS})
JSON_LINES = REVIEWS.to_json(orient="records", lines=True)
WRITERS = {
    "reviews.csv": lambda path: REVIEWS.to_csv(path, index=False),
    "indexed.csv": REVIEWS.to_csv,
    "titled.csv": lambda path: path.write_text("Reviews\n\n" + REVIEWS.to_csv(index=False, sep=";"), "utf-8"),
    "reviews.tsv.gz": lambda path: REVIEWS.to_csv(path, index=False, sep="\t"),
    "reviews.zip": lambda path: REVIEWS.to_csv(
        path, index=False, compression={"method": "zip", "archive_name": "r.csv"}
    ),
    "reviews.xlsx": REVIEWS.to_excel,
    "reviews.parquet": REVIEWS.to_parquet,
    "reviews.jsonl": lambda path: path.write_text(JSON_LINES + "\n"),
    "reviews.ndjson.gz": lambda path: path.write_bytes(gzip.compress(JSON_LINES.encode())),
    "records.txt": lambda path: path.write_text(JSON_LINES, "utf-16"),
    "reviews.json": lambda path: REVIEWS.to_json(path, orient="records", indent=2),
}


def lines(given, column=None):
    return [line for line in find_corpus(given, column).lines() if line]


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_asks_for_its_column_and_then_gives_only_that(name):
    WRITERS[name](Path(name))
    with pytest.raises(ColumnNeededError, match="--column") as caught:
        find_corpus(name)
    assert caught.value.columns == ["email", "review"]
    assert lines(name, "Review") == TEXTS


def test_records_may_be_nested_incomplete_or_lists_of_words():
    records = [{"post": {"body": ["one", "two"]}}, {"post": {"body": None}}, {"id": 7}, {"post": {"body": "a\nb"}}]
    Path("posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert lines("posts.jsonl", "post.body") == ["one two", "a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b', "line 2: the JSON is cut off"),
        ('// posts\n{"text": "a"}', "line 1: the JSON is cut off or damaged"),
        ('{"data": [{"text": "a"}]}', "no list of records"),
        ('{"text": ' * 100_000, "too deeply"),
    ],
    ids=["cut", "comment", "wrapped", "deep"],
)
def test_bad_json_names_the_cause(content, message):
    Path("posts.json").write_text(content)
    with pytest.raises(lab.LabError, match=message):
        find_corpus("posts.json", "text")


@pytest.mark.parametrize("content", ["\n".join(["review", *TEXTS]), REVIEWS[["review"]].to_csv(index=False)])
def test_the_commas_of_a_single_column_are_text(content):
    Path("one.csv").write_text(content, "utf-8")
    assert lines("one.csv", "review") == TEXTS
    with pytest.warns(lab.LabWarning, match="one column, under the header 'review'"):
        assert lines("one.csv") == TEXTS


def test_a_cell_may_hold_a_book():
    book = "so, on " * 30_000
    pd.DataFrame({"text": [book, "end"], "id": [1, 2]}).to_csv("books.csv", index=False)
    assert lines("books.csv", "text") == [book, "end"]


def test_latin_1_is_read_and_windows_quotes_stay_quotes():
    with zipfile.ZipFile("items.csv.zip", "w") as archive:
        archive.writestr("items.csv", "id,title\n1,Café table\n2,Oak shelf 45°\n".encode("latin-1"))
    assert lines("items.csv.zip", "title") == ["Café table", "Oak shelf 45°"]
    Path("windows.txt").write_bytes("C’est une œuvre très célèbre".encode("cp1252"))
    assert lines("windows.txt") == ["C’est une œuvre très célèbre"]


def test_xz_is_unpacked():
    Path("text.xz").write_bytes(lzma.compress(b"We walked home"))
    assert lines("text.xz") == ["We walked home"]


def test_a_folder_of_tables_is_one_table():
    Path("parts").mkdir()
    REVIEWS[:1].to_parquet("parts/part-0.parquet")
    REVIEWS[1:].to_parquet("parts/part-1.parquet")
    Path("parts/_metadata").write_bytes(b"PAR1\0")
    assert lines("parts", "review") == TEXTS
    Path("parts/README.md").write_text("About these reviews")
    with pytest.warns(lab.LabWarning, match="README.md"), pytest.raises(ColumnNeededError) as caught:
        find_corpus("parts")
    assert caught.value.columns == ["email", "review"]


def test_a_folder_of_texts_leaves_out_what_lies_beside_them():
    Path("texts").mkdir()
    Path("texts/walk.txt").write_text("We walked home")
    Path("texts/Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(40))
    Path("texts/desktop.ini").write_text("[.ShellClassInfo]")
    assert lines("texts") == ["We walked home"]
    Path("texts/cover.png").write_bytes(b"\x89PNG" + bytes(40))
    Path("texts/index.csv").write_text("a,b\n1,2")
    with pytest.warns(lab.LabWarning, match="left out 2 other.*cover.png"):
        assert lines("texts") == ["We walked home"]


@pytest.mark.parametrize("first", ["The cat sat down", "The cat sat down, and slept"])
def test_sentences_in_a_csv_are_all_read(first):
    Path("sentences.csv").write_text(f"{first}\nA dog ran\nBirds sing, fly, and nest\n")
    assert [line.strip() for line in lines("sentences.csv")] == [first, "A dog ran", "Birds sing, fly, and nest"]
