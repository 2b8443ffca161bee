"""Headless Chromium, for the tests of pages."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@contextlib.contextmanager
def browser_tab(folder):
    """A tab whose pages must load nothing from outside `folder`, and log no complaint."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    assert chromium, "CI needs Chromium on PATH"
    requests, complaints = [], []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: complaints.append(message.text))
        yield tab
    assert all(url.startswith(("data:", folder.as_uri())) for url in requests)
    assert complaints == []


def assert_fits_every_medium(tab):
    """The languages are side by side but on a phone, and the page never scrolls sideways."""
    for media, width, beside in ("screen", 1400, 1), ("screen", 360, 0), ("print", 700, 1):
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        left, right = (tab.locator(".side:visible").nth(k).bounding_box() for k in (0, 1))
        assert (left["y"] == right["y"] and left["x"] < right["x"]) == beside
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
