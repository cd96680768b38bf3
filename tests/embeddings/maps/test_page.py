"""The offline page in Chromium."""

import codecs
import os
import shutil
from itertools import combinations, product
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import lab

CHROMIUM = shutil.which(os.environ.get("LAB_CHROMIUM", "chromium"))
RUDE = codecs.decode("fuvg", "rot13")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="no browser: put chromium on PATH, or name one in LAB_CHROMIUM"),
    pytest.mark.filterwarnings("ignore:The vocabulary lacks"),
]


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser):
    """Opens a map's page, which must raise no error and ask for no other file."""
    page = browser.new_page(viewport={"width": 1024, "height": 768}, reduced_motion="reduce")
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_map(found):
        page.goto(found.save("map.html").resolve().as_uri())
        return page

    yield open_map
    page.close()
    assert not errors and len(requests) == 1


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return pd.read_csv(download.value.path(), dtype=str)


def test_a_misspelled_search_lists_the_neighbors_in_the_model(opened, model):
    page = opened(lab.map_vectors(model))
    for typed, word in {"gitaur": "guitar", "TRUMP": "trumpet", "span ner": "spanner", "qqqq": "No match"}.items():
        page.get_by_label("Search", exact=True).fill(typed)
        expect(page.locator("aside h2")).to_have_text(word)
        if word in model:
            listed = page.locator("aside tr[tabindex] td:first-child").all_inner_texts()
            assert listed == model.neighbors(word)["word"].tolist()


def test_zooming_reveals_more_labels_and_none_overlap(opened, model, topics):
    texts = [" ".join(words) for members in topics.values() for words in product(members, members, members[:3])]
    page = opened(lab.map_vectors(model, texts))
    counts = []
    for zoom in (1, 2, 4, 30):
        labels = page.evaluate(
            "zoom => { Object.assign(camera, {x: data.x[0], y: data.y[0], zoom}); draw(); return drawnLabels }", zoom
        )
        counts.append(len(labels))
        for a, b in combinations(labels, 2):
            assert (
                a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
            )
    assert 0 < counts[0] < max(counts[1:])


def test_a_lasso_downloads_the_rows_inside_it(opened, model):
    found = lab.map_vectors(model, pd.DataFrame({"title": model.words * 2, "id": range(60)}))
    page = opened(found)
    box = page.locator("canvas").bounding_box()
    page.get_by_role("button", name="Lasso").click()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    for across, down in [(0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]:  # the left half
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.mouse.up()
    x = found.points["x"]
    inside = found.points[x < (x.min() + x.max()) / 2]
    assert 0 < len(inside) < 60 and sorted(downloaded(page)["id"].astype(int)) == inside["id"].tolist()


def test_a_users_text_stays_text_and_is_starred_only_on_the_screen(opened, model):
    texts = ["=1+1 apple", '</script><b id="bold">apple, "plum" $title', f"{RUDE} apple"]
    page = opened(lab.map_vectors(model, pd.DataFrame({"title": texts, "<i>brand": ["<u>a", "<u>a", "b"]})))
    page.get_by_label("Color by").select_option("<i>brand")
    expect(page.locator("#legend button")).to_have_text(["<u>a", "b"])
    page.get_by_label("Search", exact=True).fill("apple")
    page.get_by_role("button", name="List all 3 matches").click()
    assert set(page.locator("aside td:first-child").all_inner_texts()) == {*texts[:2], "s*** apple"}
    assert set(downloaded(page)["label"]) == {f"'{texts[0]}", *texts[1:]}
    assert page.locator("#bold, u").count() == 0


def test_a_notebook_shows_the_page_in_a_frame(browser, model):
    page = browser.new_page()
    page.set_content(lab.map_vectors(model)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_label("Search", exact=True).fill("bananna")
    expect(frame.locator("aside h2")).to_have_text("banana")


def test_a_typo_is_followed_in_both_models(opened, model, spelling_as):
    Path("typos.csv").write_text("aple,apple\ndril,drill\n")
    found = lab.map_vectors(model, against=spelling_as({"aple": "apple", "dril": "plum"}), typos="typos.csv")
    page = opened(found)
    page.get_by_role("button", name="List the typos").click()
    assert downloaded(page)["nearest"].fillna("").tolist() == found.typos["nearest"].fillna("").tolist()
    page.get_by_label("Search", exact=True).fill("dril")
    expect(page.locator("aside")).to_contain_text("It has no vector.")
    expect(page.locator("aside")).to_contain_text("It lands on “plum”.")
