"""Opening an offline page in headless Chromium, as a reader would."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_PATIENCE = 120_000
"""In milliseconds. Every wait is for a condition, so this only ends a test that has already failed."""
_PAINTED = """async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    return performance.now();
}"""
_GO = """(fragment) => new Promise((done) => {
    addEventListener("hashchange", () => done(), { once: true });
    location.hash = fragment;
})"""


@contextmanager
def chromium():
    """Playwright runs an event loop in this thread, so a library cannot be walked while the browser is open."""
    expect.set_options(timeout=_PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)


def painted(page):
    """Waits out a whole frame, in which new charts get their size and are drawn. Returns the page's age in ms."""
    return page.evaluate(_PAINTED)


def go(page, fragment):
    """To another address within the page, until it is painted."""
    page.evaluate(_GO, fragment)
    return painted(page)


@contextmanager
def visit(browser, path, fragment="", **options):
    """Fails if the page logs an error or a warning, or asks for anything but itself."""
    with browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}) as context:
        page, complaints, requests = context.new_page(), [], []
        page.set_default_timeout(_PATIENCE)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.goto(path.as_uri() + fragment)
        try:
            painted(page)
            yield page
            painted(page)
        finally:
            assert not complaints, complaints
        assert set(requests) == {path.as_uri()}
