"""Opening an offline page in headless Chromium, as a reader would."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    """Playwright runs an event loop in this thread, so a library cannot be walked while the browser is open."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)


@contextmanager
def visit(browser, path, fragment="", **options):
    """Fails if the page logs an error or a warning, or asks for anything but itself."""
    with browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}) as context:
        page, complaints, requests = context.new_page(), [], []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.goto(path.as_uri() + fragment)
        try:
            yield page
        finally:
            assert not complaints, complaints
        assert set(requests) == {path.as_uri()}
