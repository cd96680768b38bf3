"""Take the manual's pictures of the app.

    python tools/take_screenshots.py FOLDER [PICTURE ...]

It needs the demo's runs under LAB_HOME. Chromium is found on PATH or named by LAB_CHROMIUM.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURES = {"overview": "", "map": "map", "neighborhoods": "neighborhoods?word=resturant", "clicks": "clicks"}


def take_pictures(url: str, folder: Path, names: list[str]) -> None:
    chromium = shutil.which(os.environ.get("LAB_CHROMIUM", "chromium"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name in names:
            page.emulate_media(color_scheme="dark" if name == "map" else "light")
            page.goto(f"{url}/{PICTURES[name]}")
            last_part = page.locator(".st-key-map iframe") if name == "map" else page.get_by_text("Download CSV").last
            last_part.wait_for(timeout=120_000)
            page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
            page.wait_for_timeout(3000)
            page.screenshot(path=folder / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the pictures go; the manual's are in docs")
    parser.add_argument("pictures", nargs="*", default=list(PICTURES), help=f"some of {', '.join(PICTURES)}")
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "lab", "app", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            url = re.findall(r"http://\S+", app.stdout.readline())[0]
            take_pictures(url, arguments.folder, arguments.pictures)
        finally:
            app.terminate()


if __name__ == "__main__":
    main()
