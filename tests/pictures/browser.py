# SPDX-License-Identifier: GPL-2.0-or-later
"""Real Chromium or Firefox for tests, through Playwright.

    page = self.browse(self.dir / "page.html")
    page.click("#reset")
    page.mouse.move(10, 20)
    self.assertEqual(page.textContent("#total"), "1,200")

`page` stands for Playwright's JavaScript Page: any method whose arguments and result are JSON.
"""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from support import TESTS, Case

NODE_MODULES = TESTS / "node_modules"


def program_of(engine):
    """Debian calls its Firefox firefox-esr."""
    return shutil.which(f"{engine}-esr") or shutil.which(engine)


def missing_for_browsing(engine="chromium"):
    missing = [program for program in ("node", engine) if not program_of(program)]
    if not (NODE_MODULES / "playwright-core").is_dir():
        missing.append("playwright-core (run `npm ci` in tests/)")
    return ", ".join(missing)


class Browser:
    """One browser with one page. `options` are those of Playwright's newContext."""

    def __init__(self, engine="chromium", **options):
        options.setdefault("viewport", {"width": 1280, "height": 800})
        driver = Path(__file__).with_name("driver.js")
        self.process = subprocess.Popen(
            ["node", driver, engine, program_of(engine), json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.page = Remote(self, ["page"])

    def call(self, path, *arguments):
        print(json.dumps({"path": path, "values": arguments}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline() or '{"error": "the browser ended"}')
        if "error" in reply:
            raise AssertionError(f"{'.'.join(path)}{arguments}: {reply['error']}")
        return reply.get("result")

    def errors(self):
        """Console errors, uncaught exceptions and dialogs since the last call."""
        return self.call(["takeErrors"])

    def requests(self):
        """Every URL requested since the last call."""
        return self.call(["requests"])

    def close(self):
        self.process.communicate(timeout=60)


class Remote:
    """A member of an object in the driver."""

    def __init__(self, browser, path):
        self._browser, self._path = browser, path

    def __getattr__(self, name):
        return Remote(self._browser, [*self._path, name])

    def __call__(self, *arguments):
        return self._browser.call(self._path, *arguments)


@unittest.skipIf(missing_for_browsing(), "needs " + missing_for_browsing())
class BrowserCase(Case):
    """A test that fails if its page logs an error that `self.browser.errors()` did not take."""

    engine = "chromium"

    def browse(self, address, **options):
        """Open a Path or a URL in a new browser, `self.browser`, and return its page."""
        browser = self.browser = Browser(self.engine, **options)
        self.addCleanup(browser.close)
        self.addCleanup(lambda: self.assertEqual(browser.errors(), []))
        browser.page.goto(address.as_uri() if isinstance(address, Path) else address)
        return browser.page
