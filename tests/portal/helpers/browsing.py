"""A visitor in real Chromium."""

import json
import os
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.helpers import LOOPBACK_ONLY
from tests.portal.helpers.running import PASSWORD, PUNE
from topkcrawl.rendering.browser import program_on_path

PHONE = {"width": 375, "height": 667}
expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    program = os.environ.get("TOPK_BROWSER_PATH") or program_on_path()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=json.loads(LOOPBACK_ONLY)
        )
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, root, address=PUNE, user=None, **options):
    """`options` are those of a browser context, such as `viewport` and `java_script_enabled`."""
    headers = {"X-Forwarded-For": address} if address else {}
    page = browser.new_context(base_url=root, extra_http_headers=headers, **options).new_page()
    if user:
        page.goto("/login")
        page.locator("main input[type=text]").fill(user)
        page.locator("main input[type=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Log out")).to_be_visible()
    return page
