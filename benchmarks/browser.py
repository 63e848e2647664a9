"""A Chromium that Playwright sets up and then lets go of.

While Playwright is attached, the browser copies every message from the kernel to it, which on a
small machine takes processor time from the drag being measured. A reader's browser does not.
"""

import json
import os
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright
from websocket import create_connection

from tests.browser.lab import FLAGS, PATIENCE, chromium


@contextmanager
def running_browser():
    """The address of a headless Chromium's DevTools, on localhost."""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*FLAGS, *as_root, "--headless", "--no-first-run", "--disable-component-update"]
        flags += ["--disable-sync", "--window-size=1280,860", f"--user-data-dir={profile}"]
        command = [chromium(), *flags, "--remote-debugging-port=0", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                port = Path(profile, "DevToolsActivePort")
                while browser.poll() is None and not (port.exists() and port.stat().st_size):
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port.read_text(encoding='utf-8').split()[0]}"
            finally:
                browser.terminate()


@contextmanager
def attached(address):
    """The browser's page, for Playwright."""
    with sync_playwright() as playwright:
        page = playwright.chromium.connect_over_cdp(address).contexts[0].pages[0]
        page.set_default_timeout(PATIENCE * 1000)
        yield page


class Hand:
    """A mouse, and a way to run a script, with nothing listening to the page."""

    def __init__(self, socket):
        self.socket = socket

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (reply := json.loads(self.socket.recv())):
            pass
        return reply["result"]

    def mouse(self, action, x, y, held=1):
        button = {"button": "left" if held else "none", "buttons": held, "clickCount": 1}
        self.call("Input.dispatchMouseEvent", type=f"mouse{action}", x=x, y=y, **button)

    def run(self, function, *arguments):
        source = f"({function})(...{json.dumps(arguments)})"
        reply = self.call("Runtime.evaluate", expression=source, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"])
        return reply["result"].get("value")


@contextmanager
def bare_hand(address):
    with urlopen(f"{address}/json") as listing:
        page = next(target for target in json.load(listing) if target["type"] == "page")
    url = page["webSocketDebuggerUrl"]
    with closing(create_connection(url, PATIENCE, suppress_origin=True)) as socket:
        yield Hand(socket)
