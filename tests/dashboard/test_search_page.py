import pandas as pd
from driving import charts, open_page, text_of

import lab
from lab.dashboard import uploads
from lab.storage.paths import bundled


def html_of(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_the_page_opens_filled_on_the_demos_shop(saved_runs):
    app = open_page("search")
    assert "<li>" in html_of(app) and "no person judged" in text_of(app.caption)
    assert "BM25 + edit distance" in [trace["y"][0] for trace in charts(app)[0]["data"]]


def test_a_typed_query_is_corrected_and_marked_and_a_title_stays_text(accessory_shop):
    lab.index_catalog(pd.DataFrame({"title": ["black case 1<2 & co", "new hat"]}), vectors=accessory_shop[2])
    app = open_page("search", q="blakc")
    assert "read as **black**" in text_of(app.markdown) and "No hits." in text_of(app.caption)
    assert ">black</mark> case 1&lt;2 &amp; co" in html_of(app)
    assert "Type a query" in text_of(open_page("search", q="?").info)


def test_the_comparison_drills_down_to_a_query(accessory_shop):
    catalog, judged, vectors = accessory_shop
    query = lab.evaluate_search(catalog, judged, vectors=vectors).changes["query"][3]
    before, after = (table.value["title"][0] for table in open_page("search", judged=query).dataframe[-2:])
    assert (before, after) == (f"{query} case", f"new large black {query}")


def test_your_data_reads_a_catalog_with_its_judgments():
    for kind, name in ((uploads.CATALOG, "catalog.csv"), (uploads.JUDGMENTS, "judgments.csv")):
        uploads.keep(kind, name, (bundled("data") / name).read_bytes())
    app = open_page("your_data", kind=uploads.CATALOG, judgments="judgments.csv")
    assert "The first of 32 products" in text_of(app.caption)
    assert "Compare the rankers" in [button.label for button in app.button]
