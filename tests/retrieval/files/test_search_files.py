import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lab import LabError, LabWarning
from lab.retrieval.files import catalogs
from lab.retrieval.files.catalogs import read_catalog
from lab.retrieval.files.hits import read_hits
from lab.retrieval.files.judgments import read_judgments, with_later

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
    assert read_catalog(write("catalog.csv", text))[list(CATALOG)].to_dict("list") == CATALOG.to_dict("list")


def test_columns_can_be_mapped_and_joined():
    table = pd.DataFrame({"Nr": [5], "Marke": ["Acme"], "Artikel": ["Hut"]})
    found = read_catalog(table, {"id": "Nr", "title": ["Marke", "Artikel"], "attributes": ["Nr", "Marke"]})
    assert found.to_numpy().tolist() == [[5, "Acme Hut", "", "5, Acme"]]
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
        "001\tshoes\n2.0\that\n",
        '<topics><topic number="1"><query>shoes</query><question>Any?</question></topic>'
        "<topic><number>2</number><title>hat</title></topic></topics>",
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
    assert catalog.to_numpy().tolist() == [["007", "Red shoes", "Of leather", ""], ["a2", "A hat", "", ""]]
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
    table = read_judgments(log, CATALOG).table
    # The second position gets a quarter of the first's clicks, so each of its own counts four times.
    assert table["relevance"].tolist() == pytest.approx(np.log2([1 + 2 * 4, 1 + 30, 1 + 8 * 4, 1 + 10]))
    assert table["clicks"].tolist() == [2, 30, 8, 10]


def test_ids_are_not_taken_for_the_labs_own_numbers_in_silence():
    catalog = read_catalog(write("shop.csv", "Art-Nr,title\n2,hat\n1,shoe\n"))
    with pytest.warns(LabWarning, match="the catalog has no column of ids.*--column id="):
        read_judgments(write("a.csv", "query,id,relevance\nhat,2,1\n"), catalog)
    titled = read_judgments(write("b.csv", "query,id,title,relevance\nhat,2,hat,1\n"), catalog)
    assert catalog["title"][titled.table["document"]].tolist() == ["hat"]


def test_judgments_of_ids_that_the_catalog_lacks():
    with pytest.warns(LabWarning, match="1 judgment.* that the catalog lacks, from line 3"):
        assert len(rows(read_judgments(write("a.csv", "query,id,relevance\nhat,a2,1\nhat,7,1\n"), CATALOG))) == 1
    with pytest.raises(LabError, match="all of its judgments name a product that the catalog lacks"):
        read_judgments(write("b.csv", "query,id,relevance\nhat,7,1\n"), CATALOG)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("query,id,relevance\nhat,a2,0\n", "nothing in the catalog relevant"),
        ("query,id,Note\nhat,a2,3\n", "no column 'relevance'"),
        ("query,id,relevance\nhat,a2,1\nshoes,007,good\n", "line 3"),
        ("1 0 a2 1\n1 a2\n", "line 2"),
        ("query,id,relevance\n", "no rows"),
    ],
)
def test_unusable_judgments_name_the_cause(text, message):
    with pytest.raises(LabError, match=message):
        read_judgments(write("judged.txt", text), CATALOG)


