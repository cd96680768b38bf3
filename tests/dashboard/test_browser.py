"""The app in Chromium, served on a loopback port by the test."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which(os.environ.get("LAB_CHROMIUM", "chromium"))


@pytest.fixture
def served(trained_home):
    with subprocess.Popen(
        [sys.executable, "-m", "lab", "app", "--no-open", "--port", "18501"], stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            yield re.findall(r"http://\S+", app.stdout.readline())[0]
        finally:
            app.terminate()


@pytest.mark.skipif(not CHROMIUM, reason="no browser: put chromium on PATH, or name one in LAB_CHROMIUM")
@pytest.mark.slow
def test_type_a_misspelling_follow_a_drill_down_and_restore_a_link(served):
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        page.goto(f"{served}/neighborhoods")
        page.get_by_label("A word, misspelled or not").fill("watter")
        page.keyboard.press("Enter")
        expect(page.get_by_text("No neighbors for “watter”")).to_be_visible()
        expect(page.get_by_test_id("stDataFrame")).to_have_count(3)
        assert "word=watter" in page.url

        page.get_by_test_id("stDataFrame").first.click(position={"x": 80, "y": 15}, force=True)  # a header
        page.wait_for_timeout(1500)  # long enough for a selection to reach the address
        assert "word=watter" in page.url

        page.get_by_role("link", name="Misspellings").click()
        point = page.locator(".subplot.xy .trace").last.locator(".point").nth(1)  # edit distance at k = 5
        point.scroll_into_view_if_needed()
        expect(page.get_by_text("pairs: all pairs")).to_be_attached()
        point.click(force=True)
        caption = page.get_by_text("pairs: edit distance misses the top 5")
        expect(caption).to_be_in_viewport()

        restored = browser.new_page()
        restored.set_default_timeout(120_000)
        restored.goto(page.url)
        expect(restored.get_by_text(caption.inner_text())).to_be_attached()
        restored.get_by_role("link", name="Open in Neighborhoods").click()
        expect(restored.get_by_label("A word, misspelled or not")).not_to_have_value("guitar")
        assert not restored.get_by_test_id("stException").count()
