"""Headless Chromium for tests, which are skipped where there is none."""

import io
import shutil
from contextlib import contextmanager

import numpy as np
import pytest

OFFLINE = [
    *("--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
SOFTWARE_WEBGL = ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"]


@contextmanager
def chromium(webgl=False):
    """A Playwright browser. Only one may be open at a time, so hold it for a module at most."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    arguments = OFFLINE + (SOFTWARE_WEBGL if webgl else ["--disable-gpu"])
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=arguments)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def watched(page):
    """Fails on leaving if the page logged an error, opened a dialog or asked for anything."""
    problems = []

    def on_console(message):
        if message.type in ("error", "warning"):
            problems.append(message.text)

    def on_request(request):
        own_file = request.is_navigation_request() and request.url.startswith("file:")
        if not own_file and not request.url.startswith("data:"):
            problems.append(request.url)

    def on_dialog(dialog):
        problems.append(dialog.message)
        dialog.dismiss()

    listeners = {
        "console": on_console,
        "request": on_request,
        "dialog": on_dialog,
        "pageerror": lambda error: problems.append(str(error)),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield page
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert not problems, problems


def screen_pixels(page):
    """What the window shows, by row, column and red, green or blue."""
    image = pytest.importorskip("PIL.Image")
    return np.array(image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
