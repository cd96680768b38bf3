import json
from pathlib import Path

import pandas as pd
import pytest

from lab import LabError, LabWarning
from lab.retrieval.files import catalogs
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.judgments import read_judgments

CATALOG = pd.DataFrame({"id": ["007", "a2"], "title": ["Red shoes", "Blue hat"], "description": ""})
JUDGED = [("hat", 1, 1.0), ("shoes", 0, 2.0), ("shoes", 1, 0.0)]
QRELS = "1 0 007 2\n1 0 a2 -2\n\n2\tQ0\ta2\t1\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def rows(judgments):
    return list(judgments.table.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "id,title\n007,Red shoes\na2,Blue hat\n",
        "Our products\n\nSKU;Product Name;Price\n007;Red shoes;3,50\n\na2;Blue hat;4\n",
        "ID\tTITLE\n007\t<b>Red</b>&nbsp;shoes\na2\t Blue  hat\n",
    ],
)
def test_a_catalog_as_shops_save_it(text):
    assert read_catalog(write("catalog.csv", text)).to_dict("list") == CATALOG.to_dict("list")


def test_columns_can_be_mapped_and_joined():
    table = pd.DataFrame({"Nr": [5], "Marke": ["Acme"], "Artikel": ["Hut"]})
    found = read_catalog(table, {"id": "Nr", "title": ["Marke", "Artikel"]})
    assert found.to_numpy().tolist() == [[5, "Acme Hut", ""]]
    with pytest.raises(LabError, match="--column title="):
        read_catalog(table)


def test_a_repeated_id_is_refused_unless_the_whole_row_repeats():
    with pytest.raises(LabError, match="lines 2 and 4: the id '1' is repeated"):
        read_catalog(write("a.csv", "id,title\n1,hat\n2,cap\n1,shoe\n"))
    with pytest.warns(LabWarning, match="1 repeated row"):
        assert len(read_catalog(write("b.csv", "id,title\n1,hat\n2,cap\n1,hat\n"))) == 2


@pytest.mark.parametrize("limit", ["MOST_DOCUMENTS", "MOST_CHARACTERS"])
def test_a_catalog_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(catalogs, limit, 1)
    with pytest.raises(LabError, match="past the limit of 1"):
        read_catalog(CATALOG)


@pytest.mark.parametrize(
    "text",
    [
        "query,id,relevance\nshoes,007,2\nshoes,a2,0\nhat,a2,1\n",
        "Search term;Product;Grade\nShoes;red shoes;Exact\nshoes;Blue hat;Irrelevant\nHAT;Blue hat;Partial\n",
        "query,id,relevance\nshoes,007,1\nshoes,007,3\nshoes,a2,0\nhat,a2,1\ncoat,a2,0\n",
    ],
)
def test_a_table_of_judgments(text):
    assert rows(read_judgments(write("judged.csv", text), CATALOG)) == JUDGED


@pytest.mark.parametrize(
    "topics",
    [
        "1\tshoes\n2\that\n",
        '"1"\t"shoes"\n"2"\t"hat"\n',
        "1\tshoes\t\n\t\n2\that\t\n",
        "Our queries;\n;\n1;shoes;\n2;hat;\n",
        "# Exported: 2019-05-24\n1\tshoes\u00a0\n2\that\n",
        "query_id,query\n1,shoes\n2,hat\n",
        "Our queries\nquery_id,query,language\n1,shoes,en\n2,hat,en\n",
        "<top>\n<num> Number: 1\n<title> shoes\n<desc> Any.\n</top>\n<top><num>2</num><title>hat</title></top>\n",
    ],
)
def test_trec_qrels_with_their_topics(topics):
    qrels = write("trec/qrels.txt", QRELS)
    with pytest.raises(LabError, match="--queries"):
        read_judgments(qrels, CATALOG)
    assert rows(read_judgments(qrels, CATALOG, write("elsewhere.txt", topics))) == JUDGED
    write("trec/topics.txt", topics)
    assert rows(read_judgments(qrels, CATALOG)) == JUDGED


def test_a_header_of_unknown_columns_is_not_taken_for_a_title():
    topics = write("topics.csv", "Nr,Frage,Sprache\n1,shoes,en\n2,hat,en\n")
    with pytest.raises(LabError, match="Its columns are: 'Nr', 'Frage', 'Sprache'"):
        read_judgments(write("qrels.txt", QRELS), CATALOG, topics)


def test_a_beir_folder():
    def lines(*records):
        return "".join(json.dumps(record) + "\n" for record in records)

    corpus = [{"_id": "007", "title": "Red shoes", "text": "Of leather"}, {"_id": "a2", "title": "", "text": "A hat"}]
    write("beir/corpus.jsonl", lines(*corpus))
    write("beir/queries.jsonl", lines({"_id": "1", "text": "shoes", "metadata": {}}, {"_id": "2", "text": "hat"}))
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n1\t007\t2\n1\ta2\t0\n")
    write("beir/qrels/train.tsv", "query-id\tcorpus-id\tscore\n2\ta2\t1\n")
    catalog = read_catalog("beir")
    assert catalog.to_numpy().tolist() == [["007", "Red shoes", "Of leather"], ["a2", "A hat", ""]]
    assert rows(read_judgments("beir", catalog)) == JUDGED


def test_home_depots_one_table_holds_both_and_its_lowest_grade_is_irrelevant():
    header = "id,product_uid,product_title,search_term,relevance\n"
    path = write("train.csv", header + "2,100,Red shoes,shoes,3\n3,101,Blue hat,shoes,1\n9,101,Blue hat,hat,2\n")
    catalog = read_catalog(path)
    assert catalog["id"].tolist() == ["100", "101"]
    assert rows(read_judgments(path, catalog)) == JUDGED


def test_a_click_log_is_judged_against_what_its_positions_get():
    log = pd.DataFrame(
        [
            ("shoes", "Red shoes", 2, 8, 100),
            ("shoes", "Blue hat", 1, 10, 100),
            ("hat", "Red shoes", 2, 2, 100),
            ("hat", "Blue hat", 1, 30, 100),
        ],
        columns=["query", "title", "position", "clicks", "impressions"],
    )
    grades = read_judgments(log, CATALOG).table["relevance"]
    assert grades.tolist() == pytest.approx([2 / 6, 30 / 21, 8 / 6, 10 / 21])


def test_judgments_of_ids_that_the_catalog_lacks():
    with pytest.warns(LabWarning, match="1 judgment.* that the catalog lacks, from line 3"):
        assert len(rows(read_judgments(write("a.csv", "query,id,relevance\nhat,a2,1\nhat,7,1\n"), CATALOG))) == 1
    with pytest.raises(LabError, match="all of its judgments name a product that the catalog lacks"):
        read_judgments(write("b.csv", "query,id,relevance\nhat,7,1\n"), CATALOG)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("query,id,relevance\nhat,a2,0\n", "nothing in the catalog relevant"),
        ("query,id\nhat,a2\n", "relevance"),
        ("query,id,relevance\nhat,a2,1\nshoes,007,good\n", "line 3"),
        ("1 0 a2 1\n1 a2\n", "line 2"),
        ("query,id,relevance\n", "no rows"),
    ],
)
def test_unusable_judgments_name_the_cause(text, message):
    with pytest.raises(LabError, match=message):
        read_judgments(write("judged.txt", text), CATALOG)
