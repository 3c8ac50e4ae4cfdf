"""Headless Chromium from the system's own package."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def page_of(path, **options):
    """Yields the page, and a list of everything that a quiet, self-contained page never does."""
    assert CHROMIUM, "chromium is not on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, noises = browser.new_page(**options), []
        page.on(
            "request", lambda request: request.url == path.as_uri() or noises.append(request.url)
        )
        page.on("console", lambda message: noises.append(message.text))
        page.on("pageerror", noises.append)
        page.on("dialog", lambda dialog: (noises.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        yield page, noises
        browser.close()
