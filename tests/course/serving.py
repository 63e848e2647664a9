"""Running an `lmteach` command that serves pages, as a user would, and watching the network."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

PATIENCE = 180  # seconds, for a busy machine
ADDRESS = re.compile(r"http://localhost:\d+/\S*token=\w{20,}")


def listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(address).port)) == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, command=(sys.executable, "-m", "lmteach")):
    """The address, with its token, that the command prints."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = os.environ | {
            f"JUPYTER_{part}_DIR": str(Path(home, part)) for part in ("CONFIG", "DATA", "RUNTIME")
        }
        log = Path(home, "log")
        with log.open("wb") as out:
            words = [*command, *arguments, "--no-browser", f"--port={free_port()}"]
            server = subprocess.Popen(words, stdout=out, stderr=out, env=environment)
        try:
            deadline = time.monotonic() + PATIENCE
            while not ((found := ADDRESS.search(log.read_text("latin-1"))) and listening(found[0])):
                assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
                time.sleep(0.1)
            yield found[0]
        finally:
            server.terminate()
            server.wait()


def block_network(page):
    """Refuse every request that would leave this computer, and give the list of them."""
    refused = []

    def leaves(url):
        return urlsplit(url).hostname not in (None, "localhost")

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    page.route(leaves, refuse)
    return refused


def open_deck(page, address):
    """Open a deck, and wait until its outputs and its mathematics are on the page."""
    page.goto(address)
    page.wait_for_selector(".slide.current .cell")
    page.wait_for_function(
        """() => !document.querySelector('script[type="application/vnd.voila.cell-output+json"]')
        && [...document.querySelectorAll('.lmteach-step')].every(s => s.querySelector('mjx-math'))
        && [...document.querySelectorAll('[data-widget]')].every(w => w.querySelector('.lm-Widget'))
        """
    )
