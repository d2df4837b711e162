"""A real Chromium, and pages written by the real command."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    # A module at a time: while Playwright runs, its thread can run no other event loop.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def write_page(cli, tmp_path):
    def write(*arguments):
        path = tmp_path / "page.html"
        ran = cli("view", *arguments, "--output", path)
        assert ran.status == 0, ran.err
        return path

    return write


@pytest.fixture
def show(browser, write_page):
    """Opens what `graphmem view` writes. A request, an error or a dialog fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 800})
    surprises = []

    def show_(*arguments):
        address = write_page(*arguments).as_uri()
        page = context.new_page()
        page.on("request", lambda r: r.url == address or surprises.append(r.url))
        page.on("console", lambda message: surprises.append(message.text))
        page.on("pageerror", surprises.append)
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield show_
    context.close()
    assert surprises == []
