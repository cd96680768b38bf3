"""`lab demo` from an empty LAB_HOME, watched in Chromium: time to each page's first result, and memory.

    python benchmarks/demo.py [--home DIR]

Memory is the peak of the summed resident sizes of the app and its trainer, without the browser.
Chromium is found on PATH, or named by LAB_CHROMIUM.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import print_machine, print_markdown
from playwright.sync_api import Page, sync_playwright

PAGES = {  # page -> what shows once it has a model of this machine's
    "neighborhoods": "[data-testid=stDataFrame]",
    "misspellings?results=Your+runs": ".js-plotly-plot",
    "search": "text=is a word of the query",
    "map": ".st-key-map iframe",
    "clicks?results=Your+runs": ".js-plotly-plot",
}


def resident_bytes(process: psutil.Process) -> int:
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total


def watch(page: Page, url: str, process: psutil.Process, started: float) -> None:
    """Stay on each page until it shows a result, then on the first until the progress bar is gone."""
    reached, peak = {}, 0

    def wait(name: str, selector: str, present: bool = True) -> None:
        nonlocal peak
        while bool(page.locator(selector).count()) != present:
            if page.get_by_test_id("stException").count() or page.get_by_text("Train the missing models").count():
                raise SystemExit(f"The demo failed before: {name}")
            peak = max(peak, resident_bytes(process))
            time.sleep(0.5)
        reached[name] = f"{time.perf_counter() - started:.0f} s"

    page.goto(url)
    wait("the app shows progress", "[data-testid=stProgress]")
    for link, result in PAGES.items():
        page.goto(f"{url}/{link}")
        wait(f"first result on {link.partition('?')[0]}", result)
    page.goto(f"{url}/neighborhoods")
    page.locator(PAGES["neighborhoods"]).first.wait_for()
    wait("everything trained", "[data-testid=stProgress]", present=False)
    print_markdown(["", "after"], [*reached.items(), ("peak memory", f"{peak / 1e9:.1f} GB")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--home", help="a new folder that keeps the runs afterwards")
    options = parser.parse_args()
    if options.home and Path(options.home).exists():
        parser.error("--home must not exist yet")
    print_machine()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("LAB_CHROMIUM") or shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        started, environment = time.perf_counter(), os.environ | {"LAB_HOME": options.home or scratch}
        command = [sys.executable, "-m", "lab", "demo", "--no-open"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
            try:
                assert demo.stdout
                url = re.findall(r"http://\S+", demo.stdout.readline())[0]
                watch(page, url, psutil.Process(demo.pid), started)
            finally:
                demo.terminate()


if __name__ == "__main__":
    main()