EXPORTS = {
    "barcodes.csv": (
        "EAN,name,Maker\n0401,Pan,Ferro\n0402,Pan,Cupra\n",
        [["0401", "Pan", "", "0401, Ferro"], ["0402", "Pan", "", "0402, Cupra"]],
    ),
    "shopify.csv": (
        "Handle,Title,Body (HTML),Vendor,Option1 Name,Option1 Value,Variant SKU,Image Src\n"
        "sock,Sock,<style>p{color:teal}</style><p>Warm.</p>,Lana,Size,S,K-S,a.png\nsock,,,,,XL,K-XL,\nsock,,,,,,,b.png\n"
        "pan,Pan,,Ferro,Title,Default Title,,\n",
        [["sock", "Sock", "Warm.", "Lana, S, XL, K-S, K-XL"], ["pan", "Pan", "", "Ferro"]],
    ),
    "woocommerce.csv": (
        'ID,Type,Name,Short description,Description,Tags\n4,"simple, virtual",Pan,Heavy,Iron\\noiled,kitchen\n',
        [["4", "Pan", "Iron oiled Heavy", "kitchen"]],
    ),
    "magento.csv": (
        "sku,store_view_code,product_type,name\nP,fr,simple,Poêle\nP,,simple,Pan\nS,fr,simple,Bas\n",
        [["P", "Pan", "", "P"], ["S", "Bas", "", "S"]],
    ),
    "amazon.txt": (
        "TemplateType=home\tVersion=1\t\t\nSeller SKU\tProduct Name\tProduct ID\tBrand\n"
        "item_sku\titem_name\texternal_product_id\tbrand_name\nP\tPan\t0401\tFerro\n",
        [["P", "Pan", "", "P, 0401, Ferro"]],
    ),
    "plain.csv": (
        'id,title,text\n1,Plug <EU to UK> pen&notebook,"If x<y and n = 3, \\nabla z>0"\n',
        [["1", "Plug <EU to UK> pen&notebook", "If x<y and n = 3, \\nabla z>0", ""]],
    ),
    "rss.xml": (
        '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><item><g:id>P</g:id>'
        "<title>Pan &amp; lid</title><description><![CDATA[<p>Iron</p>]]></description><g:brand>Ferro</g:brand>"
        "</item></channel></rss>",
        [["P", "Pan & lid", "Iron", "Ferro"]],
    ),
    "atom.xml": (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry><g:id>P</g:id>'
        "<id>tag:1</id><title>Pan</title><summary>Iron</summary><g:color>black</g:color></entry></feed>",
        [["P", "Pan", "Iron", "black"]],
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPORTS)
def test_the_exports_of_shop_systems(name):
    text, products = EXPORTS[name]
    assert read_catalog(write(name, text)).to_numpy().tolist() == products


def test_barcodes_are_no_ids_if_a_product_lacks_one():
    with pytest.warns(LabWarning, match="numbered"):
        assert read_catalog(write("a.csv", "upc,name\n0401,Pan\n,Lid\n"))["id"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "Pan">]><rss><item><title>&a;</title></item></rss>', "defines XML entities"),
        ("<rss><item><title>Pan", "cut off"),
        ("<urlset><url/></urlset>", "no product feed"),
    ],
)
def test_unusable_feeds_name_the_cause(text, message):
    with pytest.raises(LabError, match=message):
        read_catalog(write("feed.xml", text))


def graded(*grades):
    return pd.DataFrame({"query": "hat", "id": ["007", "a2"], "relevance": grades})


def test_a_scale_from_1_has_1_as_irrelevant_unless_the_user_sets_the_cut():
    with pytest.warns(LabWarning, match="--irrelevant 0"):
        usual = read_judgments(graded(1, 5), CATALOG)
    assert usual.table["relevance"].tolist() == [0, 4]
    assert "from 1 to 5, and those up to 1 count as irrelevant" in usual.notes[0]
    assert read_judgments(graded(1, 5), CATALOG, irrelevant=0).table["relevance"].tolist() == [1, 5]
    assert read_judgments(graded(1, 5), CATALOG, irrelevant=2).table["relevance"].tolist() == [0, 3]
    assert read_judgments(graded(1, 2), CATALOG).table["relevance"].tolist() == [1, 2]
    with pytest.raises(LabError, match="--irrelevant"):
        read_judgments(graded(1, 5), CATALOG, irrelevant=-1)


@pytest.mark.filterwarnings("error")
def test_a_partly_graded_sheet_adds_to_the_judgments():
    qrels = write("qrels.txt", "1 0 007 2\n")
    topics = write("topics.txt", "1\tshoes\n")
    header = "query,id,title,relevance\n"
    sheet = write("sheet.csv", header + "shoes,a2,Blue hat,0\nhat,a2,Blue hat,1\nhat,007,Red shoes,\n")
    assert rows(read_judgments([qrels, sheet], CATALOG, topics)) == JUDGED
    untouched = write("untouched.csv", header + "hat,a2,Blue hat,\n")
    assert rows(read_judgments([qrels, untouched], CATALOG, topics)) == [("shoes", 0, 2)]


def test_a_beir_query_knows_its_own_document():
    write("beir/queries.jsonl", '{"_id": "007", "text": "Red shoes"}\n{"_id": "a2", "text": "hat"}\n')
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n007\ta2\t1\na2\ta2\t1\n")
    assert read_judgments("beir", CATALOG).own_documents == {"red shoes": 0}


