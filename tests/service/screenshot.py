"""Saves a picture of the page: `python -m tests.service.screenshot URL FILE`."""

import shutil
import sys

from playwright.sync_api import sync_playwright


def launch(playwright):
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert program, "This needs chromium on the PATH: `apt-get install chromium`, or the same in your system's terms."
    # Grey edges on the letters, in place of coloured ones, make a smaller picture.
    return playwright.chromium.launch(executable_path=program, args=["--disable-lcd-text"])


if __name__ == "__main__":
    url, path = sys.argv[1:]
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1320, "height": 860})
        page.goto(url)
        page.wait_for_selector("main[aria-busy=false]")
        page.screenshot(path=path)