def clicks_on(days):
    """Seven clicks on the hat and then three on the shoes."""
    return pd.DataFrame({"query": "Hat", "sku": ["a2"] * 7 + ["007"] * 3, "click_time": days})


def test_a_log_of_clicks_alone_is_split_by_time():
    log = clicks_on([f"2020-03-{day:02}" for day in range(1, 11)])
    judgments = read_judgments(log[::-1], CATALOG)
    earlier, later = judgments.periods
    assert judgments.are_clicks
    assert rows(judgments) == [("hat", 0, 2, 3), ("hat", 1, 3, 7)]
    assert rows(earlier) == [("hat", 0, 1, 1), ("hat", 1, 3, 7)]
    assert later.table["clicks"].tolist() == [2]
    assert "2 clicks from 2020-03-09 to 2020-03-10" in judgments.notes[-1]

    joined = with_later(read_judgments(log[:8], CATALOG), read_judgments(log[8:], CATALOG))
    assert joined.table.to_numpy()[:, 1:].astype(float) == pytest.approx(np.array([[0, 2, 3], [1, 3, 7]]))
    assert [period.checksum for period in joined.periods] == [earlier.checksum, later.checksum]
    assert judgments.checksum != read_judgments(log, CATALOG, columns={"time": None}).checksum


def test_no_time_is_in_both_periods():
    _, later = read_judgments(clicks_on(["2020-03-01"] * 5 + ["2020-03-02"] * 5), CATALOG).periods
    assert later.table["clicks"].sum() == 5
    assert read_judgments(clicks_on("2020-03-01"), CATALOG).periods is None
    with pytest.warns(LabWarning, match="no later period"):
        assert read_judgments(clicks_on(["01/03/2020"] * 5 + ["02/03/2020"] * 5), CATALOG).periods is None


def test_grades_beside_a_log_join_its_later_period():
    log = clicks_on([f"2020-03-{day:02}" for day in range(1, 11)])
    sheet = pd.DataFrame({"query": ["hat"], "id": "a2", "title": "Blue hat", "relevance": 2})
    earlier, later = read_judgments([log, sheet], CATALOG).periods
    assert rows(earlier) == [("hat", 0, 1, 1), ("hat", 1, 3, 7)]
    assert rows(later)[1] == ("hat", 1, 2, 0)


def test_500_clicks_stay_above_9_and_none_is_irrelevant():
    log = pd.DataFrame(
        [("hat", "a2", 1, 500, 1000), ("hat", "007", 9, 9, 9000), ("cap", "a2", 1, 1, 2), ("cap", "007", 2, 0, 50)],
        columns=["query", "id", "position", "clicks", "impressions"],
    )
    grades = read_judgments(log, CATALOG).table["relevance"]
    assert grades.tolist() == pytest.approx(np.log2([1, 2, 91, 501]))


@pytest.mark.parametrize(
    "text",
    [
        "1 Q0 a2 1 0.5 mine\n1 Q0 gone 2 7 mine\n1 Q0 007 3 1e1 mine\n1 Q0 007 4 -2 mine\n02 Q0 007 1 3 mine\n"
        "02 Q0 a2 2 3 mine\n",
        "query,sku,rank\nShoes,a2,10\nShoes,007,1\nShoes,gone,2\nshoes,a2,1\nHat,a2,1\nhat,007,2\n",
        "qid,docno,score\n1,a2,1\n1,gone,2\n1,007,3\n2,a2,9\n2,007,8\n",
    ],
)
def test_an_engines_hits(text):
    write("run/topics.txt", "1\tShoes\n2\that\n")
    with pytest.warns(LabWarning, match="1 hit.* that the catalog lacks"):
        hits = read_hits(write("run/mine.txt", text), CATALOG)
    assert {query: found.tolist() for query, found in hits.items()} == {"shoes": [0, -1, 1], "hat": [1, 0]}


def test_a_query_may_have_no_hits_but_hits_need_an_order():
    table = pd.DataFrame({"query": ["hat", "coat"], "id": ["a2", None], "rank": [1, None]})
    assert {query: found.tolist() for query, found in read_hits(table, CATALOG).items()} == {"hat": [1], "coat": []}
    with pytest.raises(LabError, match="no column 'rank'"):
        read_hits(table.drop(columns="rank"), CATALOG)
    with pytest.raises(LabError, match="none of its hits"):
        read_hits(table.assign(id="gone"), CATALOG)
